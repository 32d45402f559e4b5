package dev.kvetch.diagnosis.forecast;

import dev.kvetch.capacity.predict.Demand;
import dev.kvetch.capacity.predict.PoolLog;
import dev.kvetch.diagnosis.threshold.KneeLimits;
import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.metric.Span;
import java.util.Optional;
import java.util.function.Supplier;

/** Tells when a pool's rising load is about to be more than fits inside the SLO. */
final class KneeWatch {
    /** @param ahead the rate at one replica that is to be provided for */
    record Warning(
            Fact.NearKnee forecast, Span before, double rateBefore, Span lately, double rateLately, double ahead) {}

    private Optional<Warning> standing = Optional.empty();
    private long judged;
    private long lastRising;

    Optional<Warning> warning(PoolLog log, Supplier<Pool> pool, long now) {
        if (Math.abs(now - judged) >= KneeLimits.JUDGED_EVERY_MILLIS) {
            judged = now;
            // The model is asked for only once the load rises, which is seldom.
            Optional<Warning> found = KneeLimits.TREND_MILLIS.stream()
                    .flatMap(millis -> log.demand().trend(new Span(now - millis, now)).stream())
                    .filter(trend -> trend.sigmas() >= KneeLimits.RISING_SIGMAS && !trend.stepped())
                    .flatMap(trend -> judge(trend, log.demand(), pool.get()).stream())
                    .findFirst();
            lastRising = found.isPresent() ? now : lastRising;
            standing = found.or(() -> standing.filter(last -> Math.abs(now - lastRising) < KneeLimits.HOLD_MILLIS)
                    .flatMap(last -> stillNear(last, log.demand(), pool.get(), now)));
        }
        return standing;
    }

    private static Optional<Warning> judge(Demand.Trend trend, Demand demand, Pool pool) {
        double knee = pool.sloRate();
        double lately = demand.lately(trend.span().to());
        double horizon = KneeLimits.HORIZON_SHARE * trend.span().length().toSeconds();
        double seconds = Math.max(0, (knee - Math.min(lately, trend.now())) / trend.perSecond());
        if (!(knee > 0 && lately >= KneeLimits.NEAR_SHARE * knee && seconds <= horizon)) {
            return Optional.empty();
        }
        long part = Math.round(KneeLimits.QUOTED_SHARE * trend.span().length().toMillis());
        Span first = new Span(trend.span().from(), trend.span().from() + part);
        Span last = new Span(trend.span().to() - part, trend.span().to());
        return Optional.of(new Warning(
                new Fact.NearKnee(lately, knee, lately >= knee ? 0 : seconds),
                first,
                demand.rate(first),
                last,
                demand.rate(last),
                trend.now() + trend.perSecond() * horizon));
    }

    /** With no time, since the load is not known to rise any more. An added replica ends it at once. */
    private static Optional<Warning> stillNear(Warning last, Demand demand, Pool pool, long now) {
        double knee = pool.sloRate();
        double lately = demand.lately(now);
        return Optional.of(new Warning(
                        new Fact.NearKnee(lately, knee, lately >= knee ? 0 : Double.NaN),
                        last.before(),
                        last.rateBefore(),
                        last.lately(),
                        last.rateLately(),
                        lately))
                .filter(near -> lately >= KneeLimits.NEAR_SHARE * knee);
    }
}

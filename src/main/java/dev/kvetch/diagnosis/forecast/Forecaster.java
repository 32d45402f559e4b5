package dev.kvetch.diagnosis.forecast;

import dev.kvetch.capacity.predict.Fault;
import dev.kvetch.capacity.predict.PoolLog;
import dev.kvetch.capacity.predict.PoolLogs;
import dev.kvetch.diagnosis.episode.Assessment;
import dev.kvetch.diagnosis.threshold.KneeLimits;
import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Derived;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.SavedBaseline;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.Predicate;

/** Learns each pool's capacity from the frames that diagnosis sees, and brings it into the verdicts. Not thread-safe. */
public final class Forecaster {

    private record Known(long time, Pool pool) {}

    private final PoolLogs logs;
    private final Map<PoolLog, KneeWatch> watches = new WeakHashMap<>();
    private final Map<PoolLog, Known> known = new WeakHashMap<>();
    private List<Pool> shown = List.of();
    private long shownAt;

    public Forecaster(Slo slo) {
        this.logs = new PoolLogs(true, slo);
    }

    public void configure(Slo slo, Predicate<String> watched) {
        logs.judgeBy(slo);
        logs.retain(watched);
        shownAt = 0;
    }

    /** It counts as a member of its pool again with its next frame. */
    public void forget(String replica) {
        if (logs.logOf(replica).isPresent()) {
            shownAt = 0;
        }
        logs.remove(replica);
    }

    public void summarised(Observation summary) {
        logs.add(summary, Fault.NONE);
    }

    /** Learns from the healthy past of a replica, so that its capacity is known soon after Kvetch starts. */
    public void recall(Observation first, SavedBaseline past) {
        past.lately().forEach(frame -> logs.add(new Observation(first.subject(), frame), Fault.NONE));
    }

    /** The replica's own verdict with numbers in its advice, or else a warning if its pool's load nears the knee. */
    public Optional<Assessment> observe(Observation observation, Optional<Assessment> own) {
        String name = observation.replica();
        long now = observation.frame().time();
        logs.add(
                observation,
                own.filter(Assessment::hurting)
                        .map(found -> Fault.of(found.explanation()))
                        .orElse(Fault.NONE));
        PoolLog log = logs.logOf(name).orElse(null);
        if (log == null) {
            return own;
        }
        Optional<KneeWatch.Warning> warning =
                watches.computeIfAbsent(log, unused -> new KneeWatch()).warning(log, () -> pool(log, now), now);
        if (warning.isPresent() && own.filter(Forecaster::outweighsAForecast).isEmpty()) {
            return Optional.of(assessment(warning.get(), pool(log, now)));
        }
        return own.map(found -> CapacityAdvice.bearsOn(found.explanation())
                ? found.advisedBy(new CapacityAdvice(
                        name,
                        logs.sharingWith(log).stream()
                                .map(other -> pool(other, now))
                                .toList()))
                : found);
    }

    /** A first queue often drains, and the load that goes on rising meanwhile is no recovery. */
    private static boolean outweighsAForecast(Assessment own) {
        return own.severity() != Severity.INFO
                && (own.hurting() || own.cause() != Cause.LOAD || own.severity() == Severity.CRITICAL);
    }

    public List<Pool> pools(long now) {
        if (Math.abs(now - shownAt) >= KneeLimits.SHOWN_MILLIS || shown.isEmpty()) {
            shownAt = now;
            shown = logs.all(now);
        }
        return shown;
    }

    /** Each replica of a large pool asks at each scrape. */
    private Pool pool(PoolLog log, long now) {
        return known.compute(
                        log,
                        (unused, last) -> last != null && Math.abs(now - last.time()) < KneeLimits.JUDGED_EVERY_MILLIS
                                ? last
                                : new Known(now, logs.of(log, now)))
                .pool();
    }

    private static Assessment assessment(KneeWatch.Warning warning, Pool pool) {
        Fact rose = new Fact.Moved(
                Derived.RATE_AT_EACH_REPLICA,
                new Fact.Figure("", warning.before(), warning.rateBefore()),
                new Fact.Figure("", warning.lately(), warning.rateLately()));
        return new Assessment(
                Severity.WARNING,
                KneeLimits.FORECAST_EXCESS_SHARE,
                new Explanation(
                        Cause.LOAD,
                        Explanation.Confidence.MEDIUM,
                        List.of(warning.forecast()),
                        List.of(rose, warning.forecast()),
                        List.of(),
                        List.of(),
                        List.of(),
                        List.of(CapacityAdvice.moreReplicas(pool, warning.ahead() * pool.replicas())),
                        Optional.empty(),
                        List.of(Condition.ONLY_A_FORECAST)));
    }
}

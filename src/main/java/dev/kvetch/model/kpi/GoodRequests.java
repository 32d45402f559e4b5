package dev.kvetch.model.kpi;

import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.Quantiles;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Reading.Missing;
import dev.kvetch.model.metric.Reading.Reason;
import dev.kvetch.model.metric.Signal;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** The requests of a window that were served inside the SLO. No histogram joins two latencies, so it is the most there can have been. */
public final class GoodRequests {
    public static final Missing NONE = new Missing(Reason.NO_REQUESTS, "no request was served inside the SLO");
    public static final Missing NO_HISTOGRAM = new Missing(
            Reason.NOT_EXPOSED, "there is no histogram of TTFT, so the requests inside the SLO cannot be counted");

    static final Missing NO_LIMIT = new Missing(
            Reason.NOT_EXPOSED,
            "no limit on TTFT is known that holds for all these requests; choose one model, or set one in the SLO");
    static final Missing SOME_WITHOUT_HISTOGRAM =
            new Missing(Reason.NOT_EXPOSED, "some replicas have no histogram of TTFT; choose one model or replica");
    static final Missing SLOW_WITHOUT_HISTOGRAM = new Missing(
            Reason.NOT_EXPOSED, "the mean TPOT is over its limit, and no histogram tells how many requests were");

    private GoodRequests() {}

    /** Each bound is taken alone, because a request that failed may also be one of the late ones. */
    static double rate(Formula.Inputs in) {
        double ended = in.rise(Signal.REQUESTS);
        double aborted = Signal.Merge.SUM.of(0, in.rise(Signal.ABORTED));
        double failed = Signal.Merge.SUM.of(0, in.rise(Signal.FAILED));
        // Only some engines count their errors among the requests, so those are not subtracted. They do tell how many
        // may have ended with no first token, which TTFT's shares say nothing of.
        double mayLackToken = aborted + Signal.Merge.MAX.of(failed, in.rise(Signal.ERRORS));
        double begun = Math.min(
                ended,
                Math.max(
                        ended - mayLackToken,
                        in.window().distribution(Signal.TTFT).count()));
        double good = Math.min(ended - aborted - failed, begun * shareInTime(in));
        return Math.max(0, ended > 0 && ended <= aborted + failed ? 0 : good)
                / in.window().seconds();
    }

    private static double shareInTime(Formula.Inputs in) {
        // A router's queue is no part of the engines' TTFT, and some routers time nothing else.
        boolean waitIsElsewhere = in.mean(Signal.QUEUE_TIME) > in.mean(Signal.TTFT);
        return Signal.Merge.MIN.of(
                shareWithin(in, Signal.TTFT, in.options().ttftLimit()),
                waitIsElsewhere
                        ? shareWithin(in, Signal.QUEUE_TIME, in.options().ttftLimit())
                        : Double.NaN,
                shareWithin(in, Signal.TPOT, in.options().tpotLimit()));
    }

    private static double shareWithin(Formula.Inputs in, Signal latency, OptionalDouble limit) {
        Distribution seen = in.window().distribution(latency).bucketed();
        return limit.isPresent() && seen.count() > 0
                ? new Quantiles(seen, in.options().percentiles()).countBelow(limit.getAsDouble()) / seen.count()
                : Double.NaN;
    }

    /** Of something that serves, which a GPU alone does not. A canary's few requests do not stand for the traffic. */
    static boolean lacksHistogram(Exposure exposure) {
        return Stream.of(Signal.REQUESTS, Signal.OUTPUT_TOKENS).anyMatch(exposure.origins()::containsKey)
                && exposure.origin(Signal.TTFT)
                        .filter(origin ->
                                !origin.ofCanary() && !origin.bucketsPromql().isEmpty())
                        .isEmpty();
    }

    /** @param tpot the window's own reading of it */
    static Optional<Missing> whyNoCost(Formula.Inputs in, Reading tpot) {
        if (in.options().ttftLimit().isEmpty()) {
            return Optional.of(NO_LIMIT);
        }
        Distribution ttft = in.window().distribution(Signal.TTFT);
        if (ttft.count() - ttft.bucketed().count() >= 1) {
            return Optional.of(SOME_WITHOUT_HISTOGRAM);
        }
        if (in.rise(Signal.REQUESTS) > 0 && rate(in) == 0) {
            return Optional.of(NONE);
        }
        return Optional.of(SLOW_WITHOUT_HISTOGRAM)
                .filter(why -> !(tpot instanceof Reading.Spread)
                        && tpot.figure() > in.options().tpotLimit().orElse(Double.NaN));
    }

    /** The cost to show. That of a token falls in an overload, so it only stands in where the other can never be known. */
    public static Kpi cost(Readings readings) {
        return readings.get(Kpi.COST_PER_GOOD_REQUEST).equals(NO_HISTOGRAM)
                ? Kpi.COST_PER_MILLION_TOKENS
                : Kpi.COST_PER_GOOD_REQUEST;
    }
}

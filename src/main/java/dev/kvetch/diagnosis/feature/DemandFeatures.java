package dev.kvetch.diagnosis.feature;

import dev.kvetch.diagnosis.baseline.Baseline;
import dev.kvetch.diagnosis.baseline.RecentFrames;
import dev.kvetch.diagnosis.baseline.Shift;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.Noise;
import dev.kvetch.diagnosis.threshold.SampleSizes;
import dev.kvetch.diagnosis.threshold.Windows;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Derived;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.cause.SymptomKind;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** How many requests come, how large they are, and whether they find a place. */
public final class DemandFeatures {

    /** Where requests are not counted, the tokens that they were given stand in for them. */
    public static final Feature<Shift> ARRIVALS = Feature.of("arrivals", DemandFeatures::arrivals)
            .missingWhen(
                    (replica, shift) -> !shift.known(),
                    replica -> Double.isNaN(replica.now().arrivals())
                            ? new Fact.Missing(Kpi.ARRIVAL_RATE)
                            : Condition.NO_BASELINE);

    public static final Feature<PeerShare> PEER_SHARE = Feature.of("arrivals against peers", DemandFeatures::peerShare)
            .missingWhen(
                    (replica, share) -> Double.isNaN(share.shift().now().value()),
                    replica -> new Fact.Missing(Kpi.ARRIVAL_RATE));

    public static final Feature<Boolean> COUNTS_REQUESTS =
            Feature.of("counts requests", replica -> !Double.isNaN(replica.now().requests()));

    public static final Feature<Shift> PROMPT_LENGTH = Feature.shift(
            "prompt length",
            Kpi.PROMPT_LENGTH,
            replica -> replica.perRequest(Kpi.PROMPT_LENGTH, WindowStats::promptLength, replica.recent::last));

    public static final Feature<Shift> OUTPUT_LENGTH = Feature.shift(
            "output length",
            Kpi.OUTPUT_LENGTH,
            replica -> replica.perRequest(Kpi.OUTPUT_LENGTH, WindowStats::outputLength, replica.recent::last));

    public static final Feature<Shift> CONTEXT = Feature.shift(
            "context length",
            Derived.CONTEXT,
            replica -> replica.perRequest(Derived.CONTEXT, WindowStats::context, replica.recent::last));

    public static final Feature<Shift> PROMPT_PER_OUTPUT =
            Feature.shift("prompt tokens per output token", Kpi.ARRIVAL_RATE, DemandFeatures::promptPerOutput);

    public static final Feature<Boolean> QUEUED = Feature.of(
            "queued",
            replica -> replica.symptoms.contains(SymptomKind.QUEUE)
                    || replica.now().frame().mean(Signal.WAITING) >= 1);

    /** The running count stays flat while others wait and the KV cache has room. */
    public static final Feature<Boolean> BATCH_FULL = Feature.of("batch full", DemandFeatures::batchFull);

    /** Its arrivals against the mean of its healthy peers'. */
    public record PeerShare(Shift shift, Fact.AgainstPeers fact) {}

    private DemandFeatures() {}

    private static Shift arrivals(ReplicaFeatures replica) {
        Baseline past = replica.learnt.or(() -> replica.baseline).orElse(null);
        if (past == null || !(past.stats().seconds() > 0)) {
            return Shift.unknown(Kpi.ARRIVAL_RATE);
        }
        ToDoubleFunction<WindowStats> requests = Double.isNaN(past.stats().arrivals())
                ? span -> span.frame().value(Signal.OUTPUT_TOKENS) / SampleSizes.TYPICAL_ANSWER_TOKENS
                : WindowStats::arrivals;
        // One request is added on each side, so that a rise from an idle server is large and not infinite.
        ToDoubleFunction<WindowStats> count = span -> requests.applyAsDouble(span) + 1;
        return ReplicaFeatures.surest(seconds -> includingStall(replica, seconds), now -> {
            double chance = Math.sqrt(1 / count.applyAsDouble(now) + 1 / count.applyAsDouble(past.stats()));
            double noise = past.kind() == Baseline.Kind.LIFETIME ? Math.hypot(chance, Noise.DAILY_TRAFFIC_LOG) : chance;
            return past.shift(
                    Kpi.ARRIVAL_RATE, span -> count.applyAsDouble(span) / span.seconds(), replica.recent, now, noise);
        });
    }

    /** Requests that piled up during a stall arrive in a burst after it, and belong to its whole length. */
    private static WindowStats includingStall(ReplicaFeatures replica, int seconds) {
        RecentFrames recent = replica.recent;
        long scrape = (long) (recent.latest().seconds() * 1000);
        long reach =
                (seconds + Windows.BURST_AFTER_OUTAGE_SECONDS) * 1000L + Windows.OUTAGE_UNCERTAINTY_SCRAPES * scrape;
        return replica.outage
                .filter(last -> !last.restart() && recent.now() - last.ended() < reach)
                .map(last -> recent.of(recent.since(Math.min(last.began() - scrape, recent.now() - seconds * 1000L))))
                .orElseGet(() -> recent.last(seconds));
    }

    private static PeerShare peerShare(ReplicaFeatures replica) {
        WindowStats own = replica.recent.last(Windows.MEDIUM_SECONDS);
        Fact.Figure rate = replica.recent.figure(own.frame(), (own.arrivals() + 1) / own.seconds());
        List<Fact.Figure> peers = replica.peers.healthy().stream()
                .map(peer -> RecentFrames.figure(
                        peer.name(),
                        peer.lately().frame(),
                        (peer.lately().arrivals() + 1) / peer.lately().seconds()))
                .toList();
        double theirs = peers.stream().mapToDouble(Fact.Figure::value).average().orElse(Double.NaN);
        double noise = Math.sqrt(1 / (own.arrivals() + 1) + 1 / (theirs * own.seconds() * peers.size()));
        return new PeerShare(
                new Shift(Kpi.ARRIVAL_RATE, new Fact.Figure("", rate.span(), theirs), rate, noise),
                new Fact.AgainstPeers(Kpi.ARRIVAL_RATE, rate, peers));
    }

    private static Shift promptPerOutput(ReplicaFeatures replica) {
        Shift unknown = Shift.unknown(Derived.PROMPT_PER_OUTPUT);
        return replica.baseline
                .map(past -> ReplicaFeatures.surest(
                        replica.recent::last,
                        now -> now.gaps() >= SampleSizes.PROMPT_PER_OUTPUT_GAPS
                                ? past.shift(
                                        Derived.PROMPT_PER_OUTPUT,
                                        WindowStats::promptPerOutput,
                                        replica.recent,
                                        now,
                                        Noise.PROMPT_PER_OUTPUT_LOG)
                                : unknown))
                .orElse(unknown);
    }

    private static boolean batchFull(ReplicaFeatures replica) {
        if (!replica.get(QUEUED) || replica.get(CacheFeatures.KV_FULL)) {
            return false;
        }
        Frame queued = Frame.over(replica.recent.frames(Windows.TREND_SECONDS).stream()
                .filter(frame -> frame.value(Signal.WAITING) > 0)
                .toList());
        double limit = queued.has(Signal.BATCH_LIMIT) ? queued.value(Signal.BATCH_LIMIT) : queued.high(Signal.RUNNING);
        return queued.seconds() >= CauseLimits.FULL_BATCH_SECONDS
                && queued.mean(Signal.RUNNING) >= CauseLimits.FULL_BATCH_SHARE * limit;
    }
}

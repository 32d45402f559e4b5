package dev.kvetch.diagnosis.feature;

import dev.kvetch.diagnosis.baseline.Baseline;
import dev.kvetch.diagnosis.baseline.RecentFrames;
import dev.kvetch.diagnosis.baseline.Shift;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.Noise;
import dev.kvetch.diagnosis.threshold.SampleSizes;
import dev.kvetch.diagnosis.threshold.SymptomLimits;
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
import java.util.Optional;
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
            replica -> replica.now().queued() >= 1
                    || (replica.symptoms.contains(SymptomKind.QUEUE)
                            && replica.now().queued() > 0));

    /** The running count stays flat while others wait and the KV cache has room. */
    public static final Feature<Boolean> BATCH_FULL = Feature.of("batch full", DemandFeatures::batchFull);

    /** The requests sent, refused ones included, while the replica is as full as it gets and refuses the rest. Unknown when it does not. */
    public static final Feature<Shift> SHEDDING = Feature.of("shedding", DemandFeatures::shedding);

    /** It is idle between bursts and their queues are short, so it keeps up with its traffic. */
    public static final Feature<Boolean> BURSTY = Feature.of("bursty", DemandFeatures::bursty);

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
        // With slow scrapes a peer's figures are a scrape older, and a rise that all share would look like this one's
        // alone.
        long shared = replica.peers.healthy().stream()
                .mapToLong(peer -> peer.lately().frame().time())
                .min()
                .orElse(replica.recent.now());
        List<Frame> frames = replica.recent.since(shared - Windows.MEDIUM_SECONDS * 1000L).stream()
                .filter(frame -> frame.time() <= shared + Windows.INSTANT_SECONDS * 1000L)
                .toList();
        WindowStats own = replica.recent.of(Frame.glance(frames));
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

    private static Shift shedding(ReplicaFeatures replica) {
        WindowStats now = replica.now();
        Frame frame = replica.recent.last(Windows.INSTANT_SECONDS).frame();
        boolean full = frame.mean(Signal.RUNNING) >= CauseLimits.FULL_BATCH_SHARE * frame.high(Signal.RUNNING)
                || replica.get(QUEUED);
        boolean busier = frame.mean(Signal.RUNNING)
                        >= CauseLimits.TIPPING_ARRIVALS_FACTOR
                                * replica.usual(usual -> usual.frame().mean(Signal.RUNNING))
                || replica.get(QUEUED);
        Optional<Baseline> past = replica.learnt.or(() -> replica.baseline);
        if (!replica.symptoms.contains(SymptomKind.ERRORS) || !full || !busier || past.isEmpty()) {
            return Shift.unknown(Derived.OFFERED_RATE);
        }
        // A request that failed inside the engine is among the arrivals already.
        ToDoubleFunction<WindowStats> sent = span -> Signal.Merge.SUM.of(
                span.arrivals() + span.failures(), -span.frame().value(Signal.FAILED));
        return past.get()
                .shift(
                        Derived.OFFERED_RATE,
                        span -> sent.applyAsDouble(span) / span.seconds(),
                        replica.recent,
                        now,
                        1 / Math.sqrt(sent.applyAsDouble(now)));
    }

    private static boolean bursty(ReplicaFeatures replica) {
        RecentFrames recent = replica.recent;
        double seconds = Math.max(
                SymptomLimits.BURST_SECONDS,
                SymptomLimits.BURST_SCRAPES * recent.latest().seconds());
        Frame minute = recent.last(Windows.LONGEST_SECONDS).frame();
        if (minute.high(Signal.QUEUE_AGE) > SymptomLimits.BURST_WAIT_SECONDS
                || minute.distribution(Signal.TTFT).mean() > SymptomLimits.BURST_TTFT_SECONDS) {
            return false;
        }
        double watched = (recent.now() - recent.all().get(0).time()) / 1000.0;
        boolean wasIdle = recent.frames(seconds).stream().anyMatch(DemandFeatures::isIdle);
        // Watching may have begun in the middle of a burst.
        if (replica.learnt.isEmpty() && minute.high(Signal.WAITING) < SymptomLimits.BURST_QUEUE_REQUESTS) {
            return wasIdle || watched < SymptomLimits.BURST_SECONDS;
        }
        return wasIdle
                && replica.course.paused().stream()
                        .anyMatch(time -> recent.now() - time <= SymptomLimits.BURSTY_FOR_MILLIS);
    }

    public static boolean isIdle(Frame frame) {
        return frame.high(Signal.RUNNING) + frame.high(Signal.WAITING) == 0;
    }

    private static boolean batchFull(ReplicaFeatures replica) {
        if (!replica.get(QUEUED) || replica.get(CacheFeatures.KV_FULL)) {
            return false;
        }
        Frame queued = Frame.over(replica.recent.frames(Windows.TREND_SECONDS).stream()
                .filter(frame -> replica.recent.of(frame).queued() > 0)
                .toList());
        // One or two slow scrapes always look flat, so the batch must also be as large as it has been lately.
        double span = Math.max(
                Windows.TREND_SECONDS,
                SampleSizes.TREND_SCRAPES * replica.recent.latest().seconds());
        long from = Math.max(
                replica.recent.now() - Math.round(span * 1000),
                replica.course.started().orElse(0));
        double limit = queued.has(Signal.BATCH_LIMIT)
                ? queued.value(Signal.BATCH_LIMIT)
                : Frame.glance(replica.recent.since(from)).high(Signal.RUNNING);
        return queued.seconds() >= CauseLimits.FULL_BATCH_SECONDS
                && limit > 0
                && queued.mean(Signal.RUNNING) >= CauseLimits.FULL_BATCH_SHARE * limit;
    }
}

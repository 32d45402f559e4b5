package dev.kvetch.diagnosis.feature;

import dev.kvetch.diagnosis.baseline.Baseline;
import dev.kvetch.diagnosis.baseline.BaselineLearner;
import dev.kvetch.diagnosis.baseline.RecentFrames;
import dev.kvetch.diagnosis.baseline.Shift;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.Noise;
import dev.kvetch.diagnosis.threshold.SampleSizes;
import dev.kvetch.diagnosis.threshold.Windows;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.cause.SymptomKind;
import dev.kvetch.model.kpi.Quantity;
import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;

/** Measures the features of one replica at one moment, each at most once. */
public final class ReplicaFeatures implements Features {
    /** A large change shows in the shortest, and a small one needs the longest. */
    private static final List<Integer> SPANS =
            List.of(Windows.SHORT_SECONDS, Windows.MEDIUM_SECONDS, Windows.SMALL_CHANGE_SECONDS);

    public final RecentFrames recent;
    /** The best baseline that knows what a request is like: its own, its lifetime counters, or a healthy peer. */
    public final Optional<Baseline> baseline;
    /** Its own baseline, even if it was idle then. */
    public final Optional<Baseline> learnt;
    /** When the first symptom showed. */
    public final long began;

    final List<SymptomKind> symptoms;
    final Peers peers;
    final Optional<Outage> outage;
    final Course course;
    private final Map<Feature<?>, Object> measured = new HashMap<>();

    public ReplicaFeatures(
            RecentFrames recent, List<SymptomKind> symptoms, BaselineLearner learner, Peers peers, Course course) {
        this.recent = recent;
        this.symptoms = symptoms;
        this.peers = peers;
        this.course = course;
        this.outage = course.outage();
        this.began = course.began();
        this.learnt = learner.learnt();
        this.baseline = learner.ofRequests(recent.now())
                .or(() -> peers.healthy().stream()
                        .filter(peer -> hasSamePool(peer.lately().frame(), recent.latest()))
                        .map(peer -> new Baseline(Baseline.Kind.PEER, peer.name(), peer.lately()))
                        .filter(Baseline::knowsRequests)
                        .findFirst());
    }

    @Override
    @SuppressWarnings("unchecked") // Each value was made by its own key's function.
    public <T> T get(Feature<T> feature) {
        // Not computeIfAbsent, since one feature may ask for another.
        T value = (T) measured.get(feature);
        if (value == null) {
            value = feature.measure.apply(this);
            measured.put(feature, value);
        }
        return value;
    }

    @Override
    public Optional<Fact> missing(Feature<?> feature) {
        return whyMissing(feature);
    }

    private <T> Optional<Fact> whyMissing(Feature<T> feature) {
        return feature.whyMissing.apply(this, get(feature));
    }

    /** Without GPU metrics, the size of the KV pool is the only sign that a peer runs on other cards. */
    private static boolean hasSamePool(Frame peer, Frame own) {
        return !(Math.abs(peer.value(Signal.KV_CAPACITY) / own.value(Signal.KV_CAPACITY) - 1)
                > CauseLimits.SAME_POOL_SIZE_SHARE);
    }

    /** Whether a restart or a stall ended within the span, which distorts every time that is measured over it. */
    boolean disturbed(WindowStats span) {
        return outage.filter(last -> recent.now() - last.ended() < span.seconds() * 1000 + Windows.AFTER_OUTAGE_MILLIS)
                .isPresent();
    }

    WindowStats now() {
        return recent.last(Windows.SHORT_SECONDS);
    }

    double latest(Signal gauge) {
        return recent.latest().value(gauge);
    }

    /** Histograms count too. */
    boolean hasCounters() {
        return now().recorded().keySet().stream().anyMatch(signal -> signal.kind() != Signal.Kind.GAUGE);
    }

    /** Why something that is counted cannot be set against the baseline. */
    Fact whyUnknown(Quantity counted) {
        if (!hasCounters()) {
            return Condition.NO_COUNTERS;
        }
        return baseline.isEmpty() ? Condition.NO_BASELINE : new Fact.Missing(counted);
    }

    /** NaN when there is no baseline. */
    double usual(ToDoubleFunction<WindowStats> figure) {
        return baseline.map(past -> figure.applyAsDouble(past.stats())).orElse(Double.NaN);
    }

    /** A figure of the span against the baseline's, with no allowance for chance. */
    Shift compare(Quantity quantity, WindowStats span, ToDoubleFunction<WindowStats> figure) {
        return baseline.map(past -> new Shift(
                        quantity,
                        past.figure(usual(figure)),
                        recent.figure(span.frame(), figure.applyAsDouble(span)),
                        0))
                .orElse(Shift.unknown(quantity));
    }

    /** A gauge's latest value against its mean in the baseline. */
    Shift gauge(Quantity quantity, Signal gauge) {
        return baseline.map(past -> new Shift(
                        quantity,
                        past.figure(past.stats().frame().mean(gauge)),
                        recent.level(quantity, gauge).now(),
                        0))
                .orElse(Shift.unknown(quantity));
    }

    /** A mean over requests against the baseline's, in the span where its rise is surest. */
    Shift perRequest(Quantity quantity, ToDoubleFunction<WindowStats> figure, IntFunction<WindowStats> spans) {
        // Once the longest span lies inside the trouble, a shorter one would only add the luck of a few requests.
        boolean settled = recent.now() - began >= Windows.SMALL_CHANGE_SECONDS * 1000L;
        return baseline.map(past ->
                        surest(seconds -> spans.apply(settled ? Windows.SMALL_CHANGE_SECONDS : seconds), now -> {
                            double requests = Signal.Merge.MAX.of(
                                    now.requests(), now.frame().value(Signal.REQUESTS));
                            double noise = Noise.REQUEST_LENGTH_LOG
                                    * Math.sqrt(1 / requests + 1 / past.stats().requests());
                            return requests >= SampleSizes.LENGTH_REQUESTS
                                    ? past.shift(quantity, figure, recent, now, noise)
                                    : Shift.unknown(quantity);
                        }))
                .orElse(Shift.unknown(quantity));
    }

    static Shift surest(IntFunction<WindowStats> spans, Function<WindowStats, Shift> shift) {
        return SPANS.stream()
                .map(spans::apply)
                .map(shift)
                .max(Comparator.comparingDouble(Shift::sureRise))
                .orElseThrow();
    }
}

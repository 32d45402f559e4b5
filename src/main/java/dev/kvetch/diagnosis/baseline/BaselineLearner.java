package dev.kvetch.diagnosis.baseline;

import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.Learning;
import dev.kvetch.diagnosis.threshold.SampleSizes;
import dev.kvetch.diagnosis.threshold.Windows;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Quantiles;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.observation.SavedBaseline;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Learns a replica's baseline. It never learns from trouble, or from the moments that led up to it. */
public final class BaselineLearner {

    private final PastWeek longAgo = new PastWeek();
    private final List<Frame> open = new ArrayList<>();
    private final Deque<Frame> onProbation = new ArrayDeque<>();
    private final Deque<Frame> learnt = new ArrayDeque<>();
    private final Deque<Frame> older = new ArrayDeque<>();
    private Optional<Baseline> own = Optional.empty();
    private Optional<Baseline> lifetime = Optional.empty();
    private long lastSteady;

    public void useLifetime(Frame counted, RecentFrames recent, Slo slo) {
        double uptime = counted.has(Signal.UPTIME)
                ? counted.value(Signal.UPTIME)
                : counted.time() / 1000.0 - counted.value(Signal.START_TIME);
        // Its gauges are today's, and say nothing about the past.
        Frame.Builder past = new Frame.Builder(counted.time(), uptime > 0 ? uptime : 0).addDistributions(counted);
        Signal.ALL.stream()
                .filter(signal -> signal.kind() == Signal.Kind.COUNTER)
                .forEach(signal -> past.set(signal, counted.value(signal)));
        lifetime = Optional.of(new Baseline(Baseline.Kind.LIFETIME, recent.part(), recent.of(past.build())))
                .filter(Baseline::knowsRequests)
                .filter(life -> wasHealthy(life.stats(), slo));
    }

    /** Lifetime counters whose mean is critical hold mostly the fault, and are no guide to health. */
    private static boolean wasHealthy(WindowStats life, Slo slo) {
        return Stream.of(Kpi.TTFT, Kpi.TPOT)
                .allMatch(kpi -> slo.on(kpi).stream()
                        .noneMatch(limit ->
                                limit.judge(life.figure(kpi, Stat.MEAN, Quantiles.Method.FITTED)) == Health.CRITICAL));
    }

    public void learn(RecentFrames recent) {
        Frame frame = recent.latest();
        if (frame.seconds() > 0) {
            open.add(frame);
        }
        if (open.stream().mapToDouble(Frame::seconds).sum() >= Learning.BLOCK_SECONDS) {
            onProbation.add(Frame.over(open));
            open.clear();
        }
        if (!onProbation.isEmpty() && frame.time() - onProbation.getFirst().time() >= Learning.PROBATION_MILLIS) {
            if (waitsOutDrift(recent)) {
                onProbation.removeFirst();
                return;
            }
            learnt.add(onProbation.removeFirst());

            if (learnt.size() < Learning.KEPT_BLOCKS - Learning.MERGED_BLOCKS
                    || learnt.size() % Learning.RELEARN_EVERY_BLOCKS == 0) {
                relearn(recent);
            }
        }
    }

    /** A fault that creeps in has no symptom at first, and must not be learnt meanwhile. A change that stays harmless is learnt in the end. */
    private boolean waitsOutDrift(RecentFrames recent) {
        if (own.filter(past -> drifts(past, recent.of(Frame.glance(List.copyOf(onProbation)))))
                .isEmpty()) {
            lastSteady = recent.now();
            return false;
        }
        return recent.now() - lastSteady < Learning.DRIFT_WAIT_MILLIS;
    }

    private static boolean drifts(Baseline past, WindowStats lately) {
        WindowStats usual = past.stats();
        if (!(Math.min(usual.requests(), lately.requests()) >= SampleSizes.DRIFT_REQUESTS)) {
            return false;
        }
        return usual.hitRate() - lately.hitRate() >= CauseLimits.LOST_HITS_SHARE
                || (lately.stepTime() > Learning.STEP_CREEP_FACTOR * usual.stepTime()
                        && lately.stepTime() > Learning.STEP_CREEP_FACTOR * past.expectedStepTime(lately));
    }

    /** The longest run of spans that follow each other without a hole. */
    private static Optional<WindowStats> unbroken(List<Frame> spans, WindowStats all) {
        List<Frame> longest = List.of();
        int first = 0;
        for (int i = 0; i < spans.size(); i++) {
            Frame span = spans.get(i);
            // The hole may lie inside this span, so the next run begins after it.
            if (i > 0
                    && Math.abs((span.time() - spans.get(i - 1).time()) / 1000.0 - span.seconds())
                            > Windows.JITTER_SECONDS) {
                first = i + 1;
            } else if (longest.isEmpty()
                    || span.time() - spans.get(first).time()
                            >= longest.get(longest.size() - 1).time()
                                    - longest.get(0).time()) {
                longest = spans.subList(first, i + 1);
            }
        }
        return Optional.of(longest.size() == spans.size() ? all : new WindowStats(Frame.over(longest), all.recorded()))
                .filter(run -> run.seconds() >= Learning.SHORTEST_SECONDS);
    }

    /** What has been learnt meanwhile stays, as the newest part. */
    public void restore(SavedBaseline saved, RecentFrames recent) {
        for (int i = saved.lately().size() - 1; i >= 0; i--) {
            learnt.addFirst(saved.lately().get(i));
        }
        longAgo.clear();
        saved.longAgo().stream()
                .map(hour -> new Baseline(Baseline.Kind.LEARNT, recent.part(), recent.of(hour)))
                .filter(Baseline::knowsRequests)
                .forEach(longAgo::add);
        relearn(recent);
    }

    private void relearn(RecentFrames recent) {
        while (learnt.size() >= Learning.KEPT_BLOCKS) {
            older.add(Frame.over(Stream.generate(learnt::removeFirst)
                    .limit(Learning.MERGED_BLOCKS)
                    .toList()));
        }
        while (!older.isEmpty()
                && Stream.concat(older.stream(), learnt.stream())
                                .mapToDouble(Frame::seconds)
                                .sum()
                        > Learning.LONGEST_SECONDS + older.getFirst().seconds()) {
            older.removeFirst();
        }
        List<Frame> spans = Stream.concat(older.stream(), learnt.stream()).toList();
        WindowStats all = recent.of(spans);
        own = all.seconds() < Learning.SHORTEST_SECONDS
                ? Optional.empty()
                : Optional.of(beforeAnyDrift(new Baseline(
                        Baseline.Kind.LEARNT,
                        recent.part(),
                        all,
                        learnt.stream().map(recent::of).toList(),
                        unbroken(spans, all))));
    }

    /** A drift of hours would be learnt as normal, a little at a time. Once it is large, the older past is the healthy one. */
    private Baseline beforeAnyDrift(Baseline lately) {
        long now = lately.stats().frame().time();
        if (lately.knowsRequests()
                && lately.stats().seconds() >= Learning.COMPLETE_SHARE * Learning.LONGEST_SECONDS
                && longAgo.wantsCopyAt(now)) {
            longAgo.add(new Baseline(Baseline.Kind.LEARNT, lately.part(), lately.stats()));
        }
        WindowStats current = lately.stats();
        return longAgo.oldestFirst()
                .filter(past -> current.batch()
                        <= Learning.COMPARABLE_BATCH_FACTOR * past.stats().batch())
                .filter(past -> current.stepTime() > Learning.STEP_DRIFT_FACTOR * past.expectedStepTime(current)
                        || firstTokensDrifted(past.stats(), current))
                .findFirst()
                .orElse(lately);
    }

    private static boolean firstTokensDrifted(WindowStats past, WindowStats current) {
        return current.frame().distribution(Signal.TTFT).mean()
                > Learning.TTFT_DRIFT_FACTOR
                        * past.frame().distribution(Signal.TTFT).mean();
    }

    public void discardRecent() {
        open.clear();
        onProbation.clear();
    }

    /** The past as seen, when there is any, even if idle. */
    public Optional<Baseline> learnt() {
        return own;
    }

    /** The best account of what a healthy request is like. */
    public Optional<Baseline> ofRequests(long now) {
        return own.filter(Baseline::knowsRequests)
                .or(() ->
                        lifetime.filter(past -> now - past.stats().frame().time() < Learning.LIFETIME_TRUSTED_MILLIS));
    }
}

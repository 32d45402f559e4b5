package dev.kvetch.diagnosis;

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

/** Learns a replica's healthy past. It never learns from a spell of trouble, or from the moments that led up to one. */
final class Baseline {
    /** A fault shows its first symptom up to this long after it begins. */
    private static final long PROBATION = 20_000;

    private static final double BLOCK_SECONDS = 4.5;
    private static final double LATELY_SECONDS = 1800;
    /** So many blocks show how much a figure wanders. Older ones are only needed for their sum, and are merged. */
    private static final int MOST_BLOCKS = 48;

    private static final int MERGED_AT_ONCE = 12;
    private static final double LEAST_SECONDS = 20;

    /** Lifetime figures only bridge the time until a healthy spell is seen, and must not hold an alarm for ever. */
    private static final long LIFETIME_TRUSTED = 600_000;

    private static final double DRIFTED = 1.25;

    private final PastWeek longAgo = new PastWeek();
    private final List<Frame> open = new ArrayList<>();
    private final Deque<Frame> onProbation = new ArrayDeque<>();
    private final Deque<Frame> learnt = new ArrayDeque<>();
    private final Deque<Frame> older = new ArrayDeque<>();
    private Optional<Reference> own = Optional.empty();
    private Optional<Reference> lifetime = Optional.empty();

    void remember(Frame counted, Recent recent, Slo slo) {
        double uptime = counted.has(Signal.UPTIME)
                ? counted.value(Signal.UPTIME)
                : counted.time() / 1000.0 - counted.value(Signal.START_TIME);
        // Its gauges are today's, and say nothing about the past.
        Frame.Builder past = new Frame.Builder(counted.time(), uptime > 0 ? uptime : 0).addDistributions(counted);
        Signal.ALL.stream()
                .filter(signal -> signal.kind() == Signal.Kind.COUNTER)
                .forEach(signal -> past.set(signal, counted.value(signal)));
        lifetime = Optional.of(new Reference(Reference.Kind.LIFETIME, recent.of(past.build()), List.of()))
                .filter(Reference::knowsRequests)
                .filter(life -> wasHealthy(life.vitals(), slo));
    }

    /** A life whose very mean is past the SLO is mostly the fault, and no guide to health. */
    private static boolean wasHealthy(WindowStats life, Slo slo) {
        return Stream.of(Kpi.TTFT, Kpi.TPOT)
                .allMatch(kpi -> slo.on(kpi).stream()
                        .noneMatch(limit ->
                                limit.judge(life.figure(kpi, Stat.MEAN, Quantiles.Method.FITTED)) == Health.CRITICAL));
    }

    void healthy(Recent recent) {
        Frame frame = recent.latest();
        if (frame.seconds() > 0) {
            open.add(frame);
        }
        if (open.stream().mapToDouble(Frame::seconds).sum() >= BLOCK_SECONDS) {
            onProbation.add(Frame.over(open));
            open.clear();
        }
        if (!onProbation.isEmpty() && frame.time() - onProbation.getFirst().time() >= PROBATION) {
            learnt.add(onProbation.removeFirst());
            // Once much is known, one more block changes little.
            if (learnt.size() < MOST_BLOCKS - MERGED_AT_ONCE || learnt.size() % 4 == 0) {
                relearn(recent);
            }
        }
    }

    /** What has been learnt meanwhile stays, as the newest part. */
    void recall(SavedBaseline memory, Recent recent) {
        for (int i = memory.lately().size() - 1; i >= 0; i--) {
            learnt.addFirst(memory.lately().get(i));
        }
        longAgo.clear();
        memory.longAgo().stream()
                .map(hour -> new Reference(Reference.Kind.LEARNT, recent.of(hour), List.of()))
                .filter(Reference::knowsRequests)
                .forEach(longAgo::add);
        relearn(recent);
    }

    private void relearn(Recent recent) {
        while (learnt.size() >= MOST_BLOCKS) {
            older.add(Frame.over(
                    Stream.generate(learnt::removeFirst).limit(MERGED_AT_ONCE).toList()));
        }
        while (!older.isEmpty()
                && Stream.concat(older.stream(), learnt.stream())
                                .mapToDouble(Frame::seconds)
                                .sum()
                        > LATELY_SECONDS + older.getFirst().seconds()) {
            older.removeFirst();
        }
        WindowStats all =
                recent.of(Stream.concat(older.stream(), learnt.stream()).toList());
        own = all.seconds() < LEAST_SECONDS
                ? Optional.empty()
                : Optional.of(beforeAnyDrift(new Reference(
                        Reference.Kind.LEARNT,
                        all,
                        learnt.stream().map(recent::of).toList())));
    }

    /** A drift of hours would be learnt as normal, a little at a time. Once it is large, the older past is the healthy one. */
    private Reference beforeAnyDrift(Reference lately) {
        long now = lately.vitals().frame().time();
        if (lately.knowsRequests() && lately.vitals().seconds() >= 0.95 * LATELY_SECONDS && longAgo.wantsCopyAt(now)) {
            longAgo.add(new Reference(Reference.Kind.LEARNT, lately.vitals(), List.of()));
        }
        WindowStats current = lately.vitals();
        return longAgo.oldestFirst()
                .filter(past -> current.batch() <= 1.5 * past.vitals().batch())
                .filter(past -> current.stepTime() > DRIFTED * past.expectedStepTime(current)
                        || firstTokensDrifted(past.vitals(), current))
                .findFirst()
                .orElse(lately);
    }

    private static boolean firstTokensDrifted(WindowStats past, WindowStats current) {
        return current.frame().distribution(Signal.TTFT).mean()
                > 1.5 * past.frame().distribution(Signal.TTFT).mean();
    }

    void troubled() {
        open.clear();
        onProbation.clear();
    }

    /** The past as seen, when there is any, even if idle. */
    Optional<Reference> learnt() {
        return own;
    }

    /** The best account of what a healthy request is like. */
    Optional<Reference> ofRequests(long now) {
        return own.filter(Reference::knowsRequests)
                .or(() -> lifetime.filter(past -> now - past.vitals().frame().time() < LIFETIME_TRUSTED));
    }
}

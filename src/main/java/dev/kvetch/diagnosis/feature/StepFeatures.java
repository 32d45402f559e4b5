package dev.kvetch.diagnosis.feature;

import dev.kvetch.diagnosis.baseline.Baseline;
import dev.kvetch.diagnosis.baseline.Shift;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.Noise;
import dev.kvetch.diagnosis.threshold.SampleSizes;
import dev.kvetch.diagnosis.threshold.Windows;
import dev.kvetch.model.cause.Derived;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import java.util.stream.Stream;

/** How fast the engine's steps are, and what each one gives. */
public final class StepFeatures {

    /** Steps a second or, failing that, tokens: whichever the engine counts as they happen. */
    public static final Feature<Fact.Level> PROGRESS = Feature.of("progress", StepFeatures::progress)
            .missingWhen(
                    (replica, rate) -> Double.isNaN(replica.now().progress()), replica -> new Fact.Missing(Kpi.STEPS));

    public static final Feature<Fact.Level> STALL_TIME =
            Feature.level("stall time", replica -> new Progress(replica.recent).stallTime());

    public static final Feature<Fact.Level> PREFILL_ALONE =
            Feature.level("prefill alone", replica -> new Progress(replica.recent).prefillAlone());

    public static final Feature<Boolean> NOTHING_RUNS =
            Feature.of("nothing runs", replica -> replica.latest(Signal.RUNNING) == 0);

    public static final Feature<Shift> STEP_TIME = Feature.shift(
            "step time",
            Derived.STEP_TIME,
            replica -> replica.compare(Derived.STEP_TIME, replica.now(), WindowStats::stepTime));

    /** The time of a step against what this replica should need for the same work. */
    public static final Feature<Shift> STEP_TIME_FOR_WORK =
            Feature.shift("step time at equal work", Derived.STEP_TIME, StepFeatures::stepTimeForWork);

    /** Its ratio says how much more prefill has slowed than decoding has. */
    public static final Feature<Shift> PREFILL_IN_STEPS = Feature.shift(
            "prefill time in steps",
            Kpi.PREFILL_TIME,
            replica -> replica.compare(
                    Derived.PREFILL_PER_STEP_TIME,
                    replica.recent.last(Windows.MEDIUM_SECONDS),
                    span -> span.frame().distribution(Signal.PREFILL_TIME).mean() / span.stepTime()));

    public static final Feature<Speculation> SPECULATION = Feature.of("speculation", StepFeatures::speculation);

    /**
     * @param acceptance NaN when nothing is drafted
     * @param usualAcceptance NaN when the baseline has none
     * @param tokensLost the factor by which the tokens of a step fell
     */
    public record Speculation(Fact.Level acceptance, double usualAcceptance, double tokensLost) {}

    private StepFeatures() {}

    private static Fact.Level progress(ReplicaFeatures replica) {
        WindowStats now = replica.now();
        return replica.recent.level(
                now.isTimely(Signal.STEPS) ? Kpi.STEPS : Kpi.OUTPUT_TOKENS,
                now.frame(),
                now.progress() / now.seconds());
    }

    private static Speculation speculation(ReplicaFeatures replica) {
        WindowStats now = replica.now();
        double usual = replica.usual(WindowStats::acceptance);
        return new Speculation(
                replica.recent.level(Kpi.SPEC_ACCEPTANCE, now.frame(), now.acceptance()),
                usual > 0 ? usual : Double.NaN,
                replica.compare(Kpi.TPOT, now, span -> span.pace() / span.stepTime())
                        .ratio());
    }

    private static Shift stepTimeForWork(ReplicaFeatures replica) {
        WindowStats now = replica.recent.withSteadyGaps();
        Baseline past = replica.baseline.orElse(null);

        // Where gaps are shared out among a step's tokens, rejected drafts lengthen them just as a slow step would.
        boolean perToken = !now.frame().has(Signal.DRAFT_TOKENS);
        if (past == null
                || replica.disturbed(now)
                || !(now.gaps() >= SampleSizes.STEP_TIME_GAPS)
                || (perToken && acceptsLess(now, past.stats()))) {
            return Shift.unknown(Derived.STEP_TIME_FOR_WORK);
        }
        double expected = past.expectedStepTime(now);
        if (doesNoMoreWork(replica, past)) {
            expected = Math.min(
                    expected, CauseLimits.SAME_WORK_STEP_FACTOR * past.stats().stepTime());
        }
        double noise = past.learnt() ? Noise.STEP_TIME_LOG : Noise.INFERRED_STEP_TIME_LOG;
        return new Shift(
                Derived.STEP_TIME_FOR_WORK,
                past.figure(expected),
                replica.recent.figure(now.frame(), workingStepTime(now)),
                now.isTimely(Signal.ITL) ? noise : Noise.LATE_STEP_TIME_LOG);
    }

    private static boolean acceptsLess(WindowStats now, WindowStats usual) {
        return now.acceptance() < CauseLimits.SAME_ACCEPTANCE_SHARE * usual.acceptance();
    }

    /** Slow steps swell the batch, which must not excuse them. If no more gets done each second, the batch is an effect. */
    private static boolean doesNoMoreWork(ReplicaFeatures replica, Baseline past) {
        WindowStats usual = past.stats();
        return past.learnt()
                && usual.isTimely(Signal.OUTPUT_TOKENS)
                && Stream.of(replica.now(), replica.recent.last(Windows.LONG_SECONDS))
                        .allMatch(span -> span.frame().rate(Signal.OUTPUT_TOKENS)
                                        <= CauseLimits.SAME_OUTPUT_FACTOR
                                                * usual.frame().rate(Signal.OUTPUT_TOKENS)
                                && span.computedTokens() / span.seconds()
                                        <= CauseLimits.SAME_WORK_FACTOR * usual.computedTokens() / usual.seconds()
                                && span.context() <= CauseLimits.SAME_WORK_FACTOR * usual.context()
                                && !acceptsLess(span, usual));
    }

    /** The time of a step without the time that preempted requests spent waiting, which their gaps include. */
    private static double workingStepTime(WindowStats span) {
        Frame frame = span.frame();
        double counted = span.isTimely(Signal.STEPS) && span.isTimely(Signal.ITL) && frame.value(Signal.STEPS) > 0
                ? span.seconds() / frame.value(Signal.STEPS)
                : Double.NaN;
        boolean preempting = frame.value(Signal.PREEMPTIONS) > 0
                || frame.high(Signal.KV_USAGE) >= CauseLimits.FULL_KV_SHARE
                || (!frame.has(Signal.KV_USAGE) && frame.mean(Signal.WAITING) >= 1 && !Double.isNaN(counted));
        return preempting ? Math.min(span.stepTime(), counted) : span.stepTime();
    }
}

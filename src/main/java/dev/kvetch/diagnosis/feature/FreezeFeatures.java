package dev.kvetch.diagnosis.feature;

import dev.kvetch.diagnosis.baseline.Baseline;
import dev.kvetch.diagnosis.baseline.RecentFrames;
import dev.kvetch.diagnosis.baseline.Statistics;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.SampleSizes;
import dev.kvetch.diagnosis.threshold.SymptomLimits;
import dev.kvetch.diagnosis.threshold.Windows;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Quantiles;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Stat;
import java.util.List;
import java.util.Optional;

/** Long gaps between tokens, and whether a few huge prompts cause them. */
public final class FreezeFeatures {

    public static final Feature<Boolean> FROZE = Feature.of(
                    "answers froze",
                    replica -> !withGaps(replica.recent, freezeLength(replica.baseline, replica.recent))
                            .isEmpty())
            .missingWhen(
                    (replica, froze) -> !replica.now().isTimely(Signal.ITL)
                            || replica.recent.last(Windows.LONG_SECONDS).gaps() == 0,
                    replica -> new Fact.Missing(Kpi.ITL));

    /** The long gaps coincide with a few huge prompts, while most prompts are as long as before. */
    public static final Feature<Boolean> HUGE_PROMPTS = Feature.of("huge prompts", FreezeFeatures::hugePrompts)
            .missingWhen(
                    (replica, huge) -> Double.isNaN(
                            replica.recent.last(Windows.LONG_SECONDS).promptLength()),
                    replica -> new Fact.Missing(Kpi.PROMPT_LENGTH))
            .missingWhen((replica, huge) -> usualPromptUnknown(replica), replica -> Condition.NO_BASELINE)
            .missingWhen((replica, huge) -> justStalled(replica), replica -> Condition.JUST_AFTER_OUTAGE);

    private FreezeFeatures() {}

    /** The gap that counts as a freeze here: far past the usual step, and long enough to notice. */
    public static double freezeLength(Optional<Baseline> baseline, RecentFrames recent) {
        double step = baseline.map(Baseline::stats)
                .orElseGet(() -> recent.last(Windows.MEDIUM_SECONDS))
                .stepTime();
        return Double.isNaN(step)
                ? SymptomLimits.FREEZE_SECONDS
                : Math.max(SymptomLimits.NOTICEABLE_GAP_SECONDS, SymptomLimits.FREEZE_STEP_FACTOR * step);
    }

    /** The recent frames that hold a longer gap between tokens. */
    public static List<Frame> withGaps(RecentFrames recent, double length) {
        return recent.frames(Windows.LONG_SECONDS).stream()
                .filter(frame -> frame.distribution(Signal.ITL).countAbove(length) > 0)
                .toList();
    }

    /** The answers that a stall froze go on just as its backlog is prefilled, which looks like one huge prompt. */
    private static boolean justStalled(ReplicaFeatures replica) {
        return replica.outage.filter(last -> !last.restart()).isPresent()
                && replica.disturbed(replica.recent.last(Windows.LONG_SECONDS));
    }

    private static boolean hugePrompts(ReplicaFeatures replica) {
        if (justStalled(replica)) {
            return false;
        }
        double freeze = freezeLength(replica.baseline, replica.recent);
        List<Frame> slowed = withGaps(replica.recent, freeze * CauseLimits.CHUNKED_FREEZE_SHARE);
        return coincide(replica, withGaps(replica.recent, freeze), 1)
                || (coincide(replica, slowed, CauseLimits.CHUNKED_HUGE_FACTOR)
                        && usualPromptsFollowed(replica, slowed.get(0)));
    }

    private static boolean usualPromptUnknown(ReplicaFeatures replica) {
        return replica.baseline.isEmpty()
                && replica.recent.last(Windows.LONG_SECONDS).requests() < SampleSizes.SHARE_REQUESTS;
    }

    private static boolean usualPromptsFollowed(ReplicaFeatures replica, Frame first) {
        int seconds = (int) ((replica.recent.now() - first.time()) / 1000);
        return seconds >= CauseLimits.FOLLOWING_PROMPTS_SECONDS
                && !(medianPrompt(replica.recent, seconds)
                        > CauseLimits.TYPICAL_PROMPT_FACTOR * replica.usual(WindowStats::promptLength));
    }

    /** @param factor how many times the usual size of a huge prompt is asked for */
    private static boolean coincide(ReplicaFeatures replica, List<Frame> frozen, double factor) {
        if (frozen.isEmpty()) {
            return false;
        }
        WindowStats lately = replica.recent.last(Windows.LONG_SECONDS);
        double typical = medianPrompt(replica.recent, Windows.TREND_SECONDS);
        double usual = replica.baseline
                .map(past -> Math.max(past.stats().promptLength(), 1))
                .orElse(typical);
        if (usualPromptUnknown(replica)
                || typical > CauseLimits.TYPICAL_PROMPT_FACTOR * usual
                || (replica.get(CacheFeatures.KV_FULL) && lately.frame().value(Signal.PREEMPTIONS) > 0)) {
            return false;
        }
        // The prompt is counted at its first token, which ends the freeze: the two fall in the same scrape.
        double surplus = factor * Math.max(CauseLimits.HUGE_PROMPT_TOKENS, CauseLimits.HUGE_PROMPT_FACTOR * typical);
        double length =
                Math.max(factor * CauseLimits.HUGE_PROMPT_TOKENS, (factor + CauseLimits.HUGE_PROMPT_FACTOR) * usual);
        return frozen.stream()
                        .map(replica.recent::of)
                        .filter(span -> span.seconds() <= CauseLimits.COINCIDING_SECONDS)
                        .anyMatch(
                                span -> span.frame().value(Signal.PROMPT_TOKENS) - typical * span.requests() >= surplus)
                || lately.frame().distribution(Signal.PROMPT_LENGTH).countAbove(length) > 0;
    }

    /** Where a scrape holds few requests, their means give the median sooner than the histogram does. */
    private static double medianPrompt(RecentFrames recent, int seconds) {
        double[] scrapes = recent.frames(seconds).stream()
                .map(recent::of)
                .mapToDouble(WindowStats::promptLength)
                .filter(length -> length > 0)
                .toArray();
        Distribution lengths = recent.last(Windows.LONG_SECONDS)
                .frame()
                .distribution(Signal.PROMPT_LENGTH)
                .bucketed();
        if (scrapes.length < SampleSizes.MEDIAN_PROMPT_SCRAPES && lengths.count() > 0) {
            return new Quantiles(lengths, Quantiles.Method.FITTED)
                    .at(Stat.P50.quantile())
                    .value();
        }
        return Statistics.median(scrapes);
    }
}

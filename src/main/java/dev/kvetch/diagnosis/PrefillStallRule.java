package dev.kvetch.diagnosis;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Quantiles;
import dev.kvetch.model.metric.Signal;
import java.util.List;

/** A few huge prompts take whole steps to themselves, and every running answer freezes meanwhile. */
final class PrefillStallRule implements Rule {
    private static final double HUGE = 3;
    private static final double CHUNKED = 0.35;
    private static final double CHUNKED_HUGE = 3;

    @Override
    public Cause cause() {
        return Cause.PREFILL_STALL;
    }

    @Override
    public Finding examine(Evidence evidence) {
        if (!evidence.now().isTimely(Signal.ITL)) {
            return new Finding.CannotTell("the engine does not report the gaps between tokens");
        }
        if (!fewHugePromptsFreeze(evidence)) {
            return new Finding.RuledOut(
                    frozen(evidence, BreakdownCheck.freezeLength(evidence.reference, evidence.recent))
                                    .isEmpty()
                            ? "no answer froze"
                            : "the long gaps do not come from a few huge prompts");
        }
        return new Finding.Fits(
                1,
                Rule.confidence(evidence),
                "A few huge prompts make steps long while they are prefilled, and every other request waits. Most requests are as before.",
                List.of(Kpi.PROMPT_LENGTH, Kpi.PREFILL_TIME, Kpi.ITL, Kpi.TTFT),
                "Route huge prompts to a replica of their own, and prefill in smaller chunks.");
    }

    static boolean fewHugePromptsFreeze(Evidence evidence) {
        // Chunked prefill turns a freeze into a run of long steps. Those are common, so the prompt must be huger to be
        // blamed.
        double freeze = BreakdownCheck.freezeLength(evidence.reference, evidence.recent);
        List<Frame> slowed = frozen(evidence, freeze * CHUNKED);
        return blames(evidence, frozen(evidence, freeze), 1)
                || (blames(evidence, slowed, CHUNKED_HUGE) && usualPromptsFollowed(evidence, slowed.get(0)));
    }

    /** The first of many long prompts looks like one huge one. Those that come after it tell the two apart. */
    private static boolean usualPromptsFollowed(Evidence evidence, Frame first) {
        int seconds = (int) ((evidence.recent.now() - first.time()) / 1000);
        return seconds >= 5
                && evidence.reference
                        .filter(past -> typicalPrompt(evidence, seconds)
                                > 1.5 * past.vitals().promptLength())
                        .isEmpty();
    }

    private static boolean blames(Evidence evidence, List<Frame> frozen, double factor) {
        WindowStats lately = evidence.recent.last(30);
        double typical = typicalPrompt(evidence, 15);
        double usual = evidence.reference
                .map(past -> Math.max(past.vitals().promptLength(), 1))
                .orElse(typical);
        // "A few" can be told only among enough others.
        if (frozen.isEmpty()
                || (evidence.reference.isEmpty() && lately.requests() < 20)
                || typical > 1.5 * usual
                || (evidence.cacheFull() && lately.frame().value(Signal.PREEMPTIONS) > 0)) {
            return false;
        }
        // The prompt is counted at its first token, which ends the freeze: the two fall in the same scrape.
        boolean coincides = frozen.stream()
                .map(evidence.recent::of)
                .filter(span -> span.seconds() <= 6)
                .anyMatch(span -> span.frame().value(Signal.PROMPT_TOKENS) - typical * span.requests()
                        >= factor * Math.max(2000, HUGE * typical));
        Distribution lengths = lately.frame().distribution(Signal.PROMPT_LENGTH);
        return coincides || lengths.countAbove(Math.max(factor * 2000, (factor + HUGE) * usual)) > 0;
    }

    private static List<Frame> frozen(Evidence evidence, double length) {
        return evidence.recent.frames(30).stream()
                .filter(frame -> frame.distribution(Signal.ITL).countAbove(length) > 0)
                .toList();
    }

    /** The median prompt. Where a scrape holds few requests, their means give it sooner than the histogram does. */
    private static double typicalPrompt(Evidence evidence, int seconds) {
        List<WindowStats> scrapes = evidence.recent.frames(seconds).stream()
                .map(evidence.recent::of)
                .filter(span -> span.promptLength() > 0)
                .toList();
        Distribution lengths = evidence.recent
                .last(30)
                .frame()
                .distribution(Signal.PROMPT_LENGTH)
                .bucketed();
        if (scrapes.size() < 4 && lengths.count() > 0) {
            return new Quantiles(lengths, Quantiles.Method.FITTED).at(0.5).value();
        }
        return scrapes.stream()
                .mapToDouble(WindowStats::promptLength)
                .sorted()
                .skip(scrapes.size() / 2)
                .findFirst()
                .orElse(Double.NaN);
    }
}

package dev.kvetch.diagnosis;

import dev.kvetch.model.Cause;
import dev.kvetch.model.Distribution;
import dev.kvetch.model.Frame;
import dev.kvetch.model.Kpi;
import dev.kvetch.model.Quantiles;
import dev.kvetch.model.Signal;
import java.util.List;

/** A few huge prompts take whole steps to themselves, and every running answer freezes meanwhile. */
final class PrefillStallRule implements Rule {
    private static final double HUGE = 3;

    @Override
    public Cause cause() {
        return Cause.PREFILL_STALL;
    }

    @Override
    public Finding examine(Evidence evidence) {
        if (!evidence.now().isPrompt(Signal.ITL)) {
            return new Finding.CannotTell("the engine does not report the gaps between tokens");
        }
        if (!fewHugePromptsFreeze(evidence)) {
            return new Finding.RuledOut(
                    frozen(evidence).isEmpty()
                            ? "no answer froze"
                            : "the long gaps do not come from a few huge prompts");
        }
        return new Finding.Fits(
                1,
                Rule.confidence(evidence),
                "A few huge prompts each take one long step, and every running answer waits for it. Most requests are as before.",
                List.of(Kpi.PROMPT_LENGTH, Kpi.PREFILL_TIME, Kpi.ITL, Kpi.TTFT),
                "Route huge prompts to a replica of their own, and switch chunked prefill on.");
    }

    static boolean fewHugePromptsFreeze(Evidence evidence) {
        List<Frame> frozen = frozen(evidence);
        Vitals lately = evidence.recent.last(30);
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
                .anyMatch(span -> span.frame().value(Signal.PROMPT_TOKENS) - typical * span.requests()
                        >= Math.max(2000, HUGE * typical));
        Distribution lengths = lately.frame().distribution(Signal.PROMPT_LENGTH);
        return coincides || lengths.countAbove(Math.max(2000, 2 * HUGE * usual)) > 0;
    }

    private static List<Frame> frozen(Evidence evidence) {
        double length = BreakdownCheck.freezeLength(evidence.reference, evidence.recent);
        return evidence.recent.frames(30).stream()
                .filter(frame -> frame.distribution(Signal.ITL).countAbove(length) > 0)
                .toList();
    }

    /** The median prompt. Where a scrape holds few requests, their means give it sooner than the histogram does. */
    private static double typicalPrompt(Evidence evidence, int seconds) {
        List<Vitals> scrapes = evidence.recent.frames(seconds).stream()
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
                .mapToDouble(Vitals::promptLength)
                .sorted()
                .skip(scrapes.size() / 2)
                .findFirst()
                .orElse(Double.NaN);
    }
}

package dev.kvetch.diagnosis;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.kpi.Kpi;
import java.util.List;

/** Prompts of the same length no longer find their start in the prefix cache. */
final class CacheMissRule implements Rule {
    private static final List<Kpi> CHAIN =
            List.of(Kpi.PREFIX_HIT_RATE, Kpi.PREFILL_TIME, Kpi.KV_USAGE, Kpi.ITL, Kpi.WAITING, Kpi.TTFT);
    private static final String MITIGATION =
            "Look for a new timestamp or id at the head of the prompt, and for a change in routing.";

    @Override
    public Cause cause() {
        return Cause.CACHE_MISS;
    }

    @Override
    public Finding examine(Evidence evidence) {
        Shift misses = evidence.missShare();
        if (!evidence.reportsHits()
                && evidence.prefillOutpacesSteps() >= 2
                && evidence.promptLength().ratio() < 1.25
                && !(new RestartRule().examine(evidence) instanceof Finding.Fits)) {
            return new Finding.Fits(
                    Math.log(evidence.prefillOutpacesSteps()),
                    Explanation.Confidence.LOW,
                    "Prompts of the same length take far longer to prefill, and decoding has not slowed to match. That points to cache misses, which this engine does not report.",
                    CHAIN,
                    MITIGATION);
        }
        if (!misses.known()) {
            return new Finding.CannotTell(
                    evidence.reference.isEmpty()
                            ? NO_PAST
                            : evidence.cacheFull()
                                    ? "a full KV cache distorts the hit rate"
                                    : "no prefix hit rate has been reported lately");
        }
        if (new RestartRule().examine(evidence) instanceof Finding.Fits) {
            return new Finding.RuledOut("the cache is cold from the restart");
        }
        // Longer prompts lower the rate too, while each request still finds as many tokens.
        Shift length = evidence.promptLength();
        double hitsBefore = 1.01 - misses.before();
        double kept = (1.01 - misses.now()) * (length.ratio() > 1 ? length.ratio() : 1);
        if (!misses.roseBy(1.4) || kept > 0.75 * hitsBefore || hitsBefore - kept < 0.15) {
            return new Finding.RuledOut("each request finds as much in the cache as before");
        }
        return new Finding.Fits(
                PREFILL_SHARE * Math.min(misses.sureRise(), Math.log(1 + (hitsBefore - kept) / misses.before())),
                Rule.confidence(evidence),
                "Prompts no longer find their start in the prefix cache, so " + Rule.times(misses.ratio())
                        + " as many tokens are prefilled.",
                CHAIN,
                MITIGATION);
    }
}

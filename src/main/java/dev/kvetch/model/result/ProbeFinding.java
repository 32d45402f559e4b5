package dev.kvetch.model.result;

import dev.kvetch.model.text.Text;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;

/**
 * What a run of probes showed. It holds no prompt and no answer, so it can join an incident, a recording or a report.
 *
 * @param targets the one under suspicion, and then any that it was set against
 * @param headline a clause, such as "it adds 400 ms to first tokens"
 * @param ttft the median under suspicion; NaN when unknown
 * @param startsWithName whether the headline begins with a target's name, which keeps its case
 * @param addedDelay the seconds that a gateway adds to first tokens, when a pair confirmed that as its fault
 */
public record ProbeFinding(
        long time,
        Pairing pairing,
        List<String> targets,
        Outcome outcome,
        String headline,
        String detail,
        double ttft,
        boolean startsWithName,
        OptionalDouble addedDelay) {

    public ProbeFinding(
            long time,
            Pairing pairing,
            List<String> targets,
            Outcome outcome,
            String headline,
            String detail,
            double ttft) {
        this(time, pairing, targets, outcome, headline, detail, ttft, false, OptionalDouble.empty());
    }

    public enum Outcome {
        /** The fault that the pair looks for is there. A single probe looks for a buffered stream. */
        CONFIRMED,
        CLEARED,
        INCONCLUSIVE;

        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public String subject() {
        return targets.get(0);
    }

    public String sentence() {
        return startsWithName ? headline : Text.capitalised(headline);
    }

    public String text() {
        return sentence() + "." + (detail.isEmpty() ? "" : " " + detail);
    }
}

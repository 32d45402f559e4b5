package dev.kvetch.training.drill;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.text.Text;
import dev.kvetch.sim.UserLatency;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * How users are worse off than they would be with no fault.
 *
 * @param clause such as "first tokens take 12 s at p90"
 */
record Harm(Kind kind, String clause) {
    private static final double TOLERATED = 1.8;
    /** Nobody notices a first token that comes within this. */
    private static final double PROMPT_ENOUGH = 0.25;

    private static final double FREEZE_SECONDS = 1;
    private static final double MOST_FAILED = 0.02;

    enum Kind {
        FAILURES("Some of my requests end in an error instead of an answer."),
        WAIT("I send a question, and it takes much longer than usual before anything appears."),
        FREEZES("The answer stops in the middle of a sentence, and I just sit and wait."),
        PACE("The answer comes out word by word, much more slowly than this morning."),
        /** Also said when nothing is wrong, so that it gives nothing away. */
        UNCLEAR("It did not feel right just now, but that may have been my network.");

        /** In a user's words. */
        final String complaint;

        Kind(String complaint) {
            this.complaint = complaint;
        }
    }

    /**
     * @param twin the same fleet with the same remedies and no fault
     * @param untouched the same with neither
     */
    static Optional<Harm> of(UserLatency felt, UserLatency twin, UserLatency untouched) {
        if (felt.failed() > MOST_FAILED) {
            return Optional.of(new Harm(Kind.FAILURES, Unit.RATIO.format(felt.failed()) + " of the requests fail"));
        }
        if (!(felt.firstToken() <= Math.max(PROMPT_ENOUGH, TOLERATED * untouched.firstToken()))) {
            return Optional.of(
                    new Harm(Kind.WAIT, "first tokens take " + Unit.SECONDS.format(felt.firstToken()) + " at p90"));
        }
        if (felt.longestGap() > Math.max(FREEZE_SECONDS, TOLERATED * untouched.longestGap())) {
            return Optional.of(new Harm(Kind.FREEZES, "answers freeze for " + Unit.SECONDS.format(felt.longestGap())));
        }
        if (!(felt.perToken() <= TOLERATED * twin.perToken())) {
            return Optional.of(
                    new Harm(Kind.PACE, "each token takes " + Unit.SECONDS.format(felt.perToken()) + " at p90"));
        }
        return felt.down() > 0
                ? Optional.of(new Harm(Kind.UNCLEAR, Text.count(felt.down(), "replica") + " of the fleet cannot serve"))
                : Optional.empty();
    }

    /** What a user would notice of an incident that Kvetch has found. */
    static Kind noticedIn(Incident incident) {
        Set<Kpi> moved = incident.explanation().chain().stream()
                .map(Explanation.Link::kpi)
                .collect(Collectors.toSet());
        if (incident.cause() == Cause.STALL || incident.cause() == Cause.PREFILL_STALL) {
            return Kind.FREEZES;
        }
        if (incident.cause() == Cause.ERRORS) {
            return Kind.FAILURES;
        }
        if (moved.contains(Kpi.TTFT)) {
            return Kind.WAIT;
        }
        return moved.contains(Kpi.ITL) || moved.contains(Kpi.TPOT) ? Kind.PACE : Kind.UNCLEAR;
    }
}

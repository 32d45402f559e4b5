package dev.kvetch.diagnosis;

import static java.util.stream.Collectors.joining;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.kpi.Kpi;
import java.util.List;

/** The engine started afresh, with a cold prefix cache. */
final class RestartRule implements Rule {
    /** How long a cold cache is taken to explain a slowdown. */
    static final long WARM_UP_MILLIS = 120_000;

    /** A cold cache hurts from the start, so trouble that begins later has another cause. */
    private static final long COLD_MILLIS = 45_000;

    @Override
    public Cause cause() {
        return Cause.RESTART;
    }

    @Override
    public Finding examine(Evidence evidence) {
        Outage restart = evidence.outage
                .filter(last -> last.restart() && evidence.recent.now() - last.ended() < WARM_UP_MILLIS)
                .orElse(null);
        if (restart == null) {
            return new Finding.RuledOut("no counter was reset");
        }
        if (evidence.recent.now() - restart.ended() >= Spell.RESTART_SHOWN_MILLIS
                && evidence.began - restart.ended() > COLD_MILLIS) {
            return new Finding.RuledOut("it had warmed up before the trouble began");
        }
        // It is certain at first. Later, any cause that can be measured is the better answer.
        boolean fresh = evidence.recent.now() - restart.ended() < Spell.RESTART_SHOWN_MILLIS;
        return new Finding.Fits(
                fresh ? 3 : 3 * FAINT,
                fresh ? Explanation.Confidence.HIGH : Explanation.Confidence.MEDIUM,
                "The engine started afresh, so its prefix cache is cold and prompts are prefilled in full."
                        + restart.changes().stream()
                                .map(change -> " " + change + ".")
                                .collect(joining()),
                List.of(Kpi.PREFIX_HIT_RATE, Kpi.PREFILL_TIME, Kpi.WAITING, Kpi.TTFT),
                "Let it warm up, and slow any rollout. If nobody restarted it, read its log for a crash.");
    }
}

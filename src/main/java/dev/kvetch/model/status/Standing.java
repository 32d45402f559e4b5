package dev.kvetch.model.status;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.metric.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** How an incident stands for those who read about it. One that is recovering, or was only noted, is no trouble. */
public enum Standing {
    CRITICAL("Critical", Health.CRITICAL),
    WARNING("Warning", Health.WARNING),
    RECOVERING("Recovering", Health.UNKNOWN),
    NOTED("Noted", Health.UNKNOWN),
    RESOLVED("Resolved", Health.UNKNOWN);

    private final String word;
    private final Health health;

    Standing(String word, Health health) {
        this.word = word;
        this.health = health;
    }

    public static Standing of(Incident incident) {
        if (incident.severity() == Severity.INFO) {
            return NOTED;
        }
        if (!incident.open()) {
            return RESOLVED;
        }
        if (incident.state() == Incident.State.RECOVERING || incident.currentSeverity() == Severity.INFO) {
            return RECOVERING;
        }
        return incident.currentSeverity() == Severity.CRITICAL ? CRITICAL : WARNING;
    }

    /** When it was a warning or critical, up to {@code end} at the latest. */
    public static List<Span> alarms(Incident incident, long end) {
        return spans(incident, end, verdict -> verdict.severity() != Severity.INFO);
    }

    /** When its verdict passed the test, up to {@code end} at the latest. Spans that touch are joined. */
    public static List<Span> spans(Incident incident, long end, Predicate<Incident.Verdict> test) {
        List<Incident.Verdict> verdicts = incident.verdicts();
        long last = Math.min(end, incident.closed().orElse(end));
        List<Span> spans = new ArrayList<>();
        for (int i = 0; i < verdicts.size(); i++) {
            long from = verdicts.get(i).at();
            long to =
                    i + 1 < verdicts.size() ? Math.min(last, verdicts.get(i + 1).at()) : last;
            if (test.test(verdicts.get(i)) && from <= to) {
                boolean touches =
                        !spans.isEmpty() && spans.get(spans.size() - 1).to() == from;
                spans.add(new Span(touches ? spans.remove(spans.size() - 1).from() : from, to));
            }
        }
        return spans;
    }

    /** Whether the verdict ends an alarm. It has the severity of a note, and is none. */
    public static boolean isRecovery(Incident incident, Incident.Verdict verdict) {
        return verdict.severity() == Severity.INFO
                && incident.verdicts().stream()
                        .takeWhile(earlier -> !earlier.equals(verdict))
                        .anyMatch(earlier -> earlier.severity() != Severity.INFO);
    }

    /** One of the incident's verdicts in a few words, such as "Overload, critical". */
    public static String describe(Incident incident, Incident.Verdict verdict) {
        String level = verdict.severity() == Severity.INFO
                ? "noted"
                : verdict.severity().id();
        return verdict.cause().label() + ", " + (isRecovery(incident, verdict) ? "recovering" : level);
    }

    public String word() {
        return word;
    }

    public Health health() {
        return health;
    }

    public boolean isTrouble() {
        return health.abnormal();
    }
}

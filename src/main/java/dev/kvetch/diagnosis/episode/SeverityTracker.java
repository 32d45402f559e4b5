package dev.kvetch.diagnosis.episode;

import dev.kvetch.diagnosis.symptom.Symptom;
import dev.kvetch.diagnosis.threshold.Delays;
import dev.kvetch.diagnosis.threshold.SymptomLimits;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.SymptomKind;
import dev.kvetch.model.kpi.Severity;
import java.util.List;

/** The severity of one episode. It rises after a short delay and falls after a long one, so that it does not flap. */
final class SeverityTracker {
    private final long began;
    private long lastNotCritical;
    private long lastCritical = Long.MIN_VALUE;
    private long hold = Delays.CRITICAL_HOLD_MILLIS;
    private Severity severity = Severity.INFO;

    SeverityTracker(long began) {
        this.began = began;
        this.lastNotCritical = began;
    }

    Severity current() {
        return severity;
    }

    /** @param harmless it keeps an episode at info, but lowers none */
    void update(Cause cause, List<Symptom> symptoms, boolean harmless, long now) {
        boolean staysInfo = harmless && severity == Severity.INFO;
        if (staysInfo || symptoms.stream().noneMatch(symptom -> symptom.severity() == Severity.CRITICAL)) {
            lastNotCritical = now;
        } else if (now - lastNotCritical >= Delays.CRITICAL_MILLIS || cause == Cause.STALL) {
            if (severity == Severity.WARNING && lastCritical > began) {
                hold *= Delays.CRITICAL_HOLD_FACTOR;
            }
            lastCritical = now;
        }
        if (lastCritical >= now - hold) {
            severity = Severity.CRITICAL;
        } else if (!staysInfo) {
            severity = Severity.WARNING;
        }
    }

    void lowerToInfo() {
        severity = Severity.INFO;
    }

    static boolean onlySlightlySlower(List<Symptom> symptoms) {
        return symptoms.stream()
                .allMatch(symptom -> symptom.kind() == SymptomKind.SLOWER
                        && symptom.excess() < SymptomLimits.HARMLESS_SLOWING_FACTOR);
    }
}

package dev.kvetch.diagnosis.correlate;

import dev.kvetch.diagnosis.episode.Assessment;
import dev.kvetch.diagnosis.threshold.Delays;
import dev.kvetch.model.cause.Advice;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Derived;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Explanation.Confidence;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.result.Pairing;
import dev.kvetch.model.result.ProbeFinding;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Trouble that only probes can see: the engines are healthy, and a proxy in front of them is slow or buffers. */
public final class GatewayFaults {
    private record Fault(boolean paired, boolean delays, long since, long confirmed, Assessment assessment) {}

    private final Map<String, Fault> bySource = new HashMap<>();

    /**
     * @param enginesTroubled a gateway may have routed to an unhealthy replica, whose delay would look like its own
     * @return whether the finding changes or confirms what is known of its subject
     */
    public boolean accept(ProbeFinding finding, boolean enginesTroubled) {
        Fault known = bySource.get(finding.subject());
        boolean paired = finding.pairing() == Pairing.GATEWAY;
        // A single probe sees buffering but no delay, so it cannot overrule a pair that found a delay.
        boolean relevant = paired
                || (finding.pairing() == Pairing.NONE
                        && (known == null || !known.delays() || finding.outcome() == ProbeFinding.Outcome.CONFIRMED));
        if (!relevant || finding.outcome() == ProbeFinding.Outcome.INCONCLUSIVE) {
            return false;
        }
        if (finding.outcome() == ProbeFinding.Outcome.CLEARED) {
            return bySource.remove(finding.subject()) != null;
        }
        long since = known == null ? finding.time() : known.since();
        bySource.put(
                finding.subject(),
                known != null && !paired && known.paired()
                        ? new Fault(true, known.delays(), since, finding.time(), known.assessment())
                        : new Fault(
                                paired,
                                finding.addedDelay().isPresent(),
                                since,
                                finding.time(),
                                assess(finding, since, enginesTroubled)));
        return true;
    }

    public Optional<Assessment> assessment(String source) {
        return Optional.ofNullable(bySource.get(source)).map(Fault::assessment);
    }

    /** Drops the findings that are too old, and returns their sources. */
    public List<String> lapse(long now) {
        if (bySource.isEmpty()) {
            return List.of();
        }
        List<String> old = bySource.entrySet().stream()
                .filter(entry -> now - entry.getValue().confirmed() > Delays.GATEWAY_TRUSTED_MILLIS)
                .map(Map.Entry::getKey)
                .toList();
        old.forEach(bySource::remove);
        return old;
    }

    public void retain(Predicate<String> watched) {
        bySource.keySet().removeIf(watched.negate());
    }

    private static Assessment assess(ProbeFinding finding, long since, boolean enginesTroubled) {
        // It is the probes' own figure, so it is in no replica's frames.
        Fact.Figure ttft = new Fact.Figure("", new Span(finding.time(), finding.time()), finding.ttft());
        boolean sure = finding.pairing() == Pairing.GATEWAY && !enginesTroubled;
        List<Explanation.Note> notChecked = enginesTroubled
                ? List.of(new Explanation.Note(Cause.ROUTING_SKEW, Condition.REPLICA_HAS_INCIDENT))
                : List.of();
        return new Assessment(
                Severity.WARNING,
                1,
                new Explanation(
                        Cause.GATEWAY,
                        sure ? Confidence.HIGH : Confidence.MEDIUM,
                        List.of(symptom(finding)),
                        List.of(Condition.DELAY_BEFORE_ENGINE),
                        List.of(new Explanation.Link(
                                Kpi.TTFT, Stat.P50, Fact.Figure.UNKNOWN, ttft, ttft, since, false)),
                        List.of(),
                        notChecked,
                        List.of(
                                new Advice.Mitigate(Cause.GATEWAY),
                                Advice.Step.STOP_BUFFERING,
                                Advice.Step.PROBE_AGAIN),
                        Optional.empty(),
                        List.of()));
    }

    private static Fact symptom(ProbeFinding finding) {
        if (finding.addedDelay().isPresent()) {
            Span probed = new Span(finding.time(), finding.time());
            return new Fact.Level(
                    Derived.GATEWAY_DELAY,
                    new Fact.Figure(
                            finding.subject(), probed, finding.addedDelay().getAsDouble()));
        }
        return finding.pairing() == Pairing.GATEWAY ? Condition.GATEWAY_BUFFERS : Condition.STREAM_BUFFERED;
    }
}

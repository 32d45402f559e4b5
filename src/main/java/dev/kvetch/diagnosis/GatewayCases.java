package dev.kvetch.diagnosis;

import static java.util.Objects.requireNonNull;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.result.Pairing;
import dev.kvetch.model.result.ProbeFinding;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Trouble that only probes can see: the engines are well, and the way to them is not. */
final class GatewayCases {
    /** Nothing but another probe can clear a finding, so it lapses when none comes. */
    private static final long TRUSTED_MILLIS = 600_000;

    private static final String HOLDS_BACK = "it holds the stream back";

    private record Case(boolean paired, long since, long confirmed, Opinion opinion) {}

    private final Map<String, Case> bySource = new HashMap<>();

    /**
     * @param enginesTroubled a gateway may have led to a replica that is ill, whose delay would look like its own
     * @return whether the finding bears on its subject's case
     */
    boolean accept(ProbeFinding finding, boolean enginesTroubled) {
        Case known = bySource.get(finding.subject());
        boolean paired = finding.pairing() == Pairing.GATEWAY;
        // A single probe sees buffering but no delay, so it cannot overrule a pair that found a delay.
        boolean heard = paired
                || (finding.pairing() == Pairing.NONE
                        && (known == null
                                || !known.paired()
                                || known.opinion().explanation().harm().equals(HOLDS_BACK)
                                || finding.outcome() == ProbeFinding.Outcome.CONFIRMED));
        if (!heard || finding.outcome() == ProbeFinding.Outcome.INCONCLUSIVE) {
            return false;
        }
        if (finding.outcome() == ProbeFinding.Outcome.CLEARED) {
            return bySource.remove(finding.subject()) != null;
        }
        long since = known == null ? finding.time() : known.since();
        bySource.put(
                finding.subject(),
                known != null && !paired && known.paired()
                        ? new Case(true, since, finding.time(), known.opinion())
                        : new Case(paired, since, finding.time(), opinion(finding, since, enginesTroubled)));
        return true;
    }

    Optional<Opinion> opinion(String source) {
        return Optional.ofNullable(bySource.get(source)).map(Case::opinion);
    }

    /** Drops the findings that are too old, and returns their sources. */
    List<String> lapse(long now) {
        if (bySource.isEmpty()) {
            return List.of();
        }
        List<String> old = bySource.keySet().stream()
                .filter(source -> now - requireNonNull(bySource.get(source)).confirmed() > TRUSTED_MILLIS)
                .toList();
        old.forEach(bySource::remove);
        return old;
    }

    void retain(Predicate<String> watched) {
        bySource.keySet().removeIf(watched.negate());
    }

    private static Opinion opinion(ProbeFinding finding, long since, boolean enginesTroubled) {
        boolean paired = finding.pairing() == Pairing.GATEWAY;
        return new Opinion(
                Severity.WARNING,
                1,
                new Explanation(
                        Cause.GATEWAY,
                        paired && !enginesTroubled ? Explanation.Confidence.HIGH : Explanation.Confidence.MEDIUM,
                        finding.headline().replaceFirst("^the gateway", "it").replace(" from " + finding.subject(), ""),
                        "The time is lost on the way, where no engine's metrics can show it.",
                        List.of(new Explanation.Link(
                                Kpi.TTFT, Stat.P50, Double.NaN, finding.ttft(), finding.ttft(), since)),
                        List.of(),
                        enginesTroubled
                                ? List.of(new Explanation.Note(
                                        Cause.ROUTING_SKEW,
                                        "a replica has an incident of its own, and the gateway may have led there"))
                                : List.of(),
                        List.of(
                                "Look at the proxy and the network before the engines; more GPUs will not help.",
                                "Turn response buffering and compression off for streams. In nginx: proxy_buffering off, and proxy_http_version 1.1.",
                                "After a change, probe again. Nothing else clears this before 10 minutes are up."),
                        Optional.empty(),
                        Optional.empty()));
    }
}

package dev.kvetch.diagnosis;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.text.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Replicas that join and leave one finder in a short while are a rollout: worth a note, and no alarm. */
final class Rollouts {
    private static final long QUIET_MILLIS = 120_000;

    private record Tally(int joined, int left, long changed) {}

    private final Map<String, Tally> byFinder = new HashMap<>();

    /** Empty while they only join, or only leave, which is scaling. */
    Optional<Opinion> changed(String finder, int joined, int left, long now) {
        Tally tally = byFinder.merge(
                finder,
                new Tally(joined, left, now),
                (earlier, added) -> new Tally(earlier.joined() + joined, earlier.left() + left, now));
        return Optional.of(tally)
                .filter(both -> both.joined() > 0 && both.left() > 0)
                .map(both -> new Opinion(
                        Severity.INFO,
                        both.joined() + both.left(),
                        new Explanation(
                                Cause.RESTART,
                                Explanation.Confidence.HIGH,
                                Text.count(both.joined(), "replica") + " joined and " + both.left() + " left",
                                "Replicas are being replaced. A new one is slower until its prefix cache is warm, and the others carry more meanwhile.",
                                List.of(),
                                List.of(),
                                List.of(),
                                List.of("Nothing, unless users are hurt; then slow the rollout down."),
                                Optional.empty(),
                                Optional.empty())));
    }

    /** The finders whose rollouts have just ended. */
    List<String> ended(long now) {
        if (byFinder.isEmpty()) {
            return List.of();
        }
        List<String> quiet = byFinder.entrySet().stream()
                .filter(entry -> now - entry.getValue().changed() > QUIET_MILLIS)
                .map(Map.Entry::getKey)
                .toList();
        quiet.forEach(byFinder::remove);
        return quiet;
    }
}

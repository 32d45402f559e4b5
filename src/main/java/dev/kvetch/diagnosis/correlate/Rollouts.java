package dev.kvetch.diagnosis.correlate;

import dev.kvetch.diagnosis.episode.Assessment;
import dev.kvetch.diagnosis.threshold.Delays;
import dev.kvetch.model.cause.Advice;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.kpi.Severity;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Replicas that join and leave one discovery source in a short while are a rollout, which is noted and raises no alarm. */
public final class Rollouts {
    private record Tally(int joined, int left, long changed) {}

    private final Map<String, Tally> byFinder = new HashMap<>();

    /** Empty while they only join, or only leave, which is scaling. */
    public Optional<Assessment> changed(String finder, int joined, int left, long now) {
        Tally tally = byFinder.merge(
                finder,
                new Tally(joined, left, now),
                (earlier, added) -> new Tally(earlier.joined() + joined, earlier.left() + left, now));
        if (tally.joined() == 0 || tally.left() == 0) {
            return Optional.empty();
        }
        Fact replaced = new Fact.Replaced(tally.joined(), tally.left());
        return Optional.of(new Assessment(
                Severity.INFO,
                tally.joined() + tally.left(),
                Explanation.observed(Cause.RESTART, replaced, replaced, Advice.Step.WATCH_ROLLOUT)));
    }

    /** The discovery sources whose rollouts have just ended. */
    public List<String> ended(long now) {
        if (byFinder.isEmpty()) {
            return List.of();
        }
        List<String> quiet = byFinder.entrySet().stream()
                .filter(entry -> now - entry.getValue().changed() > Delays.ROLLOUT_QUIET_MILLIS)
                .map(Map.Entry::getKey)
                .toList();
        quiet.forEach(byFinder::remove);
        return quiet;
    }
}

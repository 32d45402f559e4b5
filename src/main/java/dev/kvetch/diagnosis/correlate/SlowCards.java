package dev.kvetch.diagnosis.correlate;

import dev.kvetch.diagnosis.episode.Assessment;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.FleetLimits;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Throttle;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.Subject;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A replica's frames merge its GPUs. This keeps each GPU's own, to say which card a slow device is. */
public final class SlowCards {
    private final Map<String, Observation> latest = new HashMap<>();
    private long pruned;

    public void observe(Observation gpu) {
        long now = gpu.frame().time();
        latest.put(gpu.subject().name(), gpu);
        if (Math.abs(now - pruned) > FleetLimits.CARD_FRESH_MILLIS) {
            pruned = now;
            latest.values().removeIf(old -> !isFresh(old, now));
        }
    }

    public Assessment named(Assessment found, Subject replica, long now) {
        List<Fact> story = found.explanation().story();
        if (found.cause() != Cause.SLOW_DEVICE
                || story.contains(Condition.BACKLOG_CLEARING)
                || story.contains(Condition.ONLY_LARGER_BATCH)) {
            return found;
        }
        List<Observation> gpus = replica.gpus().stream()
                .map(latest::get)
                .filter(gpu -> gpu != null && isFresh(gpu, now))
                .toList();
        return cards(gpus, replica.gpus().size())
                .map(cards -> found.withExplanation(found.explanation()
                        .withStory(
                                Stream.concat(story.stream(), Stream.of(cards)).toList())))
                .orElse(found);
    }

    /** @param all how many the replica has, which is more than {@code gpus} when an exporter is silent */
    private static Optional<Fact> cards(List<Observation> gpus, int all) {
        double fastest = gpus.stream()
                .mapToDouble(gpu -> gpu.frame().value(Signal.GPU_CLOCK))
                .filter(Double::isFinite)
                .max()
                .orElse(Double.NaN);
        // A card that only waits for a slower one is not at fault.
        Predicate<Frame> throttled = frame -> Throttle.in((long) frame.value(Signal.GPU_THROTTLE)).stream()
                .anyMatch(reason -> reason != Throttle.POWER_CAP && reason != Throttle.SYNC_BOOST);
        return Stream.<Predicate<Frame>>of(
                        frame -> all == 1,
                        throttled,
                        frame -> frame.value(Signal.GPU_CLOCK) < CauseLimits.LOWER_CLOCK_SHARE * fastest)
                .map(sign -> gpus.stream()
                        .filter(gpu -> sign.test(gpu.frame()))
                        .map(SlowCards::card)
                        .toList())
                .filter(named -> !named.isEmpty())
                .findFirst()
                .<Fact>map(named -> new Fact.Cards(named, 0))
                .or(() -> gpus.stream()
                        .map(SlowCards::card)
                        .filter(card -> Double.isFinite(card.celsius()) && gpus.size() == all)
                        .max(Comparator.comparingDouble(Fact.Card::celsius))
                        .map(hottest -> new Fact.Cards(List.of(hottest), all)));
    }

    private static Fact.Card card(Observation gpu) {
        return new Fact.Card(
                gpu.subject().device().orElseThrow().name(gpu.subject().target()),
                gpu.frame().value(Signal.GPU_TEMPERATURE));
    }

    private static boolean isFresh(Observation gpu, long now) {
        return Math.abs(now - gpu.frame().time()) <= FleetLimits.CARD_FRESH_MILLIS;
    }
}

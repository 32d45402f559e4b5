package dev.kvetch.training.lesson;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.sim.Knob;
import dev.kvetch.sim.Remedy;
import dev.kvetch.sim.Scenario;
import dev.kvetch.sim.SimulatedFleet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;

/**
 * One page of a lesson.
 *
 * @param text with {@link Quote}s in braces. A word between asterisks is being explained.
 * @param meanwhile what is said until the figures of its text are there
 * @param question what the pupil is asked to predict before the step begins
 */
public record Step(String text, String meanwhile, Picture picture, Change change, Optional<Question> question) {
    public enum Screen {
        /** A large chart of each figure that the text quotes. */
        CHARTS,
        /** The queue and the batch of one replica, with no controls. */
        BATCH,
        /** The same with its steps. */
        STEPS,
        /** The same with its KV pool. */
        REPLICA,
        DIAGRAM,
        SIMULATOR,
        OVERVIEW,
        METRICS,
        GPU_METRICS,
        FLEET,
        GPUS,
        PROBE,
        CAPACITY,
        SWEEP,
        INCIDENT
    }

    /**
     * @param pointAt the id of what to outline; may be empty
     * @param replica the one that the figures are of; empty for the fleet
     * @param diagram rows of boxes, in which an arrow stands for itself
     */
    public record Picture(
            Screen screen, String pointAt, OptionalInt replica, Optional<Kpi> heatMap, List<List<String>> diagram) {}

    /**
     * @param replicas those that get the settings and the remedy; empty for all
     * @param skip the seconds that are hurried through, so that the change has shown
     * @param lasts the seconds for which it then runs on at most
     */
    public record Change(
            Map<Knob, Double> settings,
            List<Integer> replicas,
            Optional<Remedy> remedy,
            double skip,
            double speed,
            double lasts) {
        public void applyTo(SimulatedFleet fleet) {
            List<Integer> chosen = replicas.isEmpty() ? List.of(SimulatedFleet.ALL) : replicas;
            chosen.forEach(replica -> settings.forEach((knob, value) -> fleet.set(knob, replica, value)));
            remedy.ifPresent(one -> (one.actsOnOneReplica() ? chosen : List.of(0))
                    .forEach(replica -> one.apply(fleet, Math.max(0, replica))));
        }
    }

    /** @param answer the place of the right choice, from 0 */
    public record Question(String text, List<String> choices, int answer) {}

    public List<Quote> quotes() {
        return Quote.IN_TEXT.matcher(text).results().map(Quote::of).distinct().toList();
    }

    /** The seconds for which the simulator runs on after the skip. None for a step that quotes anything, which must stand still to be read. */
    public double runs() {
        return change.speed() == 0
                        || !quotes().isEmpty()
                        || picture.screen() == Screen.DIAGRAM
                        || picture.screen() == Screen.CHARTS
                ? 0
                : change.lasts();
    }

    public Scope scope(Scenario scenario) {
        return picture.replica().isPresent()
                ? Scope.replica(scenario.replicaName(picture.replica().getAsInt()))
                : Scope.FLEET;
    }

    public String say(Snapshot snapshot) {
        return Quote.IN_TEXT
                .matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(Quote.of(match).in(snapshot)));
    }
}

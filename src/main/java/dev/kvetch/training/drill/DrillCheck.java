package dev.kvetch.training.drill;

import static java.util.stream.Collectors.joining;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.run.Replay;
import dev.kvetch.sim.Knob;
import dev.kvetch.sim.Remedy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Whether a file makes a fair drill: it hurts users, Kvetch finds its answer in the figures, and something heals it.
 *
 * @param runs one for each seed, up to the first that is unfair; a recording has one
 * @param flaw why it is unfair, as a clause
 */
public record DrillCheck(List<Drill> runs, Optional<String> flaw) {
    public static final int USUAL_SEEDS = 10;

    /** @throws IOException with a message for the user, when its recording cannot be read */
    public static DrillCheck of(DrillFile file, int seeds, Profiles profiles) throws IOException {
        if (file.cut().isPresent()) {
            try (Replay replay =
                    Replay.open(file.cut().get(), profiles, UnaryOperator.identity(), IncidentWording::sentences)) {
                Drill drill = Drill.recorded(file, replay);
                return new DrillCheck(List.of(drill), flaw(drill));
            }
        }
        List<Drill> runs = new ArrayList<>();
        for (int seed = 1; seed <= seeds; seed++) {
            Drill drill = Drill.simulated(file.as(file.id(), file.name(), seed), profiles);
            runs.add(drill);
            Optional<String> flaw = flaw(drill)
                    .or(() -> Optional.of("Kvetch calls it " + ids(drill.causes()) + ", and with seed 1 "
                                    + ids(runs.get(0).causes()))
                            .filter(any -> !drill.causes().equals(runs.get(0).causes())));
            if (flaw.isPresent()) {
                String where = seed == 1 ? "" : "with seed " + seed + ", ";
                return new DrillCheck(runs, flaw.map(clause -> where + clause));
            }
        }
        return new DrillCheck(runs, Optional.empty());
    }

    private static Optional<String> flaw(Drill drill) {
        Optional<String> harm = harm(drill);
        boolean falseAlarm = drill.file().causes().filter(Set::isEmpty).isPresent();
        if (falseAlarm) {
            return harm.or(() -> drill.evidence().alarms().stream()
                            .findFirst()
                            .map(alarm -> "Kvetch raises “" + IncidentWording.headline(alarm) + "”"))
                    .map(clause -> "its answer is that nothing is wrong, but " + clause);
        }
        if (harm.isEmpty()) {
            return Optional.of("it does not hurt. "
                    + drill.trials()
                            .map(DrillCheck::unharmed)
                            .orElse("Kvetch finds no incident in it. Keep a calm minute before the trouble")
                    + ", or write \"causes: none\" if it is meant as a false alarm");
        }
        if (drill.causes().isEmpty() || drill.causes().contains(Cause.UNEXPLAINED)) {
            return Optional.of(
                    "it hurts, but Kvetch names no cause, so a pupil could not find one in the figures either");
        }
        // No engine's metrics show a gateway. A pupil finds it with a probe.
        boolean probed = drill.trials()
                .filter(trials -> trials.setup.scenario().faults().stream()
                        .anyMatch(fault -> fault.settings().containsKey(Knob.GATEWAY_DELAY)
                                || fault.settings().containsKey(Knob.GATEWAY_BUFFER)))
                .isPresent();
        Set<Cause> named = drill.evidence().named();
        if (!drill.causes().stream().allMatch(cause -> named.contains(cause) || (cause == Cause.GATEWAY && probed))) {
            String verdict = named.isEmpty() ? "Kvetch finds nothing in the figures" : "Kvetch calls it " + ids(named);
            return Optional.of("its answer is " + ids(drill.causes()) + ", but " + verdict);
        }
        return drill.trials()
                .filter(trials -> !trials.canBeHealed(drill.causes()))
                .map(any -> "no remedy heals it, so no pupil could get the points for one. Make the fault milder");
    }

    private static String unharmed(Trials trials) {
        return "Users are served about as well as with no fault, when first tokens take "
                + Unit.SECONDS.format(trials.untouched().firstToken()) + " and each token "
                + Unit.SECONDS.format(trials.untouched().perToken()) + " at p90. Make the fault stronger";
    }

    private static Optional<String> harm(Drill drill) {
        return drill.trials().isPresent()
                ? drill.trials()
                        .get()
                        .soFar()
                        .or(drill.trials().get()::leftAlone)
                        .map(Harm::clause)
                : drill.evidence().alarms().stream()
                        .findFirst()
                        .map(alarm -> IncidentWording.symptom(alarm.explanation()));
    }

    private static String ids(Set<Cause> causes) {
        return causes.isEmpty() ? "none" : causes.stream().map(Cause::id).collect(joining(" and "));
    }

    public String answer() {
        return ids(runs.get(0).causes());
    }

    /** What the runs showed, a line each. The figures are those of the last run. */
    public List<String> findings() {
        Drill last = runs.get(runs.size() - 1);
        return List.of(
                harm(last).map(clause -> "It hurts: " + clause + ".").orElse("It hurts nobody."),
                "Kvetch says: " + Text.withoutFullStop(String.join("; ", last.verdicts())) + ".",
                harm(last).isPresent() ? "What heals it: " + remedies() : "It needs no remedy.",
                "The pupil reads: " + last.briefing());
    }

    /** Those that healed it with every seed, and then the others. */
    public String remedies() {
        Drill last = runs.get(runs.size() - 1);
        if (last.healing().isEmpty()) {
            return last.remedies();
        }
        Trials trials = last.trials().orElseThrow();
        Map<List<Remedy>, Long> seeds = runs.stream()
                .flatMap(run -> run.healing().stream())
                .collect(Collectors.groupingBy(Function.identity(), LinkedHashMap::new, Collectors.counting()));
        return seeds.entrySet().stream()
                        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                        .map(entry -> trials.name(entry.getKey(), trials.culprit())
                                + (entry.getValue() < runs.size()
                                        ? " (with " + entry.getValue() + " of " + runs.size() + " seeds)"
                                        : ""))
                        .collect(joining(", or "))
                + ".";
    }
}

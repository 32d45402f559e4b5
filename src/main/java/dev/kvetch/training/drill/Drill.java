package dev.kvetch.training.drill;

import static java.util.stream.Collectors.joining;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.run.Replay;
import dev.kvetch.sim.Remedy;
import dev.kvetch.sim.Scenario;
import dev.kvetch.training.fleet.SimulatedSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A fault to be found with the verdict hidden, and its truth, which comes from running it. Making one takes a second or two.
 *
 * @param causes none when nothing is wrong
 * @param trials empty for a recording, which cannot be run again with a change
 */
public record Drill(DrillFile file, Set<Cause> causes, Evidence evidence, Optional<Trials> trials) {
    /** The pupil is called this long after the fault. */
    private static final double LATE_SECONDS = 45;

    private static final int MOST_REMEDIES_NAMED = 4;

    public static Drill simulated(DrillFile file, Profiles profiles) {
        Trials trials = trials(file);
        Evidence evidence = Evidence.of(trials, profiles);
        return new Drill(file, file.causes().orElseGet(evidence::verdict), evidence, Optional.of(trials));
    }

    /** Every simulated drill has a gateway, or its presence would give one away. */
    static Trials trials(DrillFile file) {
        Scenario given = file.scenario().orElseThrow();
        return new Trials(new SimulatedSource.Setup(
                given.with(given.gpuRefresh(), true, given.faults()).lasting(),
                file.seed(),
                Math.ceil(given.firstFault().orElse(0)) + LATE_SECONDS));
    }

    public static Drill recorded(DrillFile file, Replay replay) {
        Evidence evidence = Evidence.of(replay);
        return new Drill(file, file.causes().orElseGet(evidence::verdict), evidence, Optional.empty());
    }

    /** Each remedy or pair that was tried and healed it. The first call takes some seconds. */
    public List<List<Remedy>> healing() {
        return trials.map(tried -> tried.healing(causes)).orElse(List.of());
    }

    /** What the pupil is told first. */
    public String briefing() {
        if (!file.words().briefing().isEmpty()) {
            return file.words().briefing();
        }
        Optional<Harm.Kind> noticed = trials.isPresent()
                ? trials.get().soFar().map(Harm::kind)
                : evidence.alarms().stream().findFirst().map(Harm::noticedIn);
        return "A user writes: “" + noticed.orElse(Harm.Kind.UNCLEAR).complaint + "”";
    }

    /** The author's, or else three that say more and more. A drill with nothing wrong has as many. */
    public List<String> hints() {
        if (!file.words().hints().isEmpty()) {
            return file.words().hints();
        }
        Optional<Cause> cause = causes.stream().findFirst();
        Kpi telling = cause.flatMap(Signs::of).map(Signs.Sign::kpi).orElse(Kpi.TTFT);
        return List.of(
                evidence.culprit()
                        .filter(any -> cause.isPresent())
                        .map(name -> "On the Fleet screen, compare " + name + " with the others.")
                        .orElse("Compare the present with two minutes ago on the Metrics screen."),
                evidence.course(telling)
                        .map(Text::sentence)
                        .orElse("Look at the marks on the charts, and at which replicas answer."),
                cause.map(Cause::sign)
                        .orElse(
                                "A figure that moves is no fault by itself. Ask whether any user waits longer than before."));
    }

    public String title() {
        return causes.isEmpty()
                ? "Nothing was wrong"
                : causes.stream().map(Cause::label).collect(joining(" + "));
    }

    /** What happened, in the author's words. */
    public List<String> story() {
        return Stream.of(
                        file.words().debrief(),
                        file.causes().isPresent()
                                ? ""
                                : "No answer came with this drill, so the answer is Kvetch's own verdict.")
                .filter(text -> !text.isEmpty())
                .toList();
    }

    /** The figures that gave it away, as they were measured. */
    public List<String> signs() {
        List<String> links = causes.isEmpty() ? List.of() : evidence.links(causes);
        if (!links.isEmpty()) {
            return links;
        }
        return causes.isEmpty()
                ? evidence.course(Kpi.TTFT).map(Text::sentence).stream().toList()
                : causes.stream().map(Cause::sign).toList();
    }

    /** For a simulated drill, only what was tried. */
    public String remedies() {
        if (trials.isEmpty()) {
            List<Remedy> usual = causes.stream()
                    .flatMap(cause -> Signs.remedies(cause).stream().limit(1))
                    .distinct()
                    .toList();
            return Score.names(usual, Remedy::label, "Waiting")
                    + " is the usual course. It cannot be tried on a recording.";
        }
        Trials tried = trials.get();
        if (tried.leftAlone().isEmpty()) {
            return "Waiting. Three minutes later, users are well served without any change.";
        }
        List<List<Remedy>> healing = healing();
        if (healing.isEmpty()) {
            return "None of the remedies was enough.";
        }
        return healing.stream()
                        .limit(MOST_REMEDIES_NAMED)
                        .map(remedies -> tried.name(remedies, tried.culprit()))
                        .collect(joining(", or "))
                + (healing.size() > MOST_REMEDIES_NAMED
                        ? ", or one of " + (healing.size() - MOST_REMEDIES_NAMED) + " more."
                        : ".");
    }

    /** Kvetch's own headlines. */
    public List<String> verdicts() {
        List<String> said = evidence.alarms().stream()
                .map(IncidentWording::headline)
                .distinct()
                .limit(2)
                .toList();
        String silence = causes.contains(Cause.GATEWAY)
                ? "Nothing, since only a probe through the gateway shows it."
                : "It raised no alarm.";
        return said.isEmpty() ? List.of(silence) : said;
    }
}

package dev.kvetch.diagnosis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.Fixtures;
import dev.kvetch.config.file.Home;
import dev.kvetch.config.file.Yaml;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.sim.Scenario;
import dev.kvetch.sim.SimulatedFleet;
import dev.kvetch.training.fleet.VirtualScraper;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A scenario run through the pipeline on a virtual clock, with what the operator would have read. Times are seconds. */
record Outcome(
        List<Incident> incidents,
        Map<Cause, Double> shownFor,
        Set<Cause> confident,
        Set<Cause> secondCauses,
        Set<String> harms) {
    static final long EPOCH = 1_800_000_000_000L;

    enum Setting {
        FULL,
        SLOW_SCRAPES,
        FAST_GPU_EXPORTER,
        LIKE_SGLANG,
        LIKE_TGI;

        Profiles profiles() {
            return name().startsWith("LIKE")
                    ? Profiles.load(new Home(
                            Fixtures.resource("masks/" + name().substring(5).toLowerCase(Locale.ROOT))))
                    : Fixtures.PROFILES;
        }
    }

    static Scenario scenario(String name) {
        return Scenario.named(name, Fixtures.NO_HOME);
    }

    static Scenario scenarioOf(String yaml) {
        return Scenario.read("test", Yaml.read("test.yaml", yaml.getBytes(UTF_8)));
    }

    static Outcome of(Scenario given, long seed, Setting setting) {
        return of(given, seed, setting, 0);
    }

    static Outcome of(Scenario given, long seed, Setting setting, double connectAt) {
        Scenario scenario = setting == Setting.FAST_GPU_EXPORTER ? given.with(5, false, given.faults()) : given;
        Duration interval = Duration.ofSeconds(setting == Setting.SLOW_SCRAPES ? 15 : 1);
        Pipeline pipeline = new Pipeline(setting.profiles(), Fixtures.SITE, false);
        Outcome outcome = new Outcome(
                new ArrayList<>(),
                new EnumMap<>(Cause.class),
                EnumSet.noneOf(Cause.class),
                EnumSet.noneOf(Cause.class),
                new LinkedHashSet<>());
        // Slow scrapes need a longer past to learn from.
        double from = setting == Setting.SLOW_SCRAPES ? -120 : connectAt;
        SimulatedFleet fleet =
                new SimulatedFleet(scenario, seed, Math.min(0, from) - VirtualScraper.WARM_UP_SECONDS, EPOCH);
        VirtualScraper.run(fleet, EPOCH, from, scenario.duration(), interval, pipeline::accept, time -> {
            for (Incident incident : pipeline.incidents()) {
                if (incident.open() && incident.currentSeverity() != Severity.INFO) {
                    outcome.shownFor.merge(incident.cause(), (double) interval.toSeconds(), Double::sum);
                    outcome.harms.add(IncidentWording.symptom(incident.explanation()));
                    incident.explanation().also().ifPresent(outcome.secondCauses::add);
                    if (incident.explanation().confidence() == Explanation.Confidence.HIGH) {
                        outcome.confident.add(incident.cause());
                    }
                }
            }
        });
        pipeline.review().stream()
                .filter(incident -> incident.severity() != Severity.INFO)
                .forEach(outcome.incidents::add);
        return outcome;
    }

    /** A replica that restarts is rightly unreachable until it is back. */
    Optional<Cause> verdict() {
        return shownFor.entrySet().stream()
                .filter(shown -> shown.getKey() != Cause.UNREACHABLE || !shownFor.containsKey(Cause.RESTART))
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey);
    }

    /** The causes that were named with high confidence and are not the truth. */
    Set<Cause> confidentlyWrong(Cause truth) {
        return confident.stream()
                .filter(cause -> cause != truth && !(truth == Cause.RESTART && cause == Cause.UNREACHABLE))
                .collect(Collectors.toSet());
    }
}

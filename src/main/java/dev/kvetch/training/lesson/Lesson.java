package dev.kvetch.training.lesson;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Home;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.file.Spelling;
import dev.kvetch.config.file.Yaml;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.sim.Knob;
import dev.kvetch.sim.Remedy;
import dev.kvetch.sim.Scenario;
import dev.kvetch.training.fleet.Demo;
import dev.kvetch.training.fleet.SimulatedSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Function;

/** A guided walk over a simulated fleet, from {@code profiles/lessons/}. The demo's tour is one too. */
public record Lesson(String id, String title, String summary, Scenario scenario, List<Step> steps) {
    private static final String TOUR = "tour";
    private static final int MOST_CHOICES = 4;

    /** In the order of the numbers that their files' names begin with, and then of the names. */
    public static List<Lesson> all(Home home, Consumer<String> onMistake) {
        List<Lesson> lessons = new ArrayList<>();
        for (Home.Resource file : home.list("profiles/lessons", ".yaml", ".yml")) {
            try {
                lessons.add(read(file.id(), file.yaml()));
            } catch (ConfigException wrong) {
                onMistake.accept(wrong.getMessage());
            }
        }
        lessons.sort(Comparator.comparingInt(Lesson::number));
        return lessons;
    }

    public static Lesson tour() {
        return read(TOUR, Home.builtIn("profiles/tours/rollout.yaml").yaml());
    }

    public boolean isTour() {
        return id.equals(TOUR);
    }

    public SimulatedSource.Setup setup() {
        return SimulatedSource.Setup.of(scenario, Demo.DEFAULT_SEED);
    }

    private int number() {
        return id.matches("\\d{1,6}\\D.*") ? Integer.parseInt(id.replaceFirst("\\D.*", "")) : Integer.MAX_VALUE;
    }

    static Lesson read(String id, Yaml yaml) {
        yaml.version(1).keys("version", "title", "summary", "scenario", "steps");
        Scenario scenario = Scenario.read(id, yaml.require("scenario"));
        List<Step> steps = yaml.items("steps").stream()
                .map(step -> step(step, scenario.replicas()))
                .toList();
        if (steps.isEmpty()) {
            throw yaml.mistake("a lesson needs \"steps\"");
        }
        if (steps.get(0).question().isPresent()) {
            throw yaml.items("steps").get(0).mistake("the first step cannot ask, since nothing has been shown yet");
        }
        return new Lesson(id, yaml.require("title").text(), yaml.text("summary", ""), scenario, steps);
    }

    private static Step step(Yaml yaml, int replicas) {
        yaml.keys(
                "text",
                "meanwhile",
                "screen",
                "point-at",
                "look-at",
                "heat-map",
                "diagram",
                "settings",
                "replicas",
                "remedy",
                "skip",
                "speed",
                "for",
                "ask",
                "choices",
                "answer");
        Function<String, Integer> replica = text -> Quantities.whole(text, 0, replicas - 1);
        List<List<String>> diagram = yaml.items("diagram").stream()
                .map(row -> row.items().stream().map(Yaml::text).toList())
                .toList();
        Step step = new Step(
                yaml.require("text").as(Lesson::checked),
                yaml.text("meanwhile", "").strip(),
                new Step.Picture(
                        yaml.get("screen", text -> named(text, "screen", Step.Screen.values()))
                                .orElse(diagram.isEmpty() ? Step.Screen.OVERVIEW : Step.Screen.DIAGRAM),
                        yaml.get("point-at", Lesson::nodeId).orElse(""),
                        yaml.get("look-at", replica).map(OptionalInt::of).orElse(OptionalInt.empty()),
                        yaml.get(
                                "heat-map",
                                text -> Spelling.choose(
                                        text, "latency", List.of(Kpi.TTFT, Kpi.ITL, Kpi.TPOT, Kpi.E2E), Kpi::id)),
                        diagram),
                new Step.Change(
                        Knob.read(yaml),
                        yaml.items("replicas").stream()
                                .map(one -> one.as(replica))
                                .toList(),
                        yaml.get("remedy", text -> named(text, "remedy", Remedy.values())),
                        Math.min(600, yaml.get("skip", Quantities::seconds).orElse(0.0)),
                        Math.min(10, yaml.get("speed", Quantities::number).orElse(1.0)),
                        yaml.get("for", Quantities::seconds).orElse(Double.POSITIVE_INFINITY)),
                yaml.get("ask").map(ask -> question(yaml, ask.text())));
        if (step.picture().screen() == Step.Screen.CHARTS
                && step.picture().heatMap().isEmpty()
                && step.quotes().stream().noneMatch(Quote.Figure.class::isInstance)) {
            throw yaml.mistake(
                    "the screen \"charts\" draws the figures that the text quotes, such as {ttft p95}, and this text has none");
        }
        return step;
    }

    private static Step.Question question(Yaml step, String text) {
        List<String> choices = step.texts("choices");
        if (choices.size() < 2 || choices.size() > MOST_CHOICES) {
            throw step.mistake("a question needs 2 to " + MOST_CHOICES + " \"choices\"");
        }
        return new Step.Question(
                text, choices, step.require("answer").as(number -> Quantities.whole(number, 1, choices.size())) - 1);
    }

    private static <T extends Enum<T>> T named(String text, String what, T[] all) {
        return Spelling.choose(
                text,
                what,
                List.of(all),
                one -> one.name().toLowerCase(Locale.ROOT).replace('_', '-'));
    }

    private static String checked(String text) {
        Quote.IN_TEXT.matcher(text).results().forEach(Quote::of);
        return text.strip();
    }

    private static String nodeId(String text) {
        if (!text.matches("[\\w-]+")) {
            throw new ConfigException("point-at takes one name, such as gauge-ttft");
        }
        return text.toLowerCase(Locale.ROOT);
    }
}

package dev.kvetch.training;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Home;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.file.Spelling;
import dev.kvetch.config.file.Yaml;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.sim.Knob;
import dev.kvetch.sim.Scenario;
import dev.kvetch.sim.SimulatedFleet;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A guided walk over the console's own screens, from {@code profiles/lessons/}. */
public record Lesson(String id, String title, String summary, Scenario scenario, List<Step> steps) {
    private static final Pattern FIGURE = Pattern.compile("\\{([^} ]*) ?([^}]*)}");

    public enum Screen {
        SIMULATOR,
        OVERVIEW,
        METRICS,
        GPU_METRICS,
        FLEET,
        GPUS,
        PROBE
    }

    /**
     * @param text in which such as <code>{ttft p95}</code> stands for the live figure
     * @param pointAt the id of what to outline; may be empty
     * @param settings in force from this step on
     * @param skip the seconds that are hurried through, so that the change has shown
     */
    public record Step(
            String text, Screen screen, String pointAt, Map<Knob, Double> settings, double skip, double speed) {
        public String say(Readings now) {
            return FIGURE.matcher(text)
                    .replaceAll(figure -> Matcher.quoteReplacement(now.format(kpi(figure), stat(figure))));
        }
    }

    public static List<Lesson> all(Home home, Consumer<String> onMistake) {
        List<Lesson> lessons = new ArrayList<>();
        for (Home.Resource file : home.list("profiles/lessons", ".yaml", ".yml")) {
            try {
                lessons.add(read(file.id(), file.yaml()));
            } catch (ConfigException wrong) {
                onMistake.accept(wrong.getMessage());
            }
        }
        return lessons;
    }

    static Lesson read(String id, Yaml yaml) {
        yaml.version(1).keys("version", "title", "summary", "scenario", "steps");
        List<Step> steps = yaml.items("steps").stream().map(Lesson::step).toList();
        if (steps.isEmpty()) {
            throw yaml.mistake("a lesson needs \"steps\"");
        }
        return new Lesson(
                id,
                yaml.require("title").text(),
                yaml.text("summary", ""),
                Scenario.read(id, yaml.require("scenario")),
                steps);
    }

    /** Puts the fleet as it is at a step, whichever came before. */
    public void steer(SimulatedFleet fleet, int step) {
        Map<Knob, Double> inForce = new EnumMap<>(Knob.class);
        steps.subList(0, step + 1).forEach(earlier -> inForce.putAll(earlier.settings()));
        for (Knob knob : Knob.values()) {
            fleet.release(knob, SimulatedFleet.ALL);
        }
        inForce.forEach((knob, value) -> fleet.set(knob, SimulatedFleet.ALL, value));
    }

    private static Step step(Yaml yaml) {
        yaml.keys("text", "screen", "point-at", "settings", "skip", "speed");
        return new Step(
                yaml.require("text").as(Lesson::checked),
                yaml.get(
                                "screen",
                                text -> Spelling.choose(
                                        text,
                                        "screen",
                                        List.of(Screen.values()),
                                        screen -> screen.name()
                                                .toLowerCase(Locale.ROOT)
                                                .replace('_', '-')))
                        .orElse(Screen.OVERVIEW),
                yaml.get("point-at", Lesson::nodeId).orElse(""),
                Knob.read(yaml),
                Math.min(600, yaml.get("skip", Quantities::seconds).orElse(0.0)),
                Math.min(10, yaml.get("speed", Quantities::number).orElse(1.0)));
    }

    private static String checked(String text) {
        FIGURE.matcher(text).results().forEach(figure -> {
            var unusedKpi = kpi(figure);
            var unusedStat = stat(figure);
        });
        return text;
    }

    private static String nodeId(String text) {
        if (!text.matches("[\\w-]+")) {
            throw new ConfigException("point-at takes one name, such as gauge-ttft");
        }
        return text.toLowerCase(Locale.ROOT);
    }

    private static Kpi kpi(MatchResult figure) {
        return Spelling.choose(figure.group(1), "KPI", List.of(Kpi.values()), Kpi::id);
    }

    private static Stat stat(MatchResult figure) {
        return figure.group(2).isBlank()
                ? Stat.MEAN
                : Spelling.choose(
                        figure.group(2),
                        "figure",
                        List.of(Stat.values()),
                        stat -> stat.name().toLowerCase(Locale.ROOT));
    }
}

package dev.kvetch.sim;

import dev.kvetch.profile.Home;
import dev.kvetch.profile.Quantities;
import dev.kvetch.profile.Spelling;
import dev.kvetch.profile.Yaml;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalInt;

/**
 * A fleet, its traffic and what goes wrong with it, from {@code profiles/scenarios/}. Times are seconds.
 *
 * @param repeats whether the faults come again each {@code duration}
 * @param gpuRefresh how often the GPU exporter reads its cards
 */
public record Scenario(
        String id,
        String description,
        int replicas,
        Card card,
        double duration,
        boolean repeats,
        double gpuRefresh,
        boolean gateway,
        Map<Knob, Double> settings,
        List<Fault> faults) {
    private static final int MOST_REPLICAS = 64;

    /** With no {@code replica} it strikes all. */
    public record Fault(double at, double length, OptionalInt replica, Map<Knob, Double> settings) {}

    /** By a built-in or the user's own name, or by a file's path. */
    public static Scenario named(String name, Home home) {
        if (name.toLowerCase(Locale.ROOT).matches(".*\\.ya?ml")) {
            return read(name, Yaml.read(Path.of(name)));
        }
        Home.Resource file =
                Spelling.choose(name, "scenario", home.list("profiles/scenarios", ".yaml", ".yml"), Home.Resource::id);
        return read(file.id(), file.yaml());
    }

    public static Scenario read(String id, Yaml yaml) {
        yaml.version(1)
                .keys(
                        "version",
                        "description",
                        "replicas",
                        "gpu",
                        "duration",
                        "repeat",
                        "gpu-refresh",
                        "gateway",
                        "settings",
                        "faults");
        int replicas = yaml.get("replicas", text -> Quantities.whole(text, 1, MOST_REPLICAS))
                .orElse(1);
        return new Scenario(
                id,
                yaml.text("description", ""),
                replicas,
                yaml.get("gpu", text -> Spelling.choose(text, "GPU", List.of(Card.values()), Card::id))
                        .orElse(Card.L40S),
                Math.max(1, yaml.get("duration", Quantities::seconds).orElse(210.0)),
                yaml.flag("repeat"),
                Math.max(1, yaml.get("gpu-refresh", Quantities::seconds).orElse(5.0)),
                yaml.flag("gateway"),
                settings(yaml),
                yaml.items("faults").stream()
                        .map(fault -> new Fault(
                                fault.keys("at", "for", "replica", "settings")
                                        .require("at")
                                        .as(Quantities::seconds),
                                fault.require("for").as(Quantities::seconds),
                                fault.get("replica", text -> OptionalInt.of(Quantities.whole(text, 0, replicas - 1)))
                                        .orElse(OptionalInt.empty()),
                                settings(fault)))
                        .toList());
    }

    public OptionalDouble firstFault() {
        return faults.stream().mapToDouble(Fault::at).min();
    }

    /** A setting of one replica at a moment. Before the start, all is well. */
    double get(Knob knob, int replica, double time) {
        double inCycle = repeats && time > 0 ? time % duration : time;
        double value = settings.getOrDefault(knob, knob.usual());
        for (Fault fault : faults) {
            if (inCycle >= fault.at()
                    && inCycle < fault.at() + fault.length()
                    && fault.replica().orElse(replica) == replica) {
                value = fault.settings().getOrDefault(knob, value);
            }
        }
        return value;
    }

    private static Map<Knob, Double> settings(Yaml yaml) {
        Map<Knob, Double> settings = new EnumMap<>(Knob.class);
        for (Yaml.Entry entry : yaml.entries("settings")) {
            Knob knob = entry.key().as(key -> Spelling.choose(key, "setting", List.of(Knob.values()), Knob::id));
            settings.put(knob, entry.value().as(knob::parse));
        }
        return Collections.unmodifiableMap(settings);
    }
}

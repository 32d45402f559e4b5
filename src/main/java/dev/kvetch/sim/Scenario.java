package dev.kvetch.sim;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Home;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.file.Spelling;
import dev.kvetch.config.file.Yaml;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalInt;

/**
 * A fleet, its traffic and what goes wrong with it, from {@code profiles/scenarios/}. Times are seconds.
 *
 * @param repeats whether the faults come again each {@code duration}
 * @param variation the share by which a seed may change the traffic's sizes
 * @param gpuRefresh how often the GPU exporter reads its cards
 */
public record Scenario(
        String id,
        String description,
        int replicas,
        Layout layout,
        SimulatedHardware hardware,
        EngineKind engineKind,
        double duration,
        boolean repeats,
        double variation,
        double gpuRefresh,
        boolean gateway,
        Map<Knob, Double> settings,
        List<Fault> faults) {
    static final int MOST_REPLICAS = 64;

    /** dcgm-exporter's own default. */
    private static final double USUAL_GPU_REFRESH = 30;

    /** With no {@code replica} it affects all replicas, and with no {@code rank} all of their ranks. */
    public record Fault(double at, double length, OptionalInt replica, OptionalInt rank, Map<Knob, Double> settings) {}

    public Scenario {
        if (layout.split() && engineKind != EngineKind.VLLM) {
            throw new ConfigException("the simulator splits prefill from decode only as vLLM does, so " + id
                    + " cannot serve the metrics of " + engineKind.label());
        }
    }

    /** By a built-in or the user's own name, or by a file's path. */
    public static Scenario named(String name, Home home) {
        Home.Resource file = find(name, home);
        return read(file.id(), file.yaml());
    }

    public static Home.Resource find(String name, Home home) {
        return name.toLowerCase(Locale.ROOT).matches(".*\\.ya?ml")
                ? Home.Resource.of(Path.of(name))
                : Spelling.choose(name, "scenario", files(home), Home.Resource::id);
    }

    public static List<Home.Resource> files(Home home) {
        return home.list("profiles/scenarios", ".yaml", ".yml");
    }

    /** The keys from {@code causes} to {@code debrief} make it a drill, and are not read here. */
    public static Scenario read(String id, Yaml yaml) {
        yaml.version(1)
                .keys(
                        "version",
                        "description",
                        "causes",
                        "briefing",
                        "hints",
                        "debrief",
                        "replicas",
                        "prefill-replicas",
                        "ranks",
                        "router",
                        "gpu",
                        "model",
                        "engine",
                        "duration",
                        "repeat",
                        "variation",
                        "gpu-refresh",
                        "gateway",
                        "settings",
                        "faults");
        int replicas = yaml.get("replicas", text -> Quantities.whole(text, 1, MOST_REPLICAS))
                .orElse(1);
        Layout layout = Layout.read(yaml, replicas);
        return new Scenario(
                id,
                yaml.text("description", ""),
                replicas,
                layout,
                new SimulatedHardware(
                        yaml.get("gpu", Scenario::card).orElse(GpuModel.L40S),
                        yaml.get("model", Scenario::model).orElse(ModelSize.B8)),
                yaml.get("engine", Scenario::engineKind).orElse(EngineKind.VLLM),
                Math.max(1, yaml.get("duration", Quantities::seconds).orElse(210.0)),
                yaml.flag("repeat"),
                Math.min(0.9, yaml.get("variation", Quantities::ratio).orElse(0.15)),
                Math.max(1, yaml.get("gpu-refresh", Quantities::seconds).orElse(USUAL_GPU_REFRESH)),
                yaml.flag("gateway"),
                Knob.read(yaml),
                yaml.items("faults").stream()
                        .map(fault -> new Fault(
                                fault.keys("at", "for", "replica", "rank", "settings")
                                        .require("at")
                                        .as(Quantities::seconds),
                                fault.require("for").as(Quantities::seconds),
                                fault.get("replica", text -> OptionalInt.of(Quantities.whole(text, 0, replicas - 1)))
                                        .orElse(OptionalInt.empty()),
                                fault.get("rank", text -> OptionalInt.of(Quantities.whole(text, 0, layout.ranks() - 1)))
                                        .orElse(OptionalInt.empty()),
                                Knob.read(fault)))
                        .toList());
    }

    public static GpuModel card(String text) {
        return Spelling.choose(text, "GPU", List.of(GpuModel.values()), GpuModel::id);
    }

    public static ModelSize model(String text) {
        return Spelling.choose(text, "model", List.of(ModelSize.values()), ModelSize::label);
    }

    public static EngineKind engineKind(String text) {
        return Spelling.choose(text, "engine", List.of(EngineKind.values()), EngineKind::id);
    }

    public String replicaName(int index) {
        if (!layout.split()) {
            return engineKind.id() + "-" + index;
        }
        return layout.onlyPrefills(index) ? "prefill-" + index : "decode-" + (index - layout.prefill());
    }

    public OptionalDouble firstFault() {
        return faults.stream().mapToDouble(Fault::at).min();
    }

    public Scenario on(SimulatedHardware newHardware, EngineKind newEngineKind) {
        return new Scenario(
                id,
                description,
                replicas,
                layout,
                newHardware,
                newEngineKind,
                duration,
                repeats,
                variation,
                gpuRefresh,
                gateway,
                settings,
                faults);
    }

    public Scenario with(double newGpuRefresh, boolean hasGateway, List<Fault> newFaults) {
        return new Scenario(
                id,
                description,
                replicas,
                layout,
                hardware,
                engineKind,
                duration,
                repeats,
                variation,
                newGpuRefresh,
                hasGateway,
                settings,
                newFaults);
    }

    /** Its faults stay until they are remedied. An outage and a drain keep their length, since they make up a restart. */
    public Scenario lasting() {
        if (repeats) {
            return this;
        }
        return with(
                gpuRefresh,
                gateway,
                faults.stream()
                        .map(fault -> fault.settings().containsKey(Knob.DOWN)
                                        || fault.settings().containsKey(Knob.DRAINING)
                                ? fault
                                : new Fault(
                                        fault.at(),
                                        Double.POSITIVE_INFINITY,
                                        fault.replica(),
                                        fault.rank(),
                                        fault.settings()))
                        .toList());
    }

    /** A setting of one rank, or of a whole replica, at a moment. Before the start, all is well. */
    double get(Knob knob, int replica, int rank, double time) {
        double inCycle = repeats && time > 0 ? time % duration : time;
        double value = settings.getOrDefault(knob, knob.usual());
        for (Fault fault : faults) {
            if (inCycle >= fault.at()
                    && inCycle < fault.at() + fault.length()
                    && fault.replica().orElse(replica) == replica
                    && (rank == Settings.ALL || fault.rank().orElse(rank) == rank)) {
                value = fault.settings().getOrDefault(knob, value);
            }
        }
        return value;
    }
}

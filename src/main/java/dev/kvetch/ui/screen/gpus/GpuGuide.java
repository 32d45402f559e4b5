package dev.kvetch.ui.screen.gpus;

import dev.kvetch.config.site.Target;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.ui.widget.Guide;
import java.util.List;
import java.util.Optional;

/** What stands in for the screen while no GPU is watched: what to add, and what it will bring. */
final class GpuGuide {
    private static final Guide.Part ANSWERS = new Guide.Topics(
            "What it will answer",
            4,
            List.of(
                    Guide.Topic.of(
                            "Which card is it?",
                            "A map of the hosts with a tile for each GPU, shaded by utilisation, temperature, power or memory, and a table with faults first."),
                    Guide.Topic.of(
                            "Is it hot or held back?",
                            "Throttling with its reason, XID and ECC errors, and each card at "
                                    + Unit.CELSIUS.format(GpuState.HOT_CELSIUS)
                                    + " or more, as far as the exporter reports them."),
                    Guide.Topic.of(
                            "Does it differ from the others?",
                            "Charts of a GPU's utilisation, temperature, power and clock, against the range of all the others."),
                    Guide.Topic.of(
                            "Is it why a replica is slow?",
                            "A GPU that is tied to a replica adds its figures to that replica's causal graph and to the evidence of its incidents.")));
    private static final Guide.Part FIGURES = new Guide.Topics(
            "The figures, as far as the exporter gives them",
            4,
            Kpi.in(Kpi.Group.GPU).stream()
                    .filter(kpi -> kpi.signal().isPresent())
                    .limit(8)
                    .map(Guide.Topic::of)
                    .toList());

    private GpuGuide() {}

    /** @param editTargets empty when this window's targets are not the ones that are watched */
    static void fill(Guide guide, String host, Optional<Runnable> editTargets) {
        guide.say(
                "No GPU is being watched",
                editTargets.isPresent()
                        ? "Run an exporter on each GPU host, and add its address to the targets. Those that a Prometheus scrapes are found through it."
                        : "This source holds no figures of a GPU exporter.",
                editTargets.map(edit -> new Guide.Action("gpu-add", "Edit the targets…", edit)).stream()
                        .toList());
        guide.show(List.of(
                new Guide.Topics(
                        "What to add, at its usual port",
                        4,
                        List.of(
                                way(
                                        "dcgm-exporter",
                                        "For NVIDIA's data-centre cards. Only it gives HBM bandwidth and NVLink traffic.",
                                        host + ":9400"),
                                way(
                                        "nvidia_gpu_exporter",
                                        "For NVIDIA cards on a host that has no DCGM.",
                                        host + ":9835"),
                                way("AMD's exporter", "For AMD's data-centre cards.", host + ":5000"),
                                way(
                                        "This machine",
                                        "For the NVIDIA cards of the machine that Kvetch runs on. It needs no exporter.",
                                        Target.LOCAL_GPUS))),
                ANSWERS,
                FIGURES));
    }

    private static Guide.Topic way(String name, String about, String address) {
        return new Guide.Topic(name, about, address, Optional.empty());
    }
}

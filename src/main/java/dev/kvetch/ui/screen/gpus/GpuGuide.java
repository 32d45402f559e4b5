package dev.kvetch.ui.screen.gpus;

import dev.kvetch.config.site.Target;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.ui.widget.Banner;
import dev.kvetch.ui.widget.Ui;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javafx.geometry.Insets;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.OverrunStyle;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/** Stands in for the screen while no GPU is watched: what to add, and what it will bring. */
final class GpuGuide extends VBox {
    private record Exporter(String name, int port, String about) {}

    private static final List<Exporter> EXPORTERS = List.of(
            new Exporter(
                    "dcgm-exporter",
                    9400,
                    "For NVIDIA's data-centre cards. Only it gives HBM bandwidth and NVLink traffic."),
            new Exporter("nvidia_gpu_exporter", 9835, "For NVIDIA cards on a host that has no DCGM."),
            new Exporter("AMD's exporter", 5000, "For AMD's data-centre cards."));

    private final Map<Exporter, Label> addresses = new HashMap<>();
    private final Banner banner;
    private final Button add;

    GpuGuide(Runnable editTargets) {
        super(Ui.GAP);
        setId("gpu-guide");
        setMaxSize(1120, USE_PREF_SIZE);
        add = Ui.named("gpu-add", Ui.button("Edit the targets…", editTargets, "accent"));
        banner = new Banner("gpu-none", add);
        List<Region> ways = new ArrayList<>();
        for (Exporter exporter : EXPORTERS) {
            Label address = Ui.label("", "code", "inset");
            addresses.put(exporter, address);
            ways.add(way(exporter.name(), exporter.about(), address));
        }
        ways.add(way(
                "This machine",
                "For the NVIDIA cards of the machine that Kvetch runs on. It needs no exporter.",
                Ui.label(Target.LOCAL_GPUS, "code", "inset")));
        List<Region> gains = List.of(
                Ui.topic(
                        "Which card is it?",
                        "A map of the hosts with a tile for each GPU, shaded by utilisation, temperature, power or memory, and a table with faults first."),
                Ui.topic(
                        "Is it hot or held back?",
                        "Throttling with its reason, XID and ECC errors, and each card at "
                                + Unit.CELSIUS.format(GpuState.HOT_CELSIUS)
                                + " or more, as far as the exporter reports them."),
                Ui.topic(
                        "Does it differ from the others?",
                        "Charts of a GPU's utilisation, temperature, power and clock, against the range of all the others."),
                Ui.topic(
                        "Is the GPU why a replica is slow?",
                        "A GPU that is tied to a replica adds its figures to that replica's causal graph and to the evidence of its incidents."));
        getChildren()
                .addAll(
                        banner,
                        heading("What to add, at its usual port"),
                        Ui.columns(ways.size(), ways),
                        heading("What it will answer"),
                        Ui.columns(2, gains));
    }

    /** @param editable whether this window's targets are the ones that are watched */
    void show(String host, boolean editable) {
        banner.show(
                "No GPU is being watched",
                editable
                        ? "Run an exporter on each GPU host, and add its address to the targets. Those that a Prometheus scrapes are found through it."
                        : "This source holds no figures of a GPU exporter.",
                Health.UNKNOWN);
        Ui.present(add, editable);
        addresses.forEach((exporter, label) -> label.setText(host + ":" + exporter.port()));
    }

    private static Region way(String name, String about, Label address) {
        address.setMaxWidth(Double.MAX_VALUE);
        address.setTextOverrun(OverrunStyle.CENTER_ELLIPSIS);
        return Ui.topic(name, about, Ui.spacer(), address, Ui.copyButton(address::getText));
    }

    private static Label heading(String text) {
        Label heading = Ui.heading(text);
        setMargin(heading, new Insets(10, 0, 0, 2));
        return heading;
    }
}

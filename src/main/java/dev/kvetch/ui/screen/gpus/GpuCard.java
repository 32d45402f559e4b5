package dev.kvetch.ui.screen.gpus;

import static java.util.stream.Collectors.joining;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.status.GpuStatus;
import dev.kvetch.ui.widget.Explainer;
import dev.kvetch.ui.widget.Meter;
import dev.kvetch.ui.widget.Ui;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.geometry.HPos;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.layout.ColumnConstraints;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** One GPU: whose it is, how hard it works, and how old that knowledge is. */
final class GpuCard extends VBox {
    private static final List<Kpi> METERED = List.of(
            Kpi.GPU_UTIL,
            Kpi.GPU_SM_ACTIVE,
            Kpi.GPU_TENSOR_ACTIVE,
            Kpi.GPU_BANDWIDTH,
            Kpi.GPU_MEMORY_USED,
            Kpi.GPU_POWER);
    private static final List<Kpi> PLAIN = List.of(
            Kpi.GPU_TEMPERATURE,
            Kpi.GPU_CLOCK,
            Kpi.GPU_THROTTLE,
            Kpi.GPU_XID,
            Kpi.GPU_ECC,
            Kpi.GPU_NVLINK,
            Kpi.GPU_PCIE);

    private final Region glyph = Ui.glyph(Health.FINE, 10);
    private final Label name = Ui.label("", "strong");
    private final Label state = Ui.keepWidth(Ui.label("", "small", "muted", "toned"));
    private final Label model = Ui.label("", "muted", "small");
    private final Hyperlink replica;
    private final Map<Kpi, Label> figures = new EnumMap<>(Kpi.class);
    private final Map<Kpi, Meter> meters = new EnumMap<>(Kpi.class);
    private @Nullable GpuStatus gpu;

    GpuCard(Consumer<String> openReplica) {
        super(8);
        replica = Ui.styled(
                Ui.link(
                        "",
                        () -> Optional.ofNullable(gpu)
                                .flatMap(known -> known.replicas().stream().findFirst())
                                .ifPresent(openReplica)),
                "small");
        GridPane rows = new GridPane(6, 3);
        ColumnConstraints stretch = new ColumnConstraints();
        stretch.setHgrow(Priority.ALWAYS);
        ColumnConstraints right = new ColumnConstraints(100);
        right.setHalignment(HPos.RIGHT);
        rows.getColumnConstraints().addAll(new ColumnConstraints(100), stretch, right);
        for (Kpi kpi : Stream.concat(METERED.stream(), PLAIN.stream()).toList()) {
            int row = rows.getRowCount();
            Label figure = Ui.label("", "toned");
            figures.put(
                    kpi,
                    Ui.clickable(
                            figure,
                            () -> Optional.ofNullable(gpu)
                                    .ifPresent(known -> Explainer.show(
                                            figure,
                                            kpi,
                                            known.name(),
                                            known.readings(),
                                            known.sources().of(kpi)))));
            rows.add(Ui.label(GpuTable.title(kpi), "muted"), 0, row);
            if (METERED.contains(kpi)) {
                Meter meter = new Meter();
                meters.put(kpi, meter);
                rows.addRow(row, meter, figure);
            } else {
                rows.add(figure, 1, row, 2, 1);
                GridPane.setHalignment(figure, HPos.RIGHT);
            }
        }
        getStyleClass().addAll("card", "gpu");
        getChildren()
                .addAll(
                        new VBox(2, Ui.row(7, glyph, name, Ui.spacer(), state), Ui.row(8, model, Ui.spacer(), replica)),
                        rows);
    }

    void show(GpuState condition) {
        GpuStatus newGpu = condition.gpu();
        gpu = newGpu;
        Readings readings = newGpu.readings();

        Health health = condition.health();
        String age = newGpu.age().isPresent()
                ? "values " + Math.round(newGpu.age().getAsDouble()) + " s old"
                : "age not known yet";
        Ui.tone(glyph, health);
        Ui.tone(state, Health.UNKNOWN)
                .setText(condition.silence().map(Reading.Reason::words).orElse(age));
        name.setText(newGpu.name());
        model.setText(Stream.of(newGpu.device().model(), newGpu.device().slice())
                .filter(part -> !part.isEmpty())
                .collect(joining(" · ")));
        replica.setText(
                newGpu.replicas().isEmpty() ? "tied to no replica" : "serves " + String.join(", ", newGpu.replicas()));
        replica.setDisable(newGpu.replicas().isEmpty());
        figures.forEach((kpi, label) -> {
            double figure = readings.get(kpi).figure();
            double whole = condition.whole(kpi);
            String text = Ui.figure(readings, kpi, Stat.MEAN);
            String of = kpi.unit().format(whole);
            label.setText(
                    kpi.unit() == Unit.RATIO || !METERED.contains(kpi) || Double.isNaN(figure + whole)
                            ? text
                            : text.replace(of.substring(of.indexOf(' ')), "") + " of " + of);
            Ui.tone(label, condition.health(kpi));
            Optional.ofNullable(meters.get(kpi)).ifPresent(meter -> meter.show(figure / whole, Health.FINE));
        });
    }
}

package dev.kvetch.ui.widget;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Provenance;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Scope;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import javafx.geometry.Bounds;
import javafx.geometry.Insets;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.control.Hyperlink;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.VBox;
import javafx.stage.Window;
import org.controlsfx.control.PopOver;

/** Tells what a number means and where it comes from, in a pop-over beside it. */
public final class Explainer {
    private static final int MOST_SOURCES = 4;
    private static final double WIDTH = 440;

    private Explainer() {}

    /** A KPI of the scope in view. */
    public static void show(Node anchor, Kpi kpi, Focus focus, Node... extras) {
        String subject = focus.members().size() == 1
                ? focus.members().get(0).name()
                : Census.of(focus.members()).words()
                        + focus.partial(kpi).map(part -> ", from " + part).orElse("");
        show(
                anchor,
                kpi,
                subject,
                focus.now(),
                focus.members().stream()
                        .flatMap(member -> (focus.members().size() == 1
                                        ? member.sources().of(kpi)
                                        : member.sources().ofGroup(kpi))
                                .stream())
                        .distinct()
                        .limit(MOST_SOURCES)
                        .reduce(Provenance::and),
                Stream.concat(Stream.of(extras), chartLink(anchor, focus.scope(), kpi))
                        .toArray(Node[]::new));
    }

    private static Stream<Node> chartLink(Node anchor, Scope scope, Kpi kpi) {
        // The anchor may be a table's cell, which leaves the scene while the pop-over is open.
        Scene scene = anchor.getScene();
        Hyperlink link = Ui.named("open-chart", Ui.link("Open its chart", () -> {}));
        link.setOnAction(event -> {
            link.getScene().getWindow().hide();
            scene.getRoot().fireEvent(new ChartEvent(new ChartEvent.Open(scope, kpi)));
        });
        return Trace.hasChart(kpi) ? Stream.of(link) : Stream.empty();
    }

    public static void show(
            Node anchor, Kpi kpi, String subject, Readings readings, Optional<Provenance> provenance, Node... extras) {
        VBox content = Ui.named(
                "explanation",
                new VBox(
                        8,
                        Ui.row(
                                8,
                                Ui.keepWidth(Ui.label(kpi.label(), "strong")),
                                Ui.spacer(),
                                Ui.label(subject, "muted", "small"))));
        content.getChildren().addAll(Ui.paragraph(kpi.meaning()), value(kpi, readings));
        content.getChildren().addAll(extras);
        provenance.ifPresent(source -> {
            String recorded = source.recorded().isEmpty() ? "" : " Recorded " + source.recorded() + ".";
            String how = Text.capitalised(source.formula()) + "."
                    + recorded
                    + (source.note().isEmpty() ? "" : " " + source.note());
            content.getChildren()
                    .add(new VBox(
                            2,
                            Ui.heading(readings.get(kpi).estimated() ? "How it is estimated" : "How it is worked out"),
                            Ui.paragraph(how, "small")));
            if (!source.series().isEmpty()) {
                content.getChildren()
                        .add(new VBox(
                                2,
                                Ui.heading("Source series"),
                                Ui.paragraph(String.join("\n", source.series()), "code")));
            }
            if (!source.promql().isEmpty()) {
                content.getChildren()
                        .add(new VBox(
                                2,
                                Ui.row(
                                        8,
                                        Ui.label("PromQL", "heading"),
                                        Ui.spacer(),
                                        Ui.styled(Ui.link("Copy", () -> Ui.copy(source.promql())), "small")),
                                Ui.paragraph(source.promql(), "code")));
            }
        });
        pop(anchor, content);
    }

    /** A number that is no KPI, such as a probe's. */
    public static void show(Node anchor, String title, String meaning) {
        pop(anchor, new VBox(8, Ui.label(title, "strong"), Ui.paragraph(meaning)));
    }

    private static void pop(Node anchor, VBox content) {
        var unused = popUp(anchor, content);
    }

    /** Shows any explanation beside what it explains. */
    public static Window popUp(Node anchor, VBox content) {
        content.setPadding(new Insets(14));
        double width = WIDTH * anchor.getLocalToSceneTransform().getMxx();
        content.setPrefWidth(width);
        PopOver popOver = new PopOver(content);
        popOver.setDetachable(false);
        popOver.setAnimated(false);
        popOver.setArrowSize(0);
        popOver.setCornerRadius(0);
        popOver.getRoot().getStyleClass().add("root");
        popOver.getRoot().setStyle("-fx-background-color: transparent;");
        popOver.getRoot().getStylesheets().setAll(anchor.getScene().getStylesheets());
        // Beside the number, on the side with more room. It is owned by the window, so that it outlives a table's cell.
        Bounds place = anchor.localToScreen(anchor.getLayoutBounds());
        Window window = anchor.getScene().getWindow();
        boolean onLeft = place.getCenterX() > window.getX() + window.getWidth() / 2;
        popOver.show(window, onLeft ? place.getMinX() - width - 8 : place.getMaxX() + 8, place.getMinY());
        popOver.setY(Math.max(
                window.getY(),
                Math.min(place.getMinY(), window.getY() + window.getHeight() - popOver.getHeight() - 12)));
        return popOver;
    }

    private static Node value(Kpi kpi, Readings readings) {
        Reading reading = readings.get(kpi);
        Unit unit = kpi.unit();
        GridPane rows = Ui.styled(new GridPane(14, 3), "inset");
        BiConsumer<String, List<String>> add = (name, cells) -> rows.addRow(
                rows.getRowCount(),
                Ui.label(name, "muted"),
                Ui.label(cells.get(0), "strong"),
                Ui.label(cells.get(1), "muted"));
        String window = " in " + Unit.SECONDS.format(readings.seconds());
        if (reading instanceof Reading.Missing missing) {
            return Ui.paragraph(
                    Text.capitalised(missing.reason().words())
                            + (missing.hint().isEmpty()
                                    ? "."
                                    : ": " + missing.hint().replaceFirst("\\.$", "") + "."),
                    "inset");
        } else if (reading instanceof Reading.Spread spread) {
            for (Stat stat : List.of(Stat.P50, Stat.P95, Stat.P99)) {
                add.accept(
                        stat.label(),
                        List.of(
                                reading.format(unit, stat),
                                "certainly " + spread.percentile(stat).formatBounds(unit)));
            }
            add.accept(
                    "mean",
                    List.of(
                            reading.format(unit, Stat.MEAN),
                            "exact, of " + Unit.COUNT.format(spread.observed().count()) + window));
        } else if (reading instanceof Reading.Outcomes outcomes) {
            outcomes.counts()
                    .forEach((outcome, count) -> add.accept(
                            outcome.id(),
                            List.of(Unit.RATIO.format(outcomes.share(outcome)), Math.round(count) + window)));
        } else {
            String figure = reading.format(unit, Stat.MEAN);
            if (reading instanceof Reading.Mean) {
                add.accept("mean", List.of(figure, "the engine gives no percentiles"));
            } else {
                add.accept("now", List.of(figure, reading.estimated() ? "an estimate" : ""));
            }
        }
        return rows;
    }
}

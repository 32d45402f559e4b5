package dev.kvetch.ui.screen.probe;

import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Exact;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.present.document.ProbeText;
import dev.kvetch.present.wording.Times;
import dev.kvetch.ui.widget.Ui;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.beans.property.SimpleStringProperty;
import javafx.collections.ObservableList;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.layout.VBox;

/** The probes so far, a row for each side. The other rows are given as multiples of the one that is chosen. */
final class EarlierProbes extends VBox {
    private record Row(ProbeRun run, ProbeRun.Side side, Map<Measure, Double> figures) {
        static Row of(ProbeRun run, ProbeRun.Side side) {
            return new Row(
                    run,
                    side,
                    Stream.of(Measure.values())
                            .collect(Collectors.toMap(Function.identity(), measure -> summarise(side, measure))));
        }

        double figure(Measure measure) {
            return figures.getOrDefault(measure, Double.NaN);
        }
    }

    private final TableView<Row> table = Ui.named("probe-earlier", Ui.growing(Ui.styled(new TableView<>(), "compact")));

    EarlierProbes(
            ObservableList<ProbeRun> runs,
            Supplier<Times> times,
            Function<ProbeRun.Side, Slo> slo,
            BiConsumer<ProbeRun, ProbeRun.Side> onChoice) {
        Ui.styled(this, "card").setStyle("-fx-padding: 4 6;");
        table.setPlaceholder(
                Ui.label("Earlier probes are kept here. Choose one to compare the others with it.", "muted", "small"));
        table.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        table.setAccessibleText("Earlier probes");
        column("Time", 80, row -> times.get().moment(row.side().results().get(0).sent()));
        column(
                "Target",
                140,
                row -> (row.side().label().isEmpty() ? "" : row.side().label() + " · ")
                        + row.side().target());
        column("Requests", 82, row -> outcome(row.side()));
        column("SLO", 125, row -> Judgement.brief(row.side(), slo.apply(row.side())));
        for (Measure measure : Measure.values()) {
            column(
                    measure == Measure.ITL ? "Longest gap" : measure.label() + " p50",
                    104,
                    row -> against(row, measure));
        }
        table.getSelectionModel().selectedItemProperty().addListener((unused, before, row) -> {
            table.refresh();
            if (row != null) {
                onChoice.accept(row.run(), row.side());
            }
        });
        Runnable fill = () -> table.getItems()
                .setAll(runs.stream()
                        .flatMap(run -> run.sides().stream().map(side -> Row.of(run, side)))
                        .toList());
        runs.addListener((javafx.beans.InvalidationListener) unused -> fill.run());
        fill.run();
        getChildren().add(table);
    }

    void selectNewest() {
        table.getSelectionModel().clearSelection();
        table.getSelectionModel().selectFirst();
        table.scrollTo(0);
    }

    private String against(Row row, Measure measure) {
        Row chosen = table.getSelectionModel().getSelectedItem();
        double ratio = chosen == null || chosen.side().equals(row.side())
                ? Double.NaN
                : row.figure(measure) / chosen.figure(measure);
        return ProbeText.time(row.figure(measure)) + (Double.isFinite(ratio) ? "  ×" + Unit.COUNT.format(ratio) : "");
    }

    private void column(String title, double width, Function<Row, String> text) {
        TableColumn<Row, String> column = new TableColumn<>(title);
        column.setCellValueFactory(cell -> new SimpleStringProperty(text.apply(cell.getValue())));
        column.setPrefWidth(width);
        column.setSortable(false);
        column.setReorderable(false);
        table.getColumns().add(column);
    }

    private static double summarise(ProbeRun.Side side, Measure measure) {
        if (measure == Measure.ITL) {
            return Exact.of(side.results().stream()
                            .filter(result -> !result.buffered())
                            .flatMapToDouble(result -> result.longestGap().stream()))
                    .max();
        }
        return side.failed() < side.results().size()
                ? side.over(measure).median()
                : Exact.of(side.results().stream().flatMapToDouble(measure::of)).median();
    }

    private static String outcome(ProbeRun.Side side) {
        if (side.results().stream().anyMatch(ProbeResult::stopped)) {
            return "stopped";
        }
        return side.failed() > 0 ? side.failed() + " failed" : side.results().size() + " ok";
    }
}

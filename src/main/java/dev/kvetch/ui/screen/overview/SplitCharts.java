package dev.kvetch.ui.screen.overview;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.state.SplitBy;
import dev.kvetch.ui.widget.SplitChart;
import dev.kvetch.ui.widget.Ui;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javafx.scene.layout.GridPane;
import org.kordamp.ikonli.feather.Feather;

/** The charts that say which model or replica differs. */
final class SplitCharts {
    static final List<Kpi> KPIS = List.of(Kpi.TTFT, Kpi.ITL, Kpi.ARRIVAL_RATE, Kpi.WAITING);

    private final Map<Kpi, SplitChart> charts = new LinkedHashMap<>();
    private final OverviewViewModel model;
    private final DisplaySettings display;
    final GridPane node;

    SplitCharts(OverviewViewModel model, DisplaySettings display, List<Kpi> kpis, int columns) {
        this.model = model;
        this.display = display;
        kpis.forEach(kpi -> charts.put(kpi, new SplitChart(kpi, display.crosshair)));
        node = Ui.columns(columns, List.copyOf(charts.values()));
    }

    SplitCharts linked() {
        charts.forEach((kpi, chart) -> chart.onTitle(Feather.MAXIMIZE_2, "Enlarge", () -> model.showChart(kpi)));
        return this;
    }

    void show(Snapshot snapshot, SplitBy by, int lines) {
        charts.forEach((kpi, chart) ->
                chart.show(snapshot, model.split(snapshot, by, kpi, lines), display.theme.get(), display.times()));
    }
}

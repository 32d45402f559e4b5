package dev.kvetch.ui.screen.metrics;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.ui.screen.metrics.MetricsViewModel.Tab;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.widget.BarChart;
import dev.kvetch.ui.widget.Explainer;
import dev.kvetch.ui.widget.HeatMap;
import dev.kvetch.ui.widget.Tabs;
import dev.kvetch.ui.widget.TimeChart;
import dev.kvetch.ui.widget.TimePlot;
import dev.kvetch.ui.widget.Trace;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import javafx.scene.Node;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/** One group of KPIs at a time, so that only the charts in view are painted. */
public final class MetricsScreen implements Screen {
    private static final int COLUMNS = 3;

    private record Panel(Region node, BiConsumer<Snapshot, Theme> painter) {}

    private final DisplaySettings display;
    private final ScrollPane page = Ui.growing(Ui.scrolling(new Region()));
    private final VBox root;
    private Tab tab = Tab.LATENCY;
    private List<String> laid = List.of();
    private List<Panel> panels = List.of();
    private Optional<Snapshot> shown = Optional.empty();

    public MetricsScreen(DisplaySettings display) {
        this.display = display;
        Tabs<Tab> tabs = new Tabs<>(List.of(Tab.values()), each -> each.title, this::open);
        page.setFitToHeight(true);
        root = new VBox(Ui.GAP, tabs, page);
        tabs.choose(Tab.values()[0]);
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        shown = Optional.of(snapshot);
        List<MetricsViewModel.Panel> wanted =
                MetricsViewModel.panels(tab, snapshot.focus().orElseThrow());
        List<String> titles = wanted.stream().map(MetricsViewModel.Panel::title).toList();
        if (!titles.equals(laid)) {
            laid = titles;
            lay(wanted);
        }
        panels.forEach(panel -> panel.painter().accept(snapshot, display.theme.get()));
    }

    private void open(Tab chosen) {
        tab = chosen;
        shown.ifPresent(this::show);
    }

    private void lay(List<MetricsViewModel.Panel> wanted) {
        panels = wanted.stream().map(this::panel).toList();
        panels.forEach(panel -> panel.node().setMinHeight(170));
        page.setContent(Ui.columns(
                columnsFor(panels.size()), panels.stream().map(Panel::node).toList()));
    }

    private Panel panel(MetricsViewModel.Panel wanted) {
        return switch (wanted.style()) {
            case ONE_KPI -> panel(TimeChart.of(wanted.kpi(), display.crosshair));
            case LINES ->
                panel(TimeChart.lines(
                        wanted.title(), display.crosshair, wanted.traces().toArray(Trace[]::new)));
            case STACK -> panel(TimeChart.stack(wanted.title(), display.crosshair, wanted.traces()));
            case BREAKDOWN ->
                panel(TimeChart.stackAndLine(wanted.title(), display.crosshair, wanted.traces(), Kpi.TTFT));
            case HEAT_MAP -> panel(new HeatMap(wanted.title(), wanted.kpi(), display.crosshair));
            case BUCKETS -> buckets(wanted.title(), wanted.kpi());
        };
    }

    private static int columnsFor(int charts) {
        if (charts > COLUMNS * COLUMNS) {
            return COLUMNS + 1;
        }
        return charts == 4 ? 2 : COLUMNS;
    }

    private Panel panel(TimePlot plot) {
        return new Panel(plot, (snapshot, theme) -> plot.show(snapshot, theme, display.times()));
    }

    private Panel buckets(String title, Kpi kpi) {
        BarChart chart = new BarChart(title, Unit.RATIO);
        Ui.clickable(
                chart.summary(),
                () -> shown.flatMap(Snapshot::focus).ifPresent(focus -> Explainer.show(chart.summary(), kpi, focus)));
        return new Panel(
                chart,
                (snapshot, theme) ->
                        chart.show(snapshot.focus().orElseThrow().now().get(kpi), kpi.unit(), theme));
    }
}

package dev.kvetch.ui.screen.metrics;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.ui.screen.metrics.MetricsViewModel.Tab;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.state.SplitBy;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.widget.BarChart;
import dev.kvetch.ui.widget.Explainer;
import dev.kvetch.ui.widget.Guide;
import dev.kvetch.ui.widget.HeatMap;
import dev.kvetch.ui.widget.Plot;
import dev.kvetch.ui.widget.SplitChart;
import dev.kvetch.ui.widget.Tabs;
import dev.kvetch.ui.widget.TimeChart;
import dev.kvetch.ui.widget.TimePlot;
import dev.kvetch.ui.widget.Trace;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import javafx.application.Platform;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.ToggleButton;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** Who differs? It shows one group of KPIs at a time, so that only the charts in view are painted. */
public final class MetricsScreen implements Screen {
    private static final int COLUMNS = 3;

    /** The legend of a split chart needs this much for five names with their figures. */
    private static final double SPLIT_WIDTH = 520;

    private record Panel(Plot node, BiConsumer<Snapshot, Theme> painter) {}

    private final SplitViewModel splits;
    private final DisplaySettings display;
    private final Tabs<Tab> tabs = new Tabs<>(List.of(Tab.values()), each -> each.title, this::open);
    private final MenuButton split = Ui.named("split", Ui.keepWidth(new MenuButton()));
    private final ToggleButton listing = Ui.named("list-marks", Ui.keepWidth(new ToggleButton()));
    private final Label legend = Ui.label("", "small", "muted");
    private final Guide guide = new Guide("no-data");
    private final MarksPane marks = new MarksPane();
    private final ScrollPane page = Ui.growing(Ui.scrolling(new Region()));
    private final VBox root;
    private Tab tab = Tab.LATENCY;
    private Optional<MetricsViewModel.Panel> enlarged = Optional.empty();
    private List<Object> laid = List.of();
    private List<Panel> panels = List.of();
    private Optional<Snapshot> shown = Optional.empty();

    public MetricsScreen(SplitViewModel splits, DisplaySettings display) {
        this.splits = splits;
        this.display = display;
        page.setFitToHeight(true);
        page.setPrefSize(0, 0);
        page.widthProperty().addListener((unused, before, now) -> Platform.runLater(this::showAgain));
        split.setMnemonicParsing(false);
        split.setMaxWidth(200);
        listing.setOnAction(event -> showAgain());
        root = new VBox(
                Ui.GAP,
                Ui.row(Ui.GAP, Ui.keepWidth(tabs), split, Ui.spacer(), legend, listing),
                Ui.growing(new HBox(Ui.GAP, page, marks)));
        root.addEventHandler(KeyEvent.KEY_PRESSED, event -> {
            if (event.getCode() == KeyCode.ESCAPE) {
                open(tab);
            }
        });
        tabs.choose(tab);
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        shown = Optional.of(snapshot);
        splits.takeRequest().ifPresent(kpi -> {
            tabs.choose(Tab.of(kpi));
            enlarged = Optional.of(MetricsViewModel.chart(kpi));
        });
        listing.setSelected(splits.takeMarksRequest() || listing.isSelected());
        Focus focus = snapshot.focus().orElseThrow();
        Optional<SplitBy> by = splits.by(focus);
        List<MetricsViewModel.Panel> plain =
                enlarged.map(List::of).orElseGet(() -> MetricsViewModel.panels(tab, focus));
        List<MetricsViewModel.Panel> wanted = by.isPresent() ? MetricsViewModel.split(plain) : plain;
        int columns = by.isPresent()
                ? Math.min(wanted.size(), Math.max(1, (int) (page.getWidth() / SPLIT_WIDTH)))
                : columnsFor(wanted.size());
        Optional<MetricsViewModel.NoData> none = MetricsViewModel.noData(plain, focus);
        List<Object> layout = List.of(
                wanted.stream().map(MetricsViewModel.Panel::title).toList(),
                by,
                columns,
                enlarged.isPresent(),
                none.isPresent());
        if (!layout.equals(laid)) {
            laid = layout;
            if (none.isEmpty()) {
                lay(wanted, by, columns);
            }
        }
        none.ifPresent(why -> say(why, snapshot, focus));
        panels.forEach(panel -> panel.painter().accept(snapshot, display.theme.get()));
        showChoices(focus, by);
        List<Event> marked = TimePlot.marks(snapshot);
        listing.setText("Marks: " + marked.size());
        legend.setText(listing.isSelected() ? "" : MarksPane.legend(marked));
        Ui.present(marks, listing.isSelected());
        if (listing.isSelected()) {
            marks.show(marked, display.times());
        }
    }

    private void showChoices(Focus focus, Optional<SplitBy> by) {
        split.setText(by.map(SplitViewModel::title).orElse(SplitViewModel.TOGETHER));
        split.setDisable(focus.members().size() < 2);
        split.setOnShowing(event -> split.getItems()
                .setAll(SplitViewModel.choices(focus).stream()
                        .map(title -> Ui.item(title, () -> {
                            splits.choose(title);
                            showAgain();
                        }))
                        .toList()));
    }

    private void showAgain() {
        shown.ifPresent(this::show);
    }

    private void open(Tab chosen) {
        tab = chosen;
        enlarged = Optional.empty();
        showAgain();
    }

    private void lay(List<MetricsViewModel.Panel> wanted, Optional<SplitBy> by, int columns) {
        splits.draws(wanted.stream().map(MetricsViewModel.Panel::kpi).toList());
        panels = wanted.stream().map(one -> linked(one, panel(one, by))).toList();
        page.setContent(Ui.columns(columns, panels.stream().map(Panel::node).toList()));
    }

    private void say(MetricsViewModel.NoData none, Snapshot snapshot, Focus focus) {
        panels = List.of();
        splits.whyNoData()
                .fill(
                        guide,
                        none.title(),
                        none.advice(),
                        snapshot,
                        focus.members(),
                        display.times(),
                        List.of(new Guide.Topics(
                                "What this tab charts",
                                COLUMNS,
                                none.kpis().stream().map(Guide.Topic::of).toList())));
        page.setContent(guide);
    }

    private Panel linked(MetricsViewModel.Panel wanted, Panel panel) {
        panel.node().setMinHeight(170);
        if (enlarged.isPresent()) {
            panel.node().onTitle(Feather.MINIMIZE_2, "Back to all charts (Esc)", () -> open(tab));
        } else {
            panel.node().onTitle(Feather.MAXIMIZE_2, "Enlarge", () -> {
                enlarged = Optional.of(
                        wanted.style() == MetricsViewModel.Style.SPLIT ? MetricsViewModel.chart(wanted.kpi()) : wanted);
                showAgain();
                page.requestFocus();
            });
        }
        return panel;
    }

    private Panel panel(MetricsViewModel.Panel wanted, Optional<SplitBy> by) {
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
            case SPLIT -> {
                SplitChart chart = new SplitChart(wanted.kpi(), display.crosshair);
                yield new Panel(
                        chart,
                        (snapshot, theme) -> chart.show(
                                snapshot,
                                splits.split(snapshot, by.orElseThrow(), wanted.kpi()),
                                theme,
                                display.times()));
            }
        };
    }

    private static int columnsFor(int charts) {
        if (charts > COLUMNS * COLUMNS) {
            return COLUMNS + 1;
        }
        return charts == 4 ? 2 : Math.min(charts, COLUMNS);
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

package dev.kvetch.ui.screen.metrics;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.state.Session;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.widget.BarChart;
import dev.kvetch.ui.widget.Explainer;
import dev.kvetch.ui.widget.HeatMap;
import dev.kvetch.ui.widget.TimeChart;
import dev.kvetch.ui.widget.TimePlot;
import dev.kvetch.ui.widget.Trace;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.controlsfx.control.SegmentedButton;

/** One group of KPIs at a time, so that only the charts in view are painted. */
public final class MetricsScreen implements Screen {
    private static final int COLUMNS = 3;

    private record Panel(Region node, BiConsumer<Snapshot, Theme> painter) {}

    private enum Tab {
        LATENCY("Latency"),
        TRAFFIC("Demand and throughput"),
        ENGINE("Scheduler and cache"),
        OUTCOMES("Outcomes"),
        GPU("GPU"),
        ECONOMICS("Economics");

        final String title;

        Tab(String title) {
            this.title = title;
        }
    }

    private final Session session;
    private final ScrollPane page = Ui.growing(Ui.scrolling(new Region()));
    private final VBox root;
    private List<Panel> panels = List.of();

    public MetricsScreen(Session session) {
        this.session = session;
        SegmentedButton tabs = new SegmentedButton();
        for (Tab tab : Tab.values()) {
            ToggleButton button = Ui.named("tab-" + Ui.id(tab.name()), new ToggleButton(tab.title));
            button.setOnAction(event -> {
                button.setSelected(true);
                open(tab);
            });
            tabs.getButtons().add(Ui.whole(button));
        }
        page.setFitToHeight(true);
        root = new VBox(Ui.GAP, tabs, page);
        tabs.getButtons().get(0).fire();
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        panels.forEach(panel -> panel.painter().accept(snapshot, session.theme.get()));
    }

    private void open(Tab tab) {
        panels = panels(tab);
        panels.forEach(panel -> panel.node().setMinHeight(170));
        page.setContent(Ui.columns(
                panels.size() > 9 ? COLUMNS + 1 : panels.size() == 4 ? 2 : COLUMNS,
                panels.stream().map(Panel::node).toList()));
        session.shown().ifPresent(this::show);
    }

    private List<Panel> panels(Tab tab) {
        return switch (tab) {
            case LATENCY ->
                List.of(
                        chart(Kpi.TTFT),
                        panel(TimeChart.stack("Where TTFT goes, on average", session.crosshair, breakdown())),
                        panel(new HeatMap("TTFT heat map", Kpi.TTFT, session.crosshair)),
                        chart(Kpi.QUEUE_TIME),
                        chart(Kpi.ITL),
                        chart(Kpi.TPOT),
                        panel(new HeatMap("ITL heat map", Kpi.ITL, session.crosshair)),
                        chart(Kpi.PREFILL_TIME),
                        chart(Kpi.E2E),
                        chart(Kpi.DECODE_TIME),
                        panel(new HeatMap("E2E heat map", Kpi.E2E, session.crosshair)),
                        buckets("E2E in the window", Kpi.E2E));
            case TRAFFIC ->
                List.of(
                        lines(
                                "Requests a second",
                                Trace.of("Arrivals", Kpi.ARRIVAL_RATE),
                                Trace.of("Completions", Kpi.REQUEST_RATE)),
                        chart(Kpi.PROMPT_LENGTH),
                        chart(Kpi.OUTPUT_LENGTH),
                        chart(Kpi.OUTPUT_TOKENS),
                        buckets("Prompt lengths in the window", Kpi.PROMPT_LENGTH),
                        buckets("Output lengths in the window", Kpi.OUTPUT_LENGTH),
                        chart(Kpi.PROMPT_TOKENS),
                        chart(Kpi.TOTAL_TOKENS),
                        chart(Kpi.OUTPUT_TOKENS_PER_GPU));
            case ENGINE ->
                List.of(
                        lines(
                                "Requests",
                                Trace.of("Running", Kpi.RUNNING),
                                Trace.of("Waiting", Kpi.WAITING),
                                Trace.of("Swapped", Kpi.SWAPPED)),
                        lines("Batch", Trace.of("Size", Kpi.BATCH_SIZE), Trace.of("Limit", Kpi.BATCH_LIMIT)),
                        chart(Kpi.STEPS),
                        chart(Kpi.KV_USAGE),
                        chart(Kpi.PREEMPTIONS),
                        chart(Kpi.PREFIX_HIT_RATE),
                        chart(Kpi.KV_CAPACITY),
                        chart(Kpi.KV_MEMORY_SHARE),
                        chart(Kpi.SWAPPED));
            case OUTCOMES ->
                List.of(
                        panel(TimeChart.stack("Finish reasons", session.crosshair, outcomes())),
                        chart(Kpi.SPEC_ACCEPTANCE),
                        chart(Kpi.ERRORS),
                        chart(Kpi.REJECTIONS));
            case GPU ->
                List.of(
                        lines(
                                "Activity",
                                Trace.of("Compute", Kpi.GPU_UTIL),
                                Trace.of("SM", Kpi.GPU_SM_ACTIVE),
                                Trace.of("Tensor", Kpi.GPU_TENSOR_ACTIVE)),
                        chart(Kpi.GPU_BANDWIDTH),
                        lines("Memory", Trace.of("Used", Kpi.GPU_MEMORY_USED), Trace.of("Total", Kpi.GPU_MEMORY_TOTAL)),
                        chart(Kpi.GPU_POWER),
                        chart(Kpi.GPU_TEMPERATURE),
                        chart(Kpi.GPU_CLOCK),
                        chart(Kpi.GPU_NVLINK),
                        chart(Kpi.GPU_PCIE),
                        chart(Kpi.GPU_ECC));
            case ECONOMICS ->
                Stream.concat(Kpi.in(Kpi.Group.ECONOMICS).stream(), Stream.of(Kpi.OUTPUT_TOKENS_PER_GPU))
                        .map(this::chart)
                        .toList();
        };
    }

    /** Means can be added, where percentiles cannot. */
    private static List<Trace> breakdown() {
        return List.of(
                Trace.of("Queue", Kpi.QUEUE_TIME),
                Trace.of("Prefill", Kpi.PREFILL_TIME),
                Trace.of("Rest", Kpi.TTFT_OVERHEAD));
    }

    private static List<Trace> outcomes() {
        return Stream.of(Signal.COMPLETED, Signal.TRUNCATED, Signal.ABORTED, Signal.FAILED)
                .map(outcome -> new Trace(
                        Text.capitalised(outcome.id()),
                        Kpi.FINISH_REASONS,
                        Stat.MEAN,
                        readings -> readings.get(Kpi.FINISH_REASONS) instanceof Reading.Outcomes outcomes
                                ? outcomes.share(outcome)
                                : Double.NaN))
                .toList();
    }

    private Panel chart(Kpi kpi) {
        return panel(TimeChart.of(kpi, session.crosshair));
    }

    private Panel lines(String title, Trace... traces) {
        return panel(TimeChart.lines(title, session.crosshair, traces));
    }

    private Panel panel(TimePlot plot) {
        return new Panel(plot, (snapshot, theme) -> plot.show(snapshot, theme, session.times()));
    }

    private Panel buckets(String title, Kpi kpi) {
        BarChart chart = new BarChart(title, Unit.RATIO);
        Ui.clickable(
                chart.summary(),
                () -> session.shown()
                        .flatMap(Snapshot::focus)
                        .ifPresent(focus -> Explainer.show(chart.summary(), kpi, focus)));
        return new Panel(
                chart,
                (snapshot, theme) ->
                        chart.show(snapshot.focus().orElseThrow().now().get(kpi), kpi.unit(), theme));
    }
}

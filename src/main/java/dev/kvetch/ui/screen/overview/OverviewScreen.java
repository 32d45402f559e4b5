package dev.kvetch.ui.screen.overview;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.state.SplitBy;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.widget.Guide;
import dev.kvetch.ui.widget.Notes;
import dev.kvetch.ui.widget.TimeChart;
import dev.kvetch.ui.widget.Trace;
import dev.kvetch.ui.widget.Ui;
import dev.kvetch.ui.widget.WhyNoData;
import java.util.ArrayList;
import java.util.List;
import javafx.scene.Node;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** Is anything wrong? Under the verdict stand the figures of one model or replica, or a row for each of several models. */
public final class OverviewScreen implements Screen {
    /** Any lower, as under a lesson's caption on a projector, the charts would show only their titles. */
    private static final double LEAST_WITH_CHARTS = 560;

    private static final int LISTED_WITHOUT_DATA = 12;
    private static final double SHARE_ABOVE_CHARTS = 0.68;

    private final OverviewViewModel model;
    private final DisplaySettings display;
    private final VerdictBanner banner;
    private final SubjectPane subject;
    private final List<TimeChart> charts = new ArrayList<>();
    private final Region chartRow;
    private final Guide noData = Ui.growing(new Guide("overview-no-data"));
    private final ModelTable models;
    private final ScrollPane modelList;
    private final SplitCharts byModel;
    private final Notes notes;
    private final Region chartsAndNotes;
    private final VBox root = new VBox(Ui.GAP);

    public OverviewScreen(OverviewViewModel model, DisplaySettings display) {
        this.model = model;
        this.display = display;
        banner = new VerdictBanner(model);
        subject = new SubjectPane(model, display);
        add(Kpi.TTFT, TimeChart.of(Kpi.TTFT, display.crosshair));
        add(Kpi.ITL, TimeChart.of(Kpi.ITL, display.crosshair));
        add(
                Kpi.WAITING,
                TimeChart.lines(
                        "Requests",
                        display.crosshair,
                        Trace.of("Running", Kpi.RUNNING),
                        Trace.of("Waiting", Kpi.WAITING)));
        add(
                Kpi.KV_USAGE,
                TimeChart.lines(
                        "GPU and KV cache",
                        display.crosshair,
                        Trace.of("KV", Kpi.KV_USAGE),
                        Trace.of("Compute", Kpi.GPU_UTIL),
                        Trace.of("Memory", Kpi.GPU_MEMORY_USAGE)));
        chartRow = Ui.growing(Ui.columns(charts.size(), charts));
        chartRow.setPrefHeight(0);
        models = new ModelTable(model);
        modelList = Ui.scrolling(models);
        modelList.setFitToHeight(true);
        modelList.setMinHeight(ModelTable.ROW_HEIGHT);
        byModel = new SplitCharts(model, display, SplitCharts.KPIS, 2).linked();
        notes = new Notes((anchor, kpi) -> model.showChart(kpi));
        chartsAndNotes = Ui.growing(SubjectPane.beside(byModel.node, notes));
        chartsAndNotes.setMinHeight(300);
        root.setMinSize(0, 0);
        root.heightProperty().subscribe(height -> fit());
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        OverviewViewModel.Content content = model.update(snapshot);
        Theme theme = display.theme.get();
        banner.show(content);
        content.subject().ifPresent(one -> subject.show(content, one));
        models.show(content.models(), theme);
        modelList.setPrefHeight(ModelTable.heightOf(content.models().size()));
        VBox.setVgrow(modelList, content.subject().isPresent() ? Priority.ALWAYS : Priority.NEVER);
        if (content.subject().isEmpty()) {
            lay(banner, modelList, chartsAndNotes);
            byModel.show(snapshot, SplitBy.MODEL, SplitBy.MOST_LINES);
            notes.show(content.notes());
        } else if (content.models().isEmpty()) {
            Snapshot own = content.subject().get().snapshot();
            List<Guide.Part> instead = WhyNoData.inPlaceOfCharts(
                    own, own.focus().orElseThrow().members(), LISTED_WITHOUT_DATA, display.times());
            noData.show(instead);
            lay(banner, subject, instead.isEmpty() ? chartRow : noData);
            charts.forEach(chart -> chart.show(own, theme, display.times()));
        } else {
            lay(banner, subject, modelList);
        }
    }

    private void add(Kpi kpi, TimeChart chart) {
        chart.onTitle(Feather.MAXIMIZE_2, "Enlarge", () -> model.showChart(kpi));
        charts.add(chart);
    }

    private void fit() {
        boolean low = root.getHeight() > 0
                && root.getHeight() < LEAST_WITH_CHARTS
                && root.getChildren().contains(chartRow);
        Ui.present(chartRow, !low);
        subject.fitTo(root.getHeight() / (low ? SHARE_ABOVE_CHARTS : 1));
    }

    private void lay(Node... parts) {
        if (!root.getChildren().equals(List.of(parts))) {
            root.getChildren().setAll(parts);
            fit();
        }
    }
}

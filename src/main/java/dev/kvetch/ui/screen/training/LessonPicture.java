package dev.kvetch.ui.screen.training;

import static java.util.stream.Collectors.joining;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.training.lesson.Quote;
import dev.kvetch.training.lesson.Step;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.widget.HeatMap;
import dev.kvetch.ui.widget.TimeChart;
import dev.kvetch.ui.widget.TimePlot;
import dev.kvetch.ui.widget.Trace;
import dev.kvetch.ui.widget.Ui;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.animation.Animation;
import javafx.animation.KeyFrame;
import javafx.animation.Timeline;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.RowConstraints;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/** What a lesson's step shows on a page of its own: large charts of the figures that it quotes, one replica, or a diagram. */
final class LessonPicture implements Screen {
    private final TrainingViewModel training;
    private final DisplaySettings display;
    private final StackPane root = Ui.named("lesson-picture", new StackPane());
    private final Label replicaName = Ui.label("", "strong");
    private final ReplicaView replica = Ui.named("replica-view", new ReplicaView(replicaName));
    private final Timeline frames = new Timeline(new KeyFrame(javafx.util.Duration.millis(100), event -> animate()));
    private final List<Consumer<Snapshot>> painters = new ArrayList<>();
    private Optional<Step> laid = Optional.empty();

    LessonPicture(TrainingViewModel training, DisplaySettings display) {
        this.training = training;
        this.display = display;
        frames.setCycleCount(Animation.INDEFINITE);
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot present) {
        Optional<Step> step = training.lessons.learning().map(Activity.Learning::current);
        if (!step.equals(laid)) {
            laid = step;
            painters.clear();
            root.getChildren().setAll(step.map(this::lay).stream().toList());
        }
        training.lessons.picture().ifPresent(snapshot -> painters.forEach(painter -> painter.accept(snapshot)));
        frames.play();
    }

    private Node lay(Step step) {
        replicaName.setText(training.lessons
                .learning()
                .map(now -> now.lesson()
                        .scenario()
                        .replicaName(step.picture().replica().orElse(0)))
                .orElse(""));
        return switch (step.picture().screen()) {
            case DIAGRAM -> diagram(step.picture().diagram());
            case BATCH -> replica(ReplicaView.Detail.BATCH);
            case STEPS -> replica(ReplicaView.Detail.STEPS);
            case REPLICA -> replica(ReplicaView.Detail.POOL);
            default -> charts(step);
        };
    }

    private Node replica(ReplicaView.Detail detail) {
        replica.setDetail(detail);
        return replica;
    }

    /** The first is the largest. A chart has only the lines that are quoted, so that none needs a word not yet taught. */
    private Node charts(Step step) {
        Map<Kpi, List<Stat>> quoted = step.quotes().stream()
                .flatMap(quote -> quote instanceof Quote.Figure figure ? Stream.of(figure) : Stream.empty())
                .collect(Collectors.groupingBy(
                        Quote.Figure::kpi,
                        LinkedHashMap::new,
                        Collectors.mapping(Quote.Figure::stat, Collectors.toList())));
        List<Region> all = new ArrayList<>();
        step.picture().heatMap().ifPresent(kpi -> {
            HeatMap map = new HeatMap(kpi.shortLabel() + " heat map", kpi, display.crosshair);
            map.hideLegend();
            all.add(painted(map, false));
        });
        quoted.forEach((kpi, stats) -> all.add(chart(kpi, stats)));
        if (all.size() < 2) {
            return new StackPane(all.toArray(Node[]::new));
        }
        GridPane both = Ui.columns(1, List.of(all.get(0), Ui.columns(all.size() - 1, all.subList(1, all.size()))));
        for (int share : List.of(56, 44)) {
            RowConstraints row = new RowConstraints();
            row.setPercentHeight(share);
            both.getRowConstraints().add(row);
        }
        return both;
    }

    private Region chart(Kpi kpi, List<Stat> stats) {
        Function<Stat, String> name = stat -> stat == Stat.MEAN ? "average" : stat.label();
        List<Trace> traces = stats.stream()
                .map(stat -> Trace.of(Trace.isDistribution(kpi) ? name.apply(stat) : "", kpi, stat))
                .toList();
        Label figures = Ui.named("figure-" + kpi.id(), Ui.label("", "lesson-figure"));
        painters.add(snapshot -> figures.setText(traces.stream()
                .map(trace -> (trace.label() + " " + new Quote.Figure(kpi, trace.stat()).in(snapshot)).strip())
                .collect(joining("    "))));
        TimeChart lines = TimeChart.lines(kpi.label(), display.crosshair, traces.toArray(Trace[]::new));
        lines.hideTitle();
        Label title = Ui.label(kpi.label(), "title");
        HBox line = Ui.row(14, title, Ui.spacer(), Ui.keepWidth(figures));
        line.setPadding(new Insets(0, 6, 0, 6));
        VBox box =
                new VBox(2, line, Ui.growing(painted(lines, stats.contains(Stat.P95) || !Trace.isDistribution(kpi))));
        box.setMinSize(0, 0);
        box.setPrefHeight(0);
        return box;
    }

    /** @param withLimit whether the SLO's line is drawn, which is about p95 and would mislead beside any other figure */
    private TimePlot painted(TimePlot plot, boolean withLimit) {
        painters.add(snapshot -> plot.show(
                snapshot.withoutVerdicts().withSlo(withLimit ? snapshot.slo() : new Slo("", "", List.of())),
                display.theme.get(),
                display.times()));
        return plot;
    }

    private static Node diagram(List<List<String>> rows) {
        VBox all = Ui.styled(new VBox(26), "card", "diagram");
        all.setAlignment(Pos.CENTER);
        for (List<String> row : rows) {
            HBox line = new HBox(12);
            line.setAlignment(Pos.CENTER);
            // What stands in brackets is a caption, and has no box.
            row.forEach(cell -> line.getChildren()
                    .add(
                            cell.matches("[←→↑↓]|\\(.*\\)")
                                    ? Ui.keepWidth(Ui.label(cell.replaceAll("^\\(|\\)$", ""), "muted"))
                                    : Ui.paragraph(cell, "box")));
            all.getChildren().add(line);
        }
        return all;
    }

    /** It stops when it is out of sight, and the next snapshot that it is shown starts it again. */
    private void animate() {
        if (replica.getScene() == null || !replica.getScene().getWindow().isShowing()) {
            frames.stop();
        } else {
            training.lessons
                    .learning()
                    .ifPresent(now -> replica.show(training.lessons.engine(now), display.theme.get()));
        }
    }
}

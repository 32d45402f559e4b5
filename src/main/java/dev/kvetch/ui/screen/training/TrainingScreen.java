package dev.kvetch.ui.screen.training;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.widget.Tabs;
import dev.kvetch.ui.widget.Ui;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Hyperlink;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

public final class TrainingScreen implements Screen {
    private final TrainingViewModel training;
    private final DisplaySettings display;
    private final Tabs<TrainingViewModel.Tab> tabs;
    private final Map<TrainingViewModel.Tab, Screen> panes = new EnumMap<>(TrainingViewModel.Tab.class);
    private final Region glyph = Ui.glyph(Health.FINE, 11);
    private final Hyperlink verdict;
    private final HBox header;
    private final StackPane page = Ui.growing(new StackPane());
    private final VBox root;

    public TrainingScreen(TrainingViewModel training, DisplaySettings display) {
        this.display = display;
        this.training = training;
        tabs = new Tabs<>(
                Stream.of(TrainingViewModel.Tab.values())
                        .filter(tab -> tab != TrainingViewModel.Tab.LESSON)
                        .toList(),
                tab -> tab.title,
                training.tab::set);
        verdict = Ui.named("training-verdict", Ui.styled(Ui.link("", training::showOverview), "toned", "strong"));
        verdict.setGraphic(glyph);
        verdict.setGraphicTextGap(8);
        page.setMinSize(0, 0);
        page.setPrefSize(0, 0);
        header = Ui.row(16, Ui.keepWidth(tabs), verdict);
        root = new VBox(Ui.GAP, header, page);
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        TrainingViewModel.Tab opened = training.tab.get();
        Ui.present(header, opened != TrainingViewModel.Tab.LESSON);
        if (opened != TrainingViewModel.Tab.LESSON) {
            tabs.choose(opened);
        }
        Screen pane = panes.computeIfAbsent(opened, tab -> switch (tab) {
            case START -> new StartPane(training);
            case SIMULATOR -> new SimulatorPane(training, display);
            case DRILLS -> new DrillsPane(training);
            case RESULTS -> new ResultsPane(new ResultsViewModel(training));
            case GLOSSARY -> new GlossaryPane();
            case LESSON -> new LessonPicture(training, display);
        });
        if (!page.getChildren().contains(pane.node())) {
            page.getChildren().setAll(pane.node());
            pane.node().applyCss();
        }
        pane.show(snapshot);
        Optional<Incident> worst = snapshot.openIncidents().stream().findFirst();
        Health health =
                worst.map(incident -> Health.of(incident.currentSeverity())).orElse(Health.FINE);
        verdict.setVisible(training.simulator().isPresent()
                && !training.hidesVerdict()
                && opened == TrainingViewModel.Tab.SIMULATOR);
        verdict.setText(worst.map(IncidentWording::headline).orElse("No open incident"));
        Ui.tone(verdict, health);
        Ui.tone(glyph, health);
    }
}

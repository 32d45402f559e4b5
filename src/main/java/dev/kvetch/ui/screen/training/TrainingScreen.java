package dev.kvetch.ui.screen.training;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.widget.Ui;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import javafx.scene.Node;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.controlsfx.control.SegmentedButton;

public final class TrainingScreen implements Screen {
    private final TrainingViewModel training;
    private final DisplaySettings display;
    private final Map<TrainingViewModel.Tab, ToggleButton> tabs = new EnumMap<>(TrainingViewModel.Tab.class);
    private final Map<TrainingViewModel.Tab, Screen> panes = new EnumMap<>(TrainingViewModel.Tab.class);
    private final Region glyph = Ui.glyph(Health.FINE, 11);
    private final Hyperlink verdict;
    private final StackPane page = Ui.growing(new StackPane());
    private final VBox root;

    public TrainingScreen(TrainingViewModel training, DisplaySettings display) {
        this.display = display;
        this.training = training;
        SegmentedButton segments = Ui.keepWidth(new SegmentedButton());
        for (TrainingViewModel.Tab tab : TrainingViewModel.Tab.values()) {
            String name = tab.name().toLowerCase(Locale.ROOT);
            ToggleButton button = Ui.named("tab-" + name, Ui.keepWidth(new ToggleButton(Text.capitalised(name))));
            button.setOnAction(event -> {
                button.setSelected(true);
                training.tab.set(tab);
            });
            tabs.put(tab, button);
            segments.getButtons().add(button);
        }
        verdict = Ui.named("training-verdict", Ui.styled(Ui.link("", training::showOverview), "toned", "strong"));
        verdict.setGraphic(glyph);
        verdict.setGraphicTextGap(8);
        page.setMinSize(0, 0);
        page.setPrefSize(0, 0);
        root = new VBox(Ui.GAP, Ui.row(16, segments, verdict), page);
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        tabs.forEach((tab, button) -> button.setSelected(tab == training.tab.get()));
        Screen pane = panes.computeIfAbsent(training.tab.get(), tab -> switch (tab) {
            case SIMULATOR -> new SimulatorPane(training, display);
            case LESSONS -> new LessonsPane(training);
            case DRILLS -> new DrillsPane(training);
            case GLOSSARY -> new GlossaryPane();
        });
        if (!page.getChildren().contains(pane.node())) {
            page.getChildren().setAll(pane.node());
            pane.node().applyCss();
        }
        pane.show(snapshot);

        Optional<Incident> worst = snapshot.openIncidents().stream().findFirst();
        Health health =
                worst.map(incident -> Health.of(incident.currentSeverity())).orElse(Health.FINE);
        verdict.setVisible(training.simulator().isPresent() && !training.hidesVerdict());
        verdict.setText(worst.map(IncidentWording::headline).orElse("No open incident"));
        Ui.tone(verdict, health);
        Ui.tone(glyph, health);
    }
}

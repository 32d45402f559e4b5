package dev.kvetch.ui.screen.training;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.ui.state.Page;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.widget.Ui;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.controlsfx.control.SegmentedButton;

public final class TrainingScreen implements Screen {
    private final Course course;
    private final Map<Course.Tab, ToggleButton> tabs = new EnumMap<>(Course.Tab.class);
    private final Map<Course.Tab, Screen> panes = new EnumMap<>(Course.Tab.class);
    private final Region glyph = Ui.glyph(Health.FINE, 11);
    private final Hyperlink verdict;
    private final StackPane page = Ui.growing(new StackPane());
    private final VBox root;

    public TrainingScreen(Course course) {
        this.course = course;
        SegmentedButton segments = Ui.whole(new SegmentedButton());
        for (Course.Tab tab : Course.Tab.values()) {
            String name = tab.name().toLowerCase(Locale.ROOT);
            ToggleButton button = Ui.named("tab-" + name, Ui.whole(new ToggleButton(Text.capitalised(name))));
            button.setOnAction(event -> {
                button.setSelected(true);
                course.tab.set(tab);
            });
            tabs.put(tab, button);
            segments.getButtons().add(button);
        }
        verdict = Ui.named(
                "training-verdict",
                Ui.styled(Ui.link("", () -> course.session.page.set(Page.OVERVIEW)), "toned", "strong"));
        verdict.setGraphic(glyph);
        verdict.setGraphicTextGap(8);
        page.setMinSize(0, 0);
        page.setPrefSize(0, 0);
        root = new VBox(Ui.GAP, Ui.row(16, segments, verdict), page);
        Stream.of(course.tab, course.activity)
                .forEach(state -> state.addListener((unused, before, now) -> course.session.repaint()));
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        tabs.forEach((tab, button) -> button.setSelected(tab == course.tab.get()));
        Screen pane = panes.computeIfAbsent(course.tab.get(), tab -> switch (tab) {
            case SIMULATOR -> new SimulatorPane(course);
            case LESSONS -> new LessonsPane(course);
            case DRILLS -> new DrillsPane(course);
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
        verdict.setVisible(course.session.classroom().isPresent() && !course.session.blind.get());
        verdict.setText(worst.map(IncidentWording::headline).orElse("No open incident"));
        Ui.tone(verdict, health);
        Ui.tone(glyph, health);
    }
}

package dev.kvetch.ui.screen.incidents;

import dev.kvetch.config.file.Quantities;
import dev.kvetch.model.incident.Response;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.ui.screen.incidents.IncidentsViewModel.Action;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.widget.ExportMenu;
import dev.kvetch.ui.widget.LinkChart;
import dev.kvetch.ui.widget.Notes;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.MenuButton;
import javafx.scene.control.OverrunStyle;
import javafx.scene.control.TextField;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

public final class IncidentsScreen implements Screen {

    private final IncidentsViewModel model;
    private final DisplaySettings display;
    private final ListView<Integer> list = Ui.named("incidents", Ui.styled(new ListView<>(), "incident-list"));
    private final Region glyph = Ui.glyph(Health.FINE, 15);
    private final Label headline = Ui.paragraph("", "title");
    private final Label state = Ui.named("incident-state", Ui.paragraph("", "muted"));
    private final Label story = Ui.paragraph("");
    private final Notes notes = new Notes(this::selectLink);
    private final Button acknowledge;
    private final Button handBack;
    private final TextField note = Ui.named("incident-note", new TextField());
    private final SilencesPane silences;
    private final MenuButton silence = Ui.named("incident-silence", new MenuButton("Silence"));
    private final Button unsilence;
    private final MenuButton accept = new MenuButton("Accept as normal");

    private final Button confirm;
    private final MenuButton export = Ui.named("incident-export", new MenuButton("Export"));
    private final VBox detail;
    private final Node empty = Ui.emptyState(
            "No incident so far",
            "When users are hurt, the cause and its evidence are listed here, and are kept for 30 days.");
    private final HBox root;

    public IncidentsScreen(IncidentsViewModel model, SilencesViewModel silenced, DisplaySettings display) {
        this.model = model;
        this.display = display;
        acknowledge = Ui.named(
                "incident-acknowledge",
                Ui.button("Acknowledge", () -> model.respond(Response.Kind.ACKNOWLEDGED, ""), "accent"));
        handBack = Ui.named(
                "incident-hand-back", Ui.button("Hand back", () -> model.respond(Response.Kind.HANDED_BACK, "")));
        note.setPromptText("Add a note for your colleagues, and press Enter");
        note.setAccessibleText("A note on this incident");
        note.setOnAction(event -> {
            if (!note.getText().isBlank()) {
                model.respond(Response.Kind.NOTE, note.getText());
                note.clear();
            }
        });
        silences = new SilencesPane(silenced);
        unsilence = Ui.button("End silence", model::endSilence);
        accept.getItems()
                .add(Ui.item(
                        "The change was intended: forget the baseline and learn a new one", model::acceptAsNormal));
        confirm = Ui.named("incident-probe", Ui.button("Confirm by probe", model::probe));
        Button open = Ui.named("incident-show", Ui.button("Show on the charts", model::showOnCharts));
        export.getItems().setAll(ExportMenu.items("incident", model.hideNames(), model::export));
        IncidentsViewModel.SILENCES.forEach(length ->
                silence.getItems().add(Ui.item("For " + Quantities.format(length), () -> model.silence(length))));
        list.setAccessibleText("Incidents");
        list.setCellFactory(unused -> new IncidentCell());
        list.getSelectionModel().selectedItemProperty().addListener((unused, before, now) -> {
            model.select(now);
            model.detail().ifPresent(this::describe);
        });
        list.setPlaceholder(Ui.label("No incident", "muted"));
        VBox log = Ui.growing(Ui.styled(new VBox(Ui.growing(list)), "card"));
        log.setStyle("-fx-padding: 6;");
        log.setMinHeight(80);
        VBox left = new VBox(Ui.GAP, log, silences);
        left.setMinWidth(360);
        left.setPrefWidth(360);
        detail = Ui.growing(Ui.styled(
                new VBox(
                        12,
                        Ui.row(10, glyph, headline),
                        state,
                        new FlowPane(
                                8,
                                8,
                                acknowledge,
                                handBack,
                                confirm,
                                silence,
                                unsilence,
                                open,
                                export,
                                Ui.copyButton(model::asText),
                                accept),
                        story,
                        Ui.growing(Ui.scrolling(notes)),
                        note),
                "card",
                "roomy"));
        StackPane right = Ui.growing(new StackPane(detail, empty));
        right.setPrefWidth(0);
        root = new HBox(Ui.GAP, left, right);
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        List<Integer> order = model.update(snapshot);
        if (!list.getItems().equals(order)) {
            Integer chosen = list.getSelectionModel().getSelectedItem();
            list.getItems().setAll(order);
            list.getSelectionModel().select(Math.max(0, chosen == null ? 0 : order.indexOf(chosen)));
        }
        list.lookupAll(".list-cell").forEach(cell -> ((IncidentCell) cell).refresh());
        silences.show(snapshot);
        detail.setVisible(!order.isEmpty());
        empty.setVisible(order.isEmpty());
        model.detail().ifPresent(this::describe);
    }

    private void describe(IncidentsViewModel.Detail chosen) {
        Ui.tone(glyph, chosen.health());
        headline.setText(chosen.headline());
        state.setText(chosen.state());
        story.setText(chosen.story());
        Map.<Action, Node>of(
                        Action.HAND_BACK,
                        handBack,
                        Action.NOTE,
                        note,
                        Action.ACKNOWLEDGE,
                        acknowledge,
                        Action.ACCEPT_AS_NORMAL,
                        accept,
                        Action.PROBE,
                        confirm,
                        Action.SILENCE,
                        silence,
                        Action.END_SILENCE,
                        unsilence)
                .forEach((action, button) -> Ui.present(button, chosen.actions().contains(action)));

        notes.show(chosen.notes());
    }

    private void selectLink(Node anchor, Kpi kpi) {
        model.fetchEvidence(snapshot -> LinkChart.show(anchor, kpi, snapshot, display.theme.get(), display.times()));
    }

    private final class IncidentCell extends ListCell<Integer> {
        private final Region mark = Ui.glyph(Health.FINE, 10);
        private final Label title = Ui.label("", "strong");
        private final Label time = Ui.keepWidth(Ui.label("", "muted", "small"));
        private final Label line = Ui.label("", "muted", "small");
        private final HBox box = Ui.row(10, mark, Ui.growing(new VBox(2, Ui.row(8, title, Ui.spacer(), time), line)));

        @Override
        protected void updateItem(@Nullable Integer id, boolean none) {
            super.updateItem(id, none);
            setPrefWidth(0);
            box.setFillHeight(false);
            // Replicas differ at the end of their names.
            title.setTextOverrun(OverrunStyle.CENTER_ELLIPSIS);
            refresh();
        }

        void refresh() {
            Optional<IncidentsViewModel.Row> row =
                    Optional.ofNullable(getItem()).filter(id -> !isEmpty()).flatMap(model::row);
            setGraphic(row.isPresent() ? box : null);
            row.ifPresent(shown -> {
                Ui.tone(mark, shown.health());
                title.setText(shown.title());
                time.setText(shown.time());
                line.setText(shown.state());
            });
        }
    }
}

package dev.kvetch.ui.screen.incidents;

import dev.kvetch.config.file.Quantities;
import dev.kvetch.model.incident.Response;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.ui.screen.incidents.IncidentsViewModel.Action;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.widget.ExportMenu;
import dev.kvetch.ui.widget.LinkChart;
import dev.kvetch.ui.widget.Notes;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.geometry.Insets;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TextField;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/** What happened? One incident with its actions, its timeline and its charts. */
final class IncidentPage extends VBox {
    private final IncidentsViewModel model;
    private final DisplaySettings display;
    private final Region glyph = Ui.glyph(Health.FINE, 15);
    private final Label headline = Ui.paragraph("", "title");
    private final Label state = Ui.named("incident-state", Ui.paragraph("", "muted"));
    private final Notes notes = Ui.named("incident-notes", new Notes(this::selectLink));
    private final IncidentCharts charts;
    private final Button acknowledge;
    private final Button confirm;
    private final MenuButton silence = Ui.named("incident-silence", new MenuButton("Silence"));
    private final MenuItem unsilence;
    private final MenuItem accept;
    private final List<MenuItem> silences;
    private final TextField note = Ui.named("incident-note", new TextField());
    private final VBox head;

    IncidentPage(IncidentsViewModel model, DisplaySettings display) {
        super(Ui.GAP);
        this.model = model;
        this.display = display;
        charts = new IncidentCharts(display);
        acknowledge = Ui.named("incident-acknowledge", Ui.button("", model::acknowledgeOrHandBack, "accent"));
        acknowledge.setPrefWidth(112);
        confirm = Ui.named("incident-probe", Ui.button("Confirm by probe", model::probe));
        silences = IncidentsViewModel.SILENCES.stream()
                .map(length -> Ui.item("For " + Quantities.format(length), () -> model.silence(length)))
                .toList();
        unsilence = Ui.item("End the silence", model::endSilence);
        accept = Ui.item("Accept as normal: the change was intended, so learn a new baseline", model::acceptAsNormal);
        silence.getItems().addAll(silences);
        silence.getItems().addAll(unsilence, accept);
        MenuButton export = Ui.named("incident-export", new MenuButton("Export"));
        export.getItems().setAll(ExportMenu.items("incident", model.hideNames(), model::export));
        Button copy = Ui.copyButton(model::asText);
        copy.setPrefWidth(74);
        note.setPromptText("Add a note, and press Enter");
        note.setAccessibleText("A note on this incident");
        note.setOnAction(event -> {
            if (!note.getText().isBlank()) {
                model.respond(Response.Kind.NOTE, note.getText());
                note.clear();
            }
        });
        // The buttons stand above the words, whose height changes. One that does not apply is disabled, and keeps its
        // place.
        head = Ui.styled(
                new VBox(
                        6,
                        new FlowPane(
                                8,
                                8,
                                acknowledge,
                                confirm,
                                silence,
                                Ui.named("incident-show", Ui.button("Show on the Overview", model::showOnCharts)),
                                export,
                                copy),
                        Ui.row(10, glyph, headline),
                        state),
                "card",
                "banner",
                "tall");
        head.setMinHeight(USE_PREF_SIZE);
        notes.setPadding(new Insets(0, 10, 0, 0));
        ScrollPane scroll = Ui.growing(Ui.scrolling(notes));
        scroll.setPrefHeight(0);
        GridPane body = Ui.growing(Ui.columns(2, List.of(Ui.styled(new VBox(Ui.GAP, scroll, note), "card"), charts)));
        widthProperty().subscribe(width -> {
            boolean narrow = width.doubleValue() < 1100;
            double words = narrow ? 42 : 34;
            body.getColumnConstraints().get(0).setPercentWidth(words);
            body.getColumnConstraints().get(1).setPercentWidth(100 - words);
            notes.setStyle(narrow ? "-fx-font-size: 12px;" : "");
        });
        charts.widthProperty().addListener((unused, before, now) -> Platform.runLater(this::show));
        getChildren().addAll(head, body);
    }

    void show() {
        model.detail().ifPresent(chosen -> {
            Set<Action> actions = chosen.actions();
            Stream.of(glyph, head).forEach(node -> Ui.tone(node, chosen.health()));
            headline.setText(chosen.headline());
            state.setText(chosen.state());
            acknowledge.setText(actions.contains(Action.HAND_BACK) ? "Hand back" : "Acknowledge");
            acknowledge.setDisable(!actions.contains(Action.HAND_BACK) && !actions.contains(Action.ACKNOWLEDGE));
            confirm.setDisable(!actions.contains(Action.PROBE));
            silences.forEach(item -> item.setVisible(actions.contains(Action.SILENCE)));
            unsilence.setVisible(actions.contains(Action.END_SILENCE));
            accept.setVisible(actions.contains(Action.ACCEPT_AS_NORMAL));
            silence.setDisable(silence.getItems().stream().noneMatch(MenuItem::isVisible));
            Ui.present(note, actions.contains(Action.NOTE));
            notes.show(chosen.notes());
            charts.show(chosen.incident(), model.past());
        });
    }

    private void selectLink(Node anchor, Kpi kpi) {
        model.past().ifPresent(snapshot -> LinkChart.show(anchor, kpi, snapshot, display.theme.get(), display.times()));
    }
}

package dev.kvetch.ui.screen.incidents;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TextField;
import javafx.scene.layout.VBox;

/** Lists the silences, and takes a new one for planned work. */
final class SilencesPane extends VBox {
    private static final double TALLEST_LIST = 150;

    private final SilencesViewModel model;
    private final VBox rows = new VBox(6);
    private final ScrollPane list = Ui.scrolling(rows);
    private final ComboBox<Scope> scope = Ui.named("silence-scope", new ComboBox<>());
    private final TextField from = Ui.named("silence-from", new TextField());
    private final TextField length = Ui.named("silence-length", new TextField("1 h"));
    private final TextField reason = Ui.named("silence-reason", new TextField());
    private final Label complaint = Ui.tone(Ui.paragraph("", "toned", "small"), Health.CRITICAL);
    private final Button open = Ui.named("silence-plan", Ui.button("Planned work…", () -> showForm(true), "slim"));
    private final VBox form;
    private List<Object> shown = List.of();

    SilencesPane(SilencesViewModel model) {
        super(8);
        this.model = model;
        Ui.named("silences", Ui.styled(this, "card"));
        setMinHeight(USE_PREF_SIZE);
        list.prefViewportHeightProperty().bind(Bindings.min(rows.heightProperty(), TALLEST_LIST));
        list.setMinHeight(USE_PREF_SIZE);
        scope.setConverter(Ui.naming(Scope::label));
        scope.getProperties().put("comboBoxRowsToMeasureWidth", 30);
        from.setPromptText("Now, or 22:00");
        reason.setPromptText("Such as: new drivers");
        Stream.of(from, length, reason).forEach(field -> field.setOnAction(event -> add()));
        form = new VBox(
                8,
                Ui.field("Silence every incident of", scope),
                Ui.columns(2, List.of(Ui.field("From", from), Ui.field("For", length))),
                Ui.field("Why", reason),
                complaint,
                Ui.row(
                        8,
                        Ui.spacer(),
                        Ui.button("Cancel", () -> showForm(false)),
                        Ui.named("silence-add", Ui.button("Silence", this::add, "accent"))));
        getChildren().addAll(Ui.row(8, Ui.label("Silences", "strong"), Ui.spacer(), open), list, form);
        showForm(false);
    }

    void show(Snapshot snapshot) {
        Ui.present(this, model.applies());
        Ui.present(open, model.mayAct() && !form.isVisible());
        List<Scope> scopes = snapshot.scopes();
        if (!scope.getItems().equals(scopes) && !form.isVisible()) {
            scope.getItems().setAll(scopes);
            scope.setValue(Scope.FLEET);
        }
        List<SilencesViewModel.Row> now = model.rows();
        if (!shown.equals(List.of(now, model.mayAct()))) {
            shown = List.of(now, model.mayAct());
            rows.getChildren()
                    .setAll(
                            now.isEmpty()
                                    ? List.of(Ui.label("Nothing is silenced.", "muted", "small"))
                                    : now.stream().map(this::row).toList());
        }
    }

    private Node row(SilencesViewModel.Row row) {
        Button end = Ui.keepWidth(Ui.button("End", () -> model.end(row), "slim"));
        Ui.present(end, model.mayAct());
        return Ui.row(
                8,
                Ui.growing(new VBox(1, Ui.paragraph(row.scope()), Ui.paragraph(row.terms(), "muted", "small"))),
                end);
    }

    private void add() {
        try {
            model.plan(scope.getValue(), from.getText(), length.getText(), reason.getText());
            showForm(false);
        } catch (ConfigException wrong) {
            complaint.setText(Text.sentence(String.valueOf(wrong.getMessage())));
            Ui.present(complaint, true);
        }
    }

    private void showForm(boolean wanted) {
        Ui.present(form, wanted);
        Ui.present(open, !wanted);
        Ui.present(complaint, false);
        if (wanted) {
            // Otherwise the focus moves on to a silence's End button.
            scope.requestFocus();
        }
    }
}

package dev.kvetch.ui.screen.training;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.sim.Remedy;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Function;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Separator;
import javafx.scene.control.ToggleButton;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;

/** Where a drill is answered: one or two causes, and one or two remedies. */
final class AnswerForm extends VBox {
    private static final int MOST_CHOSEN = 2;

    /** Toggles of which two may be on, and one for "none of them". */
    private static final class Choices<T extends Enum<T>> {
        final ObservableList<T> chosen = FXCollections.observableArrayList();
        final FlowPane pane = new FlowPane(6, 6);
        final ToggleButton none;

        Choices(
                String kind,
                List<T> options,
                Function<T, String> label,
                Function<T, String> meaning,
                String noneLabel) {
            none = Ui.named(kind + "-none", new ToggleButton(noneLabel));
            none.setOnAction(event -> chosen.clear());
            for (T option : options) {
                ToggleButton button =
                        Ui.named(kind + "-" + Ui.id(option.name()), new ToggleButton(label.apply(option)));
                button.setTooltip(new Tooltip(meaning.apply(option)));
                button.setOnAction(event -> {
                    none.setSelected(false);
                    if (!chosen.remove(option)) {
                        chosen.add(option);
                        chosen.remove(0, Math.max(0, chosen.size() - MOST_CHOSEN));
                    }
                });
                chosen.subscribe(() -> button.setSelected(chosen.contains(option)));
                pane.getChildren().add(button);
            }
            pane.getChildren().add(none);
        }

        BooleanBinding open() {
            return Bindings.isEmpty(chosen).and(none.selectedProperty().not());
        }
    }

    AnswerForm(TrainingViewModel training) {
        super(10);
        getStyleClass().addAll("card", "roomy");
        Choices<Cause> causes =
                new Choices<>("cause", List.of(Cause.values()), Cause::label, Cause::meaning, "Nothing is wrong");
        Choices<Remedy> remedies =
                new Choices<>("answer", List.of(Remedy.values()), Remedy::label, Remedy::effect, "Wait");
        ComboBox<String> replica = Ui.named(
                "answer-replica",
                Ui.choice(
                        training.simulator()
                                .map(simulator -> simulator.fleet().replicas())
                                .orElse(List.of()),
                        name -> name));
        replica.setPromptText("Choose");
        replica.setAccessibleText("The replica to drain or restart");
        HBox which = Ui.row(8, Ui.label("Drain or restart which?"), replica);
        which.visibleProperty()
                .bind(Bindings.createBooleanBinding(
                        () -> replica.getItems().size() > 1
                                && remedies.chosen.stream().anyMatch(Remedy::actsOnOneReplica),
                        remedies.chosen));
        Button submit = Ui.named(
                "drill-submit",
                Ui.button(
                        "Show the truth",
                        () -> {
                            setDisable(true);
                            training.drills.answer(
                                    new TreeSet<>(causes.chosen),
                                    new TreeSet<>(remedies.chosen),
                                    Math.max(0, replica.getSelectionModel().getSelectedIndex()));
                        },
                        "accent"));
        submit.textProperty()
                .bind(Bindings.when(disableProperty()).then("Trying it…").otherwise("Show the truth"));
        submit.disableProperty()
                .bind(causes.open()
                        .or(remedies.open())
                        .or(which.visibleProperty().and(replica.valueProperty().isNull())));
        getChildren()
                .addAll(
                        Ui.label("What is the cause?", "title"),
                        Ui.label("Name the root, and not what follows from it. A few drills have two.", "muted"),
                        causes.pane,
                        new Separator(),
                        Ui.label("What would you do?", "title"),
                        Ui.label("Choose one, or two if one will not do.", "muted"),
                        remedies.pane,
                        which,
                        Ui.row(8, submit, Ui.button("Keep looking", training::showOverview)));
    }
}

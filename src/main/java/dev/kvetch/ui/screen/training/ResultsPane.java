package dev.kvetch.ui.screen.training;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.training.result.ClassTable;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.widget.Grid;
import dev.kvetch.ui.widget.Guide;
import dev.kvetch.ui.widget.Ui;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import javafx.stage.DirectoryChooser;

/** The pupil's own results and their handing in, or the table of a whole class. */
final class ResultsPane implements Screen {
    private final ResultsViewModel model;

    private final TextField name = Ui.named("pupil-name", new TextField());
    private final Label title = Ui.label("", "title");
    private final Grid table = Ui.named("results", Ui.styled(new Grid(1), "results"));
    private final Label notes = Ui.paragraph("", "muted");
    private final Label problems = Ui.named("results-problems", Ui.tone(Ui.paragraph("", "toned"), Health.WARNING));
    private final Button csv;
    private final Button own;
    private final HBox handIn;
    private final Guide guide = Ui.growing(new Guide("results-guide"));
    private final VBox root;

    ResultsPane(ResultsViewModel model) {
        this.model = model;
        name.setText(model.name());
        name.setPromptText("Your name");
        name.setAccessibleText("Your name");
        Button save = Ui.named("hand-in", Ui.button("Hand in…", () -> model.handIn(name.getText()), "accent"));
        save.disableProperty()
                .bind(Bindings.createBooleanBinding(() -> name.getText().isBlank(), name.textProperty()));
        name.setOnAction(event -> save.fire());
        handIn = Ui.row(8, name, save, Ui.button("New pupil…", () -> model.startOver(name::clear)));
        csv = Ui.button("Export CSV…", model::exportClass);
        own = Ui.button("Close", model::closeClass);
        table.setHgap(22);
        table.setVgap(7);
        table.setMinWidth(Region.USE_PREF_SIZE);
        ScrollPane scroll = Ui.growing(Ui.scrolling(table));
        scroll.setHbarPolicy(ScrollPane.ScrollBarPolicy.AS_NEEDED);
        scroll.prefViewportHeightProperty().bind(table.heightProperty());
        VBox card = Ui.styled(
                new VBox(
                        10,
                        Ui.row(
                                8,
                                title,
                                Ui.spacer(),
                                handIn,
                                csv,
                                Ui.named("open-class", Ui.button("Open a class's folder…", this::chooseFolder)),
                                own),
                        scroll,
                        problems,
                        notes),
                "card",
                "roomy");
        root = new VBox(Ui.GAP + 4, card, guide);
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        ClassTable shown = model.table();
        title.setText(
                model.showsClass() ? "The class: " + Text.count(shown.pupils().size(), "pupil") : "Your results");
        table.show(shown.rows());
        guide.show(model.details());
        notes.setText(shown.key()
                + (model.showsClass()
                        ? ""
                        : " To hand in, type your name and save the file where your trainer can collect it."));
        problems.setText(String.join("\n", shown.problems()));
        Ui.present(problems, !shown.problems().isEmpty());
        Ui.present(handIn, !model.showsClass());
        Stream.of(csv, own).forEach(button -> Ui.present(button, model.showsClass()));
    }

    private void chooseFolder() {
        DirectoryChooser chooser = new DirectoryChooser();
        chooser.setTitle("Open the folder that holds the pupils' results");
        Optional.ofNullable(chooser.showDialog(root.getScene().getWindow()))
                .ifPresent(folder -> model.openClass(folder.toPath()));
    }
}

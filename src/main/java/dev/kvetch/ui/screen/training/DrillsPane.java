package dev.kvetch.ui.screen.training;

import static java.util.stream.Collectors.joining;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.sim.Remedy;
import dev.kvetch.training.Drill;
import dev.kvetch.training.DrillCode;
import dev.kvetch.training.Score;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.widget.Notes;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import javafx.geometry.VPos;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.TextField;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** Starts a drill, takes its answer and shows its score, whichever is next. */
final class DrillsPane implements Screen {
    private static final String ANY = "Surprise me";

    private final TrainingViewModel training;
    private final Random random = new Random();
    private final Node starter;
    private final VBox page = new VBox(Ui.GAP);
    private final Node root = Ui.scrolling(page);
    private TrainingViewModel.@Nullable Activity shown;

    DrillsPane(TrainingViewModel training) {
        this.training = training;
        starter = Ui.columns(3, List.of(join(), set(), open()));
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        TrainingViewModel.Activity activity = training.activity.get();
        if (activity.equals(shown)) {
            return;
        }
        shown = activity;
        if (!(activity instanceof TrainingViewModel.Drilling drilling)) {
            page.getChildren()
                    .setAll(
                            card(
                                    "Blind drills",
                                    "The verdict is hidden on every screen. You look at the gauges and charts, fire probes, and name the cause and a remedy. Then you see the truth and your score, and your remedy is put to the test."),
                            starter);
        } else if (drilling.score().isEmpty()) {
            page.getChildren().setAll(new AnswerForm(training));
        } else {
            page.getChildren().setAll(result(drilling.drill(), drilling.score().orElseThrow(), snapshot), starter);
        }
    }

    private static VBox card(String title, String text, Node... controls) {
        VBox card = Ui.styled(
                new VBox(8, Ui.label(title, "title"), Ui.paragraph(text, "muted"), Ui.spacer()), "card", "roomy");
        card.getChildren().addAll(controls);
        return card;
    }

    private VBox join() {
        TextField code = Ui.named("drill-code", Ui.growing(new TextField()));
        code.setPromptText("Five characters");
        code.setAccessibleText("The drill's code");
        code.setPrefColumnCount(6);
        Label complaint = Ui.named("drill-complaint", Ui.tone(Ui.paragraph("", "toned", "small"), Health.CRITICAL));
        Button start = Ui.named(
                "drill-start",
                Ui.button(
                        "Start",
                        () -> {
                            try {
                                complaint.setText("");
                                training.startDrill(Drill.of(
                                        code.getText().isBlank()
                                                ? DrillCode.random(random, any -> true)
                                                : DrillCode.parse(code.getText())));
                                code.clear();
                            } catch (ConfigException wrong) {
                                complaint.setText(wrong.getMessage() + ".");
                            }
                        },
                        "accent"));
        code.setOnAction(event -> start.fire());
        return card(
                "Take a drill",
                "Type the class's code, or leave it empty for a drill picked at random.",
                complaint,
                Ui.row(8, code, start));
    }

    private VBox set() {
        Label code = Ui.named("drill-made", Ui.label("", "hero"));
        MenuButton make = Ui.named("drill-make", Ui.keepWidth(new MenuButton("Make a code")));
        Stream.concat(Stream.of(ANY), DrillCode.SCENARIOS.stream())
                .forEach(name -> make.getItems()
                        .add(Ui.item(
                                name,
                                () -> code.setText(
                                        DrillCode.random(random, scenario -> name.equals(ANY) || name.equals(scenario))
                                                .text()))));
        return card(
                "Set one for a class",
                "Everyone who types the code gets the same fault, with the same traffic. The code gives nothing away.",
                Ui.row(14, make, code));
    }

    private VBox open() {
        return card(
                "Use your own",
                "A recording of a real incident, or a scenario that you wrote.",
                Ui.button(
                        "Open a file…",
                        () -> Ui.chooseFile(
                                        root, "Open a recording or a scenario", "*.gz", "*.jsonl", "*.yaml", "*.yml")
                                .ifPresent(training::startDrill)));
    }

    private Node result(Drill drill, Score score, Snapshot snapshot) {
        GridPane parts = new GridPane(14, 8);
        BiConsumer<String, Score.Part> add = (name, part) -> parts.addRow(
                parts.getRowCount(),
                Ui.keepWidth(Ui.label(name, "muted")),
                Ui.keepWidth(Ui.label(part.points() + " of " + part.of(), "strong")),
                Ui.paragraph(part.why()));
        add.accept("Cause", score.cause());
        add.accept("Remedy", score.remedy());
        add.accept("Speed", score.speed());
        parts.getChildren().forEach(cell -> GridPane.setValignment(cell, VPos.TOP));
        VBox yours = new VBox(
                10,
                Ui.heading("Your score"),
                Ui.named("drill-score", Ui.label(score.total() + " of 100", "hero")),
                parts,
                Ui.spacer(),
                Ui.button("See it on the Overview", training::showOverview));

        Notes notes = new Notes((anchor, kpi) -> {});
        List<Incident> found = training.incidents(snapshot);
        List<Notes.Line> story = drill.truth().isEmpty() ? List.of() : List.of(Notes.Line.of(drill.truth()));
        String noVerdict = drill.causes().contains(Cause.GATEWAY)
                ? "Nothing: only a probe through the gateway shows it."
                : "It raised nothing.";
        notes.show(List.of(
                new Notes.Section("What happened", story),
                new Notes.Section(
                        "How to tell",
                        drill.causes().stream()
                                .map(cause -> Notes.Line.of(cause.sign()))
                                .toList()),
                new Notes.Section(
                        "What fixes it",
                        List.of(Notes.Line.of(Score.names(drill.key(), Remedy::label, "Waiting")
                                + training.simulator()
                                        .filter(simulator ->
                                                drill.key().stream().anyMatch(Remedy::actsOnOneReplica))
                                        .map(simulator -> ", for "
                                                + simulator.fleet().replicas().get(drill.culprit()))
                                        .orElse("")
                                + "."))),
                new Notes.Section(
                        "What Kvetch said",
                        found.isEmpty()
                                ? List.of(Notes.Line.muted(noVerdict))
                                : found.stream()
                                        .map(IncidentWording::headline)
                                        .distinct()
                                        .limit(2)
                                        .map(Notes.Line::muted)
                                        .toList())));
        VBox truth = Ui.named(
                "drill-truth",
                new VBox(
                        10,
                        Ui.heading("The truth"),
                        Ui.paragraph(
                                drill.causes().isEmpty()
                                        ? "Nothing was wrong"
                                        : drill.causes().stream()
                                                .map(Cause::label)
                                                .collect(joining(" + ")),
                                "hero"),
                        notes));
        return Ui.columns(2, List.of(Ui.styled(yours, "card", "roomy"), Ui.styled(truth, "card", "roomy")));
    }
}

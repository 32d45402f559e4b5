package dev.kvetch.ui.screen.training;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.training.drill.DrillCode;
import dev.kvetch.training.drill.DrillFile;
import dev.kvetch.training.drill.HandOut;
import dev.kvetch.training.drill.Score;
import dev.kvetch.training.result.Attempt;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.widget.Guide;
import dev.kvetch.ui.widget.Notes;
import dev.kvetch.ui.widget.Ui;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.TextField;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/** Starts a drill, takes its answer and shows its score, whichever is next. */
final class DrillsPane implements Screen {
    private static final String ANY = "Surprise me";
    /** One of each kind, the same on every laptop. They are in the order of their codes, which gives nothing away. */
    private static final List<DrillCode> PRACTICE = DrillCode.SCENARIOS.stream()
            .map(name -> DrillCode.random(new Random(name.hashCode()), name::equals))
            .sorted(Comparator.comparing(DrillCode::text))
            .toList();

    private static final Guide.Part METHOD = new Guide.Topics(
            "Three questions to ask",
            3,
            List.of(
                    Guide.Topic.of(
                            "Who is hurt?",
                            "One replica or all of them? The wait for the first token, or the pace of the answer? The Fleet screen sets them side by side."),
                    Guide.Topic.of(
                            "Did demand change?",
                            "More requests, longer prompts or longer answers? The Metrics screen has them under Demand and throughput."),
                    Guide.Topic.of(
                            "Is the same work slower?",
                            "If demand is as it was, look at the prefix hit rate, the GPUs and what changed, and send a probe.")));

    private final TrainingViewModel training;
    private final DrillViewModel drills;
    private final Random random = new Random();
    private final Node starter;
    private final VBox page = Ui.styled(new VBox(), "guide-page");
    private final Region root = Ui.scrolling(page);
    private final Notes hints = Ui.named("drill-hints", Ui.styled(new Notes((anchor, kpi) -> {}), "card"));
    private List<Object> shown = List.of();

    DrillsPane(TrainingViewModel training) {
        this.training = training;
        this.drills = training.drills;
        Ui.enlarging(root);
        starter = Ui.columns(3, List.of(open(), join(), set()));
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        Optional<Activity.Drilling> drilling = drills.drilling();
        List<String> taken = drilling.map(now -> drills.hintsTaken(now.drill())).orElse(List.of());
        hints.show(List.of(new Notes.Section(
                "Your hints", taken.stream().map(Notes.Line::of).toList())));
        Ui.present(hints, !taken.isEmpty());
        List<Object> state = List.of(
                training.activity.get(),
                drills.handOut.get(),
                training.pupil.get().attempts());
        if (state.equals(shown)) {
            return;
        }
        shown = state;
        if (drilling.filter(now -> now.score().isEmpty()).isPresent()) {
            page.getChildren().setAll(new AnswerForm(training), hints);
            return;
        }
        page.getChildren()
                .setAll(
                        drilling.<Node>map(now -> new DrillResult(now, training::showOverview))
                                .orElseGet(
                                        () -> card(
                                                "Blind drills",
                                                "A user complains, and Kvetch's verdict is hidden on every screen. You look at the gauges and charts, send probes, and name the cause and a remedy. A hint costs "
                                                        + Score.FOR_A_HINT
                                                        + " points. Then you see the truth, and your remedy is put to the test. Only your first attempt at a drill counts.")));
        drills.handOut.get().ifPresent(set -> page.getChildren().add(list(set)));
        page.getChildren().addAll(starter, practice(), Guide.build(METHOD));
    }

    private static VBox card(String title, String text, Node... controls) {
        VBox card = Ui.styled(
                new VBox(8, Ui.label(title, "title"), Ui.paragraph(text, "muted"), Ui.spacer()), "card", "roomy");
        card.getChildren().addAll(controls);
        return card;
    }

    private VBox list(HandOut set) {
        FlowPane buttons = new FlowPane(8, 8);
        for (DrillFile drill : set.drills()) {
            int number = buttons.getChildren().size() + 1;
            String score = training.pupil.get().attemptsAt(drill.id()).stream()
                    .findFirst()
                    .map(first -> " · " + first.score() + " of 100")
                    .orElse("");
            Button start =
                    Ui.named("hand-out-" + number, Ui.button("Drill " + number + score, () -> drills.start(drill)));
            buttons.getChildren().add(score.isEmpty() ? Ui.styled(start, "accent") : start);
        }
        return card(
                "Hand-out: " + set.name(),
                "When you have done them, hand your results in on the Results tab.",
                buttons);
    }

    private Node practice() {
        List<Region> tiles = new ArrayList<>();
        int answered = 0;
        for (DrillCode code : PRACTICE) {
            Optional<Attempt> first =
                    training.pupil.get().attemptsAt(code.text()).stream().findFirst();
            answered += first.isPresent() ? 1 : 0;
            VBox tile = Ui.styled(
                    new VBox(
                            2,
                            Ui.label(code.text(), "topic-title"),
                            first.map(done -> Ui.label(done.score() + " of 100"))
                                    .orElseGet(() -> Ui.label("Not answered", "muted"))),
                    "card",
                    "topic");
            tile.setAccessibleText("Start drill " + code.text());
            tiles.add(Ui.named(
                    "practice-" + (tiles.size() + 1), Ui.clickable(tile, () -> drills.start(DrillFile.of(code)))));
        }
        return Ui.named(
                "practice",
                new VBox(
                        6,
                        Ui.heading("One drill of each kind · " + answered + " of " + PRACTICE.size()
                                + " answered · click one to start it"),
                        Ui.columns(7, tiles)));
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
                                drills.start(DrillFile.of(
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
                "Take one drill",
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
                "Open a file",
                "Your trainer's hand-out, a recording of a real incident, or a scenario that you wrote.",
                Ui.button(
                        "Open a file…",
                        () -> Ui.chooseFile(
                                        root,
                                        "Open a hand-out, a recording or a scenario",
                                        "*" + HandOut.ENDING,
                                        "*.gz",
                                        "*.jsonl",
                                        "*.yaml",
                                        "*.yml")
                                .ifPresent(drills::open)));
    }
}

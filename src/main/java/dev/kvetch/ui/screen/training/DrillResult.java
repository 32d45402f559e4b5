package dev.kvetch.ui.screen.training;

import dev.kvetch.model.text.Text;
import dev.kvetch.training.drill.Drill;
import dev.kvetch.training.drill.Score;
import dev.kvetch.ui.widget.Notes;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import javafx.geometry.VPos;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/** A drill's score beside its truth. */
final class DrillResult extends StackPane {
    DrillResult(Activity.Drilling drilling, Runnable showOverview) {
        getChildren()
                .add(Ui.columns(
                        2,
                        List.of(
                                Ui.styled(score(drilling, showOverview), "card", "roomy"),
                                Ui.styled(truth(drilling.drill()), "card", "roomy"))));
    }

    private static VBox score(Activity.Drilling drilling, Runnable showOverview) {
        Score score = drilling.score().orElseThrow();
        GridPane parts = Ui.named("drill-parts", new GridPane(14, 8));
        add(parts, "Cause", score.cause());
        add(parts, "Remedy", score.remedy());
        add(parts, "Speed", score.speed());
        if (score.hints() > 0) {
            add(
                    parts,
                    "Hints",
                    "−" + Score.FOR_A_HINT * score.hints(),
                    "You took " + Text.count(score.hints(), "hint") + ".");
        }
        parts.getChildren().forEach(cell -> GridPane.setValignment(cell, VPos.TOP));
        return new VBox(
                10,
                Ui.named(
                        "drill-attempt",
                        Ui.heading(
                                drilling.attempt() > 1
                                        ? "Attempt " + drilling.attempt() + " · only the first counts"
                                        : "Your score")),
                Ui.named("drill-score", Ui.label(score.total() + " of 100", "hero")),
                parts,
                Ui.spacer(),
                Ui.button("See it on the Overview", showOverview));
    }

    private static void add(GridPane parts, String name, Score.Part part) {
        add(parts, name, part.points() + " of " + part.of(), part.why());
    }

    private static void add(GridPane parts, String name, String points, String why) {
        parts.addRow(
                parts.getRowCount(),
                Ui.keepWidth(Ui.label(name, "muted")),
                Ui.keepWidth(Ui.label(points, "strong")),
                Ui.paragraph(why));
    }

    private static VBox truth(Drill drill) {
        Notes notes = new Notes((anchor, kpi) -> {});
        notes.show(List.of(
                new Notes.Section(
                        "What happened",
                        drill.story().stream().map(Notes.Line::of).toList()),
                new Notes.Section(
                        "How it shows when nothing is done",
                        drill.signs().stream().map(Notes.Line::of).toList()),
                new Notes.Section("What heals it", List.of(Notes.Line.of(drill.remedies()))),
                new Notes.Section(
                        "What Kvetch says",
                        drill.verdicts().stream().map(Notes.Line::muted).toList())));
        return Ui.named(
                "drill-truth", new VBox(10, Ui.heading("The truth"), Ui.paragraph(drill.title(), "hero"), notes));
    }
}

package dev.kvetch.ui.screen.capacity;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.present.wording.HeadroomWording;
import dev.kvetch.ui.widget.Banner;
import dev.kvetch.ui.widget.Notes;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/** Stands in for a sweep until there is one: what it will do, what it will answer, and what is predicted without it. */
final class SweepGuide extends VBox {
    private final Notes predicted = new Notes((anchor, kpi) -> {});

    SweepGuide() {
        super(Ui.GAP);
        setId("sweep-guide");
        setMinHeight(0);
        Banner banner = new Banner("sweep-none");
        banner.show(
                "How much load can it take?",
                "A sweep sends real load, so run it on a replica that has no other traffic. Nothing is sent until you confirm.",
                Health.UNKNOWN);
        List<Region> topics = List.of(
                Ui.topic(
                        "What does it send?",
                        "Requests like those in the form, in steps. The load doubles from step to step, unless you list the steps, and then closes in on the limit."),
                Ui.topic(
                        "Where does it saturate?",
                        "Each step is a point on the saturation curve. At the knee, more load brings longer waits and hardly more tokens."),
                Ui.topic(
                        "What fits inside the SLO?",
                        "The highest load that met the form's limits, and what holds the engine back there, as far as its metrics show."),
                Ui.topic(
                        "Did a change help?",
                        "Runs can be compared with each other, or judged again by another SLO or price with no more load."));
        ScrollPane scroll = Ui.scrolling(predicted);
        scroll.setPrefHeight(60);
        getChildren().addAll(banner, Ui.columns(2, topics), Ui.growing(Ui.styled(new StackPane(scroll), "card")));
    }

    void show(Snapshot snapshot) {
        List<Notes.Line> lines = snapshot.pools().stream()
                .map(pool -> Notes.Line.of(pool.name() + ". "
                        + (snapshot.troubleOf(pool).isPresent()
                                ? "It is in an incident."
                                : HeadroomWording.sentence(pool))))
                .toList();
        predicted.show(List.of(new Notes.Section(
                "Predicted from ordinary traffic, which a sweep can check",
                lines.isEmpty() ? List.of(Notes.Line.muted("Nothing has been learnt yet.")) : lines)));
    }
}

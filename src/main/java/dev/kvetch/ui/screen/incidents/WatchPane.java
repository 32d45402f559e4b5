package dev.kvetch.ui.screen.incidents;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.ui.widget.Banner;
import dev.kvetch.ui.widget.Notes;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import javafx.geometry.Insets;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/** Stands in for an incident's page until there is one: what is watched, by which limits, and for which causes. */
final class WatchPane extends VBox {
    private final Banner banner = new Banner("no-incident");
    private final Notes limits = new Notes((anchor, kpi) -> {});

    WatchPane() {
        super(Ui.GAP);
        setId("watched-for");
        VBox causes = new VBox(7, Ui.heading("The causes that it looks for"));
        for (Cause cause : Cause.values()) {
            causes.getChildren()
                    .add(new VBox(
                            1, Ui.label(cause.label(), "strong"), Ui.paragraph(cause.meaning(), "muted", "small")));
        }
        getChildren().addAll(banner, Ui.growing(Ui.columns(2, List.of(card(limits), card(causes)))));
    }

    private static Region card(Region content) {
        content.setPadding(new Insets(0, 10, 0, 0));
        ScrollPane scroll = Ui.scrolling(content);
        scroll.setPrefHeight(0);
        return Ui.styled(new StackPane(scroll), "card");
    }

    void show(Watch watch) {
        banner.show(watch.headline(), watch.detail(), watch.health());
        limits.show(watch.limits());
    }
}

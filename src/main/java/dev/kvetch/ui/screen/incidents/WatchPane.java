package dev.kvetch.ui.screen.incidents;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.ui.widget.Banner;
import dev.kvetch.ui.widget.Guide;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.stream.Stream;
import javafx.scene.layout.VBox;

/** Stands in for an incident's page until there is one: what is watched, by which limits, and for which causes. */
final class WatchPane extends VBox {
    private static final Guide.Topics CAUSES = new Guide.Topics(
            "The causes that it looks for",
            3,
            Stream.of(Cause.values())
                    .map(cause -> Guide.Topic.of(cause.label(), cause.meaning()))
                    .toList());

    private final Banner banner = new Banner("no-incident");
    private final Guide guide = Ui.growing(new Guide("watched-for"));

    WatchPane() {
        super(Ui.GAP);
        getChildren().addAll(banner, guide);
    }

    void show(Watch watch) {
        banner.show(watch.headline(), watch.detail(), watch.health());
        guide.show(List.of(new Guide.Topics("", 2, watch.limits()), CAUSES));
    }
}

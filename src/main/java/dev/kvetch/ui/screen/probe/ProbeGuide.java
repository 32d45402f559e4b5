package dev.kvetch.ui.screen.probe;

import dev.kvetch.model.result.Pairing;
import dev.kvetch.ui.widget.Guide;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.scene.layout.VBox;

/** Stands in for a run until there is one: each kind of probe, by the question that it settles. */
final class ProbeGuide extends VBox {
    ProbeGuide(Consumer<Pairing> choose) {
        Guide guide = Ui.growing(new Guide("probe-guide"));
        guide.show(List.of(
                new Guide.Topics(
                        "",
                        1,
                        Stream.of(Pairing.values())
                                .map(kind -> new Guide.Topic(
                                        kind.question(),
                                        sends(kind),
                                        "",
                                        Optional.of(new Guide.Action(
                                                "probe-choose-" + kind.id(), kind.label(), () -> choose.accept(kind)))))
                                .toList()),
                new Guide.Topics(
                        "What a run shows",
                        3,
                        List.of(
                                Guide.Topic.of("Lanes", "One for each request as it runs, judged by the SLO."),
                                Guide.Topic.of("A waterfall", "Where the time of one request went."),
                                Guide.Topic.of("Gaps", "Each wait within an answer, so that a freeze stands out.")))));
        setMinHeight(0);
        getChildren().add(guide);
    }

    private static String sends(Pairing kind) {
        int count = kind.usualCount();
        return switch (kind) {
            case NONE ->
                "One request, or many at once, with the wait for the first token and every gap judged by the SLO.";
            case GATEWAY -> count + " requests through the gateway, and " + count + " straight to a replica behind it.";
            case PEER -> count + " requests to the suspect, and " + count + " to a healthy peer.";
            case CACHE -> count + " new prompts of " + kind.usualPromptTokens() + " tokens, each sent twice.";
            case FREEZE ->
                count + " short streams alone, and then beside one prompt of " + kind.usualPromptTokens()
                        + " tokens. It can freeze your users' answers too.";
        };
    }
}

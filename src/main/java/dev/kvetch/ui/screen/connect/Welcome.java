package dev.kvetch.ui.screen.connect;

import dev.kvetch.ui.widget.Ui;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.VBox;

/** What the console shows when it watches nothing. */
public final class Welcome extends VBox {
    public Welcome(
            Runnable connect,
            Runnable prometheus,
            Runnable kubernetes,
            Runnable attach,
            Runnable demo,
            Runnable tour,
            Runnable train,
            Runnable browse,
            Runnable replay,
            List<Path> sites,
            Consumer<Path> open) {
        super(14);
        setAlignment(Pos.CENTER);
        GridPane choices = Ui.columns(
                3,
                List.of(
                        choice(
                                "Your servers",
                                "Give the addresses of your engines and GPU exporters. Kvetch works out what each is, and contacts nothing else.",
                                Ui.named("welcome-connect", Ui.button("Connect…", connect, "accent"))),
                        choice(
                                "Prometheus",
                                "Read the fleet that your Prometheus already scrapes, with its last hour. One address is enough.",
                                Ui.named("welcome-prometheus", Ui.button("Connect to Prometheus…", prometheus))),
                        choice(
                                "Kubernetes",
                                "Watch the pods of a namespace through kubectl proxy, and follow them as they come and go.",
                                Ui.named("welcome-kubernetes", Ui.button("Connect to Kubernetes…", kubernetes))),
                        choice(
                                "Your team's service",
                                "See what a running kvetch serve watches, and share its incidents and its history.",
                                Ui.named("welcome-attach", Ui.button("Attach to a service…", attach))),
                        choice(
                                "A simulated fleet",
                                "Four replicas on this machine meet one fault after another. The tour is a guided one. Neither needs a GPU or a network.",
                                Ui.row(
                                        8,
                                        Ui.named("welcome-demo", Ui.button("Start the demo", demo)),
                                        Ui.named("welcome-tour", Ui.button("Take the tour", tour)))),
                        choice(
                                "Training",
                                "Short lessons that start from nothing, a fleet that you can break and fix, and blind drills for a class.",
                                Ui.named("welcome-train", Ui.button("Start training", train)))));
        choices.setMaxWidth(960);
        VBox.setMargin(choices, new Insets(14, 0, 4, 0));
        FlowPane saved = new FlowPane(18, 6);
        saved.setAlignment(Pos.CENTER);
        saved.setMaxWidth(680);
        sites.forEach(
                site -> saved.getChildren().add(Ui.link(String.valueOf(site.getFileName()), () -> open.accept(site))));
        saved.getChildren().addAll(Ui.link("Open a site file…", browse), Ui.link("Open a recording…", replay));
        getChildren()
                .addAll(
                        Ui.label("Kvetch", "hero"),
                        Ui.label("See why your LLM inference servers are slow.", "muted"),
                        choices,
                        saved);
    }

    private static VBox choice(String title, String text, Node action) {
        return Ui.topic(title, text, Ui.spacer(), action);
    }
}

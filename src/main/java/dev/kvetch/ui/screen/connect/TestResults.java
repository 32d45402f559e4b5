package dev.kvetch.ui.screen.connect;

import static java.util.stream.Collectors.joining;

import dev.kvetch.config.site.DiscoveryConfig;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.document.InspectionText;
import dev.kvetch.runtime.feed.Inspection;
import dev.kvetch.ui.widget.Ui;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javafx.scene.Node;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;

/** Tests targets, and says what each is and what it lacks. Every line wraps, and the whole scrolls. */
final class TestResults extends VBox {
    private static final int MOST_NAMED = 60;

    private final ConnectViewModel model;

    TestResults(ConnectViewModel model, String hint) {
        super(6);
        this.model = model;
        setId("connect-results");
        getChildren().add(Ui.paragraph(hint, "muted"));
    }

    void complain(String why) {
        getChildren()
                .setAll(Ui.named(
                        "connect-complaint", Ui.tone(Ui.paragraph(Text.sentence(why), "toned"), Health.CRITICAL)));
    }

    void test(List<Target> targets) {
        getChildren().clear();
        for (Target target : targets) {
            VBox card = Ui.styled(new VBox(4, head(Health.UNKNOWN, target, "testing…")), "inset");
            getChildren().add(card);
            if (target.discovery().isPresent()) {
                find(card, target);
                continue;
            }
            model.inspect(
                    target,
                    found -> {
                        if (ConnectViewModel.isPrometheus(found.target())) {
                            find(card, DiscoveryConfig.asPrometheus(target));
                        } else {
                            report(card, target, found, targets.size() == 1);
                        }
                    },
                    why -> failed(card, target, why));
        }
    }

    private void find(VBox card, Target discovery) {
        model.find(
                discovery,
                names -> {
                    Health health = names.isEmpty() ? Health.WARNING : Health.FINE;
                    card.getChildren()
                            .setAll(
                                    head(health, discovery, "finds " + Text.count(names.size(), "target")),
                                    Ui.paragraph(names.isEmpty() ? whyNone(discovery) : listed(names), "small"));
                },
                why -> failed(card, discovery, why));
    }

    private static String listed(List<String> names) {
        return names.stream().sorted(Text.NAME_ORDER).limit(MOST_NAMED).collect(joining(", "))
                + (names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "");
    }

    private static String whyNone(Target discovery) {
        return switch (discovery.discovery().orElseThrow().kind()) {
            case PROMETHEUS ->
                "It has no sample of a known engine or GPU exporter from the last two minutes. Check the selector and the tenant.";
            case KUBERNETES ->
                "No pod is running and ready with a port to scrape. Check the namespace, the selector and the port.";
            default -> "It answers, and lists nothing.";
        };
    }

    private static void failed(VBox card, Target target, String why) {
        card.getChildren().setAll(head(Health.CRITICAL, target, "failed"), Ui.paragraph(Text.sentence(why), "small"));
    }

    private static void report(VBox card, Target target, Inspection found, boolean unfolded) {
        Optional<Problem> problem = found.target().problem();
        Snapshot snapshot = found.snapshot();
        Health health = problem.map(why -> why.kind() == Problem.Kind.NO_METRICS ? Health.WARNING : Health.CRITICAL)
                .orElse(Health.FINE);
        card.getChildren()
                .setAll(head(
                        health,
                        target,
                        health == Health.CRITICAL
                                ? "failed"
                                : InspectionText.summary(found.target(), snapshot.replicas(), snapshot.gpus())));
        found.warnings().forEach(warning -> card.getChildren().add(Ui.paragraph(warning, "small")));
        if (problem.isPresent()) {
            return;
        }
        boolean engine = !snapshot.replicas().isEmpty();
        Readings readings = engine
                ? snapshot.replicas().get(0).readings()
                : snapshot.gpus().get(0).readings();
        List<String> given = new ArrayList<>();
        VBox detail = new VBox(2);
        for (Kpi kpi : engine ? InspectionText.ofEngines() : Kpi.in(Kpi.Group.GPU)) {
            if (readings.get(kpi) instanceof Reading.Missing missing
                    && missing.reason() == Reading.Reason.NOT_EXPOSED) {
                detail.getChildren()
                        .add(Ui.paragraph(kpi.shortLabel() + " is missing: " + missing.hint() + ".", "muted", "small"));
            } else {
                given.add(kpi.shortLabel());
            }
        }
        String models = (engine
                        ? snapshot.replicas().stream().map(ReplicaStatus::model)
                        : snapshot.gpus().stream().map(gpu -> gpu.device().model()))
                .filter(name -> !name.isEmpty())
                .distinct()
                .limit(4)
                .collect(joining(", "));
        Hyperlink toggle = Ui.link(
                given.size() + " KPIs found, " + detail.getChildren().size() + " missing",
                () -> Ui.present(detail, !detail.isVisible()));
        detail.getChildren().add(0, Ui.paragraph("Found: " + String.join(", ", given) + ".", "small"));
        Ui.present(detail, unfolded);
        card.getChildren()
                .addAll(
                        Ui.row(
                                8,
                                Ui.paragraph(models, "muted", "small"),
                                Ui.spacer(),
                                Ui.keepWidth(Ui.styled(toggle, "small"))),
                        detail);
    }

    private static Node head(Health health, Target target, String state) {
        Label name = Ui.growing(Ui.paragraph(target.name(), "strong"));
        name.setMaxWidth(Double.MAX_VALUE);
        return Ui.row(8, Ui.glyph(health, 10), name, Ui.keepWidth(Ui.tone(Ui.label(state, "toned"), health)));
    }
}

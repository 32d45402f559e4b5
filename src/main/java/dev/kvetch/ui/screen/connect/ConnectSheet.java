package dev.kvetch.ui.screen.connect;

import static java.util.stream.Collectors.joining;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.site.Secret;
import dev.kvetch.config.site.Target;
import dev.kvetch.config.site.Tunnel;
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
import java.util.function.Consumer;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.PasswordField;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TextArea;
import javafx.scene.control.TextField;
import javafx.scene.layout.VBox;

/** Takes a list of targets, tests each when asked, and says what it is and what it lacks. */
public final class ConnectSheet extends VBox {
    private final ConnectViewModel model;

    private final TextArea addresses = Ui.named("connect-targets", Ui.textArea());
    private final PasswordField key = Ui.named("connect-key", new PasswordField());
    private final TextField proxy = Ui.named("connect-proxy", new TextField());
    private final Label complaint = Ui.named("connect-complaint", Ui.tone(Ui.paragraph("", "toned"), Health.CRITICAL));
    private final VBox results = Ui.named("connect-results", new VBox(6));

    public ConnectSheet(ConnectViewModel model, Consumer<List<Target>> onConnect, Runnable onCancel) {
        super(12);
        this.model = model;
        List<Target> known = model.known();
        addresses.setText(TargetList.text(known));
        addresses.setPromptText("gpu-3:8000   gpu-3:9400   chat=https://llm.example.com/v1");
        addresses.setPrefRowCount(5);
        addresses.setMinHeight(USE_PREF_SIZE);
        proxy.setPromptText("socks5://127.0.0.1:1080");
        proxy.setText(model.knownProxy());
        key.setPromptText("Only if they need one");
        results.getChildren()
                .add(Ui.paragraph(
                        "Test scrapes each target once, and shows what it is, which KPIs it gives and how to switch on the others.",
                        "muted"));
        Button connect =
                Ui.named("connect-go", Ui.button("Connect", () -> targets().ifPresent(onConnect), "accent"));
        connect.setDefaultButton(true);
        ScrollPane report = Ui.scrolling(results);
        report.prefHeightProperty()
                .bind(results.heightProperty().map(height -> Math.min(300, height.doubleValue() + 4)));
        Ui.present(complaint, false);
        getChildren()
                .addAll(
                        Ui.label(known.isEmpty() ? "Connect" : "Targets", "title"),
                        Ui.field(
                                "Engines and GPU exporters, one on each line, such as gpu-3:8000. Kvetch works out which is which.",
                                addresses),
                        Ui.paragraph(
                                "Or have them found:   prometheus+http://host:9090?selector=job=vllm   ·   dns+name:8000   ·   file-sd+targets.json   ·   kubernetes+127.0.0.1:8001?namespace=llm&selector=app=vllm",
                                "muted",
                                "small"),
                        Ui.columns(
                                2,
                                List.of(
                                        Ui.field("API key, for each that has none. Kept in memory only.", key),
                                        Ui.field("Proxy or ssh -D tunnel, for all of them", proxy))),
                        complaint,
                        Ui.growing(report),
                        Ui.row(
                                8,
                                Ui.named(
                                        "connect-test",
                                        Ui.button("Test", () -> targets().ifPresent(this::test))),
                                Ui.spacer(),
                                Ui.button("Cancel", onCancel),
                                connect));
        setMaxSize(720, USE_PREF_SIZE);
    }

    private Optional<List<Target>> targets() {
        try {
            Ui.present(complaint, false);
            return Optional.of(model.targets(
                    addresses.getText(),
                    key.getText(),
                    this::proxy,
                    !proxy.getText().strip().equals(model.knownProxy())));
        } catch (ConfigException wrong) {
            complaint.setText(Text.capitalised(wrong.getMessage()) + ".");
            Ui.present(complaint, true);
            return Optional.empty();
        }
    }

    private Optional<Secret> proxy() {
        return proxy.getText().isBlank() ? Optional.empty() : Optional.of(Ui.read("Proxy", proxy, Tunnel::setting));
    }

    private void test(List<Target> targets) {
        results.getChildren().clear();
        for (Target target : targets) {
            VBox card = Ui.styled(new VBox(4, head(Health.UNKNOWN, target, "testing…")), "inset");
            results.getChildren().add(card);
            if (target.discovery().isPresent()) {
                model.find(
                        target,
                        names -> card.getChildren()
                                .setAll(
                                        head(
                                                names.isEmpty() ? Health.WARNING : Health.FINE,
                                                target,
                                                "finds " + Text.count(names.size(), "target")),
                                        Ui.paragraph(Text.line(String.join(", ", names), 300), "muted", "small")),
                        why -> card.getChildren()
                                .setAll(
                                        head(Health.CRITICAL, target, "failed"),
                                        Ui.paragraph(Text.capitalised(why), "small")));
                continue;
            }
            model.inspect(
                    target,
                    found -> report(card, target, found, targets.size() == 1),
                    why -> card.getChildren().setAll(head(Health.CRITICAL, target, why)));
        }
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
                                Ui.label(models, "muted", "small"),
                                Ui.spacer(),
                                Ui.keepWidth(Ui.styled(toggle, "small"))),
                        detail);
    }

    private static Node head(Health health, Target target, String state) {
        return Ui.row(
                8,
                Ui.glyph(health, 10),
                Ui.label(target.name(), "strong"),
                Ui.spacer(),
                Ui.tone(Ui.label(state, "toned"), health));
    }
}

package dev.kvetch.ui.probe;

import dev.kvetch.model.Event;
import dev.kvetch.model.Health;
import dev.kvetch.model.ProbeResult;
import dev.kvetch.model.ProbeSpec;
import dev.kvetch.model.Replica;
import dev.kvetch.model.Snapshot;
import dev.kvetch.model.Unit;
import dev.kvetch.monitor.Backend;
import dev.kvetch.profile.ConfigException;
import dev.kvetch.profile.Quantities;
import dev.kvetch.profile.Target;
import dev.kvetch.report.IncidentText;
import dev.kvetch.ui.session.Screen;
import dev.kvetch.ui.session.Session;
import dev.kvetch.ui.widget.Ui;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.TextArea;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** The form, and the probes fired from it. */
public final class ProbeScreen implements Screen {
    private static final int MOST_KEPT = 50;

    private record Fired(String replica, ProbeResult result) {}

    private final Session session;
    private final ComboBox<String> replica = Ui.named("probe-target", new ComboBox<>());
    private final ComboBox<String> model = new ComboBox<>();
    private final TextArea prompt = Ui.named("probe-prompt", Ui.textArea());
    private final TextField promptTokens = new TextField(String.valueOf(ProbeSpec.DEFAULT_PROMPT_TOKENS));
    private final TextField maxTokens =
            Ui.named("probe-max-tokens", new TextField(String.valueOf(ProbeSpec.DEFAULT_MAX_TOKENS)));
    private final TextField timeout = new TextField("60 s");
    private final Button send = Ui.named("probe-send", Ui.button("Send probe", this::send, "accent"));
    private final Button stop = Ui.named("probe-stop", Ui.button("Stop", this::stop));
    private final Label complaint = Ui.tone(Ui.paragraph("", "toned", "small"), Health.CRITICAL);
    private final ListView<Fired> earlier = Ui.growing(new ListView<>());
    private final ProbeView view;
    private final HBox root;
    private Backend.@Nullable Flight flight;

    public ProbeScreen(Session session) {
        this.session = session;
        view = Ui.growing(new ProbeView(session));
        model.setEditable(true);
        model.setPromptText("The first that it lists");
        prompt.setWrapText(true);
        prompt.setPrefRowCount(4);
        prompt.setMinHeight(84);
        prompt.setPromptText("Leave empty for a fresh prompt, which misses the prefix cache");
        promptTokens.disableProperty().bind(prompt.textProperty().isNotEmpty());
        replica.valueProperty().addListener((unused, before, now) -> listModels());
        earlier.setPlaceholder(Ui.label("None yet", "muted", "small"));
        earlier.setCellFactory(unused -> new EarlierCell());
        earlier.getSelectionModel().selectedItemProperty().addListener((unused, before, fired) -> {
            if (fired != null && flight == null) {
                view.finish(fired.replica(), fired.result());
            }
        });
        stop.setDisable(true);
        Ui.present(complaint, false);
        Ui.growing(send).setMaxWidth(Double.MAX_VALUE);
        VBox form = Ui.styled(
                new VBox(
                        10,
                        Ui.field("Replica", replica),
                        Ui.field("Model", model),
                        Ui.field("Prompt", prompt),
                        Ui.columns(
                                3,
                                List.of(
                                        Ui.field("Prompt tokens", promptTokens),
                                        Ui.field("Max tokens", maxTokens),
                                        Ui.field("Time-out", timeout))),
                        Ui.row(8, send, stop),
                        complaint,
                        Ui.paragraph(
                                "A probe is a real request. It takes a place in the batch, and the engine counts it.",
                                "muted",
                                "small"),
                        Ui.heading("Earlier probes"),
                        earlier),
                "card",
                "roomy");
        form.setMinWidth(330);
        form.setPrefWidth(330);
        root = new HBox(Ui.GAP, form, view);
        root.addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            if (event.getCode() == KeyCode.ENTER && event.isShortcutDown()) {
                send.fire();
            } else if (event.getCode() == KeyCode.ESCAPE) {
                stop();
            }
        });
        session.mode().addListener((unused, before, now) -> stop());
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        List<String> names = snapshot.replicas().stream()
                .filter(known -> target(known).flatMap(Target::address).isPresent())
                .map(Replica::name)
                .toList();
        if (!replica.getItems().equals(names)) {
            String chosen = replica.getValue();
            replica.getItems().setAll(names);
            replica.setValue(
                    chosen != null && names.contains(chosen)
                            ? chosen
                            : names.contains(session.scope.get().name())
                                    ? session.scope.get().name()
                                    : names.stream().findFirst().orElse(null));
        }
        if (names.contains(session.probeTarget.get())) {
            replica.setValue(session.probeTarget.get());
        }
        session.probeTarget.set("");
        replica.setPromptText("No engine among the targets");
        send.setDisable(flight != null || names.isEmpty());
        view.repaint();
    }

    @Override
    public void opened() {
        send.requestFocus();
    }

    private Optional<Replica> chosen() {
        return session.shown().flatMap(snapshot -> snapshot.replica(String.valueOf(replica.getValue())));
    }

    private Optional<Target> target(Replica known) {
        return session.site().get().target(known.target());
    }

    /** The server's list, with the replica's own model first. If there is no list, a probe will say why. */
    private void listModels() {
        model.getItems().clear();
        model.setValue("");
        chosen().ifPresent(known -> target(known)
                .ifPresent(target -> Session.whenDone(
                        session.backend().models(target),
                        listed -> {
                            if (known.name().equals(replica.getValue())
                                    && model.getEditor().getText().isEmpty()) {
                                model.getItems().setAll(listed);
                                model.setValue(
                                        listed.contains(known.model())
                                                ? known.model()
                                                : listed.stream().findFirst().orElse(known.model()));
                            }
                        },
                        why -> {})));
    }

    private void send() {
        Replica aimed = chosen().orElse(null);
        Target target = aimed == null ? null : target(aimed).orElse(null);
        if (aimed == null || target == null) {
            return;
        }
        try {
            ProbeSpec spec = new ProbeSpec(
                    model.getEditor().getText().strip(),
                    prompt.getText().strip(),
                    promptTokens.isDisabled()
                            ? 1
                            : Ui.read(
                                    "Prompt tokens",
                                    promptTokens,
                                    text -> Quantities.whole(text, 1, ProbeSpec.MOST_PROMPT_TOKENS)),
                    Ui.read("Max tokens", maxTokens, text -> Quantities.whole(text, 1, ProbeSpec.MOST_TOKENS)),
                    Ui.read(
                            "Time-out",
                            timeout,
                            text -> Quantities.duration(text, Duration.ofMillis(1), Duration.ofHours(1))));
            Backend.Flight started = session.backend().probe(target, spec, view.begin(aimed.name()));
            flight = started;
            complain("");
            session.mark(new Event(System.currentTimeMillis(), aimed.name(), Event.Kind.PROBE, "Probe"));
            Session.whenDone(started.result(), result -> landed(new Fired(aimed.name(), result)), why -> {
                flight = null;
                view.abandon();
                complain(why);
            });
        } catch (ConfigException wrong) {
            view.abandon();
            complain(wrong.getMessage());
        }
    }

    private void landed(Fired fired) {
        flight = null;
        complain("");
        earlier.getItems().add(0, fired);
        earlier.getItems()
                .remove(
                        Math.min(MOST_KEPT, earlier.getItems().size()),
                        earlier.getItems().size());
        earlier.getSelectionModel().clearSelection();
        earlier.getSelectionModel().selectFirst();
    }

    private void stop() {
        if (flight != null) {
            flight.stop().run();
        }
    }

    private void complain(String text) {
        complaint.setText(text);
        Ui.present(complaint, !text.isEmpty());
        boolean stopHadFocus = stop.isFocused();
        stop.setDisable(flight == null);
        boolean handOver = flight != null || stopHadFocus;
        send.setDisable(flight != null);
        if (handOver) {
            (flight != null ? stop : send).requestFocus();
        }
    }

    private static final class EarlierCell extends ListCell<Fired> {
        @Override
        protected void updateItem(@Nullable Fired fired, boolean empty) {
            super.updateItem(fired, empty);
            setPrefWidth(0);
            if (empty || fired == null) {
                setGraphic(null);
                return;
            }
            ProbeResult result = fired.result();
            String outcome = !result.ok()
                    ? "failed"
                    : result.ttft().isPresent()
                            ? "TTFT " + Unit.SECONDS.format(result.ttft().getAsDouble())
                            : "no output";
            setGraphic(Ui.row(
                    8,
                    Ui.whole(Ui.label(IncidentText.clock(result.sent()), "muted")),
                    Ui.label(fired.replica()),
                    Ui.spacer(),
                    Ui.whole(Ui.tone(Ui.label(outcome, "toned"), result.ok() ? Health.FINE : Health.CRITICAL))));
        }
    }
}

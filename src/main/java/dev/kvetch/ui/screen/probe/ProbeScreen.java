package dev.kvetch.ui.screen.probe;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.site.ProbePlan;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.result.Pairing;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.runtime.feed.Jobs;
import dev.kvetch.ui.state.Background;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.state.Session;
import dev.kvetch.ui.widget.Ui;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** The probe workbench. */
public final class ProbeScreen implements Screen {
    private final Session session;
    private final Button send = Ui.named("probe-send", Ui.button("Send", this::send, "accent"));
    private final Button stop = Ui.named("probe-stop", Ui.button("Stop (Esc)", this::stop));
    private final Label complaint =
            Ui.named("probe-complaint", Ui.tone(Ui.paragraph("", "toned", "small"), Health.CRITICAL));
    private final ProbeForm form;
    private final ProbeView view;
    private final EarlierProbes earlier;
    private final HBox root;
    private Jobs.@Nullable Job<ProbeRun> flight;

    public ProbeScreen(Session session) {
        this.session = session;
        Ui.growing(send).setMaxWidth(Double.MAX_VALUE);
        form = new ProbeForm(session, new VBox(6, Ui.row(8, send, stop), complaint));
        view = Ui.growing(new ProbeView(session));
        earlier = new EarlierProbes(session.probes.runs, session::times, (run, side) -> {
            if (flight == null) {
                view.show(run, side);
            }
        });
        complain("");
        VBox right = Ui.growing(new VBox(Ui.GAP, view, earlier));
        right.setPrefWidth(0);
        right.setMinWidth(0);
        root = new HBox(Ui.GAP, Ui.formCard(form), right);
        earlier.prefHeightProperty().bind(root.heightProperty().multiply(0.24));
        earlier.minHeightProperty().bind(earlier.prefHeightProperty());
        root.addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            if (event.getCode() == KeyCode.ENTER && event.isShortcutDown()) {
                send.fire();
            } else if (event.getCode() == KeyCode.ESCAPE) {
                stop();
            }
        });
        session.onLeave(() -> {
            stop();
            flight = null;
            view.clear();
            complain("");
        });
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        form.setDisable(session.mode().get() == Session.Mode.REPLAY);
        form.show(snapshot);
        view.repaint();
        session.probes.takeWish().ifPresent(wish -> {
            // A huge prompt hurts the replica's users, so the operator sends that one.
            if (form.aim(wish, snapshot) != Pairing.FREEZE && wish.cause().isPresent()) {
                send.fire();
            }
        });
    }

    @Override
    public void opened() {
        (flight == null ? send : stop).requestFocus();
    }

    private void send() {
        try {
            ProbePlan plan = form.plan();
            ProbeView.Live live = view.begin(plan);
            Jobs.Job<ProbeRun> started = session.jobs().probe(plan, live.onChunk(), live.onResult());
            flight = started;
            complain("");
            Stream.concat(Stream.of(plan.subject()), plan.other().stream())
                    .forEach(target -> session.mark(new Event(
                            session.now(),
                            target.name(),
                            Event.Kind.PROBE,
                            plan.pairing() == Pairing.NONE
                                    ? "Probe"
                                    : plan.pairing().label())));
            Background.whenDone(
                    started.result(),
                    run -> {
                        if (started.equals(flight)) {
                            flight = null;
                            complain("");
                            session.probes.handIn(run);
                            earlier.selectNewest();
                        }
                    },
                    why -> {
                        flight = null;
                        view.clear();
                        complain(why);
                    });
        } catch (ConfigException wrong) {
            view.clear();
            complain(wrong.getMessage());
        }
    }

    private void stop() {
        if (flight != null) {
            flight.stop().run();
        }
    }

    private void complain(String text) {
        complaint.setText(text.isEmpty() ? "" : Text.capitalised(text) + ".");
        Ui.present(complaint, !text.isEmpty());
        boolean handOver = flight != null || stop.isFocused();
        stop.setDisable(flight == null);
        send.setDisable(flight != null);
        if (handOver) {
            (flight != null ? stop : send).requestFocus();
        }
    }
}

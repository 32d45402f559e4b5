package dev.kvetch.ui.screen.probe;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.site.ProbePlan;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.result.Pairing;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.widget.Ui;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;

/** The probe workbench. */
public final class ProbeScreen implements Screen {
    private final ProbeViewModel model;
    private final Button send = Ui.named("probe-send", Ui.button("Send", this::send, "accent"));
    private final Button stop = Ui.named("probe-stop", Ui.button("Stop (Esc)", this::stop));
    private final Label complaint =
            Ui.named("probe-complaint", Ui.tone(Ui.paragraph("", "toned", "small"), Health.CRITICAL));
    private final ProbeForm form;
    private final ProbeView view;
    private final EarlierProbes earlier;
    private final HBox root;

    public ProbeScreen(ProbeViewModel model, DisplaySettings display) {
        this.model = model;
        Ui.growing(send).setMaxWidth(Double.MAX_VALUE);
        form = new ProbeForm(model, new VBox(6, Ui.row(8, send, stop), complaint));
        view = Ui.growing(new ProbeView(model, display, kind -> {
            form.choose(kind);
            send.requestFocus();
        }));
        earlier = new EarlierProbes(
                model.runs(),
                display::times,
                side -> model.slo(model.modelOf(side.target(), side.spec())),
                (run, side) -> {
                    if (!model.running.get()) {
                        view.show(run, side);
                    }
                });
        Stream.of(model.running, model.complaint).forEach(state -> state.subscribe(this::showState));
        showState();
        VBox right = Ui.growing(new VBox(Ui.GAP, view, earlier));
        right.setPrefWidth(0);
        right.setMinWidth(0);
        root = new HBox(Ui.GAP, Ui.formCard(form), right);
        earlier.prefHeightProperty().bind(root.heightProperty().multiply(0.17));
        earlier.minHeightProperty().bind(earlier.prefHeightProperty());
        root.addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            if (event.getCode() == KeyCode.ENTER && event.isShortcutDown()) {
                send.fire();
            } else if (event.getCode() == KeyCode.ESCAPE) {
                stop();
            }
        });
        model.onLeave(view::clear);
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        form.setDisable(!model.canSend());
        model.checkRights();
        form.show(snapshot);
        view.repaint();
        model.takeRequest().ifPresent(request -> {
            // A huge prompt hurts the replica's users, so the operator sends that one.
            if (form.aim(request, snapshot) != Pairing.FREEZE && request.cause().isPresent()) {
                send.fire();
            }
        });
    }

    @Override
    public void opened() {
        (!model.running.get() ? send : stop).requestFocus();
    }

    private void send() {
        try {
            ProbePlan plan = form.plan();
            model.send(plan, view.begin(plan), logged -> {
                if (logged) {
                    earlier.selectNewest();
                } else {
                    view.clear();
                }
            });
        } catch (ConfigException wrong) {
            view.clear();
            model.complaint.set(wrong.getMessage());
        }
    }

    private void stop() {
        model.stop();
    }

    private void showState() {
        String text = model.complaint.get();
        complaint.setText(text.isEmpty() ? "" : Text.capitalised(text) + ".");
        Ui.present(complaint, !text.isEmpty());
        boolean handOver = model.running.get() || stop.isFocused();
        stop.setDisable(!model.running.get());
        send.setDisable(model.running.get());
        if (handOver) {
            (model.running.get() ? stop : send).requestFocus();
        }
    }
}

package dev.kvetch.ui.shell;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.ui.state.Connection;
import dev.kvetch.ui.state.ConsoleState;
import dev.kvetch.ui.state.Page;
import dev.kvetch.ui.widget.Ui;
import java.util.OptionalLong;
import java.util.stream.Stream;
import javafx.geometry.Pos;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;
import javafx.stage.Stage;
import org.controlsfx.control.Notifications;

/** Announces a new incident in a corner of the window, or of the screen while the window is minimised. */
record Announcer(ConsoleState console, Stage stage) implements Connection.Listener {
    @Override
    public void alerted(Incident incident) {
        if (isSeen(incident)) {
            return;
        }
        Health health = Health.of(incident.currentSeverity());
        Label text = Ui.paragraph(IncidentWording.headline(incident));
        // A pop-up lies outside the window's zoom.
        double zoom = stage.getScene().getRoot() instanceof Zoom zoomed ? zoomed.factor.get() : 1;
        Label title = Ui.label(
                health.word() + (console.connection().is(Connection.Mode.SIMULATED) ? " (simulated)" : ""), "strong");
        Stream.of(title, text).forEach(label -> label.setStyle("-fx-font-size: " + 13 * zoom + "px;"));
        text.setMaxWidth(360 * zoom);
        Notifications.create()
                .owner(stage.isIconified() ? null : stage)
                .graphic(Ui.named("announcement", Ui.row(10, Ui.glyph(health, 14 * zoom), new VBox(2, title, text))))
                .position(Pos.BOTTOM_RIGHT)
                .hideAfter(javafx.util.Duration.seconds(6))
                .threshold(
                        3,
                        Notifications.create()
                                .owner(stage)
                                .title("Several new incidents")
                                .text("They are listed under Incidents."))
                .onAction(event -> {
                    stage.setIconified(false);
                    console.selection().time.end.set(OptionalLong.empty());
                    console.navigation().page.set(Page.INCIDENTS);
                })
                .show();
    }

    /** The Overview's own banner says it already, to someone who is looking at it. */
    private boolean isSeen(Incident incident) {
        return (stage.isFocused() || console.display().wall.get())
                && !console.selection().paused.get()
                && !console.selection().inThePast()
                && console.navigation().page.get() == Page.OVERVIEW
                && console.selection().scope.get().equals(Scope.FLEET)
                && incident.severity() != Severity.CRITICAL;
    }
}

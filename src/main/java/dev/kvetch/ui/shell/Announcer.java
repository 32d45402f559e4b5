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
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import javafx.animation.PauseTransition;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import javafx.stage.Stage;
import org.controlsfx.control.Notifications;

/**
 * Announces a new incident for a few seconds. In the window it lies over the top bar, where it hides no figure. While the
 * operator works elsewhere it also comes up in a corner of the screen.
 */
final class Announcer implements Connection.Listener {
    private static final javafx.util.Duration SHOWN_FOR = javafx.util.Duration.seconds(6);
    private static final double WIDEST_POP_UP = 640;

    private final ConsoleState console;
    private final Stage stage;
    private final HBox strip = Ui.named("announcement", Ui.styled(Ui.row(10), "card", "banner", "announcement"));
    private final PauseTransition reading = new PauseTransition(SHOWN_FOR);

    /** Those that came while the strip was up. */
    private final List<Incident> fresh = new ArrayList<>();

    Announcer(ConsoleState console, Stage stage) {
        this.console = console;
        this.stage = stage;
        strip.setMinSize(0, 0);
        strip.setMaxWidth(Region.USE_PREF_SIZE);
        StackPane.setAlignment(strip, Pos.CENTER_LEFT);
        reading.setOnFinished(event -> hide());
        console.connection().onLeave(this::hide);
        hide();
    }

    Node node() {
        return strip;
    }

    @Override
    public void alerted(Incident incident) {
        if (isSeen(incident)) {
            return;
        }
        // One that turns critical is announced again.
        fresh.removeIf(earlier -> earlier.id() == incident.id());
        fresh.add(incident);
        Incident worst = Collections.max(fresh, Comparator.comparing(Announcer::health));
        strip.getChildren()
                .setAll(
                        Ui.glyph(health(worst), 12),
                        Ui.keepWidth(Ui.label(title(worst), "strong")),
                        Ui.label(IncidentWording.headline(worst)));
        if (fresh.size() > 1) {
            strip.getChildren().add(Ui.keepWidth(Ui.label("and " + (fresh.size() - 1) + " more", "muted")));
        }
        strip.setOnMouseClicked(event -> open(worst));
        Ui.tone(strip, health(worst)).setVisible(true);
        reading.playFromStart();
        if (stage.isIconified() || !isWatched()) {
            popUp(incident);
        }
    }

    private void popUp(Incident incident) {
        // The pop-up is placed before text is wrapped, and a second line would hang out of it.
        Label text = Ui.label(IncidentWording.headline(incident));
        text.setMaxWidth(WIDEST_POP_UP);
        Notifications.create()
                .graphic(Ui.row(
                        10, Ui.glyph(health(incident), 14), new VBox(2, Ui.label(title(incident), "strong"), text)))
                .position(Pos.BOTTOM_RIGHT)
                .hideAfter(SHOWN_FOR)
                .threshold(
                        3,
                        Notifications.create().title("Several new incidents").text("They are listed under Incidents."))
                .onAction(event -> open(incident))
                .show();
    }

    private void open(Incident incident) {
        hide();
        stage.setIconified(false);
        console.selection().time.end.set(OptionalLong.empty());
        console.navigation().showPageOf(incident);
    }

    private void hide() {
        reading.stop();
        fresh.clear();
        strip.setVisible(false);
    }

    private String title(Incident incident) {
        return health(incident).word() + (console.connection().is(Connection.Mode.SIMULATED) ? " (simulated)" : "");
    }

    private static Health health(Incident incident) {
        return Health.of(incident.currentSeverity());
    }

    private boolean isWatched() {
        return stage.isFocused() || console.display().wall.get();
    }

    /** The Overview's own banner says it already, to someone who is looking at it. */
    private boolean isSeen(Incident incident) {
        return isWatched()
                && !console.selection().paused.get()
                && !console.selection().inThePast()
                && console.navigation().page.get() == Page.OVERVIEW
                && console.selection().scope.get().equals(Scope.FLEET)
                && incident.severity() != Severity.CRITICAL;
    }
}

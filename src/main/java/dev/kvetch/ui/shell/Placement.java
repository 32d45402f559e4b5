package dev.kvetch.ui.shell;

import dev.kvetch.config.site.Preferences;
import dev.kvetch.ui.state.SiteStore;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.animation.PauseTransition;
import javafx.geometry.Rectangle2D;
import javafx.stage.Stage;

/** Opens the window where it last was, as far as today's screens allow. */
final class Placement {
    private static final double USUAL_WIDTH = 1600;
    private static final double USUAL_HEIGHT = 900;

    private final Stage stage;
    private final SiteStore store;
    private final Rectangle2D desktop;

    /** A window is told its new size before it is told that it is maximised, so the size is taken once it has settled. */
    private final PauseTransition settling = new PauseTransition(javafx.util.Duration.seconds(1));

    private Rectangle2D bounds;

    Placement(Stage stage, SiteStore store) {
        this.stage = stage;
        this.store = store;
        Optional<Rectangle2D> last =
                store.lastWindow().map(place -> new Rectangle2D(place.x(), place.y(), place.width(), place.height()));
        desktop = last.flatMap(place -> javafx.stage.Screen.getScreensForRectangle(
                                place.getMinX() + place.getWidth() / 2, place.getMinY() + place.getHeight() / 2, 1, 1)
                        .stream()
                        .findFirst())
                .orElseGet(javafx.stage.Screen::getPrimary)
                .getVisualBounds();
        bounds = fit(last.orElse(new Rectangle2D(
                desktop.getMinX() + (desktop.getWidth() - USUAL_WIDTH) / 2,
                desktop.getMinY() + (desktop.getHeight() - USUAL_HEIGHT) / 2,
                USUAL_WIDTH,
                USUAL_HEIGHT)));
    }

    double width() {
        return bounds.getWidth();
    }

    double height() {
        return bounds.getHeight();
    }

    void show() {
        stage.setMinWidth(Math.min(Zoom.LEAST_WIDTH, desktop.getWidth()));
        stage.setMinHeight(Math.min(Zoom.LEAST_HEIGHT, desktop.getHeight()));
        place();
        stage.show();
        // Some window managers ignore a size that is set before the window shows.
        place();
        stage.setMaximized(
                store.lastWindow().filter(Preferences.Placement::maximised).isPresent());
        settling.setOnFinished(event -> remember());
        Stream.of(
                        stage.xProperty(),
                        stage.yProperty(),
                        stage.widthProperty(),
                        stage.heightProperty(),
                        stage.maximizedProperty())
                .forEach(part -> part.addListener((unused, before, now) -> settling.playFromStart()));
    }

    void remember() {
        settling.stop();
        if (stage.isFullScreen() || stage.isIconified()) {
            return;
        }
        if (!stage.isMaximized() && stage.getWidth() > 0) {
            bounds = new Rectangle2D(stage.getX(), stage.getY(), stage.getWidth(), stage.getHeight());
        }
        store.rememberWindow(new Preferences.Placement(
                (int) bounds.getMinX(),
                (int) bounds.getMinY(),
                (int) bounds.getWidth(),
                (int) bounds.getHeight(),
                stage.isMaximized()));
    }

    private void place() {
        stage.setWidth(bounds.getWidth());
        stage.setHeight(bounds.getHeight());
        stage.setX(bounds.getMinX());
        stage.setY(bounds.getMinY());
    }

    private Rectangle2D fit(Rectangle2D wanted) {
        double width = Math.min(Math.max(wanted.getWidth(), Zoom.LEAST_WIDTH), desktop.getWidth());
        double height = Math.min(Math.max(wanted.getHeight(), Zoom.LEAST_HEIGHT), desktop.getHeight());
        return new Rectangle2D(
                Math.max(desktop.getMinX(), Math.min(wanted.getMinX(), desktop.getMaxX() - width)),
                Math.max(desktop.getMinY(), Math.min(wanted.getMinY(), desktop.getMaxY() - height)),
                width,
                height);
    }
}

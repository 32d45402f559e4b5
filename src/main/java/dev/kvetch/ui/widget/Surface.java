package dev.kvetch.ui.widget;

import javafx.scene.canvas.Canvas;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.layout.Region;

/** A canvas that stays sharp when the window is zoomed. Its pen and its mouse events use its own size. */
public final class Surface extends Region {
    private final Canvas canvas = new Canvas();
    private final javafx.scene.transform.Scale shrink = new javafx.scene.transform.Scale();

    public Surface() {
        setManaged(false);
        canvas.setManaged(false);
        canvas.setMouseTransparent(true);
        canvas.getTransforms().add(shrink);
        getChildren().add(canvas);
    }

    /** @return whether its size changed, so that it has to be painted again */
    public boolean place(double x, double y, double width, double height) {
        boolean resized = width != getWidth() || height != getHeight();
        resizeRelocate(x, y, width, height);
        return resized;
    }

    /** Clearing all of it also drops the queued commands, which would pile up while the window is hidden. */
    public GraphicsContext clear() {
        double zoom = getLocalToSceneTransform().getMxx();
        canvas.setWidth(Math.max(0, Math.ceil(getWidth() * zoom)));
        canvas.setHeight(Math.max(0, Math.ceil(getHeight() * zoom)));
        shrink.setX(1 / zoom);
        shrink.setY(1 / zoom);
        GraphicsContext pen = canvas.getGraphicsContext2D();
        pen.setTransform(1, 0, 0, 1, 0, 0);
        pen.clearRect(0, 0, canvas.getWidth(), canvas.getHeight());
        pen.setTransform(zoom, 0, 0, zoom, 0, 0);
        return pen;
    }
}

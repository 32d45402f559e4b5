package dev.kvetch.ui.shell;

import javafx.beans.binding.Bindings;
import javafx.beans.binding.DoubleBinding;
import javafx.beans.property.DoubleProperty;
import javafx.beans.property.SimpleDoubleProperty;
import javafx.scene.layout.Region;

/** Enlarges the whole console: for a projector or a wall, and on a display with many more pixels than it was laid out for. */
final class Zoom extends Region {
    /** The smallest size at which every screen works. */
    static final double LEAST_WIDTH = 1180;

    static final double LEAST_HEIGHT = 660;

    /** It fits the smallest size onto a projector of 1024×768. */
    private static final double SMALLEST = 0.85;

    private static final double USUAL_WIDTH = 1920;
    private static final double USUAL_HEIGHT = 1080;

    final DoubleProperty wanted = new SimpleDoubleProperty(1);

    /** In steps of 5%, and never so much that less than the smallest size is left. */
    final DoubleBinding factor = Bindings.createDoubleBinding(
            () -> {
                double large = Math.max(1, Math.min(getWidth() / USUAL_WIDTH, getHeight() / USUAL_HEIGHT));
                double most = Math.min(getWidth() / LEAST_WIDTH, getHeight() / LEAST_HEIGHT);
                return Math.max(SMALLEST, Math.floor(20 * Math.min(most, large * wanted.get()) + 1e-6) / 20);
            },
            wanted,
            widthProperty(),
            heightProperty());

    private final Region content;

    Zoom(Region content) {
        this.content = content;
        javafx.scene.transform.Scale scale = new javafx.scene.transform.Scale();
        scale.xProperty().bind(factor);
        scale.yProperty().bind(factor);
        content.getTransforms().add(scale);
        factor.subscribe(this::requestLayout);
        getChildren().add(content);
    }

    @Override
    protected void layoutChildren() {
        content.resizeRelocate(0, 0, Math.floor(getWidth() / factor.get()), Math.floor(getHeight() / factor.get()));
    }
}

package dev.kvetch.ui.widget;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.theme.Token;
import eu.hansolo.tilesfx.Tile;
import eu.hansolo.tilesfx.TileBuilder;
import javafx.geometry.Pos;
import javafx.scene.control.Label;
import javafx.scene.layout.Region;
import javafx.scene.paint.Color;
import javafx.scene.shape.Arc;
import javafx.scene.shape.Circle;
import org.jspecify.annotations.Nullable;

/** A card with a TilesFX arc. The words are labels of our own, because a tile can only print a bare number. */
public final class Gauge extends Region {
    /** A tile's side, for each pixel that its arc spans. */
    private static final double SIDE = 1.3;

    private static final double TREND_HEIGHT = 16;

    /** @param share how far round the arc goes; NaN when the value is unknown */
    public record Face(String title, String value, String caption, double share, Health health) {}

    private final Label title = Ui.label("", "muted", "small");
    private final Label value = Ui.label("", "figure", "toned");
    private final Label caption = Ui.label("", "muted", "small", "toned");
    private final Region glyph = Ui.glyph(Health.FINE, 8);
    private final Sparkline trend = new Sparkline();
    private final Tile arc = TileBuilder.create()
            .skinType(Tile.SkinType.BAR_GAUGE)
            .minValue(0)
            .maxValue(100)
            .startFromZero(true)
            .animated(false)
            .valueVisible(false)
            .textVisible(false)
            .thresholdVisible(false)
            .backgroundColor(Color.TRANSPARENT)
            .foregroundBaseColor(Color.TRANSPARENT)
            .build();
    private @Nullable Face face;
    private @Nullable Theme theme;

    public Gauge() {
        getStyleClass().add("card");
        arc.setMouseTransparent(true);
        arc.setFocusTraversable(false);
        arc.setManaged(false);
        value.setAlignment(Pos.CENTER);
        caption.setAlignment(Pos.CENTER);
        getChildren().addAll(arc, title, value, caption, trend);
    }

    /** A tile is slow to redraw, so nothing is set unless it changed. */
    public void show(Face newFace, double[] recent, Theme newTheme) {
        trend.show(recent, newFace.health(), newTheme);
        if (face == null || face.health() != newFace.health() || !newTheme.equals(theme)) {
            arc.setBarColor(newTheme.of(newFace.health()));
            arc.setBarBackgroundColor(newTheme.get(Token.BORDER));
        }
        double percent = Double.isNaN(newFace.share()) ? 0 : Math.rint(100 * Math.min(1, newFace.share()));
        if (percent != arc.getValue()) {
            arc.setValue(percent);
        }
        arc.setOpacity(Double.isNaN(newFace.share()) ? 0.7 : 1);
        title.setText(newFace.title());
        value.setText(newFace.value());
        caption.setText(newFace.caption());
        caption.setGraphic(newFace.health().abnormal() ? Ui.tone(glyph, newFace.health()) : null);
        Ui.tone(caption, newFace.health());
        Ui.tone(value, newFace.health() == Health.UNKNOWN ? Health.UNKNOWN : Health.FINE);
        setAccessibleText(newFace.title() + " " + newFace.value() + ", " + newFace.caption() + ", "
                + newFace.health().word());
        face = newFace;
        theme = newTheme;
    }

    @Override
    protected double computePrefHeight(double width) {
        return 104;
    }

    @Override
    protected void layoutChildren() {
        double width = getWidth();
        double height = getHeight() - TREND_HEIGHT;
        trend.resizeRelocate(9, height - 5, width - 18, TREND_HEIGHT - 1);
        double indent = Math.max(3, Math.min(10, Math.floor((width - title.prefWidth(-1)) / 2)));
        title.resizeRelocate(indent, 7, width - indent - 1, 16);
        caption.resizeRelocate(3, height - 23, width - 6, 16);
        double span = Math.max(40, Math.min(width - 22, 2 * (height - 56)));

        double base = Math.rint((height - 2 + span / 2) / 2);
        placeArc(width / 2, base, span);
        // The figure must fit inside the arc, however long it is.
        double size = Math.floor(
                Math.min(span / 5.6, span * 1.12 / Math.max(4, value.getText().length())));
        value.setStyle("-fx-font-size: " + Math.max(10, size) + "px;");
        value.resizeRelocate(2, base - size - 8, width - 4, size + 10);
    }

    /** The skin's band is thick, and has its scale printed inside. Only a thin ring of it is let through. */
    private void placeArc(double centreX, double base, double span) {
        if (arc.getWidth() != Math.rint(span * SIDE)) {
            arc.resize(Math.rint(span * SIDE), Math.rint(span * SIDE));
            arc.applyCss();
            arc.layout();
            arc.setClip(null);
        }
        if (arc.lookup("Arc") instanceof Arc band) {
            if (arc.getClip() == null) {
                double thickness = Math.max(6, span / 15);
                Circle ring = new Circle(band.getCenterX(), band.getCenterY(), (span - thickness) / 2, null);
                ring.setStroke(Color.BLACK);
                ring.setStrokeWidth(thickness);
                arc.setClip(ring);
            }
            arc.relocate(Math.rint(centreX - band.getCenterX()), Math.rint(base - band.getCenterY()));
        }
    }
}

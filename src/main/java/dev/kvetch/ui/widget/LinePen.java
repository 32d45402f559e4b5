package dev.kvetch.ui.widget;

import javafx.scene.canvas.GraphicsContext;
import javafx.scene.paint.Color;
import javafx.scene.shape.StrokeLineCap;
import javafx.scene.shape.StrokeLineJoin;

/**
 * Draws one line of a chart, from left to right. Software rendering takes ten times as long over a dense path as over
 * a rectangle for each column of pixels, but columns are not smoothed, so a sparse line is still a path.
 */
final class LinePen {
    private static final double WIDTH = 1.5;

    private final GraphicsContext pen;
    private final boolean dense;
    private double lastX = Double.NaN;
    private double lastY;

    LinePen(GraphicsContext pen, Color colour, boolean dense) {
        this.pen = pen;
        this.dense = dense;
        pen.setFill(colour);
        pen.setStroke(colour);
        pen.setLineWidth(WIDTH);
        pen.setLineJoin(StrokeLineJoin.BEVEL);
        pen.setLineCap(StrokeLineCap.ROUND);
        pen.beginPath();
    }

    /** On to {@code from}, and from there straight up or down to {@code to}. */
    void add(double x, double from, double to) {
        if (dense) {
            double left = Double.isNaN(lastX) ? Math.floor(x) : Math.min(Math.floor(lastX) + 1, Math.floor(x));
            double joint = Double.isNaN(lastX) ? from : lastY;
            double top = Math.min(joint, Math.min(from, to));
            double bottom = Math.max(joint, Math.max(from, to));
            if (left < Math.floor(x)) {
                pen.fillRect(left, joint - WIDTH / 2, Math.floor(x) - left, WIDTH);
            }
            pen.fillRect(Math.floor(x), top - WIDTH / 2, 1, bottom - top + WIDTH);
        } else {
            if (Double.isNaN(lastX)) {
                pen.moveTo(x - 0.5, from);
            }
            pen.lineTo(x, from);
            if (to != from) {
                pen.lineTo(x, to);
            }
        }
        lastX = x;
        lastY = to;
    }

    void lift() {
        lastX = Double.NaN;
    }

    void finish() {
        if (!dense) {
            pen.stroke();
        }
    }
}

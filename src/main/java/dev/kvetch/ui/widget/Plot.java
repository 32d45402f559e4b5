package dev.kvetch.ui.widget;

import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.view.Scale;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.theme.Token;
import javafx.geometry.Pos;
import javafx.geometry.VPos;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.control.ContentDisplay;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.paint.Color;
import javafx.scene.text.Font;
import javafx.scene.text.TextAlignment;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** A card with a title, a legend and a canvas. It is painted only when it is given data or changes size. */
public abstract class Plot extends Region {
    protected static final double AXIS_HEIGHT = 18;

    private static final double HEADER = 50;

    protected final Label note = Ui.label("", "muted", "small");
    protected final HBox legend = Ui.row(10);
    protected final Surface canvas = new Surface();
    private final Label title;
    private final javafx.scene.transform.Scale squeeze = new javafx.scene.transform.Scale(1, 1, 0, 8);
    private final Label empty = Ui.label("", "muted", "small");
    private @Nullable Theme theme;

    /** The room on the left for the value axis's labels. */
    protected double left = 48;

    protected Plot(String title) {
        this.title = Ui.label(title, "strong");
        getStyleClass().add("card");
        setId("chart-" + Ui.id(title));
        legend.getTransforms().add(squeeze);
        empty.setWrapText(true);
        empty.setAlignment(Pos.CENTER);
        empty.setTextAlignment(TextAlignment.CENTER);
        empty.setMouseTransparent(true);
        note.setAlignment(Pos.CENTER_RIGHT);
        getChildren().addAll(this.title, note, legend, canvas, empty);
        setAccessibleText(title + " chart");
    }

    /** @return what to say in place of the plot; empty when there is one */
    protected abstract String paint(GraphicsContext pen, Theme colours);

    protected final void repaint(Theme colours) {
        theme = colours;
        GraphicsContext pen = canvas.clear();
        pen.setFont(Font.font(Theme.FONT, 10.5));
        pen.setTextBaseline(VPos.CENTER);
        empty.setText(canvas.getWidth() > left + 10 && canvas.getHeight() > 30 ? paint(pen, colours) : "");
    }

    public final boolean isPaintedWith(Theme colours) {
        return colours.equals(theme);
    }

    final String title() {
        return title.getText();
    }

    protected final void retitle(String text) {
        title.setText(text);
        setAccessibleText(text + " chart");
    }

    protected final void paintLimit(GraphicsContext pen, Theme colours, String label, double y) {
        paintLevel(pen, colours.get(Token.WARNING), label, y);
    }

    protected final void paintLevel(GraphicsContext pen, Color colour, String label, double y) {
        pen.setFill(colour);
        for (double x = left; x < left + plotWidth() - 3; x += 8) {
            pen.fillRect(x, Math.floor(y), 4, 1);
        }
        pen.setTextAlign(TextAlignment.LEFT);
        pen.fillText(label, left + 3, y < 18 ? y + 9 : y - 7);
    }

    /** For a chart that stands under a heading of its own. */
    public final void hideTitle() {
        title.setVisible(false);
    }

    public final void hideLegend() {
        legend.setVisible(false);
        note.setVisible(false);
    }

    /** Makes its title a link, marked by the icon. */
    public final void onTitle(Feather icon, String meaning, Runnable action) {
        title.setGraphic(new FontIcon(icon));
        title.setContentDisplay(ContentDisplay.RIGHT);
        title.setTooltip(new Tooltip(meaning));
        Ui.clickable(Ui.styled(title, "plot-link"), action);
    }

    protected final double plotWidth() {
        return canvas.getWidth() - left - 2;
    }

    protected final double bottom() {
        return canvas.getHeight() - AXIS_HEIGHT;
    }

    /** @param place 0 at the bottom and 1 at the top */
    protected final double y(double place) {
        return bottom() - place * (bottom() - 7);
    }

    protected final void paintScale(GraphicsContext pen, Theme colours, Scale scale, Unit unit) {
        pen.setTextAlign(TextAlignment.RIGHT);
        for (double tick : scale.ticks()) {
            double y = Math.floor(y(scale.place(tick)));
            pen.setFill(colours.get(Token.BORDER));
            pen.fillRect(left, y, plotWidth(), 1);
            pen.setFill(colours.get(Token.MUTED));
            pen.fillText(Scale.label(tick, unit), left - 6, y);
        }
    }

    protected final int mostTicks() {
        return Math.max(2, Math.min(5, (int) (bottom() / 32)));
    }

    protected static String whyEmpty(Reading reading) {
        if (reading instanceof Reading.Missing missing) {
            return Text.capitalised(missing.reason().words())
                    + (missing.hint().isEmpty() ? "" : "\n" + Text.line(missing.hint(), 150));
        }
        return reading instanceof Reading.Mean ? "The engine gives only the mean" : "Nothing in this range yet";
    }

    @Override
    protected double computePrefHeight(double width) {
        return 220;
    }

    @Override
    protected double computeMinHeight(double width) {
        return 130;
    }

    @Override
    protected void layoutChildren() {
        double width = getWidth() - 24;
        double titleWidth = Math.min(width, Math.ceil(title.prefWidth(-1)));
        title.resizeRelocate(12, 8, titleWidth, 18);
        note.resizeRelocate(18 + titleWidth, 8, width - titleWidth - 6, 18);
        note.setVisible(note.prefWidth(-1) <= width - titleWidth - 6);
        // A legend holds numbers, and a number that is cut short misleads, so it shrinks instead.
        double needed = Math.max(width, Math.ceil(legend.prefWidth(-1)));
        legend.resizeRelocate(12, 29, needed, 16);
        squeeze.setX(width / needed);
        squeeze.setY(width / needed);
        empty.resizeRelocate(20, HEADER - 12, width - 16, getHeight() - HEADER);
        if (canvas.place(4, HEADER, width + 8, getHeight() - HEADER - 4) && theme != null) {
            repaint(theme);
        }
    }
}

package dev.kvetch.ui.widget;

import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.Focus;
import java.util.Optional;
import javafx.scene.control.ContextMenu;
import javafx.scene.input.MouseButton;
import javafx.scene.input.MouseEvent;
import javafx.scene.input.ScrollEvent;
import javafx.scene.layout.Region;

/** Dragging across a chart zooms to that span, Shift or the middle button pans, and Ctrl with the wheel zooms. */
final class TimeGestures {
    private static final double LEAST_DRAG = 6;

    private final TimePlot plot;
    private final Region selection = Ui.styled(new Region(), "selection");
    private Optional<Span> pressedOn = Optional.empty();
    private double pressedAt;
    private Optional<ContextMenu> menu = Optional.empty();

    TimeGestures(TimePlot plot) {
        this.plot = plot;
        selection.setManaged(false);
        selection.setMouseTransparent(true);
        selection.setVisible(false);
        plot.canvas.setOnMousePressed(event -> {
            menu.ifPresent(ContextMenu::hide);
            pressedAt = event.getX();
            pressedOn = plot.focus().map(Focus::span).filter(span -> event.getButton() != MouseButton.SECONDARY);
        });
        plot.canvas.setOnMouseDragged(event -> pressedOn.ifPresent(span -> drag(event, span)));
        plot.canvas.setOnMouseReleased(event -> {
            if (selection.isVisible()) {
                pressedOn.ifPresent(span -> fire(new ChartEvent.Show(new Span(
                        time(span, Math.min(pressedAt, event.getX())),
                        time(span, Math.max(pressedAt, event.getX()))))));
            }
            selection.setVisible(false);
        });
        plot.canvas.setOnScroll(event -> plot.focus().map(Focus::span).ifPresent(span -> scroll(event, span)));
        plot.canvas.setOnContextMenuRequested(event -> plot.focus().ifPresent(focus -> {
            long time = time(focus.span(), event.getX());
            menu = Optional.of(new ContextMenu(
                    Ui.item("Zoom out", () -> fire(new ChartEvent.Zoom(2, time))),
                    Ui.item("Add a note here…", () -> fire(new ChartEvent.Annotate(time))),
                    Ui.item("Save as CSV…", () -> fire(new ChartEvent.SaveCsv(plot.title(), plot.csv(focus))))));
            menu.get().show(plot.canvas, event.getScreenX(), event.getScreenY());
        }));
    }

    Region selection() {
        return selection;
    }

    private void drag(MouseEvent event, Span span) {
        if (event.isShiftDown() || event.isMiddleButtonDown()) {
            selection.setVisible(false);
            fire(new ChartEvent.Show(Span.ending(
                    span.to()
                            - Math.round((event.getX() - pressedAt)
                                    / plot.plotWidth()
                                    * span.length().toMillis()),
                    span.length())));
            return;
        }
        double from = Math.max(plot.left, Math.min(pressedAt, event.getX()));
        double to = Math.min(plot.left + plot.plotWidth(), Math.max(pressedAt, event.getX()));
        selection.setVisible(to - from >= LEAST_DRAG);
        selection.resizeRelocate(
                plot.canvas.getLayoutX() + from,
                plot.canvas.getLayoutY() + plot.y(1),
                to - from,
                plot.bottom() - plot.y(1));
    }

    /** The plain wheel is left to scroll the page. */
    private void scroll(ScrollEvent event, Span span) {
        if (event.isShortcutDown() && event.getDeltaY() != 0) {
            fire(new ChartEvent.Zoom(event.getDeltaY() > 0 ? 0.8 : 1.25, time(span, event.getX())));
            event.consume();
        } else if (event.getDeltaX() != 0 && event.getDeltaY() == 0) {
            fire(new ChartEvent.Show(Span.ending(
                    span.to()
                            - Math.round(event.getDeltaX()
                                    / plot.plotWidth()
                                    * span.length().toMillis()),
                    span.length())));
            event.consume();
        }
    }

    private long time(Span span, double x) {
        return span.from()
                + Math.round(Math.max(0, Math.min(1, (x - plot.left) / plot.plotWidth()))
                        * span.length().toMillis());
    }

    private void fire(ChartEvent.Action action) {
        plot.fireEvent(new ChartEvent(action));
    }
}

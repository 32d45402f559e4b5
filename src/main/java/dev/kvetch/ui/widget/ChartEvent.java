package dev.kvetch.ui.widget;

import dev.kvetch.model.metric.Span;

/** What the user did on a chart over time. It bubbles up to the window, which acts for all charts at once. */
public final class ChartEvent extends javafx.event.Event {
    public static final javafx.event.EventType<ChartEvent> ANY =
            new javafx.event.EventType<>(javafx.event.Event.ANY, "KVETCH_CHART");
    private static final long serialVersionUID = 1;

    public sealed interface Wish {}

    public record Show(Span span) implements Wish {}

    public record Zoom(double factor, long around) implements Wish {}

    public record Annotate(long time) implements Wish {}

    public record SaveCsv(String title, String csv) implements Wish {}

    public final transient Wish wish;

    ChartEvent(Wish wish) {
        super(ANY);
        this.wish = wish;
    }
}

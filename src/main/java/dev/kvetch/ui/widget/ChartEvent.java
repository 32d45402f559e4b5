package dev.kvetch.ui.widget;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.topology.Scope;

/** What the user did on a chart over time. It bubbles up to the window, which acts for all charts at once. */
public final class ChartEvent extends javafx.event.Event {
    public static final javafx.event.EventType<ChartEvent> ANY =
            new javafx.event.EventType<>(javafx.event.Event.ANY, "KVETCH_CHART");
    private static final long serialVersionUID = 1;

    public sealed interface Action {}

    public record Show(Span span) implements Action {}

    public record Zoom(double factor, long around) implements Action {}

    /** Asks for the KPI's chart, enlarged. */
    public record Open(Scope scope, Kpi kpi) implements Action {}

    public record Annotate(long time) implements Action {}

    public record SaveCsv(String title, String csv) implements Action {}

    public final transient Action action;

    public ChartEvent(Action action) {
        super(ANY);
        this.action = action;
    }
}

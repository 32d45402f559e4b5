package dev.kvetch.ui.widget;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.ui.state.Background;
import dev.kvetch.ui.state.Session;
import java.util.Optional;
import java.util.OptionalLong;
import javafx.beans.property.SimpleDoubleProperty;
import javafx.scene.Node;

/** Opens a link of a chain: its chart, with what the number means. */
public final class LinkChart {
    private static final long LEAD = 60_000;

    private LinkChart() {}

    /** The chart reaches back to before the incident, whatever range is chosen elsewhere. */
    public static void show(Node anchor, Kpi kpi, Scope scope, Optional<Incident> incident, Session session) {
        long now = session.shown().map(Snapshot::time).orElseGet(session::now);
        long end = incident.map(Incident::closed)
                .filter(OptionalLong::isPresent)
                .map(closed -> Math.min(now, closed.getAsLong() + LEAD / 2))
                .orElse(now);
        Span span =
                new Span(Math.min(end - 2 * LEAD, incident.map(Incident::opened).orElse(end) - LEAD), end);
        session.archive()
                .ifPresent(archive -> Background.whenDone(
                        Background.run(() -> archive.at(scope, span, end < now)),
                        stored -> {
                            // Without history, as on a full disk, what is on the screen has to do.
                            Snapshot snapshot =
                                    stored.focus().orElseThrow().trend().isEmpty()
                                            ? session.shown().orElseGet(() -> session.veiled(stored))
                                            : session.veiled(stored);
                            if (anchor.getScene() != null) {
                                TimeChart chart = TimeChart.of(kpi, new SimpleDoubleProperty(Double.NaN));
                                chart.setPrefHeight(170);
                                chart.addEventHandler(ChartEvent.ANY, anchor::fireEvent);
                                chart.show(snapshot, session.theme.get(), session.times());
                                Explainer.show(anchor, kpi, snapshot.focus().orElseThrow(), chart);
                            }
                        },
                        session.notice::set));
    }
}

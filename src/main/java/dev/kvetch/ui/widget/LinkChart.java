package dev.kvetch.ui.widget;

import dev.kvetch.model.Kpi;
import dev.kvetch.model.Scope;
import dev.kvetch.monitor.Pipeline;
import dev.kvetch.ui.session.Session;
import java.time.Duration;
import javafx.beans.property.SimpleDoubleProperty;
import javafx.scene.Node;

/** Opens a link of a chain: its chart, with what the number means. */
public final class LinkChart {
    private LinkChart() {}

    /** The chart reaches back to before {@code since}, whatever range is chosen elsewhere. */
    public static void show(Node anchor, Kpi kpi, Scope scope, long since, Session session) {
        long needed = System.currentTimeMillis() - since + 30_000;
        Duration range = Session.RANGES.stream()
                .filter(one -> one.toMillis() >= needed)
                .findFirst()
                .orElse(Session.RANGES.get(Session.RANGES.size() - 1));
        session.peek(new Pipeline.View(scope, range), snapshot -> {
            if (anchor.getScene() != null) {
                TimeChart chart = TimeChart.of(kpi, new SimpleDoubleProperty(Double.NaN));
                chart.setPrefHeight(170);
                chart.show(snapshot, session.theme.get());
                Explainer.show(anchor, kpi, snapshot.focus().orElseThrow(), chart);
            }
        });
    }
}

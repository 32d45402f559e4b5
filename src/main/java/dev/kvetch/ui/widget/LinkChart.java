package dev.kvetch.ui.widget;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.present.wording.Times;
import dev.kvetch.ui.theme.Theme;
import javafx.beans.property.SimpleDoubleProperty;
import javafx.scene.Node;

/** Opens a link of a chain: its chart, with what the number means. */
public final class LinkChart {
    private LinkChart() {}

    public static void show(Node anchor, Kpi kpi, Snapshot snapshot, Theme theme, Times times) {
        if (anchor.getScene() != null) {
            TimeChart chart = TimeChart.of(kpi, new SimpleDoubleProperty(Double.NaN));
            chart.setPrefHeight(170);
            chart.addEventHandler(ChartEvent.ANY, anchor::fireEvent);
            chart.show(snapshot, theme, times);
            Explainer.show(anchor, kpi, snapshot.focus().orElseThrow(), chart);
        }
    }
}

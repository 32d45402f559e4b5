package dev.kvetch.ui.widget;

import dev.kvetch.model.kpi.Health;
import javafx.scene.layout.Region;

/** A thin bar for a share. */
public final class Meter extends Region {
    private final Region fill = Ui.styled(new Region(), "fill");
    private double share;

    public Meter() {
        getStyleClass().add("meter");
        getChildren().add(fill);
        setMinHeight(4);
        setPrefHeight(4);
        setMaxHeight(4);
    }

    /** An unknown share shows no bar at all, since an empty one would read as zero. */
    public void show(double newShare, Health health) {
        share = Math.max(0, Math.min(1, newShare));
        setVisible(!Double.isNaN(share));
        Ui.tone(this, health);
        requestLayout();
    }

    @Override
    protected double computePrefWidth(double height) {
        return 20;
    }

    @Override
    protected void layoutChildren() {
        fill.resizeRelocate(0, 0, share > 0 ? Math.max(2, snapSizeX(share * getWidth())) : 0, getHeight());
    }
}

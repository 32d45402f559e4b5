package dev.kvetch.ui.state;

import dev.kvetch.present.wording.Times;
import dev.kvetch.ui.theme.Theme;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.DoubleProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleDoubleProperty;
import javafx.beans.property.SimpleObjectProperty;

/** How this window looks, whatever it shows. */
public final class DisplaySettings {
    public final ObjectProperty<Theme> theme = new SimpleObjectProperty<>();
    public final BooleanProperty utc = new SimpleBooleanProperty();

    /** Whether the window is a wall display: large, live, and with no controls. */
    public final BooleanProperty wall = new SimpleBooleanProperty();

    /** The time under the pointer on any chart; NaN when it is on none. */
    public final DoubleProperty crosshair = new SimpleDoubleProperty(Double.NaN);

    private Times localTimes = Times.UTC;
    private Times times = Times.UTC;

    DisplaySettings() {
        utc.addListener((unused, before, now) -> times = now ? Times.UTC : localTimes);
    }

    /** @param inUtc whether to begin in UTC, without saving that as the preference */
    public void useZone(Times local, boolean inUtc) {
        localTimes = local;
        times = inUtc || utc.get() ? Times.UTC : local;
    }

    public Times times() {
        return times;
    }
}

package dev.kvetch.ui.screen.capacity;

import dev.kvetch.model.status.Snapshot;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.widget.TargetChoice;
import javafx.scene.Node;

/** How much load a server carries. */
public final class CapacityScreen implements Screen {
    private final SweepPane sweeps;

    public CapacityScreen(SweepViewModel model, TargetChoice.Source targets, DisplaySettings display) {
        sweeps = new SweepPane(model, targets, display);
    }

    @Override
    public Node node() {
        return sweeps.node();
    }

    @Override
    public void show(Snapshot snapshot) {
        sweeps.show(snapshot);
    }
}

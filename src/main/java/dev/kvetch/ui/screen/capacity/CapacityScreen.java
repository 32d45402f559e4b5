package dev.kvetch.ui.screen.capacity;

import dev.kvetch.model.status.Snapshot;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.widget.Tabs;
import dev.kvetch.ui.widget.TargetChoice;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.Optional;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/** How much load can be carried: predicted from ordinary traffic, or measured by a sweep. */
public final class CapacityScreen implements Screen {
    private enum Tab {
        HEADROOM("Headroom", "Predicted from ordinary traffic. No load is sent."),
        SWEEP("Sweep", "Measured by raising the load on one server, step by step.");

        final String title;
        final String meaning;

        Tab(String title, String meaning) {
            this.title = title;
            this.meaning = meaning;
        }
    }

    private final PlanViewModel plans;
    private final PlanPane headroom;
    private final SweepPane sweeps;
    private final Tabs<Tab> tabs = new Tabs<>(List.of(Tab.values()), tab -> tab.title, this::open);
    private final Label meaning = Ui.label("", "muted");
    private final StackPane body = Ui.growing(new StackPane());
    private final VBox root = new VBox(Ui.GAP, Ui.row(12, tabs, meaning), body);
    private Tab opened = Tab.HEADROOM;
    private Optional<Snapshot> shown = Optional.empty();

    public CapacityScreen(
            PlanViewModel plans, SweepViewModel model, TargetChoice.Source targets, DisplaySettings display) {
        this.plans = plans;
        headroom = new PlanPane(plans, display);
        sweeps = new SweepPane(model, targets, display);
        body.setMinSize(0, 0);
        body.setPrefHeight(0);
        tabs.choose(opened);
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        shown = Optional.of(snapshot);
        tabs.offer(Tab.SWEEP, plans.offersSweeps());
        if (plans.takeRequest() || !plans.offersSweeps()) {
            opened = Tab.HEADROOM;
        }
        if (plans.takeSweepRequest()) {
            opened = Tab.SWEEP;
        }
        tabs.choose(opened);
    }

    private void open(Tab tab) {
        opened = tab;
        meaning.setText(tab.meaning);
        Node pane = tab == Tab.SWEEP ? sweeps.node() : headroom;
        if (!body.getChildren().contains(pane)) {
            body.getChildren().setAll(pane);
        }
        if (tab == Tab.SWEEP) {
            shown.ifPresent(sweeps::show);
        } else {
            shown.ifPresent(headroom::show);
        }
    }
}

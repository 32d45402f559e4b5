package dev.kvetch.ui.screen.training;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.sim.InjectedFault;
import dev.kvetch.sim.Remedy;
import dev.kvetch.sim.SimulatedFleet;
import dev.kvetch.training.fleet.SimulatedSource;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.widget.TimeChart;
import dev.kvetch.ui.widget.Ui;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javafx.animation.Animation;
import javafx.animation.KeyFrame;
import javafx.animation.Timeline;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ButtonBase;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.ToggleButton;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import javafx.stage.Stage;

/** The inside of one replica, between the controls that inject faults and those that apply remedies. */
final class SimulatorPane implements Screen {
    /** Below this height there is no room for the charts, which the Overview has too. */
    private static final double TALL = 620;

    private final TrainingViewModel training;
    private final DisplaySettings display;
    private final ComboBox<String> replica = Ui.named("sim-replica", Ui.styled(Ui.keepWidth(new ComboBox<>()), "slim"));
    private final ReplicaView view = Ui.named("replica-view", new ReplicaView(replica));
    private final FleetForm form;
    private final Map<InjectedFault, ToggleButton> faultButtons = new EnumMap<>(InjectedFault.class);
    private final Map<Remedy, Button> remedyButtons = new EnumMap<>(Remedy.class);
    private final Label faultNote = Ui.label("", "muted", "small");
    private final Label remedyNote = Ui.named("remedy-note", Ui.label("", "muted", "small"));
    private final List<TimeChart> charts;
    private final GridPane chartRow;
    private final HBox controls;
    private final Node notRunning;
    private final Node hidden = Ui.emptyState(
            "Hidden during a drill",
            "The controls would give the fault away. Use the screens that a real fleet would give you.");
    private final StackPane root;
    private final Timeline frames = new Timeline(new KeyFrame(javafx.util.Duration.millis(100), event -> animate()));

    SimulatorPane(TrainingViewModel training, DisplaySettings display) {
        this.training = training;
        this.display = display;
        form = new FleetForm(training);
        replica.setAccessibleText("Replica");
        replica.setOnAction(event -> showControls());
        for (InjectedFault fault : InjectedFault.values()) {
            ToggleButton button =
                    Ui.named("fault-" + Ui.id(fault.name()), Ui.styled(new ToggleButton(fault.label()), "chip"));
            button.setOnAction(event -> turn(fault, button.isSelected()));
            faultButtons.put(fault, button);
        }
        for (Remedy remedy : Remedy.values()) {
            Button button =
                    Ui.named("remedy-" + Ui.id(remedy.name()), Ui.button(remedy.label(), () -> apply(remedy), "chip"));
            button.setTooltip(new Tooltip(remedy.effect()));
            remedyButtons.put(remedy, button);
        }
        charts = List.of(
                TimeChart.of(Kpi.TTFT, display.crosshair),
                TimeChart.of(Kpi.ITL, display.crosshair),
                TimeChart.of(Kpi.OUTPUT_TOKENS, display.crosshair));
        charts.forEach(chart -> chart.setPrefHeight(168));
        chartRow = Ui.columns(charts.size(), charts);
        chartRow.setMinHeight(168);
        GridPane actions = Ui.columns(
                2,
                List.of(
                        group("faults", faultNote, faultButtons.values()),
                        group("remedies", remedyNote, remedyButtons.values())));
        actions.setMinHeight(Region.USE_PREF_SIZE);
        VBox right = Ui.growing(new VBox(Ui.GAP, Ui.growing(view), chartRow, actions));
        right.setPrefWidth(0);
        right.setMinWidth(0);
        Region side = Ui.formCard(form);
        side.setMinWidth(264);
        side.setPrefWidth(264);
        controls = new HBox(Ui.GAP, side, right);
        notRunning = Ui.emptyState(
                "A fleet that you can break",
                "Turn up its traffic, inject faults and try remedies, and watch every request pass through a replica. It needs no GPU and no network.",
                Ui.named(
                        "training-start",
                        Ui.button(
                                "Start the simulator",
                                () -> training.startSandbox(TrainingViewModel.Tab.SIMULATOR),
                                "accent")));
        root = new StackPane(controls, notRunning, hidden);
        root.heightProperty()
                .addListener((unused, before, height) -> Ui.present(chartRow, height.doubleValue() >= TALL));
        frames.setCycleCount(Animation.INDEFINITE);
        training.onLeave(() -> remedyNote.setText(""));
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        hidden.setVisible(training.hidesVerdict());
        Ui.present(controls, simulator().isPresent());
        notRunning.setVisible(!hidden.isVisible() && !controls.isVisible());
        simulator().ifPresent(simulator -> {
            if (!replica.getItems().equals(simulator.fleet().replicas())) {
                int chosen = replica.getSelectionModel().getSelectedIndex();
                replica.getItems().setAll(simulator.fleet().replicas());
                replica.getSelectionModel()
                        .select(chosen >= 0 && chosen < replica.getItems().size() ? chosen : 0);
            }
            showControls();
            if (chartRow.isVisible()) {
                charts.forEach(chart -> chart.show(snapshot, display.theme.get(), display.times()));
            }
            frames.play();
        });
    }

    private static VBox group(String name, Label note, Collection<? extends ButtonBase> buttons) {
        FlowPane flow = new FlowPane(5, 5);
        flow.getChildren().addAll(buttons);
        return Ui.named(
                name,
                Ui.styled(
                        new VBox(
                                7,
                                Ui.row(10, Ui.keepWidth(Ui.label(Text.capitalised(name), "strong")), Ui.spacer(), note),
                                flow),
                        "card"));
    }

    private void showControls() {
        simulator().map(SimulatedSource::fleet).ifPresent(fleet -> {
            faultButtons.forEach((fault, button) -> {
                button.setSelected(fault.isOn(fleet, chosen(fleet)));
                Ui.present(button, fault.appliesTo(fleet));
                button.setText(fault.label()
                        + (fault.affectsOneReplica() && fleet.replicas().size() > 1 ? " ¹" : ""));
            });
            remedyButtons.forEach((remedy, button) -> Ui.present(button, remedy.appliesTo(fleet)));
            faultNote.setText(
                    fleet.replicas().size() > 1
                            ? "¹ affects " + fleet.replicas().get(chosen(fleet)) + " alone"
                            : "");
            form.show(fleet);
        });
    }

    private void turn(InjectedFault fault, boolean on) {
        simulator().ifPresent(simulator -> {
            fault.turn(on, simulator.fleet(), chosen(simulator.fleet()));
            simulator.note(fault.label() + (on ? "" : " ends"));
            showControls();
        });
    }

    private void apply(Remedy remedy) {
        simulator().ifPresent(simulator -> {
            remedyNote.setText(simulator
                    .apply(remedy, chosen(simulator.fleet()))
                    .map(why -> "No change: " + why)
                    .orElse(remedy.label() + (remedy.actsOnOneReplica() ? " " + replica.getValue() : "") + ": done"));
            showControls();
        });
    }

    /** It stops when it is out of sight, and the next snapshot that it is shown starts it again. */
    private void animate() {
        if (simulator().isEmpty()
                || root.getScene() == null
                || (root.getScene().getWindow() instanceof Stage stage
                        && (stage.isIconified() || !stage.isShowing()))) {
            frames.stop();
        } else {
            simulator()
                    .map(SimulatedSource::fleet)
                    .ifPresent(fleet -> view.show(fleet.engineState(chosen(fleet)), display.theme.get()));
        }
    }

    private int chosen(SimulatedFleet fleet) {
        return Math.max(
                0,
                Math.min(
                        fleet.replicas().size() - 1, replica.getSelectionModel().getSelectedIndex()));
    }

    private Optional<SimulatedSource> simulator() {
        return training.simulator().filter(simulator -> !training.hidesVerdict());
    }
}

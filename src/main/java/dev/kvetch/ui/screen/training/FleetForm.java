package dev.kvetch.ui.screen.training;

import dev.kvetch.config.file.Home;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.text.Text;
import dev.kvetch.sim.EngineKind;
import dev.kvetch.sim.GpuModel;
import dev.kvetch.sim.Knob;
import dev.kvetch.sim.ModelSize;
import dev.kvetch.sim.Scenario;
import dev.kvetch.sim.SimulatedFleet;
import dev.kvetch.sim.SimulatedHardware;
import dev.kvetch.ui.widget.Ui;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.stream.Stream;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.Separator;
import javafx.scene.control.Slider;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** The simulated fleet's hardware and model, which restart it when changed, and its traffic, which does not. */
final class FleetForm extends VBox {
    private static final String FROM_A_FILE = "From a file…";

    private final TrainingViewModel training;
    private final ComboBox<String> scenario = Ui.named("sim-scenario", new ComboBox<>());
    private final ComboBox<GpuModel> card = Ui.named("sim-gpu", Ui.choice(List.of(GpuModel.values()), GpuModel::label));
    private final ComboBox<ModelSize> model =
            Ui.named("sim-model", Ui.choice(List.of(ModelSize.values()), ModelSize::label));
    private final ComboBox<EngineKind> engineKind =
            Ui.named("sim-engine", Ui.choice(List.of(EngineKind.values()), EngineKind::label));
    private final Label facts = Ui.named("sim-facts", Ui.paragraph("", "muted", "small"));
    private final List<Dial> dials = List.of(
            new Dial("Arrivals per replica", Knob.RATE, Unit.PER_SECOND, 0.1, 50),
            new Dial("Prompt, without the prefix", Knob.USER_TOKENS, Unit.TOKENS, 20, 16_000),
            new Dial("Answer", Knob.OUTPUT_TOKENS, Unit.TOKENS, 10, 2000),
            new Dial("Prompts that share a prefix", Knob.SHARED, Unit.RATIO, 0, 1));
    private @Nullable SimulatedFleet shown;

    /** While it is set, a control is following the fleet and must not steer it. */
    private boolean following;

    /** A slider, logarithmic unless it starts at 0. */
    private final class Dial {
        final Knob knob;
        final Unit unit;
        final boolean linear;
        final Slider slider;
        final Label value = Ui.keepWidth(Ui.label("", "strong"));
        final VBox box;

        Dial(String name, Knob knob, Unit unit, double least, double most) {
            this.knob = knob;
            this.unit = unit;
            linear = least == 0;
            slider = Ui.named("dial-" + Ui.id(knob.name()), new Slider(place(least), place(most), place(least)));
            slider.setBlockIncrement((slider.getMax() - slider.getMin()) / 40);
            slider.setAccessibleText(name);
            slider.valueProperty().addListener((unused, before, now) -> {
                if (!following && shown != null) {
                    // Two digits, so that it is just what the label says.
                    double wanted = linear
                            ? Math.rint(100 * now.doubleValue()) / 100
                            : BigDecimal.valueOf(Math.exp(now.doubleValue()))
                                    .round(new MathContext(2))
                                    .doubleValue();
                    shown.set(knob, SimulatedFleet.ALL, wanted);
                    value.setText(unit.format(wanted));
                }
            });
            box = new VBox(2, Ui.row(6, Ui.label(name, "muted", "small"), Ui.spacer(), value), slider);
        }

        void follow(double setting) {
            if (!slider.isValueChanging()) {
                slider.setValue(place(setting));
                value.setText(unit.format(setting));
            }
        }

        private double place(double setting) {
            return linear ? setting : Math.log(Math.max(1e-3, setting));
        }
    }

    FleetForm(TrainingViewModel training) {
        super(9);
        this.training = training;
        scenario.setVisibleRowCount(14);
        scenario.setOnAction(event -> startOver(true));
        Stream.of(card, model, engineKind).forEach(choice -> choice.setOnAction(event -> startOver(false)));
        VBox traffic = Ui.named("traffic", new VBox(9));
        dials.forEach(dial -> traffic.getChildren().add(dial.box));
        getChildren()
                .addAll(
                        Ui.label("Traffic", "strong"),
                        traffic,
                        new Separator(),
                        Ui.label("Fleet", "strong"),
                        Ui.columns(2, List.of(Ui.field("GPU", card), Ui.field("Model", model))),
                        Ui.field("Scenario", scenario),
                        Ui.field("Metrics format", engineKind),
                        facts);
    }

    void show(SimulatedFleet fleet) {
        following = true;
        Scenario running = fleet.scenario();
        if (!fleet.equals(shown)) {
            shown = fleet;
            scenario.getItems()
                    .setAll(Stream.concat(
                                    Stream.concat(
                                                    Scenario.files(training.home).stream()
                                                            .map(Home.Resource::id),
                                                    Stream.of(running.id()))
                                            .distinct(),
                                    Stream.of(FROM_A_FILE))
                            .toList());
            card.setValue(running.hardware().card());
            model.setValue(running.hardware().model());
            engineKind.setValue(running.engineKind());
        }
        if (!scenario.isShowing()) {
            scenario.setValue(running.id());
        }
        dials.forEach(dial -> dial.follow(fleet.setting(dial.knob, 0)));
        String text = Text.count(fleet.replicas().size(), "replica") + " on "
                + Text.count(
                        (long) running.hardware().cards() * running.layout().ranks(), "GPU") + " each.";
        if (fleet.setting(Knob.PREFIX_TOKENS, 0) > 0) {
            text += " Prompts share a prefix of " + Unit.TOKENS.format(fleet.setting(Knob.PREFIX_TOKENS, 0)) + ".";
        }
        if (fleet.setting(Knob.KV_TOKENS, 0) > 0) {
            text += " The scenario keeps the KV pool small.";
        }
        facts.setText(text);
        following = false;
    }

    private void startOver(boolean newScenario) {
        if (following || shown == null) {
            return;
        }
        Scenario running = shown.scenario();
        if (!newScenario) {
            training.play(
                    () -> running.on(new SimulatedHardware(card.getValue(), model.getValue()), engineKind.getValue()));
        } else if (scenario.getValue().equals(FROM_A_FILE)) {
            Ui.chooseFile(this, "Open a scenario", "*.yaml", "*.yml")
                    .ifPresent(file -> training.play(() -> {
                        Home.Resource read = Home.Resource.of(file);
                        return Scenario.read(read.id(), read.yaml());
                    }));
        } else {
            String name = scenario.getValue();
            training.play(() -> Scenario.named(name, training.home));
        }
    }
}

package dev.kvetch.ui.screen.capacity;

import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.site.ProbePlan;
import dev.kvetch.config.site.SweepPlan;
import dev.kvetch.config.site.Target;
import dev.kvetch.config.workload.BodyFields;
import dev.kvetch.config.workload.Workload;
import dev.kvetch.model.result.LoadKind;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.result.SweepTerms;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.ui.widget.TargetChoice;
import dev.kvetch.ui.widget.Ui;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javafx.collections.FXCollections;
import javafx.geometry.Insets;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.VBox;

/** The load to send. The SLO and the price start as the site's. */
final class SweepForm extends VBox {

    private final TargetChoice target;
    private final ComboBox<LoadKind> kind = new ComboBox<>(FXCollections.observableArrayList(LoadKind.values()));
    private final TextField steps = Ui.named("sweep-steps", new TextField());
    private final TextField most = new TextField();
    private final TextField length = Ui.named("sweep-length", new TextField(Quantities.format(SweepPlan.USUAL_LENGTH)));
    private final TextField warmUp =
            Ui.named("sweep-warm-up", new TextField(Quantities.format(SweepPlan.USUAL_WARM_UP)));
    private final TextField timeout = new TextField("60 s");
    private final TextField seed = new TextField();
    private final TextField body = new TextField();
    private final WorkloadForm requests = new WorkloadForm();
    private final TermsForm terms = new TermsForm("sweep", false);
    private List<ReplicaStatus> replicas = List.of();
    private boolean isShort;

    SweepForm(TargetChoice.Source targets) {
        super(9);

        target = new TargetChoice(targets, true);
        kind.setConverter(Ui.naming(LoadKind::label));
        kind.valueProperty()
                .addListener((unused, before, now) -> most.setText(String.valueOf((int) SweepPlan.usualMost(now))));
        kind.setValue(LoadKind.CONCURRENCY);
        steps.setPromptText("Doubling");
        seed.setPromptText("Any");
        body.setPromptText("{\"temperature\": 0}");
        most.disableProperty().bind(steps.textProperty().isNotEmpty());
        getChildren()
                .addAll(
                        Ui.field("Target", Ui.named("sweep-target", target.name)),
                        Ui.field("Model", Ui.named("sweep-model", target.model)),
                        Ui.columns(
                                2,
                                List.of(
                                        Ui.field("API", target.api),
                                        Ui.field("Step through", kind),
                                        Ui.field("Steps, as 1, 4, 16", steps),
                                        Ui.field("Up to", most),
                                        Ui.field("Step time", length),
                                        Ui.field("Warm-up", warmUp))),
                        requests,
                        heading("SLO and sign-off"),
                        terms,
                        heading("Each request"),
                        Ui.columns(2, List.of(Ui.field("Time-out", timeout), Ui.field("Seed", seed))),
                        Ui.field("More fields, as JSON", body));
    }

    private static Label heading(String text) {
        Label heading = Ui.heading(text);
        heading.setPadding(new Insets(6, 0, 0, 0));
        return heading;
    }

    void show(Snapshot snapshot, Function<List<ReplicaStatus>, SweepTerms> usual) {
        replicas = snapshot.replicas();
        target.show(snapshot, 0);
        requests.show(snapshot);
        Set<String> loaded = engines();
        terms.suggest(usual.apply(replicas.stream()
                .filter(replica -> loaded.contains(replica.name()))
                .toList()));
    }

    /** @throws ConfigException naming the field that is wrong */
    Callable<SweepPlan> plan(BiFunction<Scope, Duration, Supplier<Workload>> seen) {
        LoadKind by = kind.getValue();
        Target aimed = target.target();
        ProbeSpec spec = target.spec("", 0, 1, Ui.read("Time-out", timeout, ProbePlan::parseTimeout));
        List<Double> loads = Ui.read("Steps", steps, text -> SweepPlan.parseSteps(by, text));
        double top = loads.isEmpty() ? Ui.read("Up to", most, text -> SweepPlan.parseLoad(by, text)) : 0;
        Duration warming = Ui.read("Warm-up", warmUp, SweepPlan::parseWarmUp);
        Duration measuring = Ui.read("Step time", length, SweepPlan::parseLength);
        Supplier<Workload> workload = requests.workload(seen);
        SweepTerms judgedBy = terms.terms();
        BodyFields fields = Ui.read("More fields", body, BodyFields::parse);
        int chosen = Ui.read(
                "Seed",
                seed,
                text -> text.isBlank() ? SweepPlan.anySeed() : Quantities.whole(text, 0, SweepPlan.MOST_SEED));
        return () -> new SweepPlan(
                aimed, spec, workload.get(), fields, chosen, by, loads, top, warming, measuring, judgedBy);
    }

    /** The replicas that will carry the load: the target, or behind a gateway those of the model, or else all. */
    Set<String> engines() {
        Optional<ReplicaStatus> aimed =
                target.replica().filter(replica -> !replica.engine().equals(ReplicaStatus.UNKNOWN_ENGINE));
        String model = target.model.getEditor().getText().strip();
        boolean known = replicas.stream()
                .anyMatch(replica -> !model.isEmpty() && replica.model().equals(model));
        return aimed.isPresent()
                ? Set.of(aimed.get().name())
                : replicas.stream()
                        .filter(replica -> target.replica().isPresent()
                                && (!known || replica.model().equals(model)))
                        .map(ReplicaStatus::name)
                        .collect(Collectors.toSet());
    }

    /** A class has a minute for a sweep, and a simulated engine is steady enough for short steps. */
    void keepShort(boolean wanted) {
        if (wanted != isShort) {
            isShort = wanted;
            steps.setText(wanted ? "2, 8, 16, 32, 64" : "");
            length.setText(wanted ? "10 s" : Quantities.format(SweepPlan.USUAL_LENGTH));
            warmUp.setText(wanted ? "3 s" : Quantities.format(SweepPlan.USUAL_WARM_UP));
        }
    }
}

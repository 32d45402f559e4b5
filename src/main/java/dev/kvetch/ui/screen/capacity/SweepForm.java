package dev.kvetch.ui.screen.capacity;

import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.site.ProbePlan;
import dev.kvetch.config.site.PromptFile;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.SweepPlan;
import dev.kvetch.config.site.Target;
import dev.kvetch.config.site.Workload;
import dev.kvetch.model.result.LoadKind;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.ui.widget.TargetChoice;
import dev.kvetch.ui.widget.Ui;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.collections.FXCollections;
import javafx.scene.Node;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.VBox;
import javafx.stage.FileChooser;

/** The load to send. The SLO and the price are the site's. */
final class SweepForm extends VBox {

    private final TargetChoice target;
    private final ComboBox<LoadKind> kind = new ComboBox<>(FXCollections.observableArrayList(LoadKind.values()));
    private final TextField steps = Ui.named("sweep-steps", new TextField());
    private final TextField most = new TextField();
    private final TextField length = Ui.named("sweep-length", new TextField(Quantities.format(SweepPlan.USUAL_LENGTH)));
    private final TextField warmUp =
            Ui.named("sweep-warm-up", new TextField(Quantities.format(SweepPlan.USUAL_WARM_UP)));
    private final TextField promptTokens = new TextField(String.valueOf(SweepPlan.USUAL_PROMPT_TOKENS));
    private final TextField maxTokens =
            Ui.named("sweep-max-tokens", new TextField(String.valueOf(SweepPlan.USUAL_MAX_TOKENS)));
    private final TextField shared = new TextField("0%");
    private final TextField file = Ui.growing(new TextField());
    private final TextField timeout = new TextField("60 s");
    private final TextField gpus = new TextField();
    private final Label sloNote = Ui.paragraph("", "muted", "small");

    private List<ReplicaStatus> replicas = List.of();

    SweepForm(TargetChoice.Source targets, Node actions) {
        super(9);

        target = new TargetChoice(targets, true);
        kind.setConverter(Ui.naming(LoadKind::label));
        kind.valueProperty()
                .addListener((unused, before, now) -> most.setText(String.valueOf((int) SweepPlan.usualMost(now))));
        kind.setValue(LoadKind.CONCURRENCY);
        steps.setPromptText("Doubling");
        file.setPromptText("JSON Lines");
        file.setAccessibleText("A file of prompts");
        gpus.setPromptText("If known");
        most.disableProperty().bind(steps.textProperty().isNotEmpty());
        Stream.of(promptTokens, shared)
                .forEach(field ->
                        field.disableProperty().bind(file.textProperty().isNotEmpty()));
        getChildren()
                .addAll(
                        Ui.field("Target", Ui.named("sweep-target", target.name)),
                        Ui.columns(
                                2,
                                List.of(
                                        Ui.field("Model", target.model),
                                        Ui.field("API", target.api),
                                        Ui.field("Step through", kind),
                                        Ui.field("Steps, as 1, 4, 16", steps))),
                        Ui.columns(
                                3,
                                List.of(
                                        Ui.field("Up to", most),
                                        Ui.field("Step time", length),
                                        Ui.field("Warm-up", warmUp),
                                        Ui.field("Prompt tokens", promptTokens),
                                        Ui.field("Max tokens", maxTokens),
                                        Ui.field("Shared prefix", shared))),
                        Ui.field("Or a file of prompts", Ui.row(8, file, Ui.button("Choose…", this::browse))),
                        Ui.columns(3, List.of(Ui.field("Time-out", timeout), Ui.field("GPUs", gpus))),
                        actions,
                        sloNote);
    }

    void show(Snapshot snapshot, Site site) {
        replicas = snapshot.replicas();
        target.show(snapshot, 0);
        sloNote.setText("It is judged by the site's " + snapshot.slo().name() + " SLO"
                + (site.gpuPrice().isPresent() ? " and price" : ", and has no price for its cost")
                + ". Both are set in Settings.");
    }

    /** @throws ConfigException naming the field that is wrong */
    Callable<SweepPlan> plan(Site site) {
        LoadKind by = kind.getValue();
        Target aimed = target.target();
        String path = file.getText().strip();
        ProbeSpec spec = target.spec(
                "",
                path.isEmpty() ? Ui.wholeNumber("Prompt tokens", promptTokens, ProbeSpec.MOST_PROMPT_TOKENS) : 1,
                Ui.wholeNumber("Max tokens", maxTokens, ProbeSpec.MOST_TOKENS),
                Ui.read("Time-out", timeout, ProbePlan::parseTimeout));
        double share = path.isEmpty() ? Ui.read("Shared prefix", shared, Quantities::ratio) : 0;
        List<Double> loads = Ui.read("Steps", steps, text -> SweepPlan.parseSteps(by, text));
        double top = loads.isEmpty() ? Ui.read("Up to", most, text -> SweepPlan.parseLoad(by, text)) : 0;
        Duration warming = Ui.read("Warm-up", warmUp, SweepPlan::parseWarmUp);
        Duration measuring = Ui.read("Step time", length, SweepPlan::parseLength);
        OptionalDouble count =
                gpus.getText().isBlank() ? OptionalDouble.empty() : Ui.read("GPUs", gpus, SweepPlan::parseGpus);
        // A file may be large, so it is read away from the window's thread.
        return () -> new SweepPlan(
                aimed,
                spec,
                path.isEmpty() ? new Workload.Generated(spec.promptTokens(), share) : PromptFile.read(Path.of(path)),
                by,
                loads,
                top,
                warming,
                measuring,
                site.slo(),
                site.gpuPrice(),
                count);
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

    private void browse() {
        FileChooser chooser = new FileChooser();
        chooser.setTitle("A file of prompts");
        Optional.ofNullable(chooser.showOpenDialog(getScene().getWindow()))
                .ifPresent(chosen -> file.setText(chosen.toString()));
    }
}

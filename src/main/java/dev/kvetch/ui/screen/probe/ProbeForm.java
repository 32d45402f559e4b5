package dev.kvetch.ui.screen.probe;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.site.CanaryPlan;
import dev.kvetch.config.site.ProbePlan;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.result.Pairing;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.ui.state.ProbeRequest;
import dev.kvetch.ui.widget.TargetChoice;
import dev.kvetch.ui.widget.Ui;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import javafx.collections.FXCollections;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.Separator;
import javafx.scene.control.TextArea;
import javafx.scene.control.TextField;
import javafx.scene.layout.VBox;

/** What to send, and to whom. */
final class ProbeForm extends VBox {
    private final ProbeViewModel probes;
    private final ComboBox<Pairing> pairing =
            Ui.named("probe-pairing", new ComboBox<>(FXCollections.observableArrayList(Pairing.values())));
    private final Label question = Ui.paragraph("", "muted", "small");
    private final TargetChoice subject;
    private final TargetChoice other;
    private final VBox subjectField;
    private final VBox otherField;
    private Optional<String> proxy = Optional.empty();
    private boolean aiming;
    private final TextArea prompt = Ui.named("probe-prompt", Ui.textArea());
    private final VBox promptField = Ui.field("Prompt", prompt);
    private final TextField promptTokens = new TextField();
    private final TextField maxTokens = Ui.named("probe-max-tokens", new TextField());
    private final TextField timeout = new TextField("60 s");
    private final TextField count = Ui.named("probe-count", new TextField());
    private final TextField atOnce = new TextField("1");
    private final CheckBox canary = Ui.named("probe-canary", new CheckBox("Keep a canary on it"));
    private final TextField budget = new TextField();
    private final Label canaryNote = Ui.paragraph("", "muted", "small");
    private Optional<Target> canaryShownFor = Optional.empty();

    /** @param actions the buttons, and what else stands between the request and the canary */
    ProbeForm(ProbeViewModel probes, Node actions) {
        super(9);
        this.probes = probes;
        subject = new TargetChoice(probes.targets, true);
        other = new TargetChoice(probes.targets, false);
        subjectField = Ui.field("", Ui.named("probe-target", subject.name));
        otherField = Ui.field("", Ui.named("probe-against", other.name));
        pairing.setConverter(Ui.naming(Pairing::label));
        pairing.setMaxWidth(Double.MAX_VALUE);
        pairing.setAccessibleText("Kind of probe");
        pairing.valueProperty().addListener((unused, before, now) -> fit(now));
        pairing.setValue(Pairing.NONE);
        prompt.setWrapText(true);
        prompt.setPrefRowCount(2);
        prompt.setMinHeight(56);
        prompt.setPromptText("Leave empty for a fresh prompt, which misses the prefix cache");
        promptTokens.disableProperty().bind(prompt.textProperty().isNotEmpty().and(promptField.visibleProperty()));
        budget.setPrefColumnCount(5);
        budget.setAccessibleText("The canary's tokens an hour");
        canary.setOnAction(event -> applyCanary());
        budget.setOnAction(event -> applyCanary());
        budget.focusedProperty().addListener((unused, before, focused) -> {
            if (!focused) {
                applyCanary();
            }
        });
        subject.name.valueProperty().addListener((unused, before, now) -> showCanary());
        getChildren()
                .addAll(
                        pairing,
                        question,
                        subjectField,
                        otherField,
                        Ui.field("Model", subject.model),
                        promptField,
                        Ui.columns(
                                3,
                                List.of(
                                        Ui.field("Prompt tokens", promptTokens),
                                        Ui.field("Max tokens", maxTokens),
                                        Ui.field("Time-out", timeout))),
                        Ui.columns(
                                2,
                                List.of(
                                        Ui.columns(
                                                2, List.of(Ui.field("Requests", count), Ui.field("At once", atOnce))),
                                        Ui.field("API", subject.api))),
                        actions,
                        new Separator(),
                        Ui.row(
                                6,
                                Ui.keepWidth(canary),
                                Ui.spacer(),
                                budget,
                                Ui.keepWidth(Ui.label("tok/h", "muted", "small"))),
                        canaryNote);
    }

    void show(Snapshot snapshot) {
        subject.show(snapshot, 0);
        other.show(snapshot, 1);
        proxy = snapshot.replicas().stream()
                .filter(one -> one.engine().equals(ReplicaStatus.UNKNOWN_ENGINE)
                        && subject.name.getItems().contains(one.name()))
                .map(ReplicaStatus::name)
                .findFirst();
        showCanary();
    }

    /** Sets the form to the pair that would confirm the cause, as far as the site has the targets for it. */
    Pairing aim(ProbeRequest request, Snapshot snapshot) {
        String model =
                snapshot.replica(request.replica()).map(ReplicaStatus::model).orElse("");
        List<ReplicaStatus> others = snapshot.replicas().stream()
                .filter(one -> !one.name().equals(request.replica())
                        && subject.name.getItems().contains(one.name()))
                .sorted(Comparator.comparing(ReplicaStatus::health))
                .toList();
        Optional<String> peer = others.stream()
                .filter(one -> !model.isEmpty() && one.model().equals(model) && one.health() == Health.FINE)
                .map(ReplicaStatus::name)
                .findFirst();
        // A gateway serves the API and shows no batch of its own.
        Optional<String> gateway = others.stream()
                .filter(one -> one.engine().equals(ReplicaStatus.UNKNOWN_ENGINE)
                        && one.problem()
                                .filter(problem -> problem.kind() != Problem.Kind.NO_METRICS)
                                .isEmpty())
                .map(ReplicaStatus::name)
                .findFirst();
        Optional<String> engine = others.stream()
                .filter(one -> !one.engine().equals(ReplicaStatus.UNKNOWN_ENGINE)
                        && one.problem().isEmpty())
                .map(ReplicaStatus::name)
                .findFirst();
        Pairing wanted = request.cause().map(Pairing::confirming).orElse(Pairing.NONE);
        subject.name.setValue(request.replica());
        if (request.cause().equals(Optional.of(Cause.GATEWAY)) && engine.isPresent()) {
            other.name.setValue(engine.get());
        } else if (wanted == Pairing.GATEWAY && gateway.isPresent()) {
            subject.name.setValue(gateway.get());
            other.name.setValue(request.replica());
        } else if (wanted.needsSecondTarget()) {
            peer.ifPresent(other.name::setValue);
            wanted = peer.isPresent() ? Pairing.PEER : Pairing.NONE;
        }
        aiming = true;
        pairing.setValue(wanted);
        if (request.cause().isPresent()) {
            fit(wanted);
        }
        aiming = false;
        return wanted;
    }

    void choose(Pairing kind) {
        pairing.setValue(kind);
    }

    /** @throws ConfigException naming the field that is wrong */
    ProbePlan plan() {
        Pairing kind = pairing.getValue();
        boolean typed = promptTokens.isDisabled() && !prompt.getText().isBlank();
        int concurrency = kind == Pairing.NONE ? Ui.wholeNumber("At once", atOnce, ProbePlan.MOST_AT_ONCE) : 1;
        String text = typed ? prompt.getText().strip() : "";
        int tokens = typed ? 0 : Ui.wholeNumber("Prompt tokens", promptTokens, ProbeSpec.MOST_PROMPT_TOKENS);
        return new ProbePlan(
                kind,
                subject.target(),
                kind.needsSecondTarget() ? Optional.of(other.target()) : Optional.empty(),
                subject.spec(
                        text,
                        tokens,
                        Ui.wholeNumber("Max tokens", maxTokens, ProbeSpec.MOST_TOKENS),
                        Ui.read("Time-out", timeout, ProbePlan::parseTimeout)),
                Math.max(concurrency, Ui.wholeNumber("Requests", count, ProbePlan.MOST_REQUESTS)),
                concurrency);
    }

    private void fit(Pairing kind) {
        question.setText(kind.question()
                + (kind == Pairing.FREEZE
                        ? " If it does, it freezes your users' answers too."
                        : " Probes are real requests, and the engine counts them."));
        ((Label) subjectField.getChildren().get(0))
                .setText(
                        switch (kind) {
                            case GATEWAY -> "Gateway";
                            case PEER -> "Suspect";
                            default -> "Target";
                        });
        ((Label) otherField.getChildren().get(0))
                .setText(kind == Pairing.GATEWAY ? "A replica behind it" : "A healthy peer");
        Ui.present(otherField, kind.needsSecondTarget());
        // The target that was chosen is most likely the replica, which must not be taken for the gateway.
        proxy.filter(name -> kind == Pairing.GATEWAY && !aiming && !name.equals(subject.name.getValue()))
                .ifPresent(name -> {
                    other.name.setValue(subject.name.getValue());
                    subject.name.setValue(name);
                });
        Ui.present(promptField, kind == Pairing.NONE);
        promptTokens.setText(String.valueOf(kind.usualPromptTokens()));
        maxTokens.setText(String.valueOf(kind.usualMaxTokens()));
        count.setText(String.valueOf(kind.usualCount()));
        atOnce.setText("1");
        atOnce.setDisable(kind != Pairing.NONE);
    }

    private void showCanary() {
        Optional<Target> target = subject.ofSite().filter(probes::takesCanary);
        canary.setDisable(target.isEmpty());
        budget.setDisable(target.isEmpty());
        if (!target.equals(canaryShownFor) || canaryNote.getText().isEmpty()) {
            canaryShownFor = target;
            CanaryPlan plan = target.flatMap(Target::canary).orElse(CanaryPlan.USUAL);
            canary.setSelected(target.flatMap(Target::canary).isPresent());
            budget.setText(String.valueOf(plan.tokensPerHour()));
            canaryNote.setText("A short probe every " + Quantities.format(plan.every())
                    + ", within this budget. It gives TTFT and ITL where the engine has none.");
        }
    }

    private void applyCanary() {
        subject.ofSite().ifPresent(target -> {
            if (!probes.setCanary(
                    target,
                    Optional.of(budget.getText()).filter(text -> canary.isSelected()),
                    subject.model.getEditor().getText().strip())) {
                canary.setSelected(target.canary().isPresent());
            }
        });
    }
}

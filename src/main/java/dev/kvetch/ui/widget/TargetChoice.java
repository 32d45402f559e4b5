package dev.kvetch.ui.widget;

import static java.util.Objects.requireNonNullElse;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.ui.state.Background;
import dev.kvetch.ui.state.Session;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.collections.FXCollections;
import javafx.scene.control.ComboBox;

/** Chooses a server of the site and one of its models. An address that is not in the site can be typed. */
public final class TargetChoice {
    public final ComboBox<String> name = new ComboBox<>();
    public final ComboBox<String> model = new ComboBox<>();
    public final ComboBox<ProbeSpec.Api> api =
            new ComboBox<>(FXCollections.observableArrayList(ProbeSpec.Api.values()));

    private final Session session;
    private final boolean withModels;
    private ProbeSpec.Api listedApi = ProbeSpec.Api.AUTO;

    public TargetChoice(Session session, boolean withModels) {
        this.session = session;
        this.withModels = withModels;
        name.setPromptText("A name, or host:port");
        model.setEditable(true);
        model.setPromptText("First listed");
        api.setConverter(Ui.naming(ProbeSpec.Api::label));
        api.setValue(ProbeSpec.Api.AUTO);
        // An editable box fills its editor only after its listeners have run.
        name.valueProperty()
                .addListener((unused, before, now) -> name.getEditor().setText(now));
        Stream.of(name.valueProperty(), api.valueProperty())
                .forEach(choice -> choice.addListener((unused, before, now) -> listModels()));
    }

    /** @param first chosen when nothing valid is yet */
    public void show(Snapshot snapshot, int first) {
        // On a simulated fleet, nothing may be sent to a real address.
        name.setEditable(session.mode().get() == Session.Mode.LIVE);
        Set<String> servers = session.targets().stream()
                .filter(target ->
                        target.address().isPresent() && target.finder().isEmpty())
                .map(Target::name)
                .collect(Collectors.toSet());
        List<String> names = snapshot.replicas().stream()
                .filter(known -> servers.contains(known.target()))
                .map(ReplicaStatus::name)
                .toList();
        if (!name.getItems().equals(names)) {
            String chosen = text();
            boolean typed =
                    name.isEditable() && !chosen.isEmpty() && !name.getItems().contains(chosen);
            name.getItems().setAll(names);
            name.setValue(
                    typed || names.contains(chosen)
                            ? chosen
                            : first == 0 && names.contains(session.scope.get().name())
                                    ? session.scope.get().name()
                                    : names.stream().skip(first).findFirst().orElse(null));
        }
    }

    public String text() {
        return (name.isEditable()
                        ? requireNonNullElse(name.getEditor().getText(), "")
                        : requireNonNullElse(name.getValue(), ""))
                .strip();
    }

    public Optional<ReplicaStatus> replica() {
        return session.shown().flatMap(snapshot -> snapshot.replica(text()));
    }

    /** As the site knows it; empty for an address that was typed. */
    public Optional<Target> ofSite() {
        return replica().flatMap(known -> session.target(known.target()));
    }

    /** @throws ConfigException when nothing, or no address, was typed */
    public Target target() {
        if (text().isEmpty()) {
            throw new ConfigException("choose a target, or type its address");
        }
        return ofSite().map(target -> target.named(text())).orElseGet(() -> Target.parse(text()));
    }

    public ProbeSpec spec(String prompt, int promptTokens, int maxTokens, Duration timeout) {
        return new ProbeSpec(
                api.getValue() == ProbeSpec.Api.AUTO ? listedApi : api.getValue(),
                model.getEditor().getText().strip(),
                prompt,
                promptTokens,
                maxTokens,
                timeout);
    }

    /** The server's list, with the replica's own model first. If there is no list, a probe will say why. */
    private void listModels() {
        String asked = text();
        String own = replica().map(ReplicaStatus::model).orElse("");
        listedApi = ProbeSpec.Api.AUTO;
        model.getItems().clear();
        model.setValue("");
        ofSite().filter(target -> withModels)
                .ifPresent(target -> Background.whenDone(
                        session.jobs().models(target, api.getValue()),
                        listed -> {
                            if (asked.equals(text())) {
                                String typed = model.getEditor().getText();
                                listedApi = listed.api();
                                model.getItems().setAll(listed.names());
                                model.setValue(
                                        !typed.isEmpty()
                                                ? typed
                                                : listed.names().contains(own)
                                                        ? own
                                                        : listed.names().stream()
                                                                .findFirst()
                                                                .orElse(own));
                            }
                        },
                        why -> {}));
    }
}

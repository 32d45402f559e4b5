package dev.kvetch.ui.widget;

import static java.util.Objects.requireNonNullElse;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import javafx.collections.FXCollections;
import javafx.scene.control.ComboBox;

/** Chooses a server of the site and one of its models. An address that is not in the site can be typed. */
public final class TargetChoice {
    public interface Source {
        boolean allowsAddresses();

        List<String> names(Snapshot snapshot);

        /** The name of the scope that the user is looking at. */
        String inView();

        Optional<ReplicaStatus> replica(String name);

        Optional<Target> target(String replica);

        void listModels(Target target, ProbeSpec.Api api, BiConsumer<ProbeSpec.Api, List<String>> onList);
    }

    public final ComboBox<String> name = new ComboBox<>();
    public final ComboBox<String> model = new ComboBox<>();
    public final ComboBox<ProbeSpec.Api> api =
            new ComboBox<>(FXCollections.observableArrayList(ProbeSpec.Api.values()));

    private final Source source;
    private final boolean withModels;
    private ProbeSpec.Api listedApi = ProbeSpec.Api.AUTO;

    public TargetChoice(Source source, boolean withModels) {
        this.source = source;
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
        name.setEditable(source.allowsAddresses());
        List<String> names = source.names(snapshot);
        if (!name.getItems().equals(names)) {
            String chosen = text();
            boolean typed =
                    name.isEditable() && !chosen.isEmpty() && !name.getItems().contains(chosen);
            name.getItems().setAll(names);
            if (typed || names.contains(chosen)) {
                name.setValue(chosen);
            } else if (first == 0 && names.contains(source.inView())) {
                name.setValue(source.inView());
            } else {
                name.setValue(names.stream().skip(first).findFirst().orElse(null));
            }
        }
    }

    public String text() {
        return (name.isEditable()
                        ? requireNonNullElse(name.getEditor().getText(), "")
                        : requireNonNullElse(name.getValue(), ""))
                .strip();
    }

    public Optional<ReplicaStatus> replica() {
        return source.replica(text());
    }

    /** As the site knows it; empty for an address that was typed. */
    public Optional<Target> ofSite() {
        return source.target(text());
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

    /** The server's list, with the replica's own model first.  */
    private void listModels() {
        String asked = text();
        String own = replica().map(ReplicaStatus::model).orElse("");
        listedApi = ProbeSpec.Api.AUTO;
        model.getItems().clear();
        model.setValue("");
        ofSite().filter(target -> withModels)
                .ifPresent(target -> source.listModels(target, api.getValue(), (found, models) -> {
                    if (asked.equals(text())) {
                        String typed = model.getEditor().getText();
                        listedApi = found;
                        model.getItems().setAll(models);
                        String usual = models.contains(own) || models.isEmpty() ? own : models.get(0);
                        model.setValue(typed.isEmpty() ? usual : typed);
                    }
                }));
    }
}

package dev.kvetch.ui.screen.capacity;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.workload.Lengths;
import dev.kvetch.config.workload.SeenWorkload;
import dev.kvetch.config.workload.Workload;
import dev.kvetch.config.workload.WorkloadFile;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.ui.widget.Ui;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.ComboBox;
import javafx.scene.control.TextField;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.VBox;

/** The requests of a sweep. Only the fields of the chosen source show. */
final class WorkloadForm extends VBox {
    private enum Source {
        GENERATED("Generated"),
        SEEN("What Kvetch has seen"),
        FILE("A file of prompts, or a trace");

        private final String label;

        Source(String label) {
            this.label = label;
        }
    }

    private final ComboBox<Source> source =
            Ui.named("sweep-source", Ui.choice(List.of(Source.values()), one -> one.label));
    private final TextField promptTokens = new TextField(String.valueOf(Workload.USUAL_PROMPT_TOKENS));
    private final TextField maxTokens =
            Ui.named("sweep-max-tokens", new TextField(String.valueOf(Workload.USUAL_MAX_TOKENS)));
    private final TextField shared = new TextField("0%");
    private final TextField turns = new TextField("1");
    private final ComboBox<Scope> seenOn = Ui.choice(List.of(), Scope::label);
    private final TextField seenFor = new TextField(Quantities.format(SeenWorkload.USUAL_SPAN));
    private final TextField file = Ui.named("sweep-file", Ui.growing(new TextField()));
    private final TextField longestPrompt = new TextField();
    private final TextField longestAnswer = Ui.named("sweep-longest-answer", new TextField());
    private final TextField skip = new TextField("0 s");
    private final TextField mostTurns = new TextField();

    WorkloadForm() {
        super(9);
        file.setPromptText("JSON or CSV");
        file.setAccessibleText("A file of prompts, or a trace");
        file.setPrefWidth(0);
        Stream.of(longestPrompt, longestAnswer, mostTurns).forEach(field -> field.setPromptText("As it is"));
        Stream.of(promptTokens, maxTokens)
                .forEach(
                        field -> field.setTooltip(
                                new Tooltip(
                                        "One length; 200..2000 for an even spread; or 1000~600 for a mean and its standard deviation")));
        Map<Source, Node> parts = new EnumMap<>(Map.of(
                Source.GENERATED,
                Ui.columns(
                        2,
                        List.of(
                                Ui.field("Tokens in, as 200..900", promptTokens),
                                        Ui.field("Tokens out, as 150~80", maxTokens),
                                Ui.field("Shared prefix", shared), Ui.field("Turns a session", turns))),
                Source.SEEN,
                new VBox(
                        9,
                        Ui.columns(2, List.of(Ui.field("On", seenOn), Ui.field("In the last", seenFor))),
                        Ui.paragraph(
                                "Its spreads of lengths and its share of cache hits. You see them before any load is sent.",
                                "muted",
                                "small")),
                Source.FILE,
                new VBox(
                        9,
                        Ui.row(8, file, Ui.button("Choose…", this::browse)),
                        Ui.columns(
                                2,
                                List.of(
                                        Ui.field("Cut a trace's prompts at", longestPrompt),
                                        Ui.field("Skip a trace's first", skip),
                                        Ui.field("Max tokens", longestAnswer),
                                        Ui.field("Most turns", mostTurns))))));
        source.setValue(Source.GENERATED);
        source.valueProperty().subscribe(now -> parts.forEach((one, part) -> Ui.present(part, one == now)));
        getChildren().add(Ui.field("Requests", source));
        getChildren().addAll(parts.values());
    }

    void show(Snapshot snapshot) {
        List<Scope> scopes = snapshot.scopes();
        if (!seenOn.getItems().equals(scopes)) {
            Scope chosen = seenOn.getValue();
            seenOn.getItems().setAll(scopes);
            seenOn.setValue(chosen != null && scopes.contains(chosen) ? chosen : Scope.FLEET);
        }
    }

    /**
     * A file may be large and history slow, so the result is for another thread than the window's.
     *
     * @throws ConfigException naming the field that is wrong
     */
    Supplier<Workload> workload(BiFunction<Scope, Duration, Supplier<Workload>> seen) {
        return switch (source.getValue()) {
            case GENERATED -> {
                Workload generated = new Workload.Generated(
                        Ui.read("Tokens in", promptTokens, text -> Lengths.parse(text, ProbeSpec.MOST_PROMPT_TOKENS)),
                        Ui.read("Tokens out", maxTokens, text -> Lengths.parse(text, ProbeSpec.MOST_TOKENS)),
                        Ui.read("Shared prefix", shared, Quantities::ratio),
                        Ui.wholeNumber("Turns a session", turns, Workload.MOST_TURNS),
                        "");
                yield () -> generated;
            }
            case SEEN ->
                seen.apply(
                        seenOn.getValue(),
                        Ui.read(
                                "In the last",
                                seenFor,
                                text -> Quantities.duration(text, Duration.ofMinutes(1), Duration.ofDays(366))));
            case FILE -> {
                String path = file.getText().strip();
                if (path.isEmpty()) {
                    throw new ConfigException("choose a file of prompts, or a trace");
                }
                WorkloadFile.Caps caps = new WorkloadFile.Caps(
                        cap("Max tokens", longestAnswer, ProbeSpec.MOST_TOKENS),
                        cap("Cut prompts at", longestPrompt, ProbeSpec.MOST_PROMPT_TOKENS),
                        Ui.read("Skip", skip, WorkloadFile::parseSkip),
                        cap("Most turns", mostTurns, Workload.MOST_TURNS));
                yield () -> WorkloadFile.read(Path.of(path), caps);
            }
        };
    }

    private static OptionalInt cap(String name, TextField field, int most) {
        return field.getText().isBlank() ? OptionalInt.empty() : OptionalInt.of(Ui.wholeNumber(name, field, most));
    }

    private void browse() {
        Ui.chooseFile(this, "A file of prompts, or a trace", "*.jsonl", "*.json", "*.csv", "*.gz")
                .ifPresent(chosen -> file.setText(chosen.toString()));
    }
}

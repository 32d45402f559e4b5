package dev.kvetch.cli;

import dev.kvetch.config.file.Spelling;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Severity;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Lets a script tell from the exit status that there was an incident. */
final class FailOn {
    @Option(
            names = "--fail-on",
            paramLabel = "LEVEL",
            completionCandidates = CompletionCommand.Levels.class,
            description = "Exit with 1 after an incident of this severity or worse: warning or critical.")
    @Nullable
    String level;

    ToIntFunction<List<Incident>> status() {
        Optional<Severity> least = Flags.parse(
                "--fail-on",
                level,
                text -> Spelling.choose(text, "level", List.of(Severity.WARNING, Severity.CRITICAL), Severity::id));
        return incidents -> least.filter(limit -> incidents.stream()
                                .anyMatch(incident -> incident.severity().compareTo(limit) >= 0))
                        .isPresent()
                ? 1
                : 0;
    }
}

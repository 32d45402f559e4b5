package dev.kvetch.config.workload;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.model.text.Text;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/** Reads a file of prompts, of conversations, or of times and lengths. Its content tells which it is. */
public final class WorkloadFile {
    /**
     * @param maxTokens the length of the answer to a prompt that sets none, and the cap on a recorded answer
     * @param longestPrompt a trace's prompts are cut to this many tokens
     * @param skip the beginning of a trace that is left out
     * @param turns a conversation is cut to this many
     */
    public record Caps(OptionalInt maxTokens, OptionalInt longestPrompt, Duration skip, OptionalInt turns) {
        public static final Caps NONE =
                new Caps(OptionalInt.empty(), OptionalInt.empty(), Duration.ZERO, OptionalInt.empty());
    }

    private WorkloadFile() {}

    public static Duration parseSkip(String text) {
        return Quantities.duration(text, Duration.ZERO, Duration.ofDays(366));
    }

    /** @throws ConfigException naming the first line that is wrong */
    public static Workload read(Path file, Caps caps) {
        FileRecords records = FileRecords.read(file);
        boolean trace =
                !records.all().isEmpty() && TraceReader.reads(records.all().get(0));
        if (!trace && (caps.longestPrompt().isPresent() || !caps.skip().isZero())) {
            throw new ConfigException(
                    file + " holds texts, and only a trace can have its prompts cut or its beginning skipped");
        }
        Workload workload =
                trace ? new TraceReader(caps).read(file, records) : new PromptReader(caps).read(file, records);
        if (caps.turns().orElse(1) > 1
                && !(workload instanceof PromptFile prompts
                        && prompts.prompts().stream()
                                .anyMatch(prompt -> prompt.turns().size() > 1))) {
            throw new ConfigException(file + " holds no conversation of several turns, as ShareGPT does");
        }
        return workload;
    }

    /** @param unsent the names of the fields that were not used */
    static FileOrigin origin(Path file, FileRecords records, Set<String> unsent, List<String> changes) {
        return new FileOrigin(
                Text.line(String.valueOf(file.getFileName()), 80),
                records.partial(),
                Stream.concat(
                                changes.stream(),
                                unsent.isEmpty() ? Stream.empty() : Stream.of("not sent: " + BodyFields.listed(unsent)))
                        .toList());
    }
}

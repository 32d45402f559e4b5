package dev.kvetch.monitor;

import dev.kvetch.model.Aliases;
import dev.kvetch.model.Span;
import dev.kvetch.profile.AtomicFile;
import dev.kvetch.profile.ExportFile;
import dev.kvetch.report.ReviewReport;
import dev.kvetch.source.RecordingWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Writes a span of an archive to a file, as a recording or as a report, by the file's ending. Blocks. */
public final class Exporter {
    private static final List<String> RECORDINGS = List.of("jsonl", "gz");

    private Exporter() {}

    /** @throws ConfigException when the file could not be written */
    public static String check(Path file) {
        return ExportFile.check(
                file,
                Stream.concat(ReviewReport.ENDINGS.stream(), RECORDINGS.stream())
                        .toList());
    }

    /** @param hideNames whether targets, hosts and pods get neutral names */
    public static Aliases write(Archive archive, Span wanted, Path file, boolean hideNames) {
        String ending = check(file);
        // Without its onset, an incident would be dated wrongly when the recording is diagnosed.
        long onset = archive.incidents(new Span(wanted.from(), wanted.from() + 1), 100).stream()
                .mapToLong(incident -> incident.opened() - 60_000)
                .min()
                .orElse(wanted.from());
        Span span = RECORDINGS.contains(ending)
                ? new Span(Math.max(wanted.from() - 3_600_000, Math.min(onset, wanted.from())), wanted.to())
                : wanted;
        Export export = new Export(archive, span);
        Aliases aliases = hideNames ? export.aliases() : Aliases.NONE;
        if (RECORDINGS.contains(ending)) {
            AtomicFile.write(file, out -> {
                try (RecordingWriter writer = new RecordingWriter(out, RecordingWriter.gzips(file), aliases)) {
                    export.write(writer::write);
                }
            });
        } else {
            AtomicFile.write(
                    file, ReviewReport.of(new Reviewer(archive, span).review(ending.equals("csv")), ending, aliases));
        }
        return aliases;
    }
}

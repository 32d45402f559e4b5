package dev.kvetch.runtime.query;

import dev.kvetch.config.file.AtomicFile;
import dev.kvetch.config.file.ExportFile;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.text.Aliases;
import dev.kvetch.present.document.ReviewReport;
import dev.kvetch.storage.recording.RecordingWriter;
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
    public static Aliases write(SiteHistory archive, Span wanted, Path file, boolean hideNames) {
        String ending = check(file);
        // Without its onset, an incident would be dated wrongly when the recording is diagnosed.
        long onset = archive.incidents(new Span(wanted.from(), wanted.from() + 1), 100).stream()
                .mapToLong(incident -> incident.opened() - 60_000)
                .min()
                .orElse(wanted.from());
        Span span = RECORDINGS.contains(ending)
                ? new Span(Math.max(wanted.from() - 3_600_000, Math.min(onset, wanted.from())), wanted.to())
                : wanted;
        HistoryExport export = new HistoryExport(archive, span);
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

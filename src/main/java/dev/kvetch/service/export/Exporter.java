package dev.kvetch.service.export;

import dev.kvetch.config.file.AtomicFile;
import dev.kvetch.config.file.ExportFile;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.text.Aliases;
import dev.kvetch.present.document.SpanReport;
import dev.kvetch.present.wording.Times;
import dev.kvetch.runtime.query.HistoryReader;
import dev.kvetch.runtime.query.SiteHistory;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Writes a span of history to a file, as a recording or as a report, by the file's ending. Blocks. */
public final class Exporter {
    private static final List<String> RECORDINGS = List.of("jsonl", "gz");
    private static final long BEFORE_ONSET_MILLIS = 60_000;
    private static final long LONGEST_LEAD_MILLIS = 3_600_000;

    private Exporter() {}

    /** @throws ConfigException when the file could not be written */
    public static String check(Path file) {
        return ExportFile.check(
                file,
                Stream.concat(SpanReport.ENDINGS.stream(), RECORDINGS.stream()).toList());
    }

    /** @param hideNames whether targets, hosts and pods get neutral names */
    public static Aliases write(SiteHistory history, Span wanted, Path file, boolean hideNames, Times times) {
        String ending = check(file);
        Span span = RECORDINGS.contains(ending) ? withOnset(history, wanted) : wanted;
        Aliases aliases = hideNames ? history.aliases(span) : Aliases.NONE;
        if (RECORDINGS.contains(ending)) {
            history.writeRecording(span, aliases, file);
        } else {
            AtomicFile.write(file, SpanReport.of(history.report(span, ending.equals("csv")), ending, aliases, times));
        }
        return aliases;
    }

    /** Without its onset, an incident would be dated wrongly when the recording is diagnosed. */
    private static Span withOnset(HistoryReader history, Span span) {
        long onset = history.incidents(new Span(span.from(), span.from() + 1), 100).stream()
                .mapToLong(incident -> incident.opened() - BEFORE_ONSET_MILLIS)
                .min()
                .orElse(span.from());
        return new Span(Math.max(span.from() - LONGEST_LEAD_MILLIS, Math.min(onset, span.from())), span.to());
    }
}

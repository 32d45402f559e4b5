package dev.kvetch.cli;

import dev.kvetch.model.Aliases;
import dev.kvetch.model.Span;
import dev.kvetch.monitor.Archive;
import dev.kvetch.monitor.Exporter;
import dev.kvetch.report.IncidentText;
import java.nio.file.Path;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which part of the past to write, and where. */
final class ExportOptions {
    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "FILE",
            description = "By its ending: a report in .html, .md or .csv, or a recording in .jsonl or .jsonl.gz.")
    Path output = Path.of("");

    @Mixin
    SpanOptions span = new SpanOptions();

    @Option(names = "--hide-names", description = "Give targets, hosts and pods neutral names.")
    boolean hideNames;

    /** @param cut whether the archive holds just the span that was asked for */
    void write(Archive archive, Span all, boolean cut, Shell shell) {
        Span wanted = cut ? all : span.within(all);
        if (wanted.to() <= wanted.from() || archive.isEmpty(wanted)) {
            throw new CommandFailure(
                    "nothing was recorded in that span; there is " + IncidentText.span(all) + " at most");
        }
        Aliases aliases = Exporter.write(archive, wanted, output, hideNames);
        if (!aliases.isEmpty()) {
            shell.warn(aliases.key());
        }
    }
}

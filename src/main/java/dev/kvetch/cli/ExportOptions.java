package dev.kvetch.cli;

import dev.kvetch.model.metric.Span;
import dev.kvetch.model.text.Aliases;
import dev.kvetch.runtime.query.SiteHistory;
import dev.kvetch.service.export.Exporter;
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

    /** @param cut whether the history holds just the span that was asked for */
    void write(SiteHistory history, Span all, boolean cut, Shell shell) {
        Span wanted = cut ? all : span.within(all, shell.times());
        if (wanted.to() <= wanted.from() || history.isEmpty(wanted)) {
            throw new CommandFailure("nothing was recorded in that span; there is "
                    + shell.times().span(all) + " at most");
        }
        Aliases aliases = Exporter.write(history, wanted, output, hideNames, shell.times());
        if (!aliases.isEmpty()) {
            shell.warn(aliases.key());
        }
    }
}

package dev.kvetch.cli;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.model.metric.Span;
import dev.kvetch.present.wording.Times;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A span of the past. */
final class SpanOptions {
    @Option(
            names = "--from",
            paramLabel = "WHEN",
            description = "Such as 14:05, 2026-01-31 14:05 or 2026-01-31T13:05Z; or 2h, for two hours before the end.")
    @Nullable
    String from;

    @Option(names = "--to", paramLabel = "WHEN", description = "The same.")
    @Nullable
    String to;

    Span within(Span all, Times times) {
        long start = Flags.parse("--from", from, text -> Quantities.moment(text, all.to(), times.zone()))
                .orElse(all.from());
        long end = Flags.parse("--to", to, text -> Quantities.moment(text, all.to(), times.zone()))
                .orElse(all.to());
        if (from != null && to != null && start >= end) {
            throw new ConfigException(
                    "--from must come before --to, but they read as " + times.date(start) + " and " + times.date(end));
        }
        return new Span(Math.max(start, all.from()), Math.min(end, all.to()));
    }
}

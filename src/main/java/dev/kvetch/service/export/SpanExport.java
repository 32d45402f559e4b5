package dev.kvetch.service.export;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.model.metric.Span;
import dev.kvetch.present.wording.Times;
import dev.kvetch.runtime.query.SiteHistory;
import java.nio.file.Path;

/** Writes a span of the past to a file on this machine, wherever the history is. It blocks. */
public interface SpanExport {
    /**
     * @return which neutral name stands for which target; empty when no name was hidden
     * @throws ConfigException when nothing was recorded then, or the file cannot be written
     */
    String write(Span span, Path file, boolean hideNames, Times times);

    static SpanExport of(SiteHistory history) {
        return (span, file, hideNames, times) -> {
            if (history.isEmpty(span)) {
                throw new ConfigException("nothing was recorded from " + times.span(span));
            }
            return Exporter.write(history, span, file, hideNames, times).key();
        };
    }
}

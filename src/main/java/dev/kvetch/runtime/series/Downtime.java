package dev.kvetch.runtime.series;

import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Subject;

/**
 * A time in which a replica was a target and did not answer. Its GPUs were paid for all the same.
 *
 * @param gpus as it last had them; NaN when they were not known
 * @param span from its last frame. It may end a little after its frames have begun again.
 */
public record Downtime(Subject subject, double gpus, Span span) {
    /** How many of its seconds lie within the other span. */
    double secondsIn(Span other) {
        return Math.max(0, Math.min(span.to(), other.to()) - Math.max(span.from(), other.from())) / 1000.0;
    }

    Downtime within(Span other) {
        return new Downtime(
                subject, gpus, new Span(Math.max(span.from(), other.from()), Math.min(span.to(), other.to())));
    }
}

package dev.kvetch.ingest.prometheus;

import dev.kvetch.model.metric.Span;
import java.util.List;
import java.util.stream.LongStream;

/** The times at which the server evaluates a query: each multiple of the step in a span, or with no step, its end. */
record EvaluationTimes(Span span, long step) {
    static EvaluationTimes only(long time) {
        return new EvaluationTimes(new Span(time, time), 0);
    }

    /** What follows an expression in PromQL, to make it a subquery. */
    String suffix() {
        return step == 0 ? "" : "[" + (span.length().toSeconds() + 1) + "s:" + step / 1000 + "s]";
    }

    LongStream times() {
        return step == 0
                ? LongStream.of(span.to())
                : LongStream.rangeClosed(span.from() / step + 1, span.to() / step)
                        .map(multiple -> multiple * step);
    }

    /** Servers round the times in their answers differently. */
    long nearest(long time) {
        return step == 0 ? span.to() : (time + step / 2) / step * step;
    }

    /** In parts of at most this many times, oldest first. */
    List<EvaluationTimes> slices(int most) {
        long length = step * Math.max(1, most);
        return LongStream.iterate(span.from(), from -> from < span.to(), from -> from + length)
                .mapToObj(from -> new EvaluationTimes(new Span(from, Math.min(span.to(), from + length)), step))
                .toList();
    }
}

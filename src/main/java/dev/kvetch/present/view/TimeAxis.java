package dev.kvetch.present.view;

import dev.kvetch.model.metric.Span;
import dev.kvetch.present.wording.Times;
import java.util.List;

/** The bottom of a chart over a span of time. */
record TimeAxis(Span span, Times times) {
    private static final List<Integer> TICK_SECONDS =
            List.of(10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 14_400, 21_600, 43_200, 86_400, 172_800, 604_800);

    List<Chart.Tick> ticks() {
        long step = 1000L
                * TICK_SECONDS.stream()
                        .filter(seconds -> seconds * 6L >= span.length().toSeconds())
                        .findFirst()
                        .orElse(2_592_000);
        return times.ticks(span, step)
                .mapToObj(time -> new Chart.Tick(place(time), times.tick(time, step)))
                .toList();
    }

    double place(long time) {
        return Math.max(0, Math.min(1, (double) (time - span.from()) / Math.max(1, span.to() - span.from())));
    }
}

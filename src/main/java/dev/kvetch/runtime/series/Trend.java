package dev.kvetch.runtime.series;

import dev.kvetch.config.site.Site;
import dev.kvetch.model.kpi.KpiReader;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Reading;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The readings that a chart draws for one timeline and range. Each update works out only those that are new. */
final class Trend {
    private static final Reading.Missing GAP = new Reading.Missing(Reading.Reason.UNREACHABLE, "");

    private final Timeline timeline;
    private final Duration range;
    private final Deque<Readings> points = new ArrayDeque<>();
    private long updated;

    Trend(Timeline timeline, Duration range) {
        this.timeline = timeline;
        this.range = range;
    }

    long updated() {
        return updated;
    }

    boolean follows(Timeline other) {
        return timeline.equals(other);
    }

    /** @param cadence the usual milliseconds from one frame to the next; a longer silence is a gap */
    List<Readings> update(long now, KpiReader reader, Site site, long cadence) {
        updated = now;
        long step = Math.max(cadence, timeline.step(range));
        long start = now - range.toMillis() - step;
        points.removeIf(point -> point.time() < start || point.time() > now + step);
        // A point whose window is partly gone from memory is left to history.
        long done = points.isEmpty()
                ? Math.max(start, timeline.wholeAfter(range) + site.window().toMillis() - 1)
                : points.getLast().time();
        extend(points, timeline.since(site.windowStart(done), range), done, step, reader, site);
        return List.copyOf(points);
    }

    /** Adds a point for each frame that ends after {@code done}, with the window before it, and one for each gap. */
    static void extend(Deque<Readings> points, List<Frame> frames, long done, long step, KpiReader reader, Site site) {
        int first = 0;
        for (int last = 0; last < frames.size(); last++) {
            Frame frame = frames.get(last);
            while (frames.get(first).time() <= site.windowStart(frame.time())) {
                first++;
            }
            if (frame.time() > done) {
                if (!points.isEmpty()
                        && frame.time() - points.getLast().time()
                                > 2.5 * Math.max((double) step, frame.seconds() * 1000)) {
                    points.add(Readings.missing(points.getLast().time() + step, GAP));
                }
                points.add(reader.read(Frame.over(frames.subList(first, last + 1)), frame));
            }
        }
    }
}

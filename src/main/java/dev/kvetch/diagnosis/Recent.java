package dev.kvetch.diagnosis;

import dev.kvetch.config.site.Site;
import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Recorded;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.observation.Observation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The last few minutes of one replica's frames. */
final class Recent {
    private static final long LEAST_KEPT = 310_000;

    private static final long WHOLE_KEPT = 65_000;
    private static final long THINNED_SPAN = 14_000;

    private long thinnedUpTo;
    private final List<Frame> frames = new ArrayList<>();
    private final Map<Integer, WindowStats> sums = new HashMap<>();
    private Map<Signal, Recorded> recorded = Map.of();

    private boolean interrupted;

    void add(Observation observation, Duration window) {
        Frame frame = observation.frame();
        long oldest = interrupted ? Long.MAX_VALUE : frame.time() - Math.max(LEAST_KEPT, window.toMillis());
        while (!frames.isEmpty() && (frames.get(0).time() < oldest || latest().time() > frame.time())) {
            frames.remove(frames.get(0).time() < oldest ? 0 : frames.size() - 1);
        }
        thin(frame.time() - Math.max(WHOLE_KEPT, window.toMillis()));
        thinnedUpTo = Math.min(thinnedUpTo, frame.time());
        interrupted = false;
        frames.add(frame);
        recorded = observation.recorded();
        sums.clear();
    }

    void interrupt() {
        interrupted = true;
    }

    /** Older frames serve only to tell how long something has lasted, so several become one. */
    private void thin(long before) {
        int from = 0;
        while (from < frames.size() && frames.get(from).time() <= thinnedUpTo) {
            from++;
        }
        // After a gap in the scrapes many are old at once, and as one they would hide when something began.
        for (int last = from + 1; last < frames.size() && frames.get(last).time() < before; last++) {
            if (frames.get(last).time() - frames.get(from).time() >= THINNED_SPAN) {
                Frame merged = Frame.over(frames.subList(from, last + 1));
                frames.subList(from + 1, last + 1).clear();
                frames.set(from, merged);
                thinnedUpTo = merged.time();
                from++;
                last = from;
            }
        }
    }

    Frame latest() {
        return frames.get(frames.size() - 1);
    }

    long now() {
        return latest().time();
    }

    /** The frames that end after this time; the latest at least. */
    List<Frame> since(long time) {
        int first = frames.size() - 1;
        while (first > 0 && frames.get(first - 1).time() > time) {
            first--;
        }
        return frames.subList(first, frames.size());
    }

    List<Frame> frames(double seconds) {
        return since(now() - (long) (seconds * 1000));
    }

    /** Scrapes jitter, so a span of 10 s is the ten frames that end within 9.5 s. */
    WindowStats last(double seconds) {
        List<Frame> span = frames(seconds - 0.5);
        return sums.computeIfAbsent(span.size(), size -> of(Frame.glance(span)));
    }

    /** The span that the gauges show. */
    WindowStats shown(Site site) {
        return of(Frame.glance(since(site.windowStart(now()))));
    }

    /** The shortest span of 10 s to a minute that holds so many requests, or else the whole minute. */
    WindowStats holding(int requests) {
        int seconds = 10;
        while (seconds < 60 && last(seconds).requests() < requests) {
            seconds += 10;
        }
        return last(seconds);
    }

    WindowStats of(List<Frame> span) {
        return new WindowStats(Frame.over(span), recorded);
    }

    WindowStats of(Frame frame) {
        return new WindowStats(frame, recorded);
    }

    /** For how many seconds the test has held in every frame. One frame alone proves no duration. */
    double heldFor(Predicate<Frame> test) {
        int first = frames.size();
        while (first > 0 && test.test(frames.get(first - 1))) {
            first--;
        }
        return first == frames.size() ? -1 : (now() - frames.get(first).time()) / 1000.0;
    }

    /** For how many seconds requests have been running with no step done. */
    double stalledFor() {
        double seconds = 0;
        for (int i = frames.size() - 1; i > 0; i--) {
            Frame frame = frames.get(i);
            // Nothing is known of a long gap between scrapes, so it neither ends a stall nor adds to one.
            boolean gap = frame.seconds() == 0 && !frame.restarted();
            if ((!gap && of(frame).progress() != 0)
                    || !(frame.value(Signal.RUNNING) > 0)
                    || !(frames.get(i - 1).value(Signal.RUNNING) > 0)) {
                break;
            }
            seconds += frame.seconds();
        }
        return seconds;
    }

    /** The gauge's least-squares slope per second over the span, when it rises steadily; otherwise NaN. */
    double steadyRise(Signal gauge, double seconds) {
        List<Frame> span =
                frames(seconds).stream().filter(frame -> frame.has(gauge)).toList();
        Line line = Line.through(span.stream()
                .map(frame -> new Line.Point((frame.time() - now()) / 1000.0, frame.value(gauge), 1))
                .toList());
        return span.size() >= 4 && line.slope() > 6 * line.slopeError() ? line.slope() : Double.NaN;
    }
}

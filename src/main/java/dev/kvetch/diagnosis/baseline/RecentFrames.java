package dev.kvetch.diagnosis.baseline;

import dev.kvetch.config.site.Site;
import dev.kvetch.diagnosis.threshold.Noise;
import dev.kvetch.diagnosis.threshold.SampleSizes;
import dev.kvetch.diagnosis.threshold.Windows;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.kpi.Quantity;
import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Recorded;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Observation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The last few minutes of one replica's frames. */
public final class RecentFrames {

    private final String part;
    private long thinnedUpTo;
    private final List<Frame> frames = new ArrayList<>();
    private final Map<Integer, WindowStats> sums = new HashMap<>();
    private Map<Signal, Recorded> recorded = Map.of();

    private boolean interrupted;

    public RecentFrames(String part) {
        this.part = part;
    }

    public void add(Observation observation, Duration window) {
        Frame frame = observation.frame();
        long oldest = interrupted ? Long.MAX_VALUE : frame.time() - Math.max(Windows.KEPT_MILLIS, window.toMillis());
        while (!frames.isEmpty() && (frames.get(0).time() < oldest || latest().time() > frame.time())) {
            frames.remove(frames.get(0).time() < oldest ? 0 : frames.size() - 1);
        }
        thin(frame.time() - Math.max(Windows.KEPT_IN_FULL_MILLIS, window.toMillis()));
        thinnedUpTo = Math.min(thinnedUpTo, frame.time());
        interrupted = false;
        frames.add(frame);
        recorded = observation.recorded();
        sums.clear();
    }

    public void interrupt() {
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
            if (frames.get(last).time() - frames.get(from).time() >= Windows.MERGED_MILLIS) {
                Frame merged = Frame.over(frames.subList(from, last + 1));
                frames.subList(from + 1, last + 1).clear();
                frames.set(from, merged);
                thinnedUpTo = merged.time();
                from++;
                last = from;
            }
        }
    }

    public Frame latest() {
        return frames.get(frames.size() - 1);
    }

    public long now() {
        return latest().time();
    }

    /** The frames that end after this time; the latest at least. */
    public List<Frame> since(long time) {
        int first = frames.size() - 1;
        while (first > 0 && frames.get(first - 1).time() > time) {
            first--;
        }
        return frames.subList(first, frames.size());
    }

    public List<Frame> frames(double seconds) {
        return since(now() - (long) (seconds * 1000));
    }

    public WindowStats last(double seconds) {
        List<Frame> span = frames(seconds - Windows.JITTER_SECONDS);
        return sums.computeIfAbsent(span.size(), size -> of(Frame.glance(span)));
    }

    /** The span that the gauges show. */
    public WindowStats shown(Site site) {
        return of(Frame.glance(since(site.windowStart(now()))));
    }

    /** The shortest span of 10 s to a minute that holds so many requests, or else the whole minute. */
    public WindowStats holding(int requests) {
        int seconds = Windows.SHORT_SECONDS;
        while (seconds < Windows.LONGEST_SECONDS && last(seconds).requests() < requests) {
            seconds += Windows.SHORT_SECONDS;
        }
        return last(seconds);
    }

    public WindowStats of(List<Frame> span) {
        return new WindowStats(Frame.over(span), recorded);
    }

    public WindowStats of(Frame frame) {
        return new WindowStats(frame, recorded);
    }

    /** For how many seconds the test has held in every frame. One frame alone proves no duration. */
    public double heldFor(Predicate<Frame> test) {
        int first = frames.size();
        while (first > 0 && test.test(frames.get(first - 1))) {
            first--;
        }
        return first == frames.size() ? -1 : (now() - frames.get(first).time()) / 1000.0;
    }

    /** All that are kept, oldest first. */
    public List<Frame> all() {
        return Collections.unmodifiableList(frames);
    }

    /** The gauge's least-squares slope per second over the span, when it rises steadily; otherwise NaN. */
    public double steadyRise(Signal gauge, double seconds) {
        List<Frame> span =
                frames(seconds).stream().filter(frame -> frame.has(gauge)).toList();
        Statistics.Line line = Statistics.fit(span.stream()
                .map(frame -> new Statistics.Point((frame.time() - now()) / 1000.0, frame.value(gauge), 1))
                .toList());
        return span.size() >= SampleSizes.TREND_SCRAPES && line.slope() > Noise.TREND_SIGMAS * line.slopeError()
                ? line.slope()
                : Double.NaN;
    }

    /** The short span, or the long one when that has too few gaps between tokens for a steady mean. */
    public WindowStats withSteadyGaps() {
        WindowStats now = last(Windows.SHORT_SECONDS);
        return now.gaps() >= SampleSizes.STEADY_GAPS ? now : last(Windows.LONG_SECONDS);
    }

    /** A value that was measured on this replica over the span. */
    public Fact.Figure figure(Frame span, double value) {
        return figure(part, span, value);
    }

    /** A gauge at the latest scrape. */
    public Fact.Level level(Quantity quantity, Signal gauge) {
        return level(quantity, latest(), latest().value(gauge));
    }

    public Fact.Level level(Quantity quantity, Frame span, double value) {
        return new Fact.Level(quantity, figure(span, value));
    }

    public String part() {
        return part;
    }

    public static Fact.Figure figure(String part, Frame span, double value) {
        return new Fact.Figure(part, new Span(span.time() - Math.round(span.seconds() * 1000), span.time()), value);
    }
}

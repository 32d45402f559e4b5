package dev.kvetch.diagnosis.feature;

import dev.kvetch.diagnosis.baseline.RecentFrames;
import dev.kvetch.diagnosis.threshold.SymptomLimits;
import dev.kvetch.model.cause.Derived;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.kpi.Quantity;
import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Recorded;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Span;
import java.util.List;

/** Whether an engine that holds requests is working on them, and whether its gauges can be believed. */
public final class Progress {
    private final RecentFrames recent;
    private final List<Frame> frames;

    /** The place of the first frame of the present standstill. The list's size when there is none. */
    private final int stoppedAt;

    public Progress(RecentFrames recent) {
        this.recent = recent;
        this.frames = recent.all();
        int last = frames.size() - 1;
        while (last > 0 && standsStill(frames.get(last - 1), frames.get(last))) {
            last--;
        }
        this.stoppedAt = last + 1;
    }

    /** How long it has held requests and done no work. */
    public Fact.Level stallTime() {
        return lasted(Derived.STALL_TIME, frames.subList(stoppedAt, frames.size()));
    }

    /** How long it has prefilled without a break, while its running answers got no token. */
    public Fact.Level prefillAlone() {
        int first = frames.size();
        while (first > 0 && onlyPrefills(frames.get(first - 1))) {
            first--;
        }
        return lasted(Derived.PREFILL_ALONE, frames.subList(first, frames.size()));
    }

    /** An engine writes its gauges as it steps. When its last requests end without a step, they keep their old values. */
    public boolean gaugesAreStale() {
        if (stoppedAt == frames.size()) {
            return false;
        }
        double held = frames.get(stoppedAt - 1).value(Signal.RUNNING);
        // In a hang the clients give up too, but later.
        WindowStats end = recent.of(frames.subList(stoppedAt - 1, stoppedAt + 1));
        boolean disconnected = end.dropped() >= SymptomLimits.DISCONNECTED_SHARE * held;
        boolean drained = end.recorded().get(Signal.RUNNING) == Recorded.PERIODIC
                && endedSinceWritten(held) >= held
                && stallTime().value() < SymptomLimits.IDLE_REFRESH_SECONDS;
        return held > 0 && (disconnected || drained);
    }

    /** The requests that ended since the running gauge took this value, less those that began in later scrapes. */
    private double endedSinceWritten(double running) {
        int written = stoppedAt - 1;
        while (written > 0 && frames.get(written - 1).value(Signal.RUNNING) == running) {
            written--;
        }
        double began = recent.of(frames.subList(written + 1, frames.size())).requests();
        return Frame.glance(frames.subList(written, frames.size())).value(Signal.REQUESTS) - (began > 0 ? began : 0);
    }

    private boolean standsStill(Frame before, Frame frame) {
        // Nothing is known of a long gap between scrapes, so it neither ends a stall nor adds to one.
        boolean gap = frame.seconds() == 0 && !frame.restarted();
        // A long prefill can count no step for a while, but it fills the KV cache as it goes.
        boolean works = recent.of(frame).progress() != 0
                || prefills(frame)
                || frame.value(Signal.KV_USAGE) > before.value(Signal.KV_USAGE);
        return (gap || !works) && !(frame.value(Signal.ASLEEP) > 0) && holdsRequests(before) && holdsRequests(frame);
    }

    private boolean holdsRequests(Frame frame) {
        return frame.value(Signal.RUNNING) > 0 || recent.of(frame).queued() > 0;
    }

    private boolean prefills(Frame frame) {
        return recent.of(frame).recorded().get(Signal.PROMPT_TOKENS) == Recorded.STEP
                && frame.value(Signal.PROMPT_TOKENS) > 0;
    }

    private boolean onlyPrefills(Frame frame) {
        WindowStats span = recent.of(frame);
        return prefills(frame)
                && span.isTimely(Signal.OUTPUT_TOKENS)
                && frame.value(Signal.OUTPUT_TOKENS) == 0
                && frame.value(Signal.RUNNING) > 0
                && span.requests() == 0;
    }

    private Fact.Level lasted(Quantity quantity, List<Frame> span) {
        double seconds = span.stream().mapToDouble(Frame::seconds).sum();
        long now = recent.now();
        return new Fact.Level(
                quantity, new Fact.Figure(recent.part(), new Span(now - Math.round(seconds * 1000), now), seconds));
    }
}

package dev.kvetch.runtime.series;

import dev.kvetch.config.site.Site;
import dev.kvetch.model.kpi.KpiReader;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Frame;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** A subject's frames in memory: the recent ones whole, and older ones rolled up, which keeps extremes and buckets. */
final class Timeline {
    /** The longest range that a chart can show. */
    static final Duration LONGEST = Duration.ofHours(24);

    /** Frames of at least {@code step} each, for {@code span} milliseconds. */
    private static final Duration WHOLE_FRAMES = Duration.ofMinutes(16);

    private static final class Tier {
        final long step;
        final long span;
        final long kept;
        final Deque<Frame> frames = new ArrayDeque<>();
        final List<Frame> pending = new ArrayList<>();
        long dropped;

        Tier(Duration step, Duration span, Duration kept) {
            this.kept = Math.min(span.toMillis(), kept.toMillis());
            this.step = step.toMillis();
            this.span = span.toMillis();
        }

        void add(Frame frame) {
            if (step == 0) {
                frames.add(frame);
            } else {
                if (!pending.isEmpty() && frame.time() / step != pending.get(0).time() / step) {
                    // While the whole frames are kept anyway, a roll-up may as well hold on to them and be added up on
                    // demand.
                    frames.add(kept < WHOLE_FRAMES.toMillis() ? Frame.glance(pending) : Frame.over(pending));
                    pending.clear();
                }
                pending.add(frame);
            }
            while (frames.size() > 1 && frames.getFirst().time() < frame.time() - kept) {
                dropped = frames.removeFirst().time();
            }
            dropped = Math.min(dropped, frame.time() - kept);
        }

        /** The same span in fewer frames, which a large fleet's table adds up at every tick: roll-ups stand in where they fit. */
        List<Frame> shorten(List<Frame> whole, long start) {
            List<Frame> rolled = after(frames, (start / step + 1) * step - 1);
            if (rolled.isEmpty()) {
                return whole;
            }
            long from = rolled.get(0).time() / step * step;
            long to = rolled.get(rolled.size() - 1).time();
            List<Frame> parts = new ArrayList<>();
            whole.stream().takeWhile(frame -> frame.time() < from).forEach(parts::add);
            parts.addAll(rolled);
            whole.stream().dropWhile(frame -> frame.time() <= to).forEach(parts::add);
            return parts;
        }
    }

    private final List<Tier> tiers;

    /** @param kept how far back charts are drawn from memory; history gives the rest. Without charts, only the window is kept. */
    Timeline(Duration window, boolean forCharts, Duration kept) {
        Duration all = kept.plus(window);
        List<Tier> charted = List.of(
                new Tier(Duration.ZERO, WHOLE_FRAMES, all),
                new Tier(Duration.ofSeconds(10), Duration.ofMinutes(61), all),
                new Tier(Duration.ofMinutes(1), LONGEST, all));
        // A roll-up that is longer than all that is kept would only cost.
        tiers = forCharts
                ? charted.stream().filter(tier -> tier.step <= kept.toMillis()).toList()
                : List.of(new Tier(Duration.ZERO, window, window));
    }

    void add(Frame frame) {
        for (Tier tier : tiers) {
            // After the clock was set back, what now lies in the future would hide the present.
            while (!tier.frames.isEmpty() && tier.frames.getLast().time() > frame.time()) {
                tier.frames.removeLast();
            }
            tier.add(frame);
        }
    }

    Optional<Frame> latest() {
        return Optional.ofNullable(tiers.get(0).frames.peekLast());
    }

    /** The whole frames that end after this time, oldest first. */
    List<Frame> since(long time) {
        return after(tiers.get(0).frames, time);
    }

    /** Over the window that ends with the newest frame. Roll-ups stand in where they can, since they are fewer to add up. */
    Readings read(KpiReader reader, Frame latest, Site site, boolean gpuOnly) {
        long start = site.windowStart(tiers.get(0).frames.getLast().time());
        List<Frame> whole = since(start);
        return new Readings.Basis(reader, whole, latest, gpuOnly)
                .read(tiers.size() == 1 ? whole : tiers.get(1).shorten(whole, start));
    }

    /** The same from the finest tier that reaches back over the range. */
    List<Frame> since(long time, Duration range) {
        return after(tier(range).frames, time);
    }

    /** No frame that ends after this time has been dropped. */
    long wholeAfter(Duration range) {
        return tier(range).dropped;
    }

    long step(Duration range) {
        return tier(range).step;
    }

    private Tier tier(Duration range) {
        return tiers.stream()
                .filter(tier -> tier.span >= range.toMillis())
                .findFirst()
                .orElse(tiers.get(tiers.size() - 1));
    }

    private static List<Frame> after(Deque<Frame> frames, long time) {
        List<Frame> found = new ArrayList<>();
        for (Iterator<Frame> back = frames.descendingIterator(); back.hasNext(); ) {
            Frame frame = back.next();
            if (frame.time() <= time) {
                break;
            }
            found.add(frame);
        }
        Collections.reverse(found);
        return found;
    }
}

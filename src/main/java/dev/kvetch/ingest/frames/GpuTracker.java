package dev.kvetch.ingest.frames;

import static java.util.Objects.requireNonNull;

import dev.kvetch.config.profile.Profile;
import dev.kvetch.model.kpi.Exposure;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Throttle;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.metric.Xid;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.model.topology.Device;
import dev.kvetch.model.topology.Placement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows one GPU from scrape to scrape: its levels, their age, and the faults that they announce. */
public final class GpuTracker {
    /** Three of dcgm-exporter's default refreshes. A card always draws power, so its energy counter always moves. */
    private static final long FROZEN_MILLIS = 90_000;

    /** Used and total memory are rounded apart. A card that uses more than this has given an impossible reading. */
    private static final double MEMORY_SLACK = 1.005;

    private static final List<Signal> LEVELS = Signal.ALL.stream()
            .filter(signal -> signal.ofGpu() && signal.mappable())
            .toList();
    private static final Pattern SEVENTHS = Pattern.compile("(\\d)g\\.");

    public final TargetTracker target;
    private final RecentRises rises = new RecentRises();
    private Device device;
    private Binding binding;
    private @Nullable Frame latest;
    private @Nullable Subject subject;
    private long refreshed;
    private boolean refreshSeen;

    GpuTracker(Device device, Binding binding, TargetTracker target) {
        this.device = device;
        this.binding = binding;
        this.target = target;
    }

    void rebind(Device newDevice, Binding newBinding) {
        rises.forget();
        subject = null;
        device = newDevice;
        binding = newBinding;
    }

    public Device device() {
        return device;
    }

    int signals() {
        return binding.origins().size();
    }

    public Frame latest() {
        return requireNonNull(latest, "a GPU is tracked from its first scrape");
    }

    public Exposure exposure() {
        return whyNoValues().map(Exposure::withoutGpus).orElseGet(() -> binding.exposure(true));
    }

    public Optional<Reading.Missing> whyNoValues() {
        long still = latest().time() - refreshed;
        if (target.whyNoValues().isEmpty() && still > FROZEN_MILLIS && latest().value(Signal.GPU_ENERGY) > 0) {
            return Optional.of(new Reading.Missing(
                    Reading.Reason.STALE,
                    "the exporter has served the same values for " + Unit.SECONDS.format(still / 1000.0)
                            + "; restart it"));
        }
        return target.whyNoValues();
    }

    Observation observation() {
        if (subject == null) {
            Profile profile = binding.profile();
            Exposure exposure = binding.exposure(true);
            subject = new Subject(
                    device.id(),
                    target.name,
                    profile.id(),
                    profile.engine(),
                    profile.name(),
                    "",
                    profile.inFrontOf(),
                    Optional.of(device),
                    List.of(),
                    exposure.origins(),
                    exposure.possibleReasons(),
                    Map.of(),
                    Map.of(),
                    Placement.UNKNOWN);
        }
        return new Observation(subject, latest());
    }

    /** The part of a card that it is, for costs. */
    double share() {
        Matcher slice = SEVENTHS.matcher(device.slice());
        return slice.find() ? Integer.parseInt(slice.group(1)) / 7.0 : 1;
    }

    /** @param longestSpan seconds; a rise over a longer silence belongs to no window */
    List<Event> advance(long time, Increases series, Duration window, double longestSpan) {
        Frame.Builder frame = binding.readGauges(series.values(), new Frame.Builder(time, 0));
        if (binding.hasRises()) {
            if (latest != null && time - latest.time() <= 1000 * longestSpan) {
                rises.add(time, series, binding.risePlaces());
            }
            binding.readRises(rises.after(time - window.toMillis(), series.values().length), frame);
        }
        if (!Double.isNaN(frame.get(Signal.GPU_THROTTLE))) {
            frame.set(Signal.GPU_THROTTLE, (double) Throttle.slowing((long) frame.get(Signal.GPU_THROTTLE)));
        }
        if (frame.get(Signal.GPU_MEMORY_USED) > MEMORY_SLACK * frame.get(Signal.GPU_MEMORY_TOTAL)) {
            frame.set(Signal.GPU_MEMORY_USED, Double.NaN);
        }
        Frame before = latest;
        // An exporter does not say when it last read the card, so that is taken from when any value changed.
        if (before == null
                || LEVELS.stream().anyMatch(signal -> Double.compare(before.value(signal), frame.get(signal)) != 0)) {
            refreshSeen = before != null;
            refreshed = time;
        }
        latest = frame.set(Signal.GPU_AGE, refreshSeen ? (time - refreshed) / 1000.0 : Double.NaN)
                .build();
        return before == null ? List.of() : events(before, latest);
    }

    /** An XID stays set after recovery, so only a change is news. One that is there at first contact has no known age. */
    private List<Event> events(Frame before, Frame now) {
        List<Event> events = new ArrayList<>();
        double xid = now.value(Signal.GPU_XID);
        if (xid > 0 && xid != before.value(Signal.GPU_XID)) {
            events.add(new Event(now.time(), device.id(), Event.Kind.XID, Xid.describe((int) xid)));
        }
        if (now.value(Signal.GPU_ECC) > before.value(Signal.GPU_ECC)) {
            events.add(new Event(now.time(), device.id(), Event.Kind.XID, "Uncorrectable memory error (ECC)"));
        }
        long throttle = (long) now.value(Signal.GPU_THROTTLE);
        if (now.has(Signal.GPU_THROTTLE)
                && Throttle.serious(throttle) != Throttle.serious((long) before.value(Signal.GPU_THROTTLE))) {
            events.add(new Event(
                    now.time(),
                    device.id(),
                    Event.Kind.THROTTLE,
                    Throttle.serious(throttle) ? "Throttled: " + Throttle.describe(throttle) : "Throttling ended"));
        }
        return events;
    }

    /** Writes the GPUs' levels into a replica's or a fleet's frame, as one. */
    public static void merge(Collection<GpuTracker> gpus, Frame.Builder into) {
        Map<String, List<GpuTracker>> cards = gpus.stream()
                .filter(gpu -> gpu.whyNoValues().isEmpty())
                .collect(Collectors.groupingBy(gpu -> gpu.device.card()));
        if (cards.isEmpty()) {
            return;
        }
        for (Signal signal :
                Stream.concat(LEVELS.stream(), Stream.of(Signal.GPU_AGE)).toList()) {
            into.set(
                    signal,
                    signal.merge()
                            .of(cards.values().stream()
                                    .mapToDouble(rows -> ofCard(rows, signal))
                                    .toArray()));
        }
    }

    private static double ofCard(List<GpuTracker> rows, Signal signal) {
        return rows.stream()
                .filter(row -> row.device.instance().isEmpty() && row.latest().has(signal))
                .mapToDouble(row -> row.latest().value(signal))
                .findFirst()
                .orElseGet(() -> (signal.ofWholeCard() ? Signal.Merge.MAX : signal.merge())
                        .of(rows.stream()
                                .mapToDouble(row -> row.latest().value(signal))
                                .toArray()));
    }
}

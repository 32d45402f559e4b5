package dev.kvetch.runtime.series;

import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.diagnosis.triage.SummaryJudge;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.kpi.Exposure;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.KpiReader;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.kpi.Sources;
import dev.kvetch.model.kpi.StoredLabels;
import dev.kvetch.model.metric.Exact;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.model.status.GpuStatus;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.model.topology.Share;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Readings from stored frames: of one replica, or of several added up, over one span. */
public final class HistoryReadings {
    private static final Reading.Missing UNWATCHED =
            new Reading.Missing(Reading.Reason.STALE, "nothing was recorded at this time");

    private record Held(Placement by, double gpuSeconds) {}

    private final Site site;
    private final Span span;
    private final long step;
    private final NavigableMap<Long, FrameSum> slots = new TreeMap<>();
    private final FrameSum whole = new FrameSum();
    private final GpuTime gpuTime = new GpuTime();
    private final SilentGpus silent;
    private final List<Exposure> exposures = new ArrayList<>();
    private final List<Exposure> others = new ArrayList<>();
    /** The frames of its only member; none when it has several. */
    private List<Frame> first = List.of();

    private String engine = "";
    private long cadence;
    /** Before it, only the members that are scraped more often have a frame, and a total would read low. */
    private long firstWholeSlot = Long.MIN_VALUE;

    private final List<Held> held = new ArrayList<>();
    private final Set<String> models = new HashSet<>();

    /** @param step the milliseconds that one point of the trend stands for, at the least */
    public HistoryReadings(Site site, Span span, long step) {
        this(site, span, step, List.of());
    }

    /** @param downtimes of the members that hold GPUs, whether or not they have frames to add */
    public HistoryReadings(Site site, Span span, long step, List<Downtime> downtimes) {
        this.silent = new SilentGpus(downtimes, span);
        silent.all().forEach(downtime -> models.add(downtime.subject().model()));
        this.site = site;
        this.span = span;
        this.step = Math.max(1, step);
    }

    /** Takes one replica's frames, in time order. They may begin a window before the span, for its first points. */
    public HistoryReadings add(List<Observation> member) {
        return add(member, Share.WHOLE);
    }

    /** The same for one of several, of which only some figures may count. */
    public HistoryReadings add(List<Observation> member, Share share) {
        List<Frame> frames =
                GpuTime.unbroken(member.stream().map(Observation::frame).toList());
        List<Frame> coarse = inSlots(frames);
        String name = member.get(0).subject().name();
        silent.answered(name, frames);
        if (share.counts(Signal.GPU_SECONDS)) {
            gpuTime.add(coarse, this::slotOf);
        }
        Set<Long> summaries = member.stream()
                .filter(one -> one.subject().summaryOnly())
                .map(one -> one.frame().time())
                .collect(Collectors.toSet());
        // Its frames may be further apart than the step, and then stand for the slots between them too.
        long own = cadence(frames);
        cadence = Math.max(cadence, own);
        coarse.stream()
                .findFirst()
                .filter(frame -> frame.time() <= span.from())
                .ifPresent(frame -> firstWholeSlot = Math.max(firstWholeSlot, slotOf(frame.time())));
        for (int i = 0; i < coarse.size(); i++) {
            Frame frame = coarse.get(i);
            long slot = slotOf(frame.time());
            long next = i + 1 < coarse.size() ? slotOf(coarse.get(i + 1).time()) : slotOf(span.to()) + step;
            boolean spread = frame.seconds() * 1000 > step && summaries.contains(frame.time());
            if (!spread) {
                slots.computeIfAbsent(slot, unused -> new FrameSum()).observe(frame, share);
            }
            for (long filled = slot;
                    filled == slot || (filled < next && next - slot <= step + 2 * own);
                    filled += step) {
                FrameSum sum = slots.computeIfAbsent(filled, unused -> new FrameSum());
                silent.answered(name, filled);
                sum.add(frame, frame, frame.seconds() * 1000 >= step - 1.5 * own, share);
                if (spread) {
                    sum.observePart(frame, step / 1000.0 / frame.seconds(), share);
                }
            }
        }
        Frame all = Frame.over(
                frames.stream().filter(frame -> span.holds(frame.time())).toList());
        whole.observe(all, share);
        whole.add(all, all, false, share);
        if (all.seconds() > 0 && share.counts(Signal.GPU_COUNT)) {
            held.add(new Held(
                    member.get(member.size() - 1).subject().placement(), all.mean(Signal.GPU_COUNT) * all.seconds()));
        }
        boolean alone = exposures.isEmpty()
                && others.isEmpty()
                && silent.all().stream()
                        .allMatch(downtime -> downtime.subject().name().equals(name));
        first = alone && share == Share.WHOLE ? coarse : List.of();
        engine = exposures.isEmpty() ? member.get(0).subject().engineName() : "the engine";
        IdentityHashMap<Subject, Exposure> distinct = new IdentityHashMap<>();
        member.forEach(observation -> distinct.computeIfAbsent(observation.subject(), Subject::exposure));
        Exposure exposure = Exposure.union(List.copyOf(distinct.values()));
        if (share.countsRequests()) {
            exposures.add(exposure);
            models.add(member.get(0).model());
        } else {
            others.add(exposure.only(share::counts));
        }
        return this;
    }

    public List<Readings> trend() {
        NavigableMap<Long, Double> counted = gpuTime.totals();
        List<Frame> frames = !first.isEmpty()
                ? first
                : slots.tailMap(firstWholeSlot, true).entrySet().stream()
                        .map(slot -> total(slot.getKey(), slot.getValue())
                                .set(
                                        Signal.GPU_SECONDS,
                                        counted.floorEntry(slot.getKey()).getValue())
                                .build())
                        .toList();
        Deque<Readings> points = new ArrayDeque<>();
        long spacing = Math.max(step, cadence);
        Trend.extend(points, frames, span.from() - spacing, spacing, reader(), site);
        return List.copyOf(points);
    }

    private Frame.Builder total(long slot, FrameSum sum) {
        long time = Math.min(slot, span.to());
        return withGpus(sum.builder(time, Math.min(step / 1000.0, sum.seconds())), silent.inSlot(slot, time));
    }

    private static Frame.Builder withGpus(Frame.Builder frame, double more) {
        return frame.set(Signal.GPU_COUNT, frame.get(Signal.GPU_COUNT) + more);
    }

    /** With the whole span as the window. */
    public Readings whole() {
        Frame all = withGpus(whole.builder(span.to(), whole.seconds()), silent.atTheEnd())
                .build();
        return exposures.isEmpty() ? Readings.missing(span.to(), UNWATCHED) : reader().read(all, all);
    }

    /**
     * The readings of one moment, with the GPU time that the trend has counted by then. They themselves come from a short
     * window, which knows nothing of a replica that has left.
     */
    public static Readings withGpuTimeOf(List<Readings> trend, Readings moment, long time) {
        Reading own = moment.get(Kpi.GPU_HOURS);
        for (int i = trend.size() - 1; i >= 0 && own instanceof Reading.Value; i--) {
            if (trend.get(i).time() <= time && trend.get(i).get(Kpi.GPU_HOURS) instanceof Reading.Value counted) {
                Map<Kpi, Reading> all = new EnumMap<>(Kpi.class);
                Stream.of(Kpi.values()).forEach(kpi -> all.put(kpi, moment.get(kpi)));
                all.put(Kpi.GPU_HOURS, counted.figure() > own.figure() ? counted : own);
                return new Readings(moment.time(), moment.seconds(), Collections.unmodifiableMap(all));
            }
        }
        return moment;
    }

    public double outputTokens() {
        return whole.builder(span.to(), 0).get(Signal.OUTPUT_TOKENS);
    }

    /** NaN when any member's GPUs are not known. */
    public double gpuSeconds() {
        return exposures.isEmpty()
                ? Double.NaN
                : paidFor().stream().mapToDouble(Held::gpuSeconds).sum();
    }

    /** Of the members' cards, on average over the span. */
    public OptionalDouble gpuPrice() {
        return site.prices().of(paidFor(), Held::by, Held::gpuSeconds);
    }

    private List<Held> paidFor() {
        return Stream.concat(
                        held.stream(),
                        silent.all().stream()
                                .map(downtime -> new Held(downtime.subject().placement(), silent.gpuSeconds(downtime))))
                .toList();
    }

    /** @param frames the window that the readings cover; empty for a replica that had none then */
    public static ReplicaStatus replica(
            Site site, Subject subject, List<Frame> frames, long time, Health health, Optional<Problem> problem) {
        KpiReader reader = new KpiReader(
                subject.exposure(),
                site.readingOptions(site.prices().of(subject.placement()), List.of(subject.model())),
                subject.engineName());
        Optional<Frame> latest = frames.stream().reduce((earlier, later) -> later);
        Readings readings = latest.map(frame -> reader.read(Frame.over(frames), frame))
                .orElseGet(() -> Readings.missing(
                        time,
                        problem.map(why -> new Reading.Missing(Reading.Reason.UNREACHABLE, why.message()))
                                .orElse(UNWATCHED)));
        boolean asleep = latest.filter(frame -> frame.value(Signal.ASLEEP) > 0).isPresent();
        Health shown = asleep && health == Health.FINE ? Health.UNKNOWN : health;
        return new ReplicaStatus(
                subject.name(),
                subject.target(),
                subject.engine(),
                subject.engineName(),
                subject.model(),
                shown,
                readings,
                latest.map(reader::sources)
                        .orElse(Sources.NONE)
                        .under(site.target(subject.target()).map(Target::stored).orElse(StoredLabels.NONE)),
                subject.gpus(),
                problem,
                List.of(),
                subject.summaryOnly(),
                subject.summaryOnly() ? SummaryJudge.suspicion(readings) : Optional.empty(),
                Optional.of(subject.replica()),
                List.of());
    }

    public static GpuStatus gpu(Site site, Observation latest, List<String> replicas) {
        KpiReader reader =
                new KpiReader(latest.subject().exposure(), site.readingOptions(site.gpuPrice(), List.of()), "");
        Frame frame = latest.frame();
        return new GpuStatus(
                latest.subject().device().orElseThrow(),
                latest.subject().target(),
                replicas,
                reader.readGpu(frame),
                reader.sources(frame),
                LiveReadings.level(frame, Signal.GPU_AGE),
                LiveReadings.level(frame, Signal.GPU_POWER_LIMIT));
    }

    /** The usual milliseconds from one frame to the next. */
    public static long cadence(List<Frame> frames) {
        if (frames.size() < 2) {
            return Math.max(
                    1000, frames.isEmpty() ? 0 : Math.round(frames.get(0).seconds() * 1000));
        }
        return (long) Exact.of(IntStream.range(1, frames.size()).mapToDouble(i ->
                        (double) (frames.get(i).time() - frames.get(i - 1).time())))
                .median();
    }

    private KpiReader reader() {
        List<String> named = models.stream().filter(model -> !model.isEmpty()).toList();
        return new KpiReader(Exposure.ofGroup(exposures, others), site.readingOptions(gpuPrice(), named), engine);
    }

    private List<Frame> inSlots(List<Frame> frames) {
        List<Frame> merged = new ArrayList<>();
        for (int from = 0, to = 1; from < frames.size(); to++) {
            if (to == frames.size()
                    || slotOf(frames.get(to).time()) != slotOf(frames.get(from).time())) {
                merged.add(Frame.over(frames.subList(from, to)));
                from = to;
            }
        }
        return merged;
    }

    /** When the slot ends. Slots lie on a fixed grid, so that a curve keeps its shape as it is panned. */
    private long slotOf(long time) {
        return Math.floorDiv(time, step) * step + step;
    }
}

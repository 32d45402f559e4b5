package dev.kvetch.capacity.review;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Quantiles;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.model.status.ModelReview;
import dev.kvetch.model.topology.Share;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;

/** Adds up the frames of one model's replicas. */
final class ModelTally {
    /** A fault hurts for a while before it is named, and a request is counted only when it has been served. */
    private static final long LEAD_MILLIS = 40_000;

    /** A frame that begins longer before an incident than this is mostly not a part of it. */
    private static final long LONGEST_REACH_MILLIS = 300_000;

    /** A minute, less the jitter of its scrapes. */
    private static final double LEAST_IDLE_SECONDS = 58;

    private static final int MOST_SLICES = 60;
    private static final List<Long> SLICE_SECONDS =
            List.of(5L, 15L, 30L, 60L, 300L, 900L, 1800L, 3600L, 10_800L, 21_600L, 43_200L, 86_400L);

    /** A replica whose next scrape is awaited at the span's end, with the requests that it has served. */
    private record Awaited(long since, double requests) {}

    private record Trouble(Incident incident, Span span, Set<String> replicas, Usage usage) {}

    final Watched watched = new Watched();
    private final String model;
    private final Slo slo;
    private final Set<String> names;
    private final Span span;
    private final long sliceMillis;
    private final boolean exact;
    private final List<Trouble> troubles;
    private final List<Change> changes;
    private final Usage whole = new Usage();
    private final Usage idle = new Usage();
    private final NavigableMap<Long, Usage> slices = new TreeMap<>();
    private final Map<Long, Double> ended = new HashMap<>();
    private final List<Awaited> awaited = new ArrayList<>();
    private int replicas;
    private int uncounted;
    private double unwatchedSeconds;
    private boolean staged;

    /**
     * @param names of its replicas
     * @param detail how finely the data can be cut
     */
    ModelTally(
            String model,
            Slo slo,
            Span span,
            Set<String> names,
            List<Incident> incidents,
            List<Event> events,
            Reviewer.Detail detail) {
        this.model = model;
        this.slo = slo;
        this.names = names;
        this.span = span;
        this.exact = detail.exact();
        long length = span.to() - Math.max(span.from(), detail.firstData());
        this.sliceMillis = 1000
                * SLICE_SECONDS.stream()
                        .filter(seconds ->
                                1000 * seconds * MOST_SLICES >= length && 1000 * seconds >= detail.stepMillis())
                        .findFirst()
                        .orElse(86_400L);
        this.troubles = incidents.stream()
                .filter(incident ->
                        incident.severity() != Severity.INFO && !Collections.disjoint(incident.affected(), names))
                .map(incident -> new Trouble(
                        incident,
                        new Span(
                                incident.opened() - LEAD_MILLIS,
                                Math.min(span.to(), incident.closed().orElse(span.to()))),
                        Set.copyOf(incident.affected()),
                        new Usage()))
                .filter(trouble -> trouble.span().overlaps(span))
                .toList();
        List<Change> all = Change.of(events, names, span);
        this.changes = all.subList(Math.max(0, all.size() - Change.MOST), all.size());
    }

    boolean has(String replica) {
        return names.contains(replica);
    }

    Span span() {
        return span;
    }

    /** The times that none of the replica's frames should lie across. */
    NavigableSet<Long> cuts(String replica) {
        NavigableSet<Long> cuts = new TreeSet<>(Set.of(span.from()));
        troubles.stream()
                .filter(trouble -> trouble.replicas().contains(replica))
                .forEach(trouble -> Collections.addAll(
                        cuts, trouble.span().from(), trouble.span().to()));
        changes.stream()
                .filter(change -> change.concerns(replica))
                .forEach(change -> change.cuts(exact).forEach(cuts::add));
        // History sums up no more than an hour, so longer slices need no cut.
        for (int slice = 0; slice <= MOST_SLICES && sliceMillis < 3_600_000; slice++) {
            cuts.add(sliceOf(span.to()) - slice * sliceMillis);
        }
        return cuts;
    }

    /** @param frames one replica's, in order of time */
    void add(Subject replica, List<Frame> frames, Share share, double price) {
        Usage.Source source = new Usage.Source(share, Frame.glance(frames).mean(Signal.GPU_COUNT), price);
        List<Trouble> own = troubles.stream()
                .filter(trouble -> trouble.replicas().contains(replica.name()))
                .toList();
        List<Change> compared = changes.stream()
                .filter(change -> change.concerns(replica.name()))
                .toList();
        Watched its = new Watched();
        List<WindowStats> idleRun = new ArrayList<>();
        for (Frame frame : frames) {
            WindowStats stats = new WindowStats(frame, replica.recorded());
            whole.add(stats, source);
            slices.computeIfAbsent(sliceOf(frame.time()), unused -> new Usage()).add(stats, source);
            if (share.countsRequests()) {
                shareOutRequests(frame);
            }
            own.stream()
                    .filter(trouble -> trouble.span().holds(frame.time())
                            && trouble.span().from() - frame.start() < LONGEST_REACH_MILLIS)
                    .findFirst()
                    .ifPresent(trouble -> trouble.usage().add(stats, source));
            compared.forEach(change -> change.add(stats, source));
            its.add(Math.max(span.from(), frame.start()), frame.time());
            if (frame.isIdle()) {
                idleRun.add(stats);
            } else {
                endIdleRun(idleRun, source);
            }
        }
        endIdleRun(idleRun, source);
        staged |= !share.countsRequests();
        if (share != Share.ROUTER) {
            replicas++;
            uncounted += Double.isNaN(source.gpus()) ? 1 : 0;
            unwatchedSeconds += its.secondsMissed();
        }
        if (share.countsRequests()) {
            watched.add(its);
            double served = Signal.Merge.SUM.of(frames.stream()
                    .mapToDouble(frame -> frame.value(Signal.REQUESTS))
                    .toArray());
            its.awaitedSince(span.to()).stream()
                    .filter(any -> served > 0)
                    .forEach(since -> awaited.add(new Awaited(since, served)));
        }
    }

    /** A frame may lie across slices, or across the span's start. If one of them got all its requests, a steady rate would seem to jump. */
    private void shareOutRequests(Frame frame) {
        long start = Math.min(frame.time() - 1, frame.start());
        long from = Math.max(span.from(), start);
        for (long end = sliceOf(from + 1); end <= sliceOf(frame.time()); end += sliceMillis) {
            double part =
                    (double) (Math.min(end, frame.time()) - Math.max(end - sliceMillis, from)) / (frame.time() - start);
            ended.merge(end, part * frame.value(Signal.REQUESTS), Signal.Merge.SUM::with);
        }
    }

    private void endIdleRun(List<WindowStats> run, Usage.Source source) {
        if (run.stream().mapToDouble(WindowStats::seconds).sum() >= LEAST_IDLE_SECONDS) {
            run.forEach(stats -> idle.add(stats, source));
        }
        run.clear();
    }

    /** The last millisecond of the slice, as history's minutes and hours end. */
    private long sliceOf(long time) {
        return Math.floorDiv(time, sliceMillis) * sliceMillis + sliceMillis - 1;
    }

    /** Empty when none of its replicas gave data. */
    Optional<ModelReview> review(Quantiles.Method method, boolean thinned) {
        if (watched.first().isEmpty()) {
            return Optional.empty();
        }
        List<Attained> objectives = slo.limits().stream()
                .filter(limit -> limit.kpi().unit() == Unit.SECONDS && Double.isFinite(limit.first()))
                .map(limit -> new Attained(limit, whole, method))
                .toList();
        Function<Usage, List<Double>> missed =
                part -> objectives.stream().map(one -> one.missed(part)).toList();
        ToDoubleFunction<Trouble> spent = trouble -> Signal.Merge.MAX.of(objectives.stream()
                .mapToDouble(
                        one -> one.missed(trouble.usage()) / one.objective().budget())
                .toArray());
        return Optional.of(new ModelReview(
                model,
                slo.name(),
                span,
                watched.coverage(span),
                replicas,
                unwatchedSeconds,
                whole.requests(),
                whole.failed(),
                whole.failedShare(),
                staged,
                objectives.stream().map(Attained::objective).toList(),
                new ModelReview.Spending(
                        whole.gpuHours(),
                        unlessUnknown(whole.gpuHours(), idle.gpuHours()),
                        whole.cost(),
                        unlessUnknown(whole.cost(), idle.cost()),
                        whole.outputTokens(),
                        thinned,
                        uncounted),
                troubles.stream()
                        .sorted(Comparator.comparingDouble(spent).reversed())
                        .map(trouble -> new ModelReview.Harm(
                                trouble.incident(),
                                new Span(
                                        Math.max(span.from(), trouble.incident().opened()),
                                        trouble.span().to()),
                                missed.apply(trouble.usage()),
                                trouble.usage().failed()))
                        .toList(),
                changes.stream()
                        .map(change -> new ModelReview.Comparison(
                                change.events,
                                change.replicas,
                                figures(change.before, objectives),
                                figures(change.after, objectives)))
                        .toList(),
                LongStream.iterate(
                                sliceOf(watched.first().getAsLong() + 1),
                                end -> end <= sliceOf(span.to()),
                                end -> end + sliceMillis)
                        .mapToObj(end -> {
                            Span part = new Span(Math.max(span.from(), end - sliceMillis), Math.min(span.to(), end));
                            Usage usage = slices.getOrDefault(end, new Usage());
                            return new ModelReview.Slice(
                                    part,
                                    coveredSeconds(part),
                                    ended.getOrDefault(end, Double.NaN),
                                    missed.apply(usage));
                        })
                        .toList()));
    }

    /** Replicas are scraped in turn, so the last seconds hold the requests of only some. They count for as much, or the rate would dive. */
    private double coveredSeconds(Span part) {
        double all = awaited.stream().mapToDouble(Awaited::requests).sum();
        return Math.max(
                0,
                watched.seconds(part)
                        - awaited.stream()
                                .filter(one -> one.since() < part.to())
                                .mapToDouble(one -> one.requests()
                                        / all
                                        * watched.seconds(new Span(Math.max(part.from(), one.since()), part.to())))
                                .sum());
    }

    /** A part of a sum that is unknown is unknown too, even where nothing was added to it. */
    private static double unlessUnknown(double whole, double part) {
        return Double.isNaN(whole) ? whole : part;
    }

    private static ModelReview.Figures figures(Usage usage, List<Attained> objectives) {
        Kpi tokenTime = Double.isNaN(usage.mean(Kpi.ITL)) ? Kpi.TPOT : Kpi.ITL;
        return new ModelReview.Figures(
                usage.seconds(),
                usage.requests(),
                usage.requests() / usage.seconds(),
                usage.mean(Kpi.PROMPT_LENGTH),
                usage.mean(Kpi.TTFT),
                usage.mean(tokenTime),
                objectives.stream().map(objective -> objective.share(usage)).toList(),
                usage.outputTokens() > 0 ? usage.cost() / usage.outputTokens() * 1e6 : Double.NaN);
    }
}

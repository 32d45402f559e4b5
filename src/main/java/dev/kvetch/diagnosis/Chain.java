package dev.kvetch.diagnosis;

import dev.kvetch.config.site.Site;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.metric.Unit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Turns the KPIs that a cause can move into those that did, each with its healthy level and its onset. */
final class Chain {
    /** How far before the first harm a root may lie. */
    private static final long LOOK_BACK = 40_000;

    private static final Set<Kpi> GAUGES =
            EnumSet.of(Kpi.RUNNING, Kpi.WAITING, Kpi.KV_USAGE, Kpi.GPU_UTIL, Kpi.GPU_BANDWIDTH, Kpi.GPU_CLOCK);

    private static final double LEAP = 20;

    /** The value at which each link's onset was worked out. */
    private final Map<Kpi, Double> datedAt = new EnumMap<>(Kpi.class);

    /** A link that has moved stays in the chain. */
    private final Map<Kpi, Explanation.Link> known = new EnumMap<>(Kpi.class);

    List<Explanation.Link> links(List<Kpi> candidates, Evidence evidence, Site site) {
        Recent recent = evidence.recent;
        WindowStats shown = recent.shown(site);
        List<Explanation.Link> links = new ArrayList<>();
        for (Kpi candidate : candidates) {
            Kpi kpi = candidate == Kpi.ITL && !shown.recorded().containsKey(Signal.ITL) ? Kpi.TPOT : candidate;
            Explanation.Link earlier = known.get(kpi);
            Stat stat = earlier != null ? earlier.stat() : stat(kpi, evidence, shown, site);
            double before = before(kpi, stat, evidence, site);
            double now =
                    (GAUGES.contains(kpi) ? recent.of(recent.latest()) : shown).figure(kpi, stat, site.percentiles());
            if (earlier != null) {
                known.put(
                        kpi,
                        Double.isNaN(now)
                                ? earlier
                                : followed(earlier, now, candidate == candidates.get(0), evidence, site));
            } else if (moved(kpi, before, now, site.slo(), candidate == candidates.get(0))) {
                known.put(kpi, new Explanation.Link(kpi, stat, before, now, now, onset(kpi, evidence, site)));
                datedAt.put(kpi, now);
            }
            Optional.ofNullable(known.get(kpi)).ifPresent(links::add);
        }
        // Lengths show only as requests start or end, which is after their effects have begun.
        if (links.size() > 1 && links.get(0).kpi().unit() == Unit.TOKENS) {
            Explanation.Link root = links.get(0);
            links.set(
                    0,
                    new Explanation.Link(
                            root.kpi(),
                            root.stat(),
                            root.before(),
                            root.now(),
                            root.worst(),
                            links.stream()
                                    .mapToLong(Explanation.Link::since)
                                    .min()
                                    .orElseThrow()));
        }
        return List.copyOf(links);
    }

    /** Onsets are only as fine as the scrapes and the GPU exporter's refresh, and unknown before watching began. */
    static Optional<String> caveat(List<Explanation.Link> links, Evidence evidence) {
        LongSummaryStatistics onsets =
                links.stream().mapToLong(Explanation.Link::since).summaryStatistics();
        if (links.size() < 2) {
            return Optional.empty();
        }
        if (evidence.learnt.isEmpty()) {
            return Optional.of(
                    "Order unclear: the replica was not seen healthy, so the times are when each was first seen.");
        }
        if (onsets.getMax() - onsets.getMin() <= 1000 * evidence.recent.latest().seconds()) {
            return Optional.of("Order unclear: they all moved within one scrape of each other.");
        }
        double refresh = evidence.recent.last(60).frame().high(Signal.GPU_AGE);
        return refresh >= 10 && links.stream().anyMatch(link -> link.kpi().group() == Kpi.Group.GPU)
                ? Optional.of("Order unclear for the GPU: its values can be " + Unit.SECONDS.format(refresh) + " old.")
                : Optional.empty();
    }

    private Explanation.Link followed(Explanation.Link link, double now, boolean root, Evidence evidence, Site site) {
        Kpi kpi = link.kpi();
        long since = link.since();
        // A latency that crept up and then leapt is dated by its leap.
        if (!root && kpi.unit() == Unit.SECONDS && now > LEAP * datedAt.getOrDefault(kpi, now)) {
            since = Math.max(since, onset(kpi, evidence, site));
            datedAt.put(kpi, now);
        }
        return new Explanation.Link(
                kpi,
                link.stat(),
                link.before(),
                now,
                kpi.worseWhenLower() ? Math.min(now, link.worst()) : Math.max(now, link.worst()),
                since);
    }

    /** The tail for latencies that users feel, unless only the mean shows the change. */
    private static Stat stat(Kpi kpi, Evidence evidence, WindowStats shown, Site site) {
        if (kpi != Kpi.TTFT && kpi != Kpi.ITL) {
            return Stat.MEAN;
        }
        if (kpi == Kpi.ITL && evidence.has(Harm.Kind.FREEZES)) {
            return Stat.MAX;
        }
        double tail = shown.figure(kpi, Stat.P95, site.percentiles());
        return Double.isNaN(tail) || (kpi == Kpi.ITL && tail < 1.3 * before(kpi, Stat.P95, evidence, site))
                ? Stat.MEAN
                : Stat.P95;
    }

    private static double before(Kpi kpi, Stat stat, Evidence evidence, Site site) {
        boolean perSecond = kpi.unit() == Unit.PER_SECOND || kpi.unit() == Unit.TOKENS_PER_SECOND;
        Optional<Reference> past = perSecond || GAUGES.contains(kpi) ? evidence.learnt : evidence.reference;
        double usual = past.map(healthy -> healthy.vitals().figure(kpi, stat, site.percentiles()))
                .orElse(Double.NaN);
        return kpi.unit() == Unit.COUNT ? Math.rint(usual) : usual;
    }

    private static boolean moved(Kpi kpi, double before, double now, Slo slo, boolean root) {
        if (Double.isNaN(now)) {
            return false;
        }
        if (Double.isNaN(before)) {
            return (root && !GAUGES.contains(kpi))
                    || (kpi == Kpi.PREEMPTIONS && now > 0)
                    || kpi == Kpi.RUNNING
                    || (kpi == Kpi.OUTPUT_TOKENS && now == 0)
                    || slo.shown(kpi)
                            .filter(limit -> limit.judge(now).abnormal())
                            .isPresent();
        }
        if (kpi.worseWhenLower()) {
            return now < 0.85 * before;
        }
        double noticeable = switch (kpi) {
            case WAITING, RUNNING -> 1;
            case KV_USAGE -> 0.15;
            case GPU_BANDWIDTH -> 0.05;
            default -> 0;
        };
        return now > (kpi == Kpi.GPU_BANDWIDTH ? 1 : root ? 1.15 : 1.3) * before && now - before >= noticeable;
    }

    /** The moment from which the frames lie most on the far side of a line a quarter of the way to the new level. */
    private static long onset(Kpi kpi, Evidence evidence, Site site) {
        double before = before(kpi, Stat.MEAN, evidence, site);
        double now = evidence.recent.last(5).figure(kpi, Stat.MEAN, site.percentiles());
        double line = before + (now - before) / 4;
        List<Frame> frames = evidence.recent.since(evidence.began - LOOK_BACK);
        long onset = Double.isNaN(line) ? evidence.began : evidence.recent.now();
        double run = 0;
        double best = 0;
        for (int i = frames.size() - 1; i >= 0; i--) {
            double beyond = (evidence.recent.of(frames.get(i)).figure(kpi, Stat.MEAN, site.percentiles()) - line)
                    / (now - before);
            // Capped, so that neither one spike nor one empty second decides.
            run += Double.isNaN(beyond) ? 0 : Math.max(-0.25, Math.min(0.25, beyond));
            if (run > best) {
                best = run;
                onset = frames.get(i).time();
            }
        }
        return onset;
    }
}

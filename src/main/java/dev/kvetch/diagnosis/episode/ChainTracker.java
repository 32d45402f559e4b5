package dev.kvetch.diagnosis.episode;

import static dev.kvetch.diagnosis.feature.StateFeatures.SYMPTOMS;

import dev.kvetch.config.site.Site;
import dev.kvetch.diagnosis.baseline.Baseline;
import dev.kvetch.diagnosis.baseline.RecentFrames;
import dev.kvetch.diagnosis.feature.ReplicaFeatures;
import dev.kvetch.diagnosis.threshold.ChainLimits;
import dev.kvetch.diagnosis.threshold.Windows;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Derived;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.cause.SymptomKind;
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
final class ChainTracker {

    private static final Set<Kpi> GAUGES =
            EnumSet.of(Kpi.RUNNING, Kpi.WAITING, Kpi.KV_USAGE, Kpi.GPU_UTIL, Kpi.GPU_BANDWIDTH, Kpi.GPU_CLOCK);

    /** The value at which each link's onset was worked out. */
    private final Map<Kpi, Double> datedAt = new EnumMap<>(Kpi.class);

    /** A link that has moved stays in the chain. */
    private final Map<Kpi, Explanation.Link> known = new EnumMap<>(Kpi.class);

    List<Explanation.Link> links(List<Kpi> candidates, ReplicaFeatures replica, Site site) {
        RecentFrames recent = replica.recent;
        WindowStats shown = recent.shown(site);
        List<Explanation.Link> links = new ArrayList<>();
        for (Kpi candidate : candidates) {
            Kpi kpi = candidate == Kpi.ITL && !shown.recorded().containsKey(Signal.ITL) ? Kpi.TPOT : candidate;
            Explanation.Link earlier = known.get(kpi);
            Stat stat = earlier != null ? earlier.stat() : stat(kpi, replica, shown, site);
            double before = before(kpi, stat, replica, site);
            double now =
                    (GAUGES.contains(kpi) ? recent.of(recent.latest()) : shown).figure(kpi, stat, site.percentiles());
            if (earlier != null) {
                known.put(
                        kpi,
                        Double.isNaN(now)
                                ? earlier
                                : followed(earlier, now, candidate == candidates.get(0), replica, site));
            } else if (moved(kpi, before, now, site.slo(), candidate == candidates.get(0))) {
                known.put(kpi, new Explanation.Link(kpi, stat, before, now, now, onset(kpi, replica, site)));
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
    static Optional<Fact> caveat(List<Explanation.Link> links, ReplicaFeatures replica) {
        LongSummaryStatistics onsets =
                links.stream().mapToLong(Explanation.Link::since).summaryStatistics();
        if (links.size() <= 1) {
            return Optional.empty();
        }
        if (replica.learnt.isEmpty()) {
            return Optional.of(Condition.NOT_SEEN_HEALTHY);
        }
        if (onsets.getMax() - onsets.getMin() <= 1000 * replica.recent.latest().seconds()) {
            return Optional.of(Condition.ONSETS_TOGETHER);
        }
        Frame span = replica.recent.last(Windows.LONGEST_SECONDS).frame();
        double refresh = span.high(Signal.GPU_AGE);
        return refresh >= ChainLimits.STALE_GPU_SECONDS
                        && links.stream().anyMatch(link -> link.kpi().group() == Kpi.Group.GPU)
                ? Optional.of(replica.recent.level(Derived.GPU_AGE, span, refresh))
                : Optional.empty();
    }

    private Explanation.Link followed(
            Explanation.Link link, double now, boolean root, ReplicaFeatures replica, Site site) {
        Kpi kpi = link.kpi();
        long since = link.since();

        if (!root && kpi.unit() == Unit.SECONDS && now > ChainLimits.LEAP_FACTOR * datedAt.getOrDefault(kpi, now)) {
            since = Math.max(since, onset(kpi, replica, site));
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
    private static Stat stat(Kpi kpi, ReplicaFeatures replica, WindowStats shown, Site site) {
        if (kpi != Kpi.TTFT && kpi != Kpi.ITL) {
            return Stat.MEAN;
        }
        if (kpi == Kpi.ITL && replica.get(SYMPTOMS).contains(SymptomKind.FREEZES)) {
            return Stat.MAX;
        }
        double tail = shown.figure(kpi, Stat.P95, site.percentiles());
        return Double.isNaN(tail)
                        || (kpi == Kpi.ITL && tail < ChainLimits.RISE_FACTOR * before(kpi, Stat.P95, replica, site))
                ? Stat.MEAN
                : Stat.P95;
    }

    private static double before(Kpi kpi, Stat stat, ReplicaFeatures replica, Site site) {
        boolean perSecond = kpi.unit() == Unit.PER_SECOND || kpi.unit() == Unit.TOKENS_PER_SECOND;
        Optional<Baseline> past = perSecond || GAUGES.contains(kpi) ? replica.learnt : replica.baseline;
        double usual = past.map(healthy -> healthy.stats().figure(kpi, stat, site.percentiles()))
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
            return now < ChainLimits.FALL_SHARE * before;
        }
        double noticeable = switch (kpi) {
            case WAITING, RUNNING -> 1;
            case KV_USAGE -> ChainLimits.KV_RISE_SHARE;
            case GPU_BANDWIDTH -> ChainLimits.BANDWIDTH_RISE_SHARE;
            default -> 0;
        };
        double factor = root ? ChainLimits.ROOT_RISE_FACTOR : ChainLimits.RISE_FACTOR;
        return now > (kpi == Kpi.GPU_BANDWIDTH ? 1 : factor) * before && now - before >= noticeable;
    }

    /** The moment from which the frames lie most on the far side of a line a quarter of the way to the new level. */
    private static long onset(Kpi kpi, ReplicaFeatures replica, Site site) {
        double before = before(kpi, Stat.MEAN, replica, site);
        double now = replica.recent.last(Windows.INSTANT_SECONDS).figure(kpi, Stat.MEAN, site.percentiles());
        double line = before + ChainLimits.ONSET_SHARE * (now - before);
        List<Frame> frames = replica.recent.since(replica.began - Windows.ONSET_LOOK_BACK_MILLIS);
        long onset = Double.isNaN(line) ? replica.began : replica.recent.now();
        double run = 0;
        double best = 0;
        for (int i = frames.size() - 1; i >= 0; i--) {
            double beyond = (replica.recent.of(frames.get(i)).figure(kpi, Stat.MEAN, site.percentiles()) - line)
                    / (now - before);

            run += Double.isNaN(beyond)
                    ? 0
                    : Math.max(-ChainLimits.ONSET_VOTE_SHARE, Math.min(ChainLimits.ONSET_VOTE_SHARE, beyond));
            if (run > best) {
                best = run;
                onset = frames.get(i).time();
            }
        }
        return onset;
    }
}

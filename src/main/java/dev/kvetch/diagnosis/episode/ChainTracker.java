package dev.kvetch.diagnosis.episode;

import static dev.kvetch.diagnosis.feature.StateFeatures.SYMPTOMS;

import dev.kvetch.config.site.Site;
import dev.kvetch.diagnosis.baseline.RecentFrames;
import dev.kvetch.diagnosis.feature.ReplicaFeatures;
import dev.kvetch.diagnosis.threshold.ChainLimits;
import dev.kvetch.diagnosis.threshold.Windows;
import dev.kvetch.diagnosis.verify.Evidence;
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
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Turns the KPIs that a cause can move into those that did, each with its healthy level and its onset. */
final class ChainTracker {

    /** A link that has moved stays in the chain. */
    private final Map<Kpi, Explanation.Link> known = new EnumMap<>(Kpi.class);

    /** @param story where it quotes a KPI, the link covers the same span, so that the two agree */
    List<Explanation.Link> links(List<Kpi> candidates, List<Fact> story, ReplicaFeatures replica, Site site) {
        RecentFrames recent = replica.recent;
        WindowStats shown = recent.shown(site);
        List<Explanation.Link> links = new ArrayList<>();
        for (Kpi candidate : candidates) {
            Kpi kpi = candidate == Kpi.ITL && !shown.recorded().containsKey(Signal.ITL) ? Kpi.TPOT : candidate;
            long from = quotedFrom(kpi, story).orElse(site.windowStart(recent.now()));
            Explanation.Link earlier = known.get(kpi);
            Stat stat = earlier != null ? earlier.stat() : stat(kpi, replica, shown, site);
            Evidence.of(kpi, stat, site.percentiles()).stream()
                    .flatMap(evidence -> link(evidence, from, candidate == candidates.get(0), replica, site).stream())
                    .findFirst()
                    .ifPresent(link -> known.put(kpi, link));
            Optional.ofNullable(known.get(kpi)).ifPresent(links::add);
        }
        // Lengths show only as requests start or end, which is after their effects have begun.
        if (links.size() > 1
                && (links.get(0).kpi() == Kpi.PROMPT_LENGTH || links.get(0).kpi() == Kpi.OUTPUT_LENGTH)) {
            Explanation.Link root = links.get(0);
            long first = links.stream().mapToLong(Explanation.Link::since).min().orElseThrow();
            links.set(
                    0,
                    new Explanation.Link(
                            root.kpi(), root.stat(), root.before(), root.now(), root.worst(), first, root.estimated()));
        }
        return List.copyOf(links);
    }

    private static OptionalLong quotedFrom(Kpi kpi, List<Fact> story) {
        return story.stream()
                .filter(fact ->
                        fact instanceof Fact.Moved moved && moved.quantity().equals(kpi))
                .mapToLong(fact -> ((Fact.Moved) fact).now().span().from() + (long) (Windows.JITTER_SECONDS * 1000))
                .findFirst();
    }

    /** Empty when the KPI has no figure now, or has never moved by this measure. Its onset is found once, and stays. */
    private Optional<Explanation.Link> link(
            Evidence evidence, long from, boolean root, ReplicaFeatures replica, Site site) {
        Kpi kpi = evidence.kpi();
        Fact.Figure now = evidence.now(replica.recent, from);
        Explanation.Link earlier = known.get(kpi);
        if (Double.isNaN(now.value())) {
            return Optional.empty();
        }
        if (earlier != null && earlier.estimated() == evidence.estimated()) {
            boolean worse = kpi.worseWhenLower()
                    ? now.value() <= earlier.worst().value()
                    : now.value() >= earlier.worst().value();
            return Optional.of(new Explanation.Link(
                    kpi,
                    earlier.stat(),
                    earlier.before(),
                    now,
                    worse ? now : earlier.worst(),
                    earlier.since(),
                    earlier.estimated()));
        }
        Fact.Figure before = before(evidence, replica);
        if (!moved(evidence, before.value(), now.value(), site.slo(), root)) {
            return Optional.empty();
        }
        long since = earlier != null ? earlier.since() : onset(kpi, replica, site);
        return Optional.of(new Explanation.Link(kpi, evidence.stat(), before, now, now, since, evidence.estimated()));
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

    /** Lifetime counters and peers say nothing of this replica's usual rates and gauges. */
    private static Fact.Figure before(Evidence evidence, ReplicaFeatures replica) {
        Unit unit = evidence.kpi().unit();
        boolean own = evidence.isGauge() || unit == Unit.PER_SECOND || unit == Unit.TOKENS_PER_SECOND;
        return (own ? replica.learnt : replica.baseline).map(evidence::before).orElse(Fact.Figure.UNKNOWN);
    }

    private static double before(Kpi kpi, Stat stat, ReplicaFeatures replica, Site site) {
        return before(Evidence.of(kpi, stat, site.percentiles()).get(0), replica)
                .value();
    }

    private static boolean moved(Evidence evidence, double before, double now, Slo slo, boolean root) {
        Kpi kpi = evidence.kpi();
        if (Double.isNaN(before)) {
            return (root && now > 0 && !evidence.isGauge() && kpi != Kpi.FRONT_END_CPU)
                    || (kpi == Kpi.PREEMPTIONS && now > 0)
                    || kpi == Kpi.RUNNING
                    || (kpi == Kpi.OUTPUT_TOKENS && now == 0)
                    || slo.shown(kpi)
                            .filter(limit -> limit.judge(now).abnormal())
                            .isPresent();
        }
        if (kpi.unit().format(now).equals(kpi.unit().format(before))) {
            return false;
        }
        if (kpi.worseWhenLower()) {
            return now < ChainLimits.FALL_SHARE * before;
        }
        double noticeable = switch (kpi) {
            case WAITING, RUNNING, KV_WAITING -> 1;
            case FRONT_END_CPU -> ChainLimits.CPU_RISE_SHARE;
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
            // What is first seen to have moved after a restart did not begin in the process before it.
            if (frames.get(i).restarted()) {
                break;
            }
        }
        return onset;
    }
}

package dev.kvetch.ui.screen.overview;

import dev.kvetch.model.kpi.GoodRequests;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.QueuedWait;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.ui.widget.Gauge;
import dev.kvetch.ui.widget.Sparkline;
import dev.kvetch.ui.widget.Trace;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What each of the ten gauges shows. */
final class Gauges {
    static final List<Kpi> KPIS = List.of(
            Kpi.TTFT,
            Kpi.TPOT,
            Kpi.KV_USAGE,
            Kpi.WAITING,
            Kpi.RUNNING,
            Kpi.OUTPUT_TOKENS,
            Kpi.PREFIX_HIT_RATE,
            Kpi.GPU_MEMORY_USAGE,
            Kpi.GPU_BANDWIDTH,
            Kpi.FINISH_REASONS);

    /** Where the limit sits on an arc that has no natural end. */
    private static final double HEADROOM = 1.25;

    private static final int TREND_STEPS = 40;

    private Gauges() {}

    static Gauge.Face face(Kpi kpi, Focus focus, Slo slo) {
        Readings now = focus.now();
        Reading reading = now.get(kpi);
        Optional<Slo.Limit> limit = slo.shown(kpi);
        String title = switch (kpi) {
            case TTFT, TPOT ->
                kpi.shortLabel() + " "
                        + (reading instanceof Reading.Mean
                                ? "mean"
                                : limit.map(Slo.Limit::percentileLabel).orElse("p95"));
            case KV_USAGE -> focus.members().size() > 1 ? "KV, fullest" : kpi.label();
            case OUTPUT_TOKENS -> "Output tok/s";
            case GPU_MEMORY_USAGE -> "GPU memory";
            case FINISH_REASONS -> "Completed";
            default -> kpi.label();
        };
        Optional<QueuedWait> queued = queued(kpi, focus, slo);
        if (queued.isPresent()) {
            return ofQueued(queued.get(), focus, limit.orElseThrow());
        }
        if (reading instanceof Reading.Missing missing) {
            return new Gauge.Face(title, "–", focus.whyNot(kpi, missing), Double.NaN, Health.UNKNOWN);
        }
        Stat stat = now.best(kpi, Stat.P95);
        double figure = limit.map(found -> found.figure(reading)).orElse(reading.figure(stat));
        String value = figure == reading.figure(stat)
                ? reading.format(kpi.unit(), stat)
                : kpi.unit().format(figure);
        Health health = limit.map(found -> found.judge(figure)).orElse(Health.FINE);
        // One request caught between two steps is no queue. Diagnosis knows whether it lasts.
        if (kpi == Kpi.WAITING
                && focus.members().stream().noneMatch(member -> member.health().abnormal())
                && figure <= 2 * focus.members().size()) {
            health = Health.FINE;
        }
        return new Gauge.Face(
                title,
                value.replace(" tok/s", ""),
                focus.partial(kpi).orElse(caption(kpi, focus, limit, health)),
                figure / fullScale(kpi, focus, limit),
                health);
    }

    /** The line under a gauge, over the span of the charts. */
    static double[] recent(Kpi kpi, Focus focus) {
        return Sparkline.steps(
                focus.trend(), focus.span(), TREND_STEPS, Trace.main(kpi).value());
    }

    /** The KPI whose figure the gauge shows at present. */
    static Kpi shown(Kpi kpi, Focus focus, Slo slo) {
        return queued(kpi, focus, slo).isPresent() ? Kpi.QUEUE_AGE : kpi;
    }

    private static Optional<QueuedWait> queued(Kpi kpi, Focus focus, Slo slo) {
        return kpi == Kpi.TTFT
                ? QueuedWait.of(focus.now(), focus.members().stream().map(ReplicaStatus::readings), slo)
                : Optional.empty();
    }

    private static Gauge.Face ofQueued(QueuedWait wait, Focus focus, Slo.Limit limit) {
        Reading served = focus.now().get(Kpi.TTFT);
        String stat = served instanceof Reading.Mean ? "mean" : limit.percentileLabel();
        return new Gauge.Face(
                "TTFT, in queue",
                wait.format(),
                served instanceof Reading.Missing
                        ? "none served"
                        : stat + " " + Unit.SECONDS.format(limit.figure(served)),
                wait.seconds() / fullScale(Kpi.TTFT, focus, Optional.of(limit)),
                wait.health());
    }

    private static double fullScale(Kpi kpi, Focus focus, Optional<Slo.Limit> limit) {
        if (kpi.unit() == Unit.RATIO) {
            return 1;
        }
        double fromLimit = limit.map(
                        found -> Double.isFinite(found.critical()) ? found.critical() : HEADROOM * found.warning())
                .orElse(Double.NaN);
        double known = kpi == Kpi.RUNNING ? focus.now().get(Kpi.BATCH_LIMIT).figure() : fromLimit;
        return known > 0 && Double.isFinite(known) ? known : Math.max(Double.MIN_NORMAL, HEADROOM * peak(kpi, focus));
    }

    private static String caption(Kpi kpi, Focus focus, Optional<Slo.Limit> limit, Health health) {
        Readings now = focus.now();
        if (limit.isPresent()) {
            boolean critical = health == Health.CRITICAL
                    || limit.get().warning() == 0
                    || Double.isInfinite(limit.get().warning());
            double level = critical ? limit.get().critical() : limit.get().warning();
            if (kpi == Kpi.WAITING && health.abnormal()) {
                return oldestWait(focus).orElse("queueing");
            }
            if (Double.isInfinite(level)) {
                return "no limit";
            }
            String name = kpi.unit() == Unit.SECONDS ? "SLO " : "limit ";
            return (health.abnormal() ? "over " : name) + kpi.unit().format(level);
        }
        return switch (kpi) {
            case RUNNING ->
                now.get(Kpi.BATCH_LIMIT) instanceof Reading.Missing
                        ? "peak " + Unit.COUNT.format(peak(kpi, focus))
                        : "of " + now.format(Kpi.BATCH_LIMIT, Stat.MEAN);
            case OUTPUT_TOKENS -> cost(now).orElseGet(() -> trend(kpi, focus));
            case GPU_MEMORY_USAGE -> "of " + now.format(Kpi.GPU_MEMORY_TOTAL, Stat.MEAN);
            case GPU_BANDWIDTH ->
                focus.gpuAge().isPresent() ? Math.round(focus.gpuAge().getAsDouble()) + " s old" : "age unknown";
            case FINISH_REASONS -> worstOutcome((Reading.Outcomes) now.get(kpi));
            default -> trend(kpi, focus);
        };
    }

    private static Optional<String> cost(Readings now) {
        Kpi kpi = GoodRequests.cost(now);
        if (now.get(kpi) instanceof Reading.Value cost) {
            return Optional.of(
                    Unit.MONEY.format(cost.value()) + (kpi == Kpi.COST_PER_GOOD_REQUEST ? " / req" : " / M tok"));
        }
        return Optional.of("none in the SLO").filter(any -> now.get(kpi).equals(GoodRequests.NONE));
    }

    private static Optional<String> oldestWait(Focus focus) {
        return focus.members().stream()
                .map(member -> member.readings().get(Kpi.QUEUE_AGE))
                .filter(wait -> wait.figure() > 0)
                .max(Comparator.comparingDouble(Reading::figure))
                .map(wait -> "oldest " + wait.format(Unit.SECONDS, Stat.MEAN));
    }

    private static String worstOutcome(Reading.Outcomes outcomes) {
        return Stream.of(Signal.FAILED, Signal.ABORTED, Signal.TRUNCATED)
                .filter(outcome -> outcomes.share(outcome) > 0)
                .map(outcome -> Unit.RATIO.format(outcomes.share(outcome)) + " " + outcome.id())
                .findFirst()
                .orElse("of " + Math.round(outcomes.count()));
    }

    /** Against a minute ago. */
    private static String trend(Kpi kpi, Focus focus) {
        double before = focus.trend().stream()
                .filter(point -> point.time() >= focus.now().time() - 60_000)
                .mapToDouble(point -> point.get(kpi).figure(Stat.P50))
                .filter(Double::isFinite)
                .findFirst()
                .orElse(Double.NaN);
        double now = focus.now().get(kpi).figure(Stat.P50);
        if (Double.isNaN(before + now)) {
            return "";
        }
        if (now > 1.25 * before) {
            return "↑ rising";
        }
        return now < 0.8 * before ? "↓ falling" : "steady";
    }

    private static double peak(Kpi kpi, Focus focus) {
        return Stream.concat(focus.trend().stream(), Stream.of(focus.now()))
                .mapToDouble(point -> point.get(kpi) instanceof Reading.Value value
                        ? value.high()
                        : point.get(kpi).figure(point.best(kpi, Stat.P95)))
                .filter(Double::isFinite)
                .max()
                .orElse(0);
    }
}

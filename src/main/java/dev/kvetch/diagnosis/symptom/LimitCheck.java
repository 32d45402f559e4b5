package dev.kvetch.diagnosis.symptom;

import dev.kvetch.config.site.Site;
import dev.kvetch.diagnosis.baseline.Baseline;
import dev.kvetch.diagnosis.baseline.RecentFrames;
import dev.kvetch.diagnosis.threshold.SampleSizes;
import dev.kvetch.diagnosis.threshold.SymptomLimits;
import dev.kvetch.diagnosis.threshold.Windows;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Derived;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.cause.SymptomKind;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Quantity;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import java.util.Optional;

/** Symptoms by the SLO: a latency, a queue or a KV cache that is past its limit, or about to be. */
final class LimitCheck extends SymptomCheck {
    LimitCheck(RecentFrames recent, Optional<Baseline> baseline, Site site) {
        super(recent, baseline, site);
    }

    @Override
    void check() {
        for (Slo.Limit limit : site.slo().limits()) {
            switch (limit.kpi()) {
                case WAITING -> queue(limit);
                case KV_USAGE -> cache(limit);
                default -> latency(limit);
            }
        }
        site.slo().shown(Kpi.TTFT).ifPresent(this::stillQueued);
    }

    /** Histograms count only what has left the queue, so they can look healthy while a great many wait. */
    private void stillQueued(Slo.Limit limit) {
        double age = recent.latest().value(Signal.QUEUE_AGE);
        Health health = limit.judge(age / SymptomLimits.SLO_MARGIN_FACTOR);
        if (health.abnormal() && recent.latest().value(Signal.WAITING) >= SymptomLimits.CLEAR_QUEUE_REQUESTS) {
            add(
                    SymptomKind.QUEUE,
                    health == Health.CRITICAL,
                    queueExcess(),
                    recent.level(Kpi.WAITING, Signal.WAITING),
                    recent.level(Kpi.QUEUE_AGE, Signal.QUEUE_AGE));
        }
    }

    private double queueExcess() {
        return 1 + recent.latest().value(Signal.WAITING) / SymptomLimits.QUEUE_SCALE_REQUESTS;
    }

    /** A few requests always wait for their KV cache to arrive, which is no queue. */
    private static double queued(Frame frame) {
        return frame.value(Signal.WAITING) - (frame.has(Signal.KV_WAITING) ? frame.value(Signal.KV_WAITING) : 0);
    }

    private void latency(Slo.Limit limit) {
        Signal signal = limit.kpi().signal().orElseThrow();
        Frame span = (limit.kpi() == Kpi.ITL
                        ? recent.last(Windows.SHORT_SECONDS)
                        : recent.holding(SampleSizes.SLO_REQUESTS))
                .frame();
        Distribution observed = span.distribution(signal);
        double count = observed.count();
        if (count < SampleSizes.PERCENTILE_REQUESTS
                || recent.last(Windows.MEDIUM_SECONDS)
                                .frame()
                                .distribution(signal)
                                .count()
                        == 0
                || observed.ceiling() <= limit.first()) {
            return;
        }
        // The slowest is left out, so that at least two must be past the limit.
        double figure = percentile(observed, Math.min(limit.percentile(), 1 - 1 / count))
                .value();
        Health health = limit.judge(figure / SymptomLimits.SLO_MARGIN_FACTOR);
        if (health.abnormal()) {
            add(
                    SymptomKind.SLO,
                    health == Health.CRITICAL,
                    figure / limit.first(),
                    slowLatency(limit.kpi(), span, limit.percentile(), limit.first()));
        }
    }

    private void queue(Slo.Limit limit) {
        double least = limit.first();
        double held = recent.heldFor(frame -> queued(frame) > least);
        if (held < SymptomLimits.SUSTAINED_SECONDS
                || !(recent.last(Windows.INSTANT_SECONDS).frame().mean(Signal.WAITING)
                                >= least + SymptomLimits.CLEAR_QUEUE_REQUESTS
                        || held >= SymptomLimits.SHORT_QUEUE_SECONDS)) {
            return;
        }
        boolean critical =
                recent.heldFor(frame -> queued(frame) > limit.critical()) >= SymptomLimits.CRITICAL_QUEUE_SECONDS;
        Fact.Level waiting = recent.level(Kpi.WAITING, Signal.WAITING);
        double excess = queueExcess();
        double growth = recent.steadyRise(Signal.WAITING, Windows.TREND_SECONDS);
        if (growth >= SymptomLimits.GROWING_QUEUE_PER_SECOND) {
            add(SymptomKind.QUEUE, critical, excess, waiting, trend(Derived.QUEUE_GROWTH, growth));
        } else {
            add(SymptomKind.QUEUE, critical, excess, waiting);
        }
    }

    private void cache(Slo.Limit limit) {
        Frame span = recent.last(Windows.SHORT_SECONDS).frame();
        Fact.Level usage = recent.level(Kpi.KV_USAGE, Signal.KV_USAGE);
        Fact full = Double.isNaN(usage.value()) ? Condition.KV_FULL : usage;
        boolean critical = span.high(Signal.KV_USAGE) > limit.critical()
                && (span.value(Signal.PREEMPTIONS) > SymptomLimits.REPEATED_PREEMPTIONS_COUNT
                        || span.low(Signal.WAITING) > 0);
        double least = limit.first();
        if (span.value(Signal.PREEMPTIONS) > 0 || span.mean(Signal.SWAPPED) >= 1) {
            add(SymptomKind.KV, critical, 1, full, Condition.PREEMPTING);
        } else if (recent.heldFor(frame -> frame.value(Signal.KV_USAGE) > least) >= SymptomLimits.SUSTAINED_SECONDS) {
            add(SymptomKind.KV, critical, 1, full);
        } else {
            forecast(usage.value());
        }
    }

    private void forecast(double usage) {
        double usualPeak = baseline.map(past -> past.stats().frame().high(Signal.KV_USAGE))
                .filter(Double::isFinite)
                .orElse(SymptomLimits.ASSUMED_PEAK_SHARE);
        if (usage >= Math.max(SymptomLimits.FORECAST_KV_SHARE, usualPeak + SymptomLimits.ABOVE_USUAL_PEAK_SHARE)) {
            double untilFull = (1 - usage) / recent.steadyRise(Signal.KV_USAGE, Windows.TREND_SECONDS);
            if (untilFull <= SymptomLimits.FORECAST_SECONDS) {
                warn(SymptomKind.FORECAST, 1, trend(Derived.TIME_TO_FULL, untilFull));
            }
        }
    }

    private Fact trend(Quantity quantity, double value) {
        return recent.level(quantity, recent.last(Windows.TREND_SECONDS).frame(), value);
    }
}

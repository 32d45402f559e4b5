package dev.kvetch.diagnosis;

import dev.kvetch.config.site.Site;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.text.Text;
import java.util.Optional;

/** Harm by the SLO: a latency, a queue or a KV cache past its limit, or about to be. */
final class LimitCheck extends HarmCheck {
    /** An estimate that hovers about its limit must not open and close incidents. */
    private static final double MARGIN = 1.1;

    private static final double SUSTAINED = 4;

    private static final double LONG_QUEUE_SECONDS = 300;

    private static final double FORECAST_SECONDS = 45;

    LimitCheck(Recent recent, Optional<Reference> reference, Site site) {
        super(recent, reference, site);
    }

    @Override
    void check() {
        site.slo().limits().forEach(this::limit);
    }

    private void limit(Slo.Limit limit) {
        switch (limit.kpi()) {
            case WAITING -> queue(limit);
            case KV_USAGE -> cache(limit);
            default -> latency(limit);
        }
    }

    private void latency(Slo.Limit limit) {
        Signal signal = limit.kpi().signal().orElseThrow();
        Distribution observed = (limit.kpi() == Kpi.ITL ? recent.last(10) : recent.holding(15))
                .frame()
                .distribution(signal);
        double count = observed.count();
        // One slow request among few is no percentile: at least two must be past the limit, and one of them lately.
        if (count < 3
                || recent.last(20).frame().distribution(signal).count() == 0
                || observed.ceiling() <= limit.first()) {
            return;
        }
        double figure = figure(observed, Math.min(limit.percentile(), 1 - 1 / count));
        Health health = limit.judge(figure / MARGIN);
        if (health.abnormal()) {
            add(
                    Harm.Kind.SLO,
                    health == Health.CRITICAL ? Severity.CRITICAL : Severity.WARNING,
                    figure / limit.first(),
                    slowWords(limit.kpi(), observed, limit.percentile(), limit.first()));
        }
    }

    private void queue(Slo.Limit limit) {
        double waiting = recent.latest().value(Signal.WAITING);
        // A request that waits out one step is no queue, however often it is seen.
        double least = limit.first();
        double held = recent.heldFor(frame -> frame.value(Signal.WAITING) > least);
        if (held >= SUSTAINED && (recent.last(5).frame().mean(Signal.WAITING) >= least + 2 || held >= 4 * SUSTAINED)) {
            boolean critical =
                    recent.heldFor(frame -> frame.value(Signal.WAITING) > limit.critical()) >= LONG_QUEUE_SECONDS;
            double growth = recent.steadyRise(Signal.WAITING, 15) * 60;
            add(
                    Harm.Kind.QUEUE,
                    critical ? Severity.CRITICAL : Severity.WARNING,
                    1 + waiting / 10,
                    Text.count(Math.round(waiting), "request") + (waiting == 1 ? " is" : " are") + " waiting"
                            + (growth >= 10
                                    ? ", and about " + Math.round(growth / 10) * 10 + " more join each minute"
                                    : ""));
        }
    }

    private void cache(Slo.Limit limit) {
        Frame span = recent.last(10).frame();
        double usage = recent.latest().value(Signal.KV_USAGE);
        boolean evicting = span.value(Signal.PREEMPTIONS) > 0 || span.mean(Signal.SWAPPED) >= 1;
        double least = limit.first();
        if (evicting || recent.heldFor(frame -> frame.value(Signal.KV_USAGE) > least) >= SUSTAINED) {
            boolean critical = span.high(Signal.KV_USAGE) > limit.critical()
                    && (span.value(Signal.PREEMPTIONS) > 2 || span.low(Signal.WAITING) > 0);
            String full = Double.isNaN(usage)
                    ? "the KV cache is full"
                    : "the KV cache is " + Unit.RATIO.format(usage) + " full";
            add(
                    Harm.Kind.KV,
                    critical ? Severity.CRITICAL : Severity.WARNING,
                    1,
                    full + (evicting ? " and requests are being preempted" : ""));
            return;
        }
        double untilFull = (1 - usage) / recent.steadyRise(Signal.KV_USAGE, 15);
        double usualPeak = reference
                .map(past -> past.vitals().frame().high(Signal.KV_USAGE))
                .filter(Double::isFinite)
                .orElse(0.5);
        if (untilFull <= FORECAST_SECONDS && usage >= Math.max(0.6, usualPeak + 0.15)) {
            add(
                    Harm.Kind.FORECAST,
                    Severity.WARNING,
                    1,
                    "the KV cache will be full in about " + Math.max(5, Math.round(untilFull / 5) * 5) + " s");
        }
    }
}

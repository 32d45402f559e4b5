package dev.kvetch.diagnosis.symptom;

import dev.kvetch.config.site.Site;
import dev.kvetch.diagnosis.baseline.Baseline;
import dev.kvetch.diagnosis.baseline.RecentFrames;
import dev.kvetch.diagnosis.baseline.Shift;
import dev.kvetch.diagnosis.threshold.Noise;
import dev.kvetch.diagnosis.threshold.SampleSizes;
import dev.kvetch.diagnosis.threshold.SymptomLimits;
import dev.kvetch.diagnosis.threshold.Windows;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.cause.SymptomKind;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Quantiles;
import dev.kvetch.model.metric.Signal;
import java.util.Optional;

/** Symptoms by the replica's own baseline, which count before any limit is broken. */
final class DegradationCheck extends SymptomCheck {
    DegradationCheck(RecentFrames recent, Optional<Baseline> baseline, Site site) {
        super(recent, baseline, site);
    }

    @Override
    void check() {
        baseline.ifPresent(this::slowerFirstTokens);
        baseline.ifPresent(this::slowerTokens);
        baseline.filter(Baseline::learnt).ifPresent(past -> {
            lostOutput(past);
            lostAcceptance(past);
            growingMemory(past);
        });
    }

    private void slowerFirstTokens(Baseline past) {
        Frame span = recent.holding(SampleSizes.TTFT_MEAN_REQUESTS).frame();
        Distribution before = past.stats().frame().distribution(Signal.TTFT).bucketed();
        Distribution now = span.distribution(Signal.TTFT).bucketed();
        double ratio = now.mean() / before.mean();
        double least = past.learnt() ? SymptomLimits.SLOWER_TTFT_FACTOR : SymptomLimits.INFERRED_SLOWER_TTFT_FACTOR;
        if (site.slo().on(Kpi.TTFT).isEmpty()
                || !(ratio >= least)
                || now.mean() - before.mean() < SymptomLimits.NOTICEABLE_TTFT_SECONDS) {
            return;
        }
        // One huge prompt can raise a mean. So count the requests past what used to be slow, and test that against
        // chance.
        double edge = new Quantiles(before, site.percentiles())
                .at(SymptomLimits.USUAL_TTFT_QUANTILE)
                .high();
        double usual = (before.countAbove(edge) + Noise.PRIOR_REQUESTS)
                / (before.count() + Noise.PRIOR_REQUESTS + Noise.PRIOR_REQUESTS);
        double slow = now.countAbove(edge);
        double chance = Math.sqrt(now.count() * usual * (1 - usual) * (1 + now.count() / before.count()));
        if (slow >= Math.max(SymptomLimits.SLOW_REQUESTS, SymptomLimits.SLOW_REQUESTS_SHARE * now.count())
                && slow - usual * now.count() >= Noise.SLOW_SHARE_SIGMAS * chance) {
            warn(SymptomKind.SLOWER, ratio, slowLatency(Kpi.TTFT, span, SymptomLimits.QUOTED_QUANTILE, Double.NaN));
        }
    }

    private void slowerTokens(Baseline past) {
        WindowStats now = recent.withSteadyGaps();
        double least = past.learnt() ? SymptomLimits.SLOWER_TOKEN_FACTOR : SymptomLimits.INFERRED_SLOWER_TOKEN_FACTOR;
        if (now.gaps() < SampleSizes.STEADY_GAPS || !(now.pace() / past.stats().pace() >= least)) {
            return;
        }
        Shift pace = past.shift(
                Kpi.TPOT,
                WindowStats::pace,
                recent,
                now,
                now.isTimely(Signal.ITL) ? Noise.TOKEN_TIME_LOG : Noise.LATE_TOKEN_TIME_LOG);
        if (pace.roseBy(least)) {
            WindowStats shown = recent.shown(site);
            boolean onGauges = shown.pace() / pace.before().value() >= least;
            Fact.Figure quoted = onGauges ? recent.figure(shown.frame(), shown.pace()) : pace.now();
            warn(
                    SymptomKind.SLOWER,
                    pace.ratio(),
                    new Fact.SlowLatency(
                            Kpi.TPOT, Double.NaN, Optional.of(pace.before()), quoted, false, onGauges, Double.NaN));
        }
    }

    private void lostOutput(Baseline past) {
        WindowStats now = recent.last(Windows.LONG_SECONDS);
        double before = past.stats().frame().rate(Signal.OUTPUT_TOKENS);
        double output = now.frame().rate(Signal.OUTPUT_TOKENS);
        boolean demandHolds = now.arrivals() >= SampleSizes.SHARE_REQUESTS
                && now.arrivals() / now.seconds()
                        >= SymptomLimits.STEADY_DEMAND_SHARE
                                * past.stats().arrivals()
                                / past.stats().seconds();
        if (output <= SymptomLimits.LOST_OUTPUT_SHARE * before
                && demandHolds
                && now.frame().value(Signal.REQUESTS) < SymptomLimits.PILING_UP_SHARE * now.arrivals()) {
            add(
                    SymptomKind.SLOWER,
                    true,
                    before / Math.max(1, output),
                    new Fact.Moved(Kpi.OUTPUT_TOKENS, past.figure(before), recent.figure(now.frame(), output)));
        }
    }

    /** The level that is normal depends on how many tokens are drafted, so only a fall is an alarm. */
    private void lostAcceptance(Baseline past) {
        WindowStats now = recent.last(Windows.SHORT_SECONDS);
        double before = past.stats().acceptance();
        if (now.gaps() >= SampleSizes.STEADY_GAPS && now.acceptance() <= SymptomLimits.LOST_ACCEPTANCE_SHARE * before) {
            warn(
                    SymptomKind.SLOWER,
                    1,
                    new Fact.Moved(
                            Kpi.SPEC_ACCEPTANCE, past.figure(before), recent.figure(now.frame(), now.acceptance())));
        }
    }

    /** Engines reserve about 90% at start, so a high level means nothing. Growth past that ends in a crash. */
    private void growingMemory(Baseline past) {
        Frame latest = recent.latest();
        double total = latest.value(Signal.GPU_MEMORY_TOTAL);
        double used = latest.value(Signal.GPU_MEMORY_USED) / total;
        double reserved = past.stats().frame().high(Signal.GPU_MEMORY_USED) / total;
        if (used > SymptomLimits.GPU_MEMORY_SHARE
                && used >= reserved + SymptomLimits.GPU_MEMORY_GROWTH_SHARE
                && recent.steadyRise(Signal.GPU_MEMORY_USED, Windows.MEMORY_TREND_SECONDS) > 0) {
            add(
                    SymptomKind.MEMORY,
                    used > SymptomLimits.CRITICAL_GPU_MEMORY_SHARE,
                    1,
                    new Fact.Moved(Kpi.GPU_MEMORY_USAGE, past.figure(reserved), recent.figure(latest, used)));
        }
    }
}

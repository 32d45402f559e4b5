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
        if (site.slo().on(Kpi.TTFT).isEmpty()) {
            return;
        }
        Distribution before = firstTokens(past.stats().frame());
        Frame brief = recent.holding(SampleSizes.TTFT_MEAN_REQUESTS).frame();
        double least = past.learnt() ? SymptomLimits.SLOWER_TTFT_FACTOR : SymptomLimits.INFERRED_SLOWER_TTFT_FACTOR;
        if (meanRose(before, brief, least)
                && moreAreSlow(
                        before,
                        brief,
                        percentile(before, SymptomLimits.USUAL_TTFT_QUANTILE).high(),
                        SymptomLimits.SLOW_REQUESTS_SHARE)) {
            slower(before, brief);
            return;
        }
        // When only some requests are slow, it takes more of them to tell. The shorter span shows that it still goes
        // on.
        if (past.learnt()
                && meanRose(before, recent.last(Windows.MEDIUM_SECONDS).frame(), SymptomLimits.SLOW_TAIL_MEAN_FACTOR)) {
            Frame span = recent.last(Windows.SMALL_CHANGE_SECONDS).frame();
            double tail = SymptomLimits.SLOWER_TAIL_FACTOR
                    * percentile(before, SymptomLimits.QUOTED_QUANTILE).value();
            if (moreAreSlow(before, span, tail, SymptomLimits.SLOW_TAIL_SHARE)) {
                slower(before, span);
            }
        }
    }

    private void slower(Distribution before, Frame span) {
        warn(
                SymptomKind.SLOWER,
                firstTokens(span).mean() / before.mean(),
                slowLatency(Kpi.TTFT, span, SymptomLimits.QUOTED_QUANTILE, Double.NaN));
    }

    private static Distribution firstTokens(Frame span) {
        return span.distribution(Signal.TTFT).bucketed();
    }

    private static boolean meanRose(Distribution before, Frame span, double factor) {
        double now = firstTokens(span).mean();
        return now >= factor * before.mean() && now - before.mean() >= SymptomLimits.NOTICEABLE_TTFT_SECONDS;
    }

    /** One huge prompt can raise a mean. So this counts the requests past an edge, and tests that against chance. */
    private static boolean moreAreSlow(Distribution before, Frame span, double edge, double leastShare) {
        Distribution now = firstTokens(span);
        double usual = (before.countAbove(edge) + Noise.PRIOR_REQUESTS)
                / (before.count() + Noise.PRIOR_REQUESTS + Noise.PRIOR_REQUESTS);
        double slow = now.countAbove(edge);
        double chance = Math.sqrt(now.count() * usual * (1 - usual) * (1 + now.count() / before.count()));
        return slow >= Math.max(SymptomLimits.SLOW_REQUESTS, leastShare * now.count())
                && slow - usual * now.count() >= Noise.SLOW_SHARE_SIGMAS * chance;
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

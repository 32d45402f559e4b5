package dev.kvetch.diagnosis.symptom;

import dev.kvetch.config.site.Site;
import dev.kvetch.diagnosis.baseline.Baseline;
import dev.kvetch.diagnosis.baseline.RecentFrames;
import dev.kvetch.diagnosis.feature.FreezeFeatures;
import dev.kvetch.diagnosis.feature.Progress;
import dev.kvetch.diagnosis.threshold.SampleSizes;
import dev.kvetch.diagnosis.threshold.SymptomLimits;
import dev.kvetch.diagnosis.threshold.Windows;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Derived;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.cause.SymptomKind;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Quantiles;
import dev.kvetch.model.metric.Signal;
import java.util.Optional;

/** Symptoms that no percentile shows: a stall, failures and freezes. */
final class BreakdownCheck extends SymptomCheck {
    private final Progress progress;

    BreakdownCheck(RecentFrames recent, Progress progress, Optional<Baseline> baseline, Site site) {
        super(recent, baseline, site);
        this.progress = progress;
    }

    @Override
    void check() {
        stall();
        errors();
        freezes();
    }

    private void stall() {
        Fact.Level still = progress.stallTime();
        boolean pausesAnyway = healthyGaps()
                .filter(gaps -> gaps.countAbove(SymptomLimits.FREEZE_SECONDS) > 0)
                .isPresent();
        if (still.value() >= (pausesAnyway ? SymptomLimits.STALL_WITH_PAUSES_SECONDS : SymptomLimits.STALL_SECONDS)) {
            Fact.Level running = recent.level(Kpi.RUNNING, Signal.RUNNING);
            add(
                    SymptomKind.STALL,
                    true,
                    still.value(),
                    still,
                    running.value() > 0 ? running : Condition.NOTHING_ADMITTED);
        }
        Fact.Level frozen = progress.prefillAlone();
        if (frozen.value() >= SymptomLimits.PREFILL_ALONE_SECONDS
                && !site.slo().on(Kpi.ITL).isEmpty()) {
            add(SymptomKind.FREEZES, frozen.value() >= SymptomLimits.STALL_SECONDS, frozen.value(), frozen);
        }
    }

    private void errors() {
        if (!(recent.last(Windows.TREND_SECONDS).failures() > 0)) {
            return;
        }
        WindowStats now = recent.holding(SampleSizes.SHARE_REQUESTS);
        double usual = baseline.map(past -> past.stats().failureShare())
                .filter(Double::isFinite)
                .orElse(0.0);
        double share = now.failureShare();
        if (now.failures() >= SymptomLimits.FAILED_REQUESTS
                && share >= Math.max(SymptomLimits.FAILING_SHARE, SymptomLimits.FAILING_OVER_USUAL_FACTOR * usual)) {
            add(
                    SymptomKind.ERRORS,
                    share >= SymptomLimits.CRITICAL_FAILING_SHARE,
                    share / SymptomLimits.FAILING_SHARE,
                    recent.level(Derived.FAILURE_SHARE, now.frame(), share));
        }
    }

    /** Freezes are too few among all gaps for any usual percentile to show them. */
    private void freezes() {
        Frame span = recent.last(Windows.MEDIUM_SECONDS).frame();
        // A preempted answer freezes too, and the full cache says that more plainly.
        if (site.slo().on(Kpi.ITL).isEmpty() || span.value(Signal.PREEMPTIONS) > 0) {
            return;
        }
        double length = FreezeFeatures.freezeLength(baseline, recent);
        Distribution gaps = span.distribution(Signal.ITL);
        double frozen = gaps.countAbove(length);
        double usualShare = healthyGaps()
                .map(past -> past.countAbove(length) / past.count())
                .filter(Double::isFinite)
                .orElse(0.0);
        if (frozen < SymptomLimits.FREEZE_GAPS
                || frozen < SymptomLimits.FREEZE_OVER_USUAL_FACTOR * usualShare * gaps.count()) {
            return;
        }
        boolean repeated = FreezeFeatures.withGaps(recent, length).size() >= SymptomLimits.REPEATED_FREEZE_SCRAPES;
        boolean severe = gaps.countAbove(Math.max(length, SymptomLimits.FREEZE_SECONDS)) >= SymptomLimits.FREEZE_GAPS;
        if (severe || repeated) {
            double longest = new Quantiles(gaps, site.percentiles()).at(1).low();
            add(
                    SymptomKind.FREEZES,
                    severe && repeated,
                    longest / length,
                    recent.level(Derived.LONGEST_GAP, span, longest));
        }
    }

    private Optional<Distribution> healthyGaps() {
        return baseline.filter(Baseline::learnt)
                .map(past -> past.stats().frame().distribution(Signal.ITL));
    }
}

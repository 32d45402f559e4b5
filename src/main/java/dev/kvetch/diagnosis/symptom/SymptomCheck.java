package dev.kvetch.diagnosis.symptom;

import dev.kvetch.config.site.Site;
import dev.kvetch.diagnosis.baseline.Baseline;
import dev.kvetch.diagnosis.baseline.RecentFrames;
import dev.kvetch.diagnosis.feature.Progress;
import dev.kvetch.diagnosis.threshold.SymptomLimits;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.cause.SymptomKind;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Percentile;
import dev.kvetch.model.metric.Quantiles;
import dev.kvetch.model.metric.Signal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Asks whether a replica's users are hurt. */
public abstract class SymptomCheck {
    final RecentFrames recent;
    final Optional<Baseline> baseline;
    final Site site;
    private final List<Symptom> found = new ArrayList<>();

    SymptomCheck(RecentFrames recent, Optional<Baseline> baseline, Site site) {
        this.recent = recent;
        this.baseline = baseline;
        this.site = site;
    }

    /** Worst first. */
    public static List<Symptom> all(RecentFrames recent, Optional<Baseline> baseline, Site site) {
        Progress progress = new Progress(recent);
        if (progress.gaugesAreStale() || recent.latest().value(Signal.ASLEEP) > 0) {
            return List.of();
        }
        List<SymptomCheck> checks = List.of(
                new BreakdownCheck(recent, progress, baseline, site),
                new LimitCheck(recent, baseline, site),
                new DegradationCheck(recent, baseline, site));
        checks.forEach(SymptomCheck::check);
        return checks.stream()
                .flatMap(check -> check.found.stream())
                .sorted(Symptom.WORST_FIRST)
                .toList();
    }

    abstract void check();

    /** Quotes the figure that the gauges show once their longer window has caught up with the fault, and else that of {@code lately}. */
    Fact slowLatency(Kpi kpi, Frame lately, double quantile, double limit) {
        Signal signal = kpi.signal().orElseThrow();
        Frame shown = recent.shown(site).frame();
        Optional<Fact.Figure> before = baseline.map(past -> past.figure(
                percentile(past.stats().frame().distribution(signal), quantile).value()));
        double slow = Double.isNaN(limit)
                ? SymptomLimits.GAUGE_CAUGHT_UP_FACTOR
                        * before.map(Fact.Figure::value).orElse(Double.NaN)
                : limit;
        boolean onGauges = percentile(shown.distribution(signal), quantile).value() > slow;
        Frame quoted = onGauges ? shown : lately;
        Percentile now = percentile(quoted.distribution(signal), quantile);
        return new Fact.SlowLatency(
                kpi,
                quantile,
                before.filter(usual -> now.value() > SymptomLimits.QUOTED_RISE_FACTOR * usual.value()),
                recent.figure(quoted, now.value()),
                now.pastTopBucket(),
                onGauges,
                limit);
    }

    /** Where there is only a mean, it stands in: a mean past the limit is bad news for any high percentile. */
    Percentile percentile(Distribution observed, double quantile) {
        return observed.bucketed().count() > 0
                ? new Quantiles(observed, site.percentiles()).at(quantile)
                : new Percentile(observed.mean(), observed.mean(), observed.mean());
    }

    void add(SymptomKind kind, boolean critical, double excess, Fact... facts) {
        found.add(new Symptom(kind, critical ? Severity.CRITICAL : Severity.WARNING, excess, List.of(facts)));
    }

    void warn(SymptomKind kind, double excess, Fact fact) {
        add(kind, false, excess, fact);
    }
}

package dev.kvetch.diagnosis;

import dev.kvetch.config.site.Site;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.Quantiles;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Asks whether a replica's users are hurt. It names no cause. */
abstract class HarmCheck {
    final Recent recent;
    final Optional<Reference> reference;
    final Site site;
    private final List<Harm> found = new ArrayList<>();

    HarmCheck(Recent recent, Optional<Reference> reference, Site site) {
        this.recent = recent;
        this.reference = reference;
        this.site = site;
    }

    /** Worst first. */
    static List<Harm> all(Recent recent, Optional<Reference> reference, Site site) {
        List<HarmCheck> checks = List.of(
                new BreakdownCheck(recent, reference, site),
                new LimitCheck(recent, reference, site),
                new DegradationCheck(recent, reference, site));
        checks.forEach(HarmCheck::check);
        return checks.stream()
                .flatMap(check -> check.found.stream())
                .sorted(Harm.WORST_FIRST)
                .toList();
    }

    abstract void check();

    /** Quotes the figure that the gauges show, once their longer window has caught up with the fault. */
    String slowWords(Kpi kpi, Distribution lately, double percentile, double limit) {
        Signal signal = kpi.signal().orElseThrow();
        Distribution shown = recent.shown(site).frame().distribution(signal);
        double before = reference
                .map(past -> figure(past.vitals().frame().distribution(signal), percentile))
                .orElse(Double.NaN);
        boolean showing = figure(shown, percentile) > (Double.isNaN(limit) ? 1.5 * before : limit);
        Distribution quoted = showing ? shown : lately;
        double figure = figure(quoted, percentile);
        String subject = switch (kpi) {
            case TTFT -> "first tokens take ";
            case ITL -> "gaps between tokens reach ";
            case TPOT -> "each token takes ";
            case QUEUE_TIME -> "requests wait ";
            default -> "answers take ";
        };
        String amount = quoted.bucketed().count() > 0
                ? new Quantiles(quoted, site.percentiles()).at(percentile).format(Unit.SECONDS)
                : seconds(figure);
        return subject
                + amount
                + (showing ? "" : " just now")
                + (figure > 1.2 * before
                        ? ", up from " + seconds(before)
                        : Double.isNaN(limit) ? "" : ", past the SLO of " + seconds(limit));
    }

    /** Where there is only a mean, it stands in: a mean past the limit is bad news for any high percentile. */
    double figure(Distribution observed, double percentile) {
        return observed.bucketed().count() > 0
                ? new Quantiles(observed, site.percentiles()).at(percentile).value()
                : observed.mean();
    }

    static String seconds(double value) {
        return Unit.SECONDS.format(value);
    }

    void add(Harm.Kind kind, Severity severity, double excess, String words) {
        found.add(new Harm(kind, severity, excess, words));
    }
}

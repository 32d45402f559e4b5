package dev.kvetch.diagnosis;

import dev.kvetch.config.site.Site;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.Quantiles;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.text.Text;
import java.util.Optional;

/** Harm that no percentile shows: a stall, failures and freezes. */
final class BreakdownCheck extends HarmCheck {
    /** A gap this long is a freeze to any reader. vLLM's buckets have an edge here. */
    private static final double FREEZE = 1;

    private static final double STALL_SECONDS = 8;

    BreakdownCheck(Recent recent, Optional<Reference> reference, Site site) {
        super(recent, reference, site);
    }

    @Override
    void check() {
        stall();
        errors();
        freezes();
    }

    /** The gap that counts as a freeze here: far past the usual step, and long enough to notice. */
    static double freezeLength(Optional<Reference> reference, Recent recent) {
        double step = reference
                .map(Reference::vitals)
                .orElseGet(() -> recent.last(20))
                .stepTime();
        return Double.isNaN(step) ? FREEZE : Math.max(0.4, 10 * step);
    }

    private void stall() {
        // A very long prefill looks the same for a while, so a replica that has had such pauses gets longer.
        boolean pausesAnyway = reference
                .filter(past -> past.kind() == Reference.Kind.LEARNT
                        && past.vitals().frame().distribution(Signal.ITL).countAbove(FREEZE) > 0)
                .isPresent();
        double still = recent.stalledFor();
        if (still >= STALL_SECONDS * (pausesAnyway ? 3 : 1)) {
            long running = Math.round(recent.latest().value(Signal.RUNNING));
            add(
                    Harm.Kind.STALL,
                    Severity.CRITICAL,
                    still,
                    "no token for " + (still > 170 ? "minutes" : seconds(still)) + ", with "
                            + Text.count(running, "request") + " running");
        }
    }

    private void errors() {
        WindowStats now = recent.holding(20);
        double usual = reference
                .map(past -> past.vitals().failureShare())
                .filter(Double::isFinite)
                .orElse(0.0);
        double share = now.failureShare();
        if (now.failures() >= 4
                && share >= Math.max(0.05, 3 * usual)
                && recent.last(15).failures() > 0) {
            add(
                    Harm.Kind.ERRORS,
                    share >= 0.25 ? Severity.CRITICAL : Severity.WARNING,
                    share / 0.05,
                    Unit.RATIO.format(share) + " of requests fail or are refused");
        }
    }

    /** Freezes are too few among all gaps for any usual percentile to show them. */
    private void freezes() {
        // A preempted answer freezes too, and the full cache says that more plainly.
        if (site.slo().on(Kpi.ITL).isEmpty() || recent.last(20).frame().value(Signal.PREEMPTIONS) > 0) {
            return;
        }
        double length = freezeLength(reference, recent);
        Distribution gaps = recent.last(20).frame().distribution(Signal.ITL);
        double frozen = gaps.countAbove(length);
        double usualShare = reference
                .filter(past -> past.kind() == Reference.Kind.LEARNT)
                .map(past -> past.vitals().frame().distribution(Signal.ITL))
                .map(past -> past.countAbove(length) / past.count())
                .filter(Double::isFinite)
                .orElse(0.0);
        if (frozen < 3 || frozen < 4 * usualShare * gaps.count()) {
            return;
        }
        long times = recent.frames(30).stream()
                .filter(frame -> frame.distribution(Signal.ITL).countAbove(length) > 0)
                .count();
        boolean severe = gaps.countAbove(Math.max(length, FREEZE)) >= 3;
        if (severe || times >= 2) {
            double longest = new Quantiles(gaps, site.percentiles()).at(1).low();
            add(
                    Harm.Kind.FREEZES,
                    severe && times >= 2 ? Severity.CRITICAL : Severity.WARNING,
                    longest / length,
                    "answers freeze for more than " + seconds(longest));
        }
    }
}

package dev.kvetch.diagnosis;

import dev.kvetch.config.site.Site;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.Quantiles;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Unit;
import java.util.Optional;

/** Harm by the replica's own healthy past, which counts before any limit is broken. */
final class DegradationCheck extends HarmCheck {
    DegradationCheck(Recent recent, Optional<Reference> reference, Site site) {
        super(recent, reference, site);
    }

    @Override
    void check() {
        reference.ifPresent(this::slowerFirstTokens);
        reference.ifPresent(this::slowerPace);
        reference.filter(past -> past.kind() == Reference.Kind.LEARNT).ifPresent(past -> {
            lostThroughput(past);
            lostAcceptance(past);
            growingMemory(past);
        });
    }

    private void slowerFirstTokens(Reference past) {
        Distribution before = past.vitals().frame().distribution(Signal.TTFT).bucketed();
        Distribution now = recent.holding(12).frame().distribution(Signal.TTFT).bucketed();
        double ratio = now.mean() / before.mean();
        if (site.slo().on(Kpi.TTFT).isEmpty()
                || !(ratio >= (past.kind() == Reference.Kind.LEARNT ? 1.75 : 2.5))
                || now.mean() - before.mean() < 0.03) {
            return;
        }
        // A mean can be one huge prompt's doing. Count the requests past what used to be slow, and ask if chance could.
        double edge = new Quantiles(before, site.percentiles()).at(0.8).high();
        double usual = (before.countAbove(edge) + 2) / (before.count() + 4);
        double slow = now.countAbove(edge);
        double chance = Math.sqrt(now.count() * usual * (1 - usual) * (1 + now.count() / before.count()));
        if (slow >= Math.max(5, 0.4 * now.count()) && slow - usual * now.count() >= 3.5 * chance) {
            add(Harm.Kind.SLOWER, Severity.WARNING, ratio, slowWords(Kpi.TTFT, now, 0.95, Double.NaN));
        }
    }

    private void slowerPace(Reference past) {
        WindowStats now = recent.last(10).gaps() >= 150 ? recent.last(10) : recent.last(30);
        double least = past.kind() == Reference.Kind.LEARNT ? 1.4 : 1.7;
        if (now.gaps() < 150 || !(now.pace() / past.vitals().pace() >= least)) {
            return;
        }
        // Where each request gives one figure for all its tokens, the count of tokens overstates the evidence.
        Shift pace = past.shift(now, WindowStats::pace, now.isTimely(Signal.ITL) ? 0.05 : 0.25);
        if (pace.roseBy(least)) {
            double shown = recent.shown(site).pace();
            boolean showing = shown / pace.before() >= least;
            add(
                    Harm.Kind.SLOWER,
                    Severity.WARNING,
                    pace.ratio(),
                    "each token "
                            + (showing
                                    ? "takes " + seconds(shown)
                                    : "took " + seconds(pace.now()) + " in the last " + seconds(now.seconds()))
                            + ", up from " + seconds(pace.before()));
        }
    }

    /** Shorter answers halve the output too, but then requests do not pile up. */
    private void lostThroughput(Reference past) {
        WindowStats now = recent.last(30);
        double before = past.vitals().frame().rate(Signal.OUTPUT_TOKENS);
        double output = now.frame().rate(Signal.OUTPUT_TOKENS);
        boolean demandHolds = now.arrivals() >= 20
                && now.arrivals() / now.seconds()
                        >= 0.9 * past.vitals().arrivals() / past.vitals().seconds();
        if (output <= before / 2 && demandHolds && now.frame().value(Signal.REQUESTS) < 0.7 * now.arrivals()) {
            add(
                    Harm.Kind.SLOWER,
                    Severity.CRITICAL,
                    before / Math.max(1, output),
                    "output fell from " + Unit.TOKENS_PER_SECOND.format(before) + " to "
                            + Unit.TOKENS_PER_SECOND.format(output) + " while demand holds");
        }
    }

    /** The level that is normal depends on how many tokens are drafted, so only a fall is an alarm. */
    private void lostAcceptance(Reference past) {
        WindowStats now = recent.last(10);
        if (now.gaps() >= 150 && now.acceptance() <= 0.6 * past.vitals().acceptance()) {
            add(
                    Harm.Kind.SLOWER,
                    Severity.WARNING,
                    1,
                    "draft acceptance fell from "
                            + Unit.RATIO.format(past.vitals().acceptance()) + " to "
                            + Unit.RATIO.format(now.acceptance()));
        }
    }

    /** Engines reserve about 90% at start, so a high level means nothing. Growth past that ends in a crash. */
    private void growingMemory(Reference past) {
        double total = recent.latest().value(Signal.GPU_MEMORY_TOTAL);
        double used = recent.latest().value(Signal.GPU_MEMORY_USED) / total;
        double reserved = past.vitals().frame().high(Signal.GPU_MEMORY_USED) / total;
        if (used > 0.8 && used >= reserved + 0.03 && recent.steadyRise(Signal.GPU_MEMORY_USED, 90) > 0) {
            add(
                    Harm.Kind.MEMORY,
                    used > 0.97 ? Severity.CRITICAL : Severity.WARNING,
                    1,
                    "GPU memory grew from " + Unit.RATIO.format(reserved) + " to " + Unit.RATIO.format(used)
                            + ", and may run out");
        }
    }
}

package dev.kvetch.capacity.sweep;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.result.SweepStep;
import dev.kvetch.model.result.SweepTerms;
import dev.kvetch.model.text.Text;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Holds measured steps against an SLO, as they end or long afterwards. */
public final class SloCheck {
    /** Of requests. A step with more failures is outside the SLO, however fast the others were. */
    private static final double MOST_FAILED_SHARE = 0.01;

    /** A failure's message is quoted inside one line of a table. */
    private static final int MOST_ERROR_CHARACTERS = 90;

    private SloCheck() {}

    /**
     * The same measurements under other terms.
     *
     * @throws ConfigException when the run does not hold what a limit needs
     */
    public static SweepRun again(SweepRun run, SweepTerms terms) {
        if (limits(run.slo()).equals(limits(terms.slo()))) {
            return run.under(terms, run.steps());
        }
        for (Slo.Limit limit : SweepRun.limitsOf(terms.slo())) {
            if (run.steps().stream()
                    .anyMatch(step -> !step.keepsItsRequests()
                            && step.of(Measure.judgedBy(limit))
                                    .at(limit.percentile())
                                    .isEmpty())) {
                throw new ConfigException(
                        "this run was saved without its requests, so it holds only p50, p95 and p99, and "
                                + limit.kpi().shortLabel() + " " + limit.percentileLabel() + " cannot be judged");
            }
        }
        return run.under(
                terms,
                run.steps().stream().map(step -> judged(step, terms.slo())).toList());
    }

    static SweepStep judged(SweepStep step, Slo slo) {
        List<String> breaches = new ArrayList<>();
        if (step.requests() == 0) {
            breaches.add("no request could begin in the measured span");
        }
        if (step.failed() > MOST_FAILED_SHARE * step.requests()) {
            breaches.add(failures(step));
        }
        for (Slo.Limit limit : SweepRun.limitsOf(slo)) {
            if (step.breaks(limit)) {
                breaches.add(limit.kpi().shortLabel() + " " + limit.percentileLabel() + " was "
                        + past(step.at(Measure.judgedBy(limit), limit.percentile()), limit.first()) + ", past "
                        + Unit.SECONDS.format(limit.first()));
            }
        }
        if (step.overloaded() && breaches.isEmpty()) {
            breaches.add("the queue kept growing");
        }
        return step.judged(
                step.keepsItsRequests()
                        ? (double) step.each().stream()
                                .filter(request -> request.meets(slo))
                                .count()
                        : Double.NaN,
                breaches);
    }

    /** With more digits where it would otherwise read the same as its limit. */
    private static String past(double seconds, double limit) {
        return Unit.SECONDS.format(seconds).equals(Unit.SECONDS.format(limit))
                ? Quantities.format(
                        Unit.SECONDS,
                        BigDecimal.valueOf(seconds)
                                .round(new MathContext(4, RoundingMode.UP))
                                .doubleValue())
                : Unit.SECONDS.format(seconds);
    }

    private static String failures(SweepStep step) {
        return step.failed() + " of " + Text.count(step.requests(), "request") + " failed"
                + step.each().stream()
                        .filter(request -> !request.ok())
                        .findFirst()
                        .map(request ->
                                " (" + Text.line(Text.withoutFullStop(request.error()), MOST_ERROR_CHARACTERS) + ")")
                        .orElse("");
    }

    private static Set<List<Object>> limits(Slo slo) {
        return SweepRun.limitsOf(slo).stream()
                .map(limit -> List.<Object>of(limit.kpi(), limit.percentile(), limit.first()))
                .collect(Collectors.toSet());
    }
}

package dev.kvetch.diagnosis;

import dev.kvetch.model.Distribution;
import dev.kvetch.model.Frame;
import dev.kvetch.model.Health;
import dev.kvetch.model.Kpi;
import dev.kvetch.model.Quantiles;
import dev.kvetch.model.Severity;
import dev.kvetch.model.Signal;
import dev.kvetch.model.Slo;
import dev.kvetch.model.Text;
import dev.kvetch.model.Unit;
import dev.kvetch.profile.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Asks whether a replica's users are hurt: against the SLO, and against its own healthy past. It names no cause. */
final class Harms {
    /** A gap this long is a freeze to any reader. vLLM's buckets have an edge here. */
    private static final double FREEZE = 1;

    /** An estimate that hovers about its limit must not open and close incidents. */
    private static final double MARGIN = 1.1;

    private static final double STALL_SECONDS = 8;
    private static final double SUSTAINED = 4;
    private static final double LONG_QUEUE_SECONDS = 300;
    private static final double FORECAST_SECONDS = 45;

    private final Recent recent;
    private final Optional<Reference> reference;
    private final Site site;
    private final List<Harm> found = new ArrayList<>();

    private Harms(Recent recent, Optional<Reference> reference, Site site) {
        this.recent = recent;
        this.reference = reference;
        this.site = site;
    }

    /** Worst first. */
    static List<Harm> find(Recent recent, Optional<Reference> reference, Site site) {
        Harms harms = new Harms(recent, reference, site);
        harms.stall();
        harms.errors();
        site.slo().limits().forEach(harms::limit);
        harms.freezes();
        reference.ifPresent(harms::slowerFirstTokens);
        reference.ifPresent(harms::slowerPace);
        reference.filter(past -> past.kind() == Reference.Kind.LEARNT).ifPresent(past -> {
            harms.lostThroughput(past);
            harms.lostAcceptance(past);
            harms.growingMemory(past);
        });
        return harms.found.stream().sorted(Harm.WORST_FIRST).toList();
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
        Vitals now = recent.holding(20);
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

    private void limit(Slo.Limit limit) {
        switch (limit.kpi()) {
            case WAITING -> queue(limit);
            case KV_USAGE -> cache(limit);
            default -> latency(limit);
        }
    }

    private void latency(Slo.Limit limit) {
        Signal signal = Signal.valueOf(limit.kpi().name());
        Distribution observed = (limit.kpi() == Kpi.ITL ? recent.last(10) : recent.holding(15))
                .frame()
                .distribution(signal);
        double count = observed.count();
        // One slow request among few is no percentile: at least two must be past the limit, and one of them lately.
        if (count < 3
                || recent.last(20).frame().distribution(signal).count() == 0
                || observed.ceiling() <= Math.min(limit.warning(), limit.critical())) {
            return;
        }
        double figure = figure(observed, Math.min(limit.percentile(), 1 - 1 / count));
        Health health = limit.judge(figure / MARGIN);
        if (health.abnormal()) {
            add(
                    Harm.Kind.SLO,
                    health == Health.CRITICAL ? Severity.CRITICAL : Severity.WARNING,
                    figure / Math.min(limit.warning(), limit.critical()),
                    slowWords(limit.kpi(), observed, limit.percentile(), Math.min(limit.warning(), limit.critical())));
        }
    }

    private void queue(Slo.Limit limit) {
        double waiting = recent.latest().value(Signal.WAITING);
        // A request that waits out one step is no queue, however often it is seen.
        double least = Math.min(limit.warning(), limit.critical());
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
        double least = Math.min(limit.warning(), limit.critical());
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

    /** Freezes are too few among all gaps for any usual percentile to show them. */
    private void freezes() {
        if (site.slo().on(Kpi.ITL).isEmpty()) {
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
        Vitals now = recent.last(10).gaps() >= 150 ? recent.last(10) : recent.last(30);
        double least = past.kind() == Reference.Kind.LEARNT ? 1.4 : 1.7;
        if (now.gaps() < 150 || !(now.pace() / past.vitals().pace() >= least)) {
            return;
        }
        // Where each request gives one figure for all its tokens, the count of tokens overstates the evidence.
        Shift pace = past.shift(now, Vitals::pace, now.isPrompt(Signal.ITL) ? 0.05 : 0.25);
        if (pace.roseBy(least)) {
            double shown = recent.last((double) site.window().toSeconds()).pace();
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
        Vitals now = recent.last(30);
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
        Vitals now = recent.last(10);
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

    /** Quotes the figure that the gauges show, once their longer window has caught up with the fault. */
    private String slowWords(Kpi kpi, Distribution lately, double percentile, double limit) {
        Signal signal = Signal.valueOf(kpi.name());
        Distribution shown = Frame.over(
                        recent.since(recent.now() - site.window().toMillis()))
                .distribution(signal);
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
                + (figure > 1.2 * before
                        ? ", up from " + seconds(before)
                        : Double.isNaN(limit) ? "" : ", past the SLO of " + seconds(limit));
    }

    /** Where there is only a mean, it stands in: a mean past the limit is bad news for any high percentile. */
    private double figure(Distribution observed, double percentile) {
        return observed.bucketed().count() > 0
                ? new Quantiles(observed, site.percentiles()).at(percentile).value()
                : observed.mean();
    }

    private static String seconds(double value) {
        return Unit.SECONDS.format(value);
    }

    private void add(Harm.Kind kind, Severity severity, double excess, String words) {
        found.add(new Harm(kind, severity, excess, words));
    }
}

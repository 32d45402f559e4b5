package dev.kvetch.diagnosis.verify;

import dev.kvetch.diagnosis.baseline.Baseline;
import dev.kvetch.diagnosis.baseline.RecentFrames;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Quantiles;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.metric.Unit;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The figures of one KPI on one replica. Each is taken over a span with no hole, so that it can be worked out again. */
public record Evidence(Kpi kpi, Stat stat, boolean estimated, Quantiles.Method method) {

    /** These are quick estimates in diagnosis, and histograms that fill as requests end on the screen. */
    private static final Set<Kpi> LATE = EnumSet.of(Kpi.PROMPT_LENGTH, Kpi.OUTPUT_LENGTH);

    /** Some engines have a gauge for these shares. But one scrape's share may be that of a single request. */
    private static final Set<Kpi> OF_REQUESTS = EnumSet.of(Kpi.PREFIX_HIT_RATE, Kpi.SPEC_ACCEPTANCE);

    /** No series holds these as they are. */
    private static final Set<Kpi> MODELLED = EnumSet.of(Kpi.TPOT, Kpi.QUEUE_AGE);

    /** The KPI by its own series, and then by its quick estimate if it has one. */
    public static List<Evidence> of(Kpi kpi, Stat stat, Quantiles.Method method) {
        Evidence plain = new Evidence(kpi, stat, MODELLED.contains(kpi), method);
        return LATE.contains(kpi) ? List.of(plain, new Evidence(kpi, stat, true, method)) : List.of(plain);
    }

    /** Whether one scrape gives its figure. */
    public boolean isGauge() {
        return !OF_REQUESTS.contains(kpi)
                && kpi.signal()
                        .filter(signal -> signal.kind() == Signal.Kind.GAUGE)
                        .isPresent();
    }

    /** A gauge at the latest scrape, and anything else over the frames since this time or since the last gap. */
    public Fact.Figure now(RecentFrames recent, long from) {
        if (isGauge()) {
            return new Fact.Figure(
                    recent.part(), new Span(recent.now(), recent.now()), value(recent.of(recent.latest())));
        }
        List<Frame> frames = recent.since(from);
        int first = frames.size();
        while (first > 0 && frames.get(first - 1).seconds() > 0) {
            first--;
        }
        if (first == frames.size()) {
            return Fact.Figure.UNKNOWN;
        }
        WindowStats span = recent.of(Frame.glance(frames.subList(first, frames.size())));
        return recent.figure(span.frame(), value(span));
    }

    public Fact.Figure before(Baseline past) {
        WindowStats span = past.unbroken().orElse(past.stats());
        Fact.Figure figure = past.figure(span, kpi.unit() == Unit.COUNT ? Math.rint(value(span)) : value(span));
        // A baseline with holes is true of the replica, but of no one span.
        return past.learnt() && past.unbroken().isEmpty() ? new Fact.Figure("", figure.span(), figure.value()) : figure;
    }

    private double value(WindowStats span) {
        return LATE.contains(kpi) && !estimated
                ? span.frame().distribution(kpi.signal().orElseThrow()).mean()
                : span.figure(kpi, stat, method);
    }
}

package dev.kvetch.config.workload;

import static java.util.stream.Collectors.joining;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.Histogram;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.status.ReplicaStatus;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The workload that engines have served: their spreads of lengths, and their share of hits in the prefix cache. */
public final class SeenWorkload {
    /** How far back history is read. */
    public static final Duration USUAL_SPAN = Duration.ofHours(24);

    /** Fewer say little about a spread. */
    private static final int LEAST_REQUESTS = 20;

    private SeenWorkload() {}

    /**
     * @param sweeps when Kvetch's own load ran, which is no production traffic
     * @param of whose history it is
     */
    public static Optional<Workload> ofHistory(List<Readings> trend, List<Span> sweeps, String of, Duration span) {
        return of(
                trend.stream()
                        .filter(point -> sweeps.stream()
                                .noneMatch(
                                        new Span(point.time() - Math.round(1000 * point.seconds()), point.time())
                                                ::overlaps))
                        .toList(),
                "on " + of + " in the last " + Quantities.format(span));
    }

    /** From the totals of single scrapes. They include any load test that the engines have had. */
    public static Optional<Workload> sinceStart(List<ReplicaStatus> engines) {
        return of(
                engines.stream().map(ReplicaStatus::readings).toList(),
                "on " + engines.stream().map(ReplicaStatus::name).collect(joining(", ")) + " since "
                        + (engines.size() == 1 ? "it" : "they") + " started");
    }

    /** For when neither source gave a workload. */
    public static ConfigException notSeen(String of) {
        return new ConfigException("Kvetch has not seen the prompt and output lengths of " + LEAST_REQUESTS
                + " requests on " + of + "; it has had too little traffic, or its metrics give no lengths");
    }

    private static Optional<Workload> of(List<Readings> seen, String origin) {
        Distribution prompts = Distribution.EMPTY;
        Distribution outputs = Distribution.EMPTY;
        double hits = 0;
        double queried = 0;
        for (Readings point : seen) {
            Distribution its = lengths(point, Kpi.PROMPT_LENGTH);
            prompts = prompts.plus(its);
            outputs = outputs.plus(lengths(point, Kpi.OUTPUT_LENGTH));
            double hitRate = point.get(Kpi.PREFIX_HIT_RATE).figure();
            if (Double.isFinite(hitRate * its.sum())) {
                hits += hitRate * its.sum();
                queried += its.sum();
            }
        }
        if (Math.min(prompts.count(), outputs.count()) < LEAST_REQUESTS
                || !Double.isFinite(prompts.mean() + outputs.mean())) {
            return Optional.empty();
        }
        double shared = queried > 0 ? Math.min(1, hits / queried) : 0;
        return Optional.of(new Workload.Generated(
                Lengths.seen(prompts, ProbeSpec.MOST_PROMPT_TOKENS),
                Lengths.seen(outputs, ProbeSpec.MOST_TOKENS),
                shared,
                1,
                origin + (queried > 0 ? "" : ", where cache hits are not known")));
    }

    private static Distribution lengths(Readings point, Kpi kpi) {
        Reading reading = point.get(kpi);
        if (reading instanceof Reading.Mean mean) {
            return Distribution.of(Histogram.meanOnly(mean.count(), mean.count() * mean.mean()));
        }
        return reading instanceof Reading.Spread spread ? spread.observed() : Distribution.EMPTY;
    }
}

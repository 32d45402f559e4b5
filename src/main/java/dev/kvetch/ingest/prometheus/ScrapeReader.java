package dev.kvetch.ingest.prometheus;

import dev.kvetch.model.metric.Span;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Reads the stored samples of some instances, and gives them to the merger as scrapes. */
final class ScrapeReader {
    private static final long MINUTE = 60_000;
    private static final double SAMPLES_AT_ONCE = 4e5;

    private final ClusterState cluster;
    private final ScrapeMerger merger;

    ScrapeReader(ClusterState cluster, ScrapeMerger merger) {
        this.cluster = cluster;
        this.merger = merger;
    }

    /** The samples that the wanted instances give in a millisecond, judged by a few of them. */
    double density(Survey survey) throws IOException {
        List<Instance> few = survey.wanted().stream().limit(3).toList();
        double samples = survey.queries().samples(few, new Span(survey.time() - 2 * MINUTE, survey.time())).stream()
                .mapToDouble(series -> series.times().length)
                .sum();
        // Where that finds nothing, a vLLM that is scraped each second is assumed.
        return (samples > 0 ? samples / few.size() / 2 / MINUTE : 0.25)
                * Math.max(1, survey.wanted().size());
    }

    /**
     * In slices of time, oldest first, so that memory stays flat and peers are seen side by side.
     *
     * @param density 0 when it is not known
     */
    void pull(Survey survey, List<Instance> instances, Span span, double density, BooleanSupplier inTime)
            throws IOException {
        cluster.holds(survey.queries().allNames());
        long slice =
                density == 0 ? 2 * MINUTE : (long) Math.max(10_000, Math.min(60 * MINUTE, SAMPLES_AT_ONCE / density));
        for (long from = span.from(); from < span.to() && !instances.isEmpty() && inTime.getAsBoolean(); ) {
            Span part = new Span(from, Math.min(span.to(), from + slice));
            try {
                from = pullPart(survey, instances, part, span.to());
            } catch (QueryApi.TooLarge tooLarge) {
                if (slice < 2000) {
                    throw tooLarge;
                }
                slice /= 2;
            }
        }
    }

    /** Returns how far it came. A part ends where a pod's image changes, so that the change gets its own time. */
    private long pullPart(Survey survey, List<Instance> instances, Span part, long now) throws IOException {
        List<ScrapeBuilder> targets = ScrapeBuilder.of(survey.queries().samples(instances, part));
        List<Map<String, String>> ofEngines = targets.stream()
                .filter(target -> survey.engines().containsKey(target.instance()))
                .map(ScrapeBuilder::labels)
                .toList();
        long until = cluster.steadyUntil(ofEngines, part);
        if (until < part.to()) {
            return pullPart(survey, instances, new Span(part.from(), until), now);
        }
        merger.samples(targets, cluster.update(ofEngines, part), part, now);
        return until;
    }
}

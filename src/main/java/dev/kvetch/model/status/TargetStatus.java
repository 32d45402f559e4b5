package dev.kvetch.model.status;

import dev.kvetch.model.cause.Problem;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What an address turned out to be, and whether it answers.
 *
 * @param kind such as "vLLM" or "dcgm-exporter"; empty until it is recognised
 * @param scrapeSeconds how long its latest scrape took
 */
public record TargetStatus(
        String name,
        String kind,
        Optional<Problem> problem,
        List<String> warnings,
        long malformedLines,
        double scrapeSeconds) {
    public TargetStatus withWarnings(List<String> added) {
        return added.isEmpty()
                ? this
                : new TargetStatus(
                        name,
                        kind,
                        problem,
                        Stream.concat(warnings.stream(), added.stream()).toList(),
                        malformedLines,
                        scrapeSeconds);
    }
}

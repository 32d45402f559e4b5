package dev.kvetch.model.status;

import dev.kvetch.model.metric.Span;
import java.util.List;
import java.util.stream.Stream;

/**
 * A day, a week or a month, summed up by model.
 *
 * @param models the busiest first
 * @param omissions what could not be read, or was read only in part
 */
public record Review(
        String title,
        boolean simulated,
        Span span,
        Coverage coverage,
        List<ModelReview> models,
        List<String> omissions) {
    /**
     * @param share of the span in which some replica gave data
     * @param gaps the longest stretches in which none did, in order of time
     * @param gapCount how many there are in all
     */
    public record Coverage(double share, List<Span> gaps, int gapCount) {}

    public Review withOmission(String sentence) {
        return new Review(
                title,
                simulated,
                span,
                coverage,
                models,
                Stream.concat(omissions.stream(), Stream.of(sentence)).toList());
    }
}

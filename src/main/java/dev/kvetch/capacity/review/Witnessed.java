package dev.kvetch.capacity.review;

import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.status.ModelReview;
import dev.kvetch.model.status.Review;
import java.util.Collections;
import java.util.Comparator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A Prometheus's long span is read in steps, which can miss an incident that Kvetch itself has watched. */
public final class Witnessed {
    private Witnessed() {}

    /** The review that was read from a Prometheus, with the incidents that only history's own has. */
    public static Review addTo(Review read, Review own) {
        return new Review(
                read.title(),
                read.simulated(),
                read.span(),
                read.coverage(),
                read.models().stream()
                        .map(model -> own.models().stream()
                                .filter(its -> its.model().equals(model.model()))
                                .findFirst()
                                .map(its -> addTo(model, its))
                                .orElse(model))
                        .toList(),
                read.omissions());
    }

    private static ModelReview addTo(ModelReview read, ModelReview own) {
        Stream<ModelReview.Harm> missing = own.incidents().stream()
                .filter(seen -> read.incidents().stream()
                        .noneMatch(listed -> listed.span().overlaps(seen.span())
                                && !Collections.disjoint(
                                        listed.incident().affected(),
                                        seen.incident().affected())));
        return new ModelReview(
                read.model(),
                read.slo(),
                read.span(),
                read.coverage(),
                read.replicas(),
                read.unwatchedSeconds(),
                read.requests(),
                read.failed(),
                read.failedShare(),
                read.staged(),
                read.objectives(),
                read.spending(),
                Stream.concat(read.incidents().stream(), missing)
                        .sorted(Comparator.comparingDouble((ModelReview.Harm harm) -> spent(harm, read))
                                .reversed())
                        .toList(),
                read.changes(),
                read.slices());
    }

    private static double spent(ModelReview.Harm harm, ModelReview model) {
        return Signal.Merge.MAX.of(IntStream.range(0, model.objectives().size())
                .mapToDouble(
                        i -> harm.missed().get(i) / model.objectives().get(i).budget())
                .toArray());
    }
}

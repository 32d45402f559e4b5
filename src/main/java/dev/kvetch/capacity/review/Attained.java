package dev.kvetch.capacity.review;

import dev.kvetch.model.capacity.Estimate;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.Quantiles;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.status.ModelReview;
import java.util.Optional;

/** Counts the observations that met one limit, over a whole span and in its parts. */
final class Attained {
    private final Slo.Limit limit;
    private final ModelReview.Objective whole;

    /** Of the observations in the bucket that the limit falls into. Every part uses the whole span's, so that the parts add up. */
    private final double doubtfulShareMissed;

    Attained(Slo.Limit limit, Usage usage, Quantiles.Method method) {
        this.limit = limit;
        Distribution all = bucketed(usage);
        double count = all.count();
        double within = all.countWithin(limit.first());
        double perhaps = count - all.countAbove(limit.first());
        double likely = perhaps > within
                ? Math.max(within, Math.min(perhaps, new Quantiles(all, method).countBelow(limit.first())))
                : within;
        this.doubtfulShareMissed = perhaps > within ? (perhaps - likely) / (perhaps - within) : 0;
        this.whole = new ModelReview.Objective(
                limit.kpi(),
                limit.first(),
                limit.percentile(),
                count,
                count > 0
                        ? Estimate.of(likely / count, within / count, perhaps / count)
                        : Estimate.missing(whyNot(usage)));
    }

    ModelReview.Objective objective() {
        return whole;
    }

    /** NaN when the objective could not be measured. */
    double missed(Usage part) {
        Distribution some = bucketed(part);
        double above = some.countAbove(limit.first());
        double doubtful = some.count() - above - some.countWithin(limit.first());
        return whole.attained().known() ? above + doubtfulShareMissed * doubtful : Double.NaN;
    }

    double share(Usage part) {
        return 1 - missed(part) / bucketed(part).count();
    }

    private Distribution bucketed(Usage usage) {
        return usage.of(limit.kpi()).orElse(Distribution.EMPTY).bucketed();
    }

    private Reading.Missing whyNot(Usage usage) {
        Optional<Distribution> seen = usage.of(limit.kpi());
        if (seen.isPresent() && seen.get().count() == 0) {
            return new Reading.Missing(Reading.Reason.NO_REQUESTS, "no request was served");
        }
        return new Reading.Missing(
                Reading.Reason.NOT_EXPOSED,
                seen.isPresent() ? "the engine reports only its mean" : "the engine does not report it");
    }
}

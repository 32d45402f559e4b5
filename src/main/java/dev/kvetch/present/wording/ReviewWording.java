package dev.kvetch.present.wording;

import dev.kvetch.model.capacity.Estimate;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.status.ModelReview;
import dev.kvetch.model.status.Review;
import dev.kvetch.model.text.Text;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The words and figures that the parts of a review share. */
public final class ReviewWording {
    /** With less, a verdict says how much of the span it is about. */
    private static final double WHOLLY_COVERED_SHARE = 0.995;

    private static final int MOST_NAMED_GAPS = 3;

    private ReviewWording() {}

    public static String name(ModelReview model) {
        return model.model().isEmpty() ? "The unnamed model" : model.model();
    }

    /** Missed if any objective was. Met only if some could be measured, and all of those were. */
    public static Health health(ModelReview model) {
        List<Health> measured = model.objectives().stream()
                .filter(objective -> objective.attained().known())
                .map(ModelReview.Objective::health)
                .toList();
        return measured.stream().max(Comparator.naturalOrder()).orElse(Health.UNKNOWN);
    }

    /** What holds only for a part of the span, or for some of the limits, is not shown as fine. */
    public static Health tone(ModelReview model) {
        return health(model) == Health.FINE && !(isWhole(model.coverage()) && isAllMeasured(model))
                ? Health.UNKNOWN
                : health(model);
    }

    /** One or two words, for a table. */
    public static String verdict(ModelReview model) {
        return switch (health(model)) {
            case FINE -> tone(model) == Health.FINE ? "Met" : "Met where seen";
            case UNKNOWN -> model.worst().isPresent() ? "Too close to tell" : "Not measured";
            default -> "Missed";
        };
    }

    /** A floor of zero says nothing, and must not read as no waste. */
    public static String idle(ModelReview.Spending spent, Unit unit, double figure) {
        if (spent.idleIsFloor() && figure > 0) {
            return "≥ " + known(unit, figure);
        }
        return known(unit, spent.idleIsFloor() ? Double.NaN : figure);
    }

    /** With no full stop. */
    public static String headline(ModelReview model) {
        ModelReview.Objective worst = model.worst().orElse(null);
        if (worst == null) {
            return name(model)
                    + (model.requests() == 0
                            ? " served no request"
                            : " cannot be judged, since its engine gives no histogram of a latency in the SLO");
        }
        String verdict = switch (health(model)) {
            case FINE -> isAllMeasured(model) ? " met its SLO" : " met the limits that can be measured";
            case UNKNOWN -> " may have missed its SLO";
            default -> " missed its SLO";
        };
        return name(model) + verdict + part(model.coverage()) + ": " + attained(worst) + " of " + observed(worst)
                + " were inside the " + worst.kpi().shortLabel() + " limit of " + Unit.SECONDS.format(worst.limit())
                + ", against a target of " + percent(worst.target());
    }

    public static boolean isAllMeasured(ModelReview model) {
        return model.objectives().stream()
                .allMatch(objective -> objective.attained().known());
    }

    /** Empty when all of the span has data. */
    public static String part(Review.Coverage coverage) {
        return isWhole(coverage) ? "" : " in the " + covered(coverage) + " of the span that has data";
    }

    public static String covered(Review.Coverage coverage) {
        return coverage.share() > 0 && coverage.share() < 0.001 ? "< 0.1%" : percent(coverage.share());
    }

    public static boolean isWhole(Review.Coverage coverage) {
        return coverage.share() >= WHOLLY_COVERED_SHARE;
    }

    /** A range where the limit falls inside one of the engine's buckets. */
    public static String attained(ModelReview.Objective objective) {
        String low = percent(objective.attained().low());
        String high = percent(objective.attained().high());
        return low.equals(high) ? low : low + " to " + high;
    }

    public static String observed(ModelReview.Objective objective) {
        return objective.kpi() == Kpi.ITL ? "gaps between tokens" : "requests";
    }

    /** Such as "40% left", or "260% spent". */
    public static String budget(ModelReview.Objective objective) {
        Estimate left = objective.budgetLeft();
        if (!left.known()) {
            return "–";
        }
        String about = left.high() - left.low() > 0.01 ? "≈ " : "";
        return about
                + (left.value() >= 0
                        ? (long) (100 * left.value() + 1e-9) + "% left"
                        : spent(1 - left.value()) + " spent");
    }

    /** A share of the budget, which can be several times all of it. */
    public static String spent(double share) {
        return Double.isFinite(share) ? Unit.RATIO.format(share) : "–";
    }

    public static Optional<String> gaps(Review.Coverage coverage, Span span, Times times) {
        if (coverage.gapCount() == 0) {
            return Optional.empty();
        }
        List<String> longest = coverage.gaps().stream()
                .sorted(Comparator.comparing(Span::length).reversed())
                .limit(MOST_NAMED_GAPS)
                .map(times::span)
                .toList();
        int more = coverage.gapCount() - longest.size();
        return Optional.of("There is no data for "
                + Unit.SECONDS.format((1 - coverage.share()) * span.length().toMillis() / 1000)
                + ": " + String.join("; ", longest) + (more > 0 ? "; and " + Text.count(more, "shorter gap") : "")
                + ". Whatever happened then is in none of the figures, and adds nothing to the budget.");
    }

    /** Rounded down, so that a miss never reads as 100%. */
    public static String percent(double share) {
        return Double.isNaN(share)
                ? "–"
                : BigDecimal.valueOf(Math.floor(share * 1000 + 1e-9) / 10)
                                .stripTrailingZeros()
                                .toPlainString() + "%";
    }

    public static String known(Unit unit, double value) {
        return Double.isFinite(value) ? unit.format(value) : "unknown";
    }

    public static String failed(ModelReview model) {
        if (Double.isNaN(model.failed())) {
            return "not counted";
        }
        return model.failed() == 0
                ? "0"
                : Unit.COUNT.format(model.failed()) + " (" + Unit.RATIO.format(model.failedShare()) + ")";
    }
}

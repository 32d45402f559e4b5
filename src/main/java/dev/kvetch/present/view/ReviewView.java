package dev.kvetch.present.view;

import static dev.kvetch.present.wording.ReviewWording.known;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.status.ModelReview;
import dev.kvetch.model.status.Review;
import dev.kvetch.present.wording.ReviewWording;
import dev.kvetch.present.wording.Times;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A whole review in words.
 *
 * @param summary its titles, and then a row for each model in the review's order
 */
public record ReviewView(
        String headline,
        Health health,
        String detail,
        List<List<String>> summary,
        List<ModelReviewView> models,
        List<String> omissions) {
    public static ReviewView of(Review review, Times times) {
        List<ModelReview> models = review.models();
        return new ReviewView(
                headline(review),
                models.stream()
                        .map(ReviewWording::tone)
                        .max(Comparator.naturalOrder())
                        .orElse(Health.UNKNOWN),
                times.span(review.span()) + ". " + waste(models),
                summary(models),
                models.stream().map(model -> ModelReviewView.of(model, times)).toList(),
                review.omissions());
    }

    public static List<List<String>> summary(List<ModelReview> models) {
        return Stream.concat(
                        Stream.of(List.of(
                                "Model",
                                "SLO",
                                "Inside the limit",
                                "Error budget",
                                "Has data",
                                "Requests",
                                "Cost",
                                "Per million",
                                "Idling")),
                        models.stream().map(ReviewView::row))
                .toList();
    }

    /** One model's headline stands for the whole, and is not repeated. */
    public String write(Document page, String title) {
        page.aside(title + " · " + detail.strip());
        if (models.size() != 1) {
            page.heading(1, headline, health);
        }
        if (models.size() > 1) {
            page.table(summary, 2);
        }
        omissions.forEach(page::aside);
        models.forEach(model -> model.writeTo(page, models.size() == 1 ? 1 : 2));
        return page.finish();
    }

    private static String headline(Review review) {
        List<ModelReview> models = review.models();
        if (models.size() <= 1) {
            return models.stream().map(ReviewWording::headline).findFirst().orElse("Nothing was recorded in this span");
        }
        Function<Health, List<String>> with = health -> models.stream()
                .filter(model -> ReviewWording.health(model) == health)
                .map(ReviewWording::name)
                .toList();
        List<String> missed = with.apply(Health.CRITICAL);
        int met = with.apply(Health.FINE).size();
        if (!missed.isEmpty()) {
            String who = missed.size() == 1
                    ? missed.get(0) + " missed its SLO"
                    : missed.size() + " models missed their SLOs";
            String others = met == 1 ? ", and 1 other met its own" : ", and " + met + " others met theirs";
            return who + (met > 0 ? others : "") + ReviewWording.part(review.coverage());
        }
        boolean whole = models.stream().allMatch(model -> ReviewWording.isWhole(model.coverage()));
        String where = whole || !ReviewWording.isWhole(review.coverage())
                ? ReviewWording.part(review.coverage())
                : " where there is data";
        where += models.stream()
                        .allMatch(model ->
                                ReviewWording.health(model) != Health.FINE || ReviewWording.isAllMeasured(model))
                ? ""
                : ", as far as they can be measured";
        return met == models.size()
                ? "All " + met + " models met their SLOs" + where
                : met + " of " + models.size() + " models met their SLOs" + where
                        + ", and the data do not tell for the rest";
    }

    private static String waste(List<ModelReview> models) {
        boolean allKnown = models.stream()
                .allMatch(model -> Double.isFinite(model.spending().idleCost()));
        return models.stream()
                .filter(model ->
                        models.size() > 1 && allKnown && model.spending().idleCost() > 0)
                .max(Comparator.comparingDouble(model -> model.spending().idleCost()))
                .map(model -> ReviewWording.name(model) + " spent the most on idle GPUs: "
                        + (model.spending().idleIsFloor() ? "at least " : "")
                        + Unit.MONEY.format(model.spending().idleCost()) + " of its "
                        + Unit.MONEY.format(model.spending().cost()) + ".")
                .orElse("");
    }

    private static List<String> row(ModelReview model) {
        ModelReview.Spending spent = model.spending();
        return List.of(
                ReviewWording.name(model),
                ReviewWording.verdict(model),
                model.worst()
                        .map(worst -> worst.kpi().shortLabel() + " " + ReviewWording.attained(worst))
                        .orElse("–"),
                model.worst().map(ReviewWording::budget).orElse("–"),
                ReviewWording.covered(model.coverage()),
                known(Unit.COUNT, model.requests()),
                known(Unit.MONEY, spent.cost()),
                known(Unit.MONEY, spent.costPerMillionTokens()),
                ReviewWording.idle(spent, Unit.MONEY, spent.idleCost()));
    }
}

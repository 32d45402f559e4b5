package dev.kvetch.present.document;

import dev.kvetch.model.capacity.Estimate;
import dev.kvetch.model.capacity.Prediction;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.ModelReview;
import dev.kvetch.model.status.Review;
import dev.kvetch.model.text.Aliases;
import dev.kvetch.present.json.Json;
import dev.kvetch.present.json.PlanJson;
import dev.kvetch.present.json.ReviewJson;
import dev.kvetch.present.view.Document;
import dev.kvetch.present.view.PlanView;
import dev.kvetch.present.view.ReviewView;
import dev.kvetch.present.wording.Times;
import java.util.List;

/** A review or a plan as a file, in the format that its name asks for, or as text for the terminal. */
public final class CapacityReports {
    public static final List<String> REVIEW_ENDINGS = List.of("html", "md", "csv", "json");
    public static final List<String> PLAN_ENDINGS = List.of("html", "md", "json");
    public static final String TERMINAL = "txt";

    private CapacityReports() {}

    public static String of(Review review, String ending, Times times) {
        String site = review.title().isEmpty() ? "" : " · " + review.title();
        String title = "Kvetch review" + site + (review.simulated() ? " · SIMULATED" : "");
        return switch (ending) {
            case "json" -> Json.document(ReviewJson.of(review));
            case "csv" -> csv(review, times);
            default -> ReviewView.of(review, times).write(page(ending, title), title);
        };
    }

    /**
     * @param span of no length for the traffic at one moment
     * @param answers at least one, the busiest pool's first
     */
    public static String of(Span span, List<Prediction> answers, String ending, Times times) {
        if (ending.equals("json")) {
            return Json.document(PlanJson.of(span, answers));
        }
        Document page = page(ending, "Kvetch plan")
                .aside(
                        span.length().isZero()
                                ? "Kvetch plan · from the traffic at " + times.date(span.to()) + "."
                                : "Kvetch plan · from the traffic of " + times.span(span)
                                        + ". The rate that was seen is that of its busiest five minutes, or of all of it if it is shorter.");
        answers.forEach(answer -> PlanView.of(answer).writeTo(page));
        return page.finish();
    }

    private static Document page(String ending, String title) {
        return switch (ending) {
            case "html" -> new Html(title, Aliases.NONE);
            case "md" -> new Markdown(Aliases.NONE);
            default -> new PlainText();
        };
    }

    /** A row for each objective of each model, in base units. */
    private static String csv(Review review, Times times) {
        Csv csv = new Csv();
        csv.text(
                        "model",
                        "from",
                        "to",
                        "covered",
                        "requests",
                        "failed",
                        "gpu_hours",
                        "cost",
                        "cost_per_million_tokens",
                        "idle_gpu_hours",
                        "idle_cost")
                .text(
                        "kpi",
                        "limit",
                        "target",
                        "observations",
                        "attained",
                        "attained_low",
                        "attained_high",
                        "budget_left")
                .endRow();
        for (ModelReview model : review.models()) {
            ModelReview.Spending spent = model.spending();
            for (ModelReview.Objective objective : model.objectives()) {
                Estimate attained = objective.attained();
                csv.text(
                                model.model(),
                                times.iso(model.span().from()),
                                times.iso(model.span().to()))
                        .numbers(
                                model.coverage().share(),
                                model.requests(),
                                model.failed(),
                                spent.gpuHours(),
                                spent.cost())
                        .numbers(spent.costPerMillionTokens(), spent.idleGpuHours(), spent.idleCost())
                        .text(objective.kpi().id())
                        .numbers(objective.limit(), objective.target(), objective.observations())
                        .numbers(
                                attained.value(),
                                attained.low(),
                                attained.high(),
                                objective.budgetLeft().value())
                        .endRow();
            }
        }
        return csv.toString();
    }
}

package dev.kvetch.present.json;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.status.ModelReview;
import dev.kvetch.model.status.Review;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** What {@code kvetch review --json} prints. */
public record ReviewJson(
        @JsonProperty("from") long from,
        @JsonProperty("to") long to,
        @JsonProperty("covered") double covered,
        @JsonProperty("gaps") List<List<Long>> gaps,
        @JsonProperty("models") List<Model> models,
        @JsonProperty("warnings") List<String> warnings) {
    record Model(
            @JsonProperty("model") Optional<String> model,
            @JsonProperty("slo") String slo,
            @JsonProperty("from") long from,
            @JsonProperty("covered") double covered,
            @JsonProperty("gaps") List<List<Long>> gaps,
            @JsonProperty("replicas") int replicas,
            @JsonProperty("requests") double requests,
            @JsonProperty("failed") double failed,
            @JsonProperty("objectives") List<Objective> objectives,
            @JsonProperty("output_tokens") double outputTokens,
            @JsonProperty("gpu_hours") double gpuHours,
            @JsonProperty("cost") double cost,
            @JsonProperty("cost_per_million_tokens") double costPerMillionTokens,
            @JsonProperty("idle_gpu_hours") double idleGpuHours,
            @JsonProperty("idle_cost") double idleCost,
            @JsonProperty("incidents") List<Harm> incidents,
            @JsonProperty("changes") List<Change> changes) {
        static Model of(ModelReview model) {
            ModelReview.Spending spent = model.spending();
            return new Model(
                    Json.unlessEmpty(model.model()),
                    model.slo(),
                    model.span().from(),
                    model.coverage().share(),
                    gapsOf(model.coverage()),
                    model.replicas(),
                    model.requests(),
                    model.failed(),
                    Json.each(model.objectives(), Objective::of),
                    spent.outputTokens(),
                    spent.gpuHours(),
                    spent.cost(),
                    spent.costPerMillionTokens(),
                    spent.idleGpuHours(),
                    spent.idleCost(),
                    Json.each(model.incidents(), harm -> Harm.of(harm, model.objectives())),
                    Json.each(model.changes(), Change::of));
        }
    }

    record Objective(
            @JsonProperty("kpi") String kpi,
            @JsonProperty("limit") double limit,
            @JsonProperty("target") double target,
            @JsonProperty("observations") double observations,
            @JsonProperty("attained") EstimateJson attained,
            @JsonProperty("met") Optional<Boolean> met,
            @JsonProperty("budget_left") double budgetLeft) {
        static Objective of(ModelReview.Objective objective) {
            return new Objective(
                    objective.kpi().id(),
                    objective.limit(),
                    objective.target(),
                    objective.observations(),
                    EstimateJson.of(objective.attained()),
                    Optional.of(objective.health())
                            .filter(health -> health != Health.UNKNOWN)
                            .map(health -> health == Health.FINE),
                    objective.budgetLeft().value());
        }
    }

    record Harm(
            @JsonProperty("id") String id,
            @JsonProperty("cause") String cause,
            @JsonProperty("sources") List<String> sources,
            @JsonProperty("from") long from,
            @JsonProperty("to") long to,
            @JsonProperty("missed") List<Double> missed,
            @JsonProperty("budget_spent") List<Double> budgetSpent,
            @JsonProperty("failed") double failed) {
        static Harm of(ModelReview.Harm harm, List<ModelReview.Objective> objectives) {
            return new Harm(
                    harm.incident().key(),
                    harm.incident().cause().id(),
                    harm.incident().sources(),
                    harm.span().from(),
                    harm.span().to(),
                    harm.missed(),
                    IntStream.range(0, objectives.size())
                            .mapToObj(i ->
                                    harm.missed().get(i) / objectives.get(i).budget())
                            .toList(),
                    harm.failed());
        }
    }

    record Change(
            @JsonProperty("events") List<SnapshotJson.EventJson> events,
            @JsonProperty("replicas") List<String> replicas,
            @JsonProperty("before") Figures before,
            @JsonProperty("after") Figures after) {
        static Change of(ModelReview.Comparison change) {
            return new Change(
                    Json.each(change.events(), SnapshotJson.EventJson::of),
                    change.replicas(),
                    Figures.of(change.before()),
                    Figures.of(change.after()));
        }
    }

    record Figures(
            @JsonProperty("replica_seconds") double seconds,
            @JsonProperty("requests") double requests,
            @JsonProperty("rate") double rate,
            @JsonProperty("prompt_tokens") double promptTokens,
            @JsonProperty("ttft") double ttft,
            @JsonProperty("itl") double itl,
            @JsonProperty("attained") List<Double> attained,
            @JsonProperty("cost_per_million_tokens") double costPerMillionTokens) {
        static Figures of(ModelReview.Figures side) {
            return new Figures(
                    side.seconds(),
                    side.requests(),
                    side.rate(),
                    side.promptTokens(),
                    side.ttft(),
                    side.tokenTime(),
                    side.attained(),
                    side.costPerMillionTokens());
        }
    }

    public static ReviewJson of(Review review) {
        return new ReviewJson(
                review.span().from(),
                review.span().to(),
                review.coverage().share(),
                gapsOf(review.coverage()),
                Json.each(review.models(), Model::of),
                review.omissions());
    }

    private static List<List<Long>> gapsOf(Review.Coverage coverage) {
        return Json.each(coverage.gaps(), gap -> List.of(gap.from(), gap.to()));
    }
}

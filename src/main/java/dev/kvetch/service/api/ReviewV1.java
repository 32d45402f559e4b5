package dev.kvetch.service.api;

import static dev.kvetch.storage.format.FormatJson.each;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.ModelReview;
import dev.kvetch.model.status.Review;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.storage.format.EventV1;
import dev.kvetch.storage.format.IdMapper;
import dev.kvetch.storage.format.IdTable;
import dev.kvetch.storage.format.IncidentV1;
import java.util.List;

/** A review, as a service sends it. A span is its two ends. */
public record ReviewV1(
        @JsonProperty("title") String title,
        @JsonProperty("simulated") boolean simulated,
        @JsonProperty("span") List<Long> span,
        @JsonProperty("coverage") CoverageV1 coverage,
        @JsonProperty("models") List<ModelV1> models,
        @JsonProperty("omissions") List<String> omissions) {
    record CoverageV1(
            @JsonProperty("share") double share,
            @JsonProperty("gaps") List<List<Long>> gaps,
            @JsonProperty("gap_count") int gapCount) {
        static CoverageV1 from(Review.Coverage coverage) {
            return new CoverageV1(coverage.share(), each(coverage.gaps(), ReviewV1::ends), coverage.gapCount());
        }

        Review.Coverage toModel() {
            return new Review.Coverage(share, each(gaps, ReviewV1::spanOf), gapCount);
        }
    }

    record ModelV1(
            @JsonProperty("model") String model,
            @JsonProperty("slo") String slo,
            @JsonProperty("span") List<Long> span,
            @JsonProperty("coverage") CoverageV1 coverage,
            @JsonProperty("replicas") int replicas,
            @JsonProperty("unwatched") double unwatched,
            @JsonProperty("requests") double requests,
            @JsonProperty("failed") double failed,
            @JsonProperty("failed_share") double failedShare,
            @JsonProperty("staged") boolean staged,
            @JsonProperty("objectives") List<ObjectiveV1> objectives,
            @JsonProperty("spending") SpendingV1 spending,
            @JsonProperty("incidents") List<HarmV1> incidents,
            @JsonProperty("changes") List<ChangeV1> changes,
            @JsonProperty("slices") List<SliceV1> slices) {
        static ModelV1 from(ModelReview its, IdMapper ids) {
            ModelReview.Spending spent = its.spending();
            return new ModelV1(
                    its.model(),
                    its.slo(),
                    ends(its.span()),
                    CoverageV1.from(its.coverage()),
                    its.replicas(),
                    its.unwatchedSeconds(),
                    its.requests(),
                    its.failed(),
                    its.failedShare(),
                    its.staged(),
                    each(
                            its.objectives(),
                            one -> new ObjectiveV1(
                                    ids.id(IdTable.KPI, one.kpi()),
                                    one.limit(),
                                    one.target(),
                                    one.observations(),
                                    EstimateV1.from(one.attained(), ids))),
                    new SpendingV1(
                            spent.gpuHours(),
                            spent.idleGpuHours(),
                            spent.cost(),
                            spent.idleCost(),
                            spent.outputTokens(),
                            spent.idleIsFloor(),
                            spent.uncounted()),
                    each(
                            its.incidents(),
                            harm -> new HarmV1(
                                    IncidentV1.from(harm.incident(), IncidentWording::sentences, ids),
                                    ends(harm.span()),
                                    harm.missed(),
                                    harm.failed())),
                    each(
                            its.changes(),
                            change -> new ChangeV1(
                                    each(change.events(), event -> EventV1.from(event, ids)),
                                    change.replicas(),
                                    FiguresV1.from(change.before()),
                                    FiguresV1.from(change.after()))),
                    each(
                            its.slices(),
                            slice -> new SliceV1(
                                    ends(slice.span()), slice.coveredSeconds(), slice.requests(), slice.missed())));
        }

        ModelReview toModel(IdMapper ids) {
            return new ModelReview(
                    model,
                    slo,
                    spanOf(span),
                    coverage.toModel(),
                    replicas,
                    unwatched,
                    requests,
                    failed,
                    failedShare,
                    staged,
                    each(
                            objectives,
                            one -> new ModelReview.Objective(
                                    ids.get(IdTable.KPI, one.kpi),
                                    one.limit,
                                    one.target,
                                    one.observations,
                                    one.attained.toModel(ids))),
                    new ModelReview.Spending(
                            spending.gpuHours,
                            spending.idleGpuHours,
                            spending.cost,
                            spending.idleCost,
                            spending.outputTokens,
                            spending.idleIsFloor,
                            spending.uncounted),
                    each(
                            incidents,
                            harm -> new ModelReview.Harm(
                                    harm.incident.toModel(ids), spanOf(harm.span), harm.missed, harm.failed)),
                    each(
                            changes,
                            change -> new ModelReview.Comparison(
                                    each(change.events, event -> event.toModel(ids)),
                                    change.replicas,
                                    change.before.toModel(),
                                    change.after.toModel())),
                    each(
                            slices,
                            slice -> new ModelReview.Slice(
                                    spanOf(slice.span), slice.covered, slice.requests, slice.missed)));
        }
    }

    record ObjectiveV1(
            @JsonProperty("kpi") String kpi,
            @JsonProperty("limit") double limit,
            @JsonProperty("target") double target,
            @JsonProperty("observations") double observations,
            @JsonProperty("attained") EstimateV1 attained) {}

    record SpendingV1(
            @JsonProperty("gpu_hours") double gpuHours,
            @JsonProperty("idle_gpu_hours") double idleGpuHours,
            @JsonProperty("cost") double cost,
            @JsonProperty("idle_cost") double idleCost,
            @JsonProperty("output_tokens") double outputTokens,
            @JsonProperty("idle_is_floor") boolean idleIsFloor,
            @JsonProperty("uncounted") int uncounted) {}

    record HarmV1(
            @JsonProperty("incident") IncidentV1 incident,
            @JsonProperty("span") List<Long> span,
            @JsonProperty("missed") List<Double> missed,
            @JsonProperty("failed") double failed) {}

    record ChangeV1(
            @JsonProperty("events") List<EventV1> events,
            @JsonProperty("replicas") List<String> replicas,
            @JsonProperty("before") FiguresV1 before,
            @JsonProperty("after") FiguresV1 after) {}

    record FiguresV1(
            @JsonProperty("seconds") double seconds,
            @JsonProperty("requests") double requests,
            @JsonProperty("rate") double rate,
            @JsonProperty("prompt_tokens") double promptTokens,
            @JsonProperty("ttft") double ttft,
            @JsonProperty("token_time") double tokenTime,
            @JsonProperty("attained") List<Double> attained,
            @JsonProperty("cost_per_million") double costPerMillion) {
        static FiguresV1 from(ModelReview.Figures side) {
            return new FiguresV1(
                    side.seconds(),
                    side.requests(),
                    side.rate(),
                    side.promptTokens(),
                    side.ttft(),
                    side.tokenTime(),
                    side.attained(),
                    side.costPerMillionTokens());
        }

        ModelReview.Figures toModel() {
            return new ModelReview.Figures(
                    seconds, requests, rate, promptTokens, ttft, tokenTime, attained, costPerMillion);
        }
    }

    record SliceV1(
            @JsonProperty("span") List<Long> span,
            @JsonProperty("covered") double covered,
            @JsonProperty("requests") double requests,
            @JsonProperty("missed") List<Double> missed) {}

    public static ReviewV1 from(Review review) {
        IdMapper ids = new IdMapper();
        return new ReviewV1(
                review.title(),
                review.simulated(),
                ends(review.span()),
                CoverageV1.from(review.coverage()),
                each(review.models(), model -> ModelV1.from(model, ids)),
                review.omissions());
    }

    public Review toModel() {
        IdMapper ids = new IdMapper();
        return new Review(
                title,
                simulated,
                spanOf(span),
                coverage.toModel(),
                each(models, model -> model.toModel(ids)),
                omissions);
    }

    private static List<Long> ends(Span span) {
        return List.of(span.from(), span.to());
    }

    private static Span spanOf(List<Long> ends) {
        return new Span(ends.get(0), ends.get(1));
    }
}

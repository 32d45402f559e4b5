package dev.kvetch.present.json;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.capacity.Prediction;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Span;
import dev.kvetch.present.view.PlanView;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * What {@code kvetch plan --json} prints.
 *
 * @param whatIf the answer for the busiest of the pools
 */
public record PlanJson(
        @JsonProperty("from") long from,
        @JsonProperty("to") long to,
        @JsonProperty("what_if") WhatIf whatIf,
        @JsonProperty("pools") List<WhatIf> pools) {
    record WhatIf(
            @JsonProperty("pool") String pool,
            @JsonProperty("model") Optional<String> model,
            @JsonProperty("summary") String summary,
            @JsonProperty("rate") double rate,
            @JsonProperty("replicas") int replicas,
            @JsonProperty("prompt_tokens") double promptTokens,
            @JsonProperty("output_tokens") double outputTokens,
            @JsonProperty("hit_rate") double hitRate,
            @JsonProperty("max_batch") Optional<Cap> maxBatch,
            @JsonProperty("extrapolated") boolean extrapolated,
            @JsonProperty("limit") String limit,
            @JsonProperty("breaks_first") Optional<String> breaksFirst,
            @JsonProperty("itl") Latency itl,
            @JsonProperty("ttft") Latency ttft,
            @JsonProperty("max_rate") EstimateJson maxRate,
            @JsonProperty("slo_rate") EstimateJson sloRate,
            @JsonProperty("replicas_needed") OptionalInt replicasNeeded,
            @JsonProperty("replicas_to_be_sure") OptionalInt replicasToBeSure,
            @JsonProperty("caveats") List<String> caveats,
            @JsonProperty("notes") List<String> notes) {
        static WhatIf of(Prediction answer) {
            PlanView view = PlanView.of(answer);
            return new WhatIf(
                    answer.pool().name(),
                    Json.unlessEmpty(answer.pool().model()),
                    view.headline(),
                    answer.rate(),
                    answer.replicas(),
                    answer.promptTokens(),
                    answer.outputTokens(),
                    answer.hitRate(),
                    answer.cap().map(cap -> new Cap(cap.requests(), cap.source().id())),
                    answer.extrapolated(),
                    answer.limits().limit().id(),
                    answer.limits().breaksFirst().map(Kpi::id),
                    Latency.of(answer.itl()),
                    Latency.of(answer.ttft()),
                    EstimateJson.of(answer.limits().maxRate()),
                    EstimateJson.of(answer.limits().sloRate()),
                    answer.replicasNeeded(),
                    answer.replicasToBeSure(),
                    answer.caveats().stream().map(Prediction.Caveat::id).toList(),
                    view.notes());
        }
    }

    record Cap(
            @JsonProperty("value") int value,
            @JsonProperty("source") String source) {}

    record Latency(
            @JsonProperty("mean") EstimateJson mean,
            @JsonProperty("p95") EstimateJson p95) {
        static Latency of(Prediction.Latency latency) {
            return new Latency(EstimateJson.of(latency.mean()), EstimateJson.of(latency.p95()));
        }
    }

    /** @param answers at least one, the busiest pool's first */
    public static PlanJson of(Span span, List<Prediction> answers) {
        List<WhatIf> all = Json.each(answers, WhatIf::of);
        return new PlanJson(span.from(), span.to(), all.get(0), all);
    }
}

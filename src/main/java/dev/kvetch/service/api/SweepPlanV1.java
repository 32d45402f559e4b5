package dev.kvetch.service.api;

import static dev.kvetch.storage.format.FormatJson.each;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.config.site.SweepPlan;
import dev.kvetch.config.site.Target;
import dev.kvetch.config.site.TermsText;
import dev.kvetch.config.workload.BodyFields;
import dev.kvetch.model.result.LoadKind;
import dev.kvetch.model.result.SweepTerms;
import dev.kvetch.storage.format.IdMapper;
import dev.kvetch.storage.format.IdTable;
import dev.kvetch.storage.format.ProbeV1;
import dev.kvetch.storage.format.SweepSloV1;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;

/** A sweep that a service sends for a console. It names a replica, and never an address. Times are milliseconds. */
public record SweepPlanV1(
        @JsonProperty("target") String target,
        @JsonProperty("spec") ProbeV1.SpecV1 spec,
        @JsonProperty("workload") WorkloadV1 workload,
        @JsonProperty("body") String body,
        @JsonProperty("seed") int seed,
        @JsonProperty("kind") String kind,
        @JsonProperty("steps") List<Double> steps,
        @JsonProperty("most") double most,
        @JsonProperty("warm_up") long warmUp,
        @JsonProperty("length") long length,
        @JsonProperty("terms") TermsV1 terms,
        @JsonProperty("engines") Set<String> engines) {

    record TermsV1(
            @JsonProperty("name") String name,
            @JsonProperty("by") String by,
            @JsonProperty("slo") SweepSloV1 slo,
            @JsonProperty("gpu_price") OptionalDouble gpuPrice,
            @JsonProperty("gpus") OptionalDouble gpus,
            @JsonProperty("required") OptionalDouble required,
            @JsonProperty("stated") Map<String, String> stated) {
        static TermsV1 from(SweepTerms terms) {
            return new TermsV1(
                    terms.name(),
                    terms.by(),
                    SweepSloV1.from(terms.slo()),
                    terms.gpuPrice(),
                    terms.gpus(),
                    terms.required(),
                    terms.stated());
        }

        SweepTerms toModel() {
            return new SweepTerms(
                    TermsText.name(name),
                    TermsText.name(by),
                    slo.toModel(),
                    gpuPrice,
                    gpus,
                    required,
                    TermsText.stated(stated.entrySet().stream()
                            .map(fact -> fact.getKey() + "=" + fact.getValue())
                            .toList()));
        }
    }

    public static SweepPlanV1 from(SweepPlan plan, Set<String> engines) {
        IdMapper ids = new IdMapper();
        return new SweepPlanV1(
                plan.target().name(),
                ProbeV1.SpecV1.from(plan.request(), ids),
                WorkloadV1.from(plan.workload()),
                plan.body().json(),
                plan.seed(),
                ids.id(IdTable.LOAD, plan.kind()),
                plan.steps(),
                plan.most(),
                plan.warmUp().toMillis(),
                plan.length().toMillis(),
                TermsV1.from(plan.terms()),
                engines);
    }

    /** @throws ConfigException when it passes a limit */
    public SweepPlan toModel(Function<String, Target> targets) {
        LoadKind load = new IdMapper().get(IdTable.LOAD, kind);
        return new SweepPlan(
                targets.apply(target),
                JobsV1.checked(spec),
                workload.toModel(),
                BodyFields.parse(body),
                seed,
                load,
                SweepPlan.parseSteps(load, String.join(" ", each(steps, JobsV1::plain))),
                steps.isEmpty() ? SweepPlan.parseLoad(load, JobsV1.plain(most)) : 0,
                SweepPlan.parseWarmUp(warmUp + " ms"),
                SweepPlan.parseLength(length + " ms"),
                terms.toModel());
    }
}

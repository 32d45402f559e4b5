package dev.kvetch.service.api;

import static dev.kvetch.storage.format.FormatJson.each;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.site.ProbePlan;
import dev.kvetch.config.site.PromptFile;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.SweepPlan;
import dev.kvetch.config.site.Target;
import dev.kvetch.config.site.Workload;
import dev.kvetch.model.result.LoadKind;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.text.Text;
import dev.kvetch.storage.format.IdMapper;
import dev.kvetch.storage.format.IdTable;
import dev.kvetch.storage.format.ProbeV1;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;

/** Probes and sweeps that a service sends for a console. They name one of its replicas, and never an address. */
public final class JobsV1 {
    private JobsV1() {}

    public record ModelsQuestion(
            @JsonProperty("replica") String replica,
            @JsonProperty("api") String api) {}

    public record Models(
            @JsonProperty("api") String api,
            @JsonProperty("names") List<String> names) {}

    public record Probe(
            @JsonProperty("pairing") String pairing,
            @JsonProperty("subject") String subject,
            @JsonProperty("other") Optional<String> other,
            @JsonProperty("spec") ProbeV1.SpecV1 spec,
            @JsonProperty("count") int count,
            @JsonProperty("concurrency") int concurrency) {
        public static Probe from(ProbePlan plan) {
            IdMapper ids = new IdMapper();
            return new Probe(
                    ids.id(IdTable.PAIRING, plan.pairing()),
                    plan.subject().name(),
                    plan.other().map(Target::name),
                    ProbeV1.SpecV1.from(plan.spec(), ids),
                    plan.count(),
                    plan.concurrency());
        }

        /** @throws ConfigException when it passes a limit */
        public ProbePlan toModel(Function<String, Target> targets) {
            return new ProbePlan(
                    new IdMapper().get(IdTable.PAIRING, pairing),
                    targets.apply(subject),
                    other.map(targets),
                    checked(spec),
                    Quantities.whole(String.valueOf(count), 1, ProbePlan.MOST_REQUESTS),
                    Quantities.whole(String.valueOf(concurrency), 1, ProbePlan.MOST_AT_ONCE));
        }
    }

    record PromptV1(
            @JsonProperty("line") int line,
            @JsonProperty("text") String text,
            @JsonProperty("max_tokens") int maxTokens) {}

    /** Times are milliseconds. With no prompts, they are generated. The SLO and the price are the service's. */
    public record Sweep(
            @JsonProperty("target") String target,
            @JsonProperty("spec") ProbeV1.SpecV1 spec,
            @JsonProperty("shared") double shared,
            @JsonProperty("prompts_name") String promptsName,
            @JsonProperty("prompts") List<PromptV1> prompts,
            @JsonProperty("kind") String kind,
            @JsonProperty("steps") List<Double> steps,
            @JsonProperty("most") double most,
            @JsonProperty("warm_up") long warmUp,
            @JsonProperty("length") long length,
            @JsonProperty("gpus") OptionalDouble gpus,
            @JsonProperty("engines") Set<String> engines) {
        public static Sweep from(SweepPlan plan, Set<String> engines) {
            IdMapper ids = new IdMapper();
            Optional<PromptFile> file =
                    plan.workload() instanceof PromptFile given ? Optional.of(given) : Optional.empty();
            return new Sweep(
                    plan.target().name(),
                    ProbeV1.SpecV1.from(plan.request(), ids),
                    plan.workload().shared(),
                    file.map(PromptFile::name).orElse(""),
                    each(
                            file.map(PromptFile::prompts).orElse(List.of()),
                            prompt -> new PromptV1(prompt.line(), prompt.text(), prompt.maxTokens())),
                    ids.id(IdTable.LOAD, plan.kind()),
                    plan.steps(),
                    plan.most(),
                    plan.warmUp().toMillis(),
                    plan.length().toMillis(),
                    plan.gpus(),
                    engines);
        }

        /** @throws ConfigException when it passes a limit */
        public SweepPlan toModel(Function<String, Target> targets, Site site) {
            LoadKind load = new IdMapper().get(IdTable.LOAD, kind);
            ProbeSpec request = checked(spec);
            Workload workload = prompts.isEmpty()
                    ? new Workload.Generated(request.promptTokens(), Quantities.ratio(plain(shared)))
                    : new PromptFile(
                            Text.line(promptsName, 80),
                            each(
                                    prompts,
                                    prompt -> new PromptFile.Prompt(
                                            prompt.line(),
                                            prompt.text(),
                                            Quantities.whole(
                                                    String.valueOf(prompt.maxTokens()), 0, ProbeSpec.MOST_TOKENS))));
            return new SweepPlan(
                    targets.apply(target),
                    request,
                    workload,
                    load,
                    SweepPlan.parseSteps(load, String.join(" ", each(steps, JobsV1::plain))),
                    steps.isEmpty() ? SweepPlan.parseLoad(load, plain(most)) : 0,
                    SweepPlan.parseWarmUp(warmUp + " ms"),
                    SweepPlan.parseLength(length + " ms"),
                    site.slo(),
                    site.gpuPrice(),
                    gpus);
        }
    }

    public record Started(@JsonProperty("job") String job) {}

    /** How much of a job's progress the console has. */
    public record Poll(
            @JsonProperty("chunks") int chunks,
            @JsonProperty("results") int results,
            @JsonProperty("stop") boolean stop) {}

    /** @param sweep the JSON of a saved sweep, with its steps so far */
    public record SweepState(
            @JsonProperty("sweep") String sweep,
            @JsonProperty("activity") String activity,
            @JsonProperty("share") double share,
            @JsonProperty("measuring") boolean measuring) {}

    /** A job that is done has a probe, a sweep or an error. */
    public record Progress(
            @JsonProperty("chunks") List<ProbeV1.ChunkV1> chunks,
            @JsonProperty("results") List<ProbeV1.ResultV1> results,
            @JsonProperty("sweep") Optional<SweepState> sweep,
            @JsonProperty("done") boolean done,
            @JsonProperty("probe") Optional<ProbeV1> probe,
            @JsonProperty("error") Optional<String> error) {}

    private static ProbeSpec checked(ProbeV1.SpecV1 given) {
        ProbeSpec spec = given.toModel(new IdMapper());
        return new ProbeSpec(
                spec.api(),
                Text.line(spec.model(), 300),
                spec.prompt(),
                Quantities.whole(String.valueOf(spec.promptTokens()), 0, ProbeSpec.MOST_PROMPT_TOKENS),
                Quantities.whole(String.valueOf(spec.maxTokens()), 1, ProbeSpec.MOST_TOKENS),
                ProbePlan.parseTimeout(spec.timeout().toMillis() + " ms"));
    }

    private static String plain(double number) {
        return BigDecimal.valueOf(number)
                .setScale(6, RoundingMode.HALF_EVEN)
                .stripTrailingZeros()
                .toPlainString();
    }
}

package dev.kvetch.service.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.site.ProbePlan;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.result.ProbeStep;
import dev.kvetch.model.text.Text;
import dev.kvetch.storage.format.IdMapper;
import dev.kvetch.storage.format.IdTable;
import dev.kvetch.storage.format.ProbeV1;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;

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

    public record Started(@JsonProperty("job") String job) {}

    /** How much of a job's progress the console has. {@code sweep} is the {@link SweepState#edition} that it holds. */
    public record Poll(
            @JsonProperty("steps") int steps,
            @JsonProperty("sweep") int sweep,
            @JsonProperty("stop") boolean stop) {}

    /**
     * @param edition counts from 1, and rises when the run changes
     * @param sweep the JSON of a saved sweep, with its steps so far. It is large, and empty when the console has this edition.
     */
    public record SweepState(
            @JsonProperty("edition") int edition,
            @JsonProperty("sweep") String sweep,
            @JsonProperty("activity") String activity,
            @JsonProperty("share") double share,
            @JsonProperty("measuring") boolean measuring) {}

    /** A request was sent, when it has a role; or else it gave a chunk, or it ended with a result. */
    public record Step(
            @JsonProperty("request") int request,
            @JsonProperty("role") Optional<String> role,
            @JsonProperty("time") OptionalLong time,
            @JsonProperty("chunk") Optional<ProbeV1.ChunkV1> chunk,
            @JsonProperty("result") Optional<ProbeV1.ResultV1> result) {
        public static Step from(ProbeStep step, IdMapper ids) {
            if (step instanceof ProbeStep.Sent sent) {
                return new Step(
                        step.request(),
                        Optional.of(sent.role().id()),
                        OptionalLong.of(sent.time()),
                        Optional.empty(),
                        Optional.empty());
            }
            Optional<ProbeV1.ChunkV1> chunk = step instanceof ProbeStep.Output output
                    ? Optional.of(ProbeV1.ChunkV1.from(output.chunk(), ids))
                    : Optional.empty();
            return new Step(
                    step.request(),
                    Optional.empty(),
                    OptionalLong.empty(),
                    chunk,
                    step instanceof ProbeStep.Ended ended
                            ? Optional.of(ProbeV1.ResultV1.from(ended.result(), ids))
                            : Optional.empty());
        }

        /** Empty for a kind of step that this console does not know. */
        public Optional<ProbeStep> toModel(IdMapper ids) {
            return Stream.of(ProbeRun.Role.values())
                    .filter(known -> role.equals(Optional.of(known.id())))
                    .findFirst()
                    .<ProbeStep>map(known -> new ProbeStep.Sent(request, known, time.orElse(0)))
                    .or(() -> chunk.map(given -> new ProbeStep.Output(request, given.toModel(ids))))
                    .or(() -> result.map(given -> new ProbeStep.Ended(request, given.toModel(ids))));
        }
    }

    /** A job that is done has a probe, a sweep or an error. */
    public record Progress(
            @JsonProperty("steps") List<Step> steps,
            @JsonProperty("sweep") Optional<SweepState> sweep,
            @JsonProperty("done") boolean done,
            @JsonProperty("probe") Optional<ProbeV1> probe,
            @JsonProperty("error") Optional<String> error) {}

    static ProbeSpec checked(ProbeV1.SpecV1 given) {
        ProbeSpec spec = given.toModel(new IdMapper());
        return new ProbeSpec(
                spec.api(),
                Text.line(spec.model(), 300),
                spec.prompt(),
                Quantities.whole(String.valueOf(spec.promptTokens()), 0, ProbeSpec.MOST_PROMPT_TOKENS),
                Quantities.whole(String.valueOf(spec.maxTokens()), 1, ProbeSpec.MOST_TOKENS),
                ProbePlan.parseTimeout(spec.timeout().toMillis() + " ms"));
    }

    static String plain(double number) {
        return BigDecimal.valueOf(number)
                .setScale(6, RoundingMode.HALF_EVEN)
                .stripTrailingZeros()
                .toPlainString();
    }
}

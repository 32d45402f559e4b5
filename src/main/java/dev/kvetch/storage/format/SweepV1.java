package dev.kvetch.storage.format;

import static dev.kvetch.storage.format.FormatJson.each;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.result.Acceptance;
import dev.kvetch.model.result.Bottleneck;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.Setup;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.result.SweepStep;
import dev.kvetch.model.result.SweepTerms;
import dev.kvetch.model.text.Text;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.DoubleStream;

/**
 * A saved sweep. It is also what {@code kvetch sweep --json} prints. The fields from {@code summary} to
 * {@code requirement}, and each step's {@code zone} and {@code lengths}, are for scripts: Kvetch works them out anew.
 * Version 2 differs only in that {@code by} may be "speed", which a reader of version 1 would take for damage.
 */
record SweepV1(
        @JsonProperty("kind") String kind,
        @JsonProperty("version") int version,
        @JsonProperty(value = "t", required = true) long started,
        @JsonProperty("target") String target,
        @JsonProperty("model") String model,
        @JsonProperty("by") String by,
        @JsonProperty("workload") String workload,
        @JsonProperty(value = "slo", required = true) Optional<SweepSloV1> slo,
        @JsonProperty("gpu_price") double gpuPrice,
        @JsonProperty("gpus") double gpus,
        @JsonProperty("summary") String summary,
        @JsonProperty("inconclusive") boolean inconclusive,
        @JsonProperty("doubts") List<String> doubts,
        @JsonProperty("capacity") Optional<CapacityV1> capacity,
        @JsonProperty("knee") double knee,
        @JsonProperty("limit") Optional<BottleneckV1> limit,
        @JsonProperty("peak") Optional<PeakV1> peak,
        @JsonProperty("requirement") Optional<RequirementV1> requirement,
        @JsonProperty("name") String name,
        @JsonProperty("run_by") String runBy,
        @JsonProperty("required_rate") double requiredRate,
        @JsonProperty("seed") double seed,
        @JsonProperty("replicas") int replicas,
        @JsonProperty("setup") Map<String, String> setup,
        @JsonProperty("stated") Map<String, String> stated,
        @JsonProperty("run_under") String runUnder,
        @JsonProperty("ending") String ending,
        @JsonProperty("run_doubts") List<String> runDoubts,
        @JsonProperty("remedies") Map<String, String> remedies,
        @JsonProperty(value = "steps", required = true) List<SweepStepV1> steps) {
    static final int NEWEST_VERSION = 2;

    record CapacityV1(
            @JsonProperty("load") double load,
            @JsonProperty("at_least") boolean atLeast,
            @JsonProperty("requests_per_second") double requestsPerSecond,
            @JsonProperty("goodput") double goodput,
            @JsonProperty("output_tokens_per_second") double outputTokensPerSecond,
            @JsonProperty("concurrent_users") double concurrentUsers,
            @JsonProperty("cost_per_million_tokens") double costPerMillionTokens) {
        static CapacityV1 from(SweepStep best, Capacity capacity) {
            return new CapacityV1(
                    best.load(),
                    capacity.atLeast(),
                    best.requestRate(),
                    best.goodput(),
                    best.tokenRate(),
                    best.inFlight(),
                    capacity.costPerMillionTokens(best));
        }
    }

    record BottleneckV1(
            @JsonProperty("id") String id,
            @JsonProperty("evidence") String evidence,
            @JsonProperty("remedy") String remedy) {
        static Optional<BottleneckV1> from(Bottleneck limit) {
            return Optional.of(new BottleneckV1(limit.kind().id(), limit.evidence(), limit.remedy()));
        }
    }

    record PeakV1(
            @JsonProperty("load") double load,
            @JsonProperty("at_least") boolean atLeast,
            @JsonProperty("requests_per_second") double requestsPerSecond,
            @JsonProperty("output_tokens_per_second") double outputTokensPerSecond,
            @JsonProperty("limit") Optional<BottleneckV1> limit) {}

    record RequirementV1(
            @JsonProperty("requests_per_second") double requestsPerSecond,
            @JsonProperty("verdict") String verdict,
            @JsonProperty("reason") String reason,
            @JsonProperty("replicas_needed") double replicasNeeded) {
        static RequirementV1 from(Acceptance found) {
            return new RequirementV1(
                    found.required(), found.outcome().id(), found.reason(), orNaN(found.replicasNeeded()));
        }
    }

    static SweepV1 from(Capacity capacity) {
        SweepRun run = capacity.run();
        SweepTerms terms = run.terms();
        IdMapper ids = new IdMapper();
        String by = ids.id(IdTable.LOAD, run.kind());
        // Unlike history, a sweep names a cause by its public id.
        Map<String, String> remedies = new LinkedHashMap<>();
        for (Cause cause : IdTable.CAUSE.values()) {
            Optional.ofNullable(run.remedies().get(cause)).ifPresent(remedy -> remedies.put(cause.id(), remedy));
        }
        return new SweepV1(
                "sweep",
                ids.version(),
                run.started(),
                run.target(),
                run.model(),
                by,
                run.workload(),
                Optional.of(SweepSloV1.from(run.slo())),
                run.gpuPrice().orElse(Double.NaN),
                terms.gpus().orElse(Double.NaN),
                capacity.headline(),
                !capacity.conclusive(),
                capacity.doubts(),
                capacity.best().map(best -> CapacityV1.from(best, capacity)),
                capacity.knee().orElse(Double.NaN),
                BottleneckV1.from(capacity.limit()),
                capacity.peak()
                        .map(peak -> new PeakV1(
                                peak.load(),
                                capacity.peakAtLeast(),
                                peak.requestRate(),
                                peak.tokenRate(),
                                BottleneckV1.from(capacity.peakLimit()))),
                capacity.acceptance().map(RequirementV1::from),
                terms.name(),
                terms.by(),
                terms.required().orElse(Double.NaN),
                orNaN(run.seed()),
                run.setup().replicas(),
                run.setup().facts(),
                terms.stated(),
                run.runUnder(),
                run.ending(),
                run.doubts(),
                remedies,
                each(run.steps(), step -> SweepStepV1.from(step, capacity)));
    }

    SweepRun toModel() {
        Map<Cause, String> advice = new EnumMap<>(Cause.class);
        for (Cause cause : IdTable.CAUSE.values()) {
            Optional.ofNullable(remedies.get(cause.id())).ifPresent(remedy -> advice.put(cause, remedy));
        }
        SweepTerms terms = new SweepTerms(
                name,
                runBy,
                slo.orElseThrow().toModel(),
                known(gpuPrice),
                known(gpus),
                known(requiredRate > 0 ? requiredRate : Double.NaN),
                printable(stated));
        return new SweepRun(
                        started,
                        target,
                        model,
                        IdTable.LOAD.find(by).orElseThrow(),
                        workload,
                        Double.isFinite(seed) ? OptionalInt.of((int) seed) : OptionalInt.empty(),
                        new Setup(replicas, printable(setup)),
                        terms,
                        List.of(),
                        Map.of(),
                        "",
                        List.of(),
                        runUnder)
                .with(each(steps, SweepStepV1::toModel), advice, ending, runDoubts);
    }

    /** The reader cleans values, and not names. */
    private static Map<String, String> printable(Map<String, String> facts) {
        Map<String, String> clean = new TreeMap<>();
        facts.forEach((fact, value) -> clean.put(Text.line(fact, 120), requireNonNullElse(value, "")));
        return Collections.unmodifiableMap(clean);
    }

    private static OptionalDouble known(double number) {
        return DoubleStream.of(number).filter(Double::isFinite).findFirst();
    }

    private static double orNaN(OptionalInt number) {
        return number.stream().asDoubleStream().findFirst().orElse(Double.NaN);
    }
}

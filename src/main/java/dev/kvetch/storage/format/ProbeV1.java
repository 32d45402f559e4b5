package dev.kvetch.storage.format;

import static dev.kvetch.storage.format.FormatJson.each;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.result.Chunk;
import dev.kvetch.model.result.Pairing;
import dev.kvetch.model.result.ProbeFinding;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.result.ProbeRun.Role;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.result.RequestFailure;
import dev.kvetch.model.result.Waterfall;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A run of probes. Its prompts, answers and addresses are never stored, so their fields are empty. */
public record ProbeV1(
        @JsonProperty("finding") FindingV1 finding,
        @JsonProperty("sides") List<SideV1> sides) implements StoredRecord {
    record FindingV1(
            @JsonProperty("time") long time,
            @JsonProperty("pairing") String pairing,
            @JsonProperty("targets") List<String> targets,
            @JsonProperty("outcome") String outcome,
            @JsonProperty("headline") String headline,
            @JsonProperty("detail") String detail,
            @JsonProperty("ttft") double ttft) {
        static FindingV1 from(ProbeFinding finding, IdMapper ids) {
            return new FindingV1(
                    finding.time(),
                    ids.id(IdTable.PAIRING, finding.pairing()),
                    finding.targets(),
                    ids.id(IdTable.OUTCOME, finding.outcome()),
                    finding.headline(),
                    finding.detail(),
                    finding.ttft());
        }

        Optional<ProbeFinding> toModel(IdMapper ids) {
            ProbeFinding.Outcome shown = ids.find(IdTable.OUTCOME, outcome).orElse(ProbeFinding.Outcome.INCONCLUSIVE);
            return ids.find(IdTable.PAIRING, pairing)
                    .map(known -> new ProbeFinding(
                            time,
                            known,
                            List.copyOf(targets),
                            shown,
                            headline,
                            detail,
                            ttft,
                            !targets.isEmpty() && headline.startsWith(targets.get(0) + " "),
                            known == Pairing.GATEWAY && shown == ProbeFinding.Outcome.CONFIRMED
                                    ? delay()
                                    : OptionalDouble.empty()));
        }

        /** Version 1 holds a gateway's delay only in the headline. */
        private OptionalDouble delay() {
            Matcher time = Pattern.compile("(\\d+(?:\\.\\d+)?) (ms|s|min)\\b").matcher(headline);
            if (!time.find()) {
                return OptionalDouble.empty();
            }
            double amount = Double.parseDouble(time.group(1));
            return OptionalDouble.of(
                    switch (time.group(2)) {
                        case "ms" -> amount / 1000;
                        case "min" -> amount * 60;
                        default -> amount;
                    });
        }
    }

    public record SideV1(
            @JsonProperty("label") String label,
            @JsonProperty("target") String target,
            @JsonProperty("address") String address,
            @JsonProperty("spec") SpecV1 spec,
            @JsonProperty("results") List<ResultV1> results) {
        private static final Map<Role, String> LABELS = Map.of(
                Role.GATEWAY,
                "Gateway",
                Role.REPLICA,
                "Replica",
                Role.SUSPECT,
                "Suspect",
                Role.PEER,
                "Peer",
                Role.WARM,
                "Warm",
                Role.COLD,
                "Cold",
                Role.BESIDE,
                "Beside",
                Role.ALONE,
                "Alone",
                Role.HUGE_PROMPT,
                "Huge prompt");

        public static SideV1 from(ProbeRun.Side side, IdMapper ids) {
            return new SideV1(
                    LABELS.getOrDefault(side.role(), ""),
                    side.target(),
                    side.address(),
                    SpecV1.from(side.spec(), ids),
                    each(side.results(), result -> ResultV1.from(result, ids)));
        }

        public ProbeRun.Side toModel(IdMapper ids) {
            Role role = LABELS.keySet().stream()
                    .filter(one -> label.equals(LABELS.get(one)))
                    .findFirst()
                    .orElse(Role.SINGLE);
            return new ProbeRun.Side(
                    role, target, address, spec.toModel(ids), each(results, result -> result.toModel(ids)));
        }
    }

    public record SpecV1(
            @JsonProperty("api") String api,
            @JsonProperty("model") String model,
            @JsonProperty("prompt") String prompt,
            @JsonProperty("prompt_tokens") int promptTokens,
            @JsonProperty("max_tokens") int maxTokens,
            @JsonProperty("timeout") Duration timeout) {
        public static SpecV1 from(ProbeSpec spec, IdMapper ids) {
            return new SpecV1(
                    ids.id(IdTable.API, spec.api()),
                    spec.model(),
                    spec.prompt(),
                    spec.promptTokens(),
                    spec.maxTokens(),
                    spec.timeout());
        }

        public ProbeSpec toModel(IdMapper ids) {
            return new ProbeSpec(ids.get(IdTable.API, api), model, prompt, promptTokens, maxTokens, timeout);
        }
    }

    public record ResultV1(
            @JsonProperty("sent") long sent,
            @JsonProperty("seed") long seed,
            @JsonProperty("model") String model,
            @JsonProperty("waterfall") WaterfallV1 waterfall,
            @JsonProperty("chunks") List<ChunkV1> chunks,
            @JsonProperty("e2e") double e2e,
            @JsonProperty("output_tokens") OptionalInt outputTokens,
            @JsonProperty("prompt_tokens") OptionalInt promptTokens,
            @JsonProperty("cached_tokens") int cachedTokens,

            @JsonProperty("hidden_tokens") @JsonInclude(JsonInclude.Include.NON_ABSENT)
            OptionalInt hiddenTokens,

            @JsonProperty("finish_reason") Optional<String> finishReason,
            @JsonProperty("error") Optional<String> error,
            @JsonProperty("warnings") List<String> warnings) {
        /** Version 1 has no field for the kind of failure, and tells this one by its word. */
        private static final String STOPPED = "stopped";

        public static ResultV1 from(ProbeResult result, IdMapper ids) {
            return new ResultV1(
                    result.sent(),
                    result.seed(),
                    result.model(),
                    WaterfallV1.from(result.waterfall()),
                    each(result.chunks(), chunk -> ChunkV1.from(chunk, ids)),
                    result.e2e(),
                    result.outputTokens(),
                    result.promptTokens(),
                    result.cachedTokens(),
                    IntStream.of(result.hiddenTokens())
                            .filter(hidden -> hidden > 0)
                            .findFirst(),
                    result.finishReason(),
                    result.error().map(failure -> result.stopped() ? STOPPED : failure.message()),
                    result.warnings());
        }

        public ProbeResult toModel(IdMapper ids) {
            return new ProbeResult(
                    sent,
                    seed,
                    model,
                    waterfall.toModel(),
                    each(chunks, chunk -> chunk.toModel(ids)),
                    e2e,
                    outputTokens,
                    promptTokens,
                    cachedTokens,
                    hiddenTokens.orElse(0),
                    finishReason,
                    error.map(text -> text.equals(STOPPED) ? RequestFailure.STOPPED : RequestFailure.of(text)),
                    List.copyOf(warnings));
        }
    }

    record WaterfallV1(
            @JsonProperty("dns") double dns,
            @JsonProperty("connect") double connect,
            @JsonProperty("tls") double tls,
            @JsonProperty("sent") double sent,
            @JsonProperty("headers") double headers) {
        static WaterfallV1 from(Waterfall ends) {
            return new WaterfallV1(ends.dns(), ends.connect(), ends.tls(), ends.sent(), ends.headers());
        }

        Waterfall toModel() {
            return new Waterfall(dns, connect, tls, sent, headers);
        }
    }

    public record ChunkV1(
            @JsonProperty("at") double at,
            @JsonProperty("kind") String kind,
            @JsonProperty("text") String text) {
        public static ChunkV1 from(Chunk chunk, IdMapper ids) {
            return new ChunkV1(chunk.at(), ids.id(IdTable.CHUNK, chunk.kind()), chunk.text());
        }

        public Chunk toModel(IdMapper ids) {
            return new Chunk(at, ids.get(IdTable.CHUNK, kind), text);
        }
    }

    public static ProbeV1 from(ProbeRun run, IdMapper ids) {
        return new ProbeV1(
                FindingV1.from(run.finding(), ids), each(run.withoutText().sides(), side -> SideV1.from(side, ids)));
    }

    /** With its prompts and answers, for the console that sent it. It is not to be stored. */
    public static ProbeV1 withText(ProbeRun run, IdMapper ids) {
        return new ProbeV1(
                FindingV1.from(run.finding(), ids),
                each(
                        run.sides(),
                        side -> SideV1.from(
                                new ProbeRun.Side(side.role(), side.target(), "", side.spec(), side.results()), ids)));
    }

    public ProbeRun toModel(IdMapper ids) {
        return new ProbeRun(finding.toModel(ids).orElseThrow(), each(sides, side -> side.toModel(ids))).checked();
    }
}

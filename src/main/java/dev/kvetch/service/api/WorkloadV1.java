package dev.kvetch.service.api;

import static dev.kvetch.storage.format.FormatJson.each;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.workload.BodyFields;
import dev.kvetch.config.workload.FileOrigin;
import dev.kvetch.config.workload.Lengths;
import dev.kvetch.config.workload.PromptFile;
import dev.kvetch.config.workload.RequestTrace;
import dev.kvetch.config.workload.Workload;
import dev.kvetch.model.result.Message;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.text.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** A sweep's workload on its way to a service: generated, or else the prompts or the trace of a file. */
record WorkloadV1(
        @JsonProperty("generated") Optional<GeneratedV1> generated,
        @JsonProperty("file") String file,
        @JsonProperty("partial") boolean partial,
        @JsonProperty("omissions") List<String> omissions,
        @JsonProperty("prompts") List<PromptV1> prompts,
        @JsonProperty("trace") List<ArrivalV1> trace) {
    /** Of a larger file only the beginning is sent, so that the request stays within what a service takes. */
    private static final int MOST_BYTES = 15 * 1024 * 1024;

    record LengthsV1(
            @JsonProperty("values") List<Integer> values,
            @JsonProperty("words") String words) {
        static LengthsV1 from(Lengths lengths) {
            return new LengthsV1(lengths.values(), lengths.words());
        }

        Lengths toModel(int most) {
            return new Lengths(each(some(values), tokens -> within(tokens, most)), Text.line(words, 80));
        }
    }

    record GeneratedV1(
            @JsonProperty("prompt") LengthsV1 prompt,
            @JsonProperty("output") LengthsV1 output,
            @JsonProperty("shared") double shared,
            @JsonProperty("turns") int turns,
            @JsonProperty("origin") String origin) {
        Workload toModel() {
            return new Workload.Generated(
                    prompt.toModel(ProbeSpec.MOST_PROMPT_TOKENS),
                    output.toModel(ProbeSpec.MOST_TOKENS),
                    Quantities.ratio(JobsV1.plain(shared)),
                    within(turns, Workload.MOST_TURNS),
                    Text.line(origin, 300));
        }
    }

    record MessageV1(
            @JsonProperty("role") String role,
            @JsonProperty("text") String text,
            @JsonProperty("fields") String fields) {}

    record TurnV1(
            @JsonProperty("messages") List<MessageV1> messages,
            @JsonProperty("max_tokens") int maxTokens) {
        static TurnV1 from(PromptFile.Turn turn) {
            return new TurnV1(
                    each(turn.messages(), one -> new MessageV1(one.role(), one.text(), one.fields())),
                    turn.maxTokens());
        }

        PromptFile.Turn toModel() {
            return new PromptFile.Turn(
                    each(
                            some(messages),
                            one -> new Message(
                                    one.role(),
                                    one.text(),
                                    BodyFields.parse(one.fields()).json())),
                    within(maxTokens, ProbeSpec.MOST_TOKENS));
        }
    }

    record PromptV1(
            @JsonProperty("line") int line,
            @JsonProperty("turns") List<TurnV1> turns,
            @JsonProperty("model") String model,
            @JsonProperty("fields") String fields) {
        static PromptV1 from(PromptFile.Prompt prompt) {
            return new PromptV1(
                    prompt.line(),
                    each(prompt.turns(), TurnV1::from),
                    prompt.model(),
                    prompt.fields().json());
        }

        PromptFile.Prompt toModel() {
            return new PromptFile.Prompt(line, each(some(turns), TurnV1::toModel), model, BodyFields.parse(fields));
        }
    }

    record ArrivalV1(
            @JsonProperty("line") int line,
            @JsonProperty("at") double at,
            @JsonProperty("in") int promptTokens,
            @JsonProperty("out") int outputTokens,
            @JsonProperty("blocks") List<Long> blocks) {
        static ArrivalV1 from(RequestTrace.Arrival request) {
            return new ArrivalV1(
                    request.line(), request.at(), request.promptTokens(), request.outputTokens(), request.blocks());
        }

        RequestTrace.Arrival toModel() {
            return new RequestTrace.Arrival(
                    line,
                    at,
                    within(promptTokens, ProbeSpec.MOST_PROMPT_TOKENS),
                    within(outputTokens, ProbeSpec.MOST_TOKENS),
                    blocks);
        }
    }

    static WorkloadV1 from(Workload workload) {
        if (workload instanceof PromptFile file) {
            List<PromptV1> kept = fitting(file.prompts().stream().map(PromptV1::from));
            return of(file.origin(), kept.size() < file.prompts().size(), kept, List.of());
        }
        if (workload instanceof RequestTrace recorded) {
            List<ArrivalV1> kept = fitting(recorded.requests().stream().map(ArrivalV1::from));
            return of(recorded.origin(), kept.size() < recorded.requests().size(), List.of(), kept);
        }
        Workload.Generated made = (Workload.Generated) workload;
        return new WorkloadV1(
                Optional.of(new GeneratedV1(
                        LengthsV1.from(made.prompt()),
                        LengthsV1.from(made.output()),
                        made.shared(),
                        made.turns(),
                        made.origin())),
                "",
                false,
                List.of(),
                List.of(),
                List.of());
    }

    /** @throws ConfigException when it passes a limit */
    Workload toModel() {
        if (generated.isPresent()) {
            return generated.get().toModel();
        }
        FileOrigin origin =
                new FileOrigin(Text.line(file, 80), partial, each(omissions, clause -> Text.line(clause, 600)));
        return trace.isEmpty()
                ? new PromptFile(origin, each(some(prompts), PromptV1::toModel))
                : new RequestTrace(
                        origin,
                        trace.stream()
                                .map(ArrivalV1::toModel)
                                .sorted(Comparator.comparingDouble(RequestTrace.Arrival::at))
                                .toList());
    }

    private static WorkloadV1 of(FileOrigin origin, boolean cut, List<PromptV1> prompts, List<ArrivalV1> trace) {
        return new WorkloadV1(
                Optional.empty(), origin.name(), origin.partial() || cut, origin.omissions(), prompts, trace);
    }

    private static <T extends Record> List<T> fitting(Stream<T> records) {
        AtomicLong bytes = new AtomicLong();
        return records.takeWhile(record -> bytes.addAndGet(Wire.json(record).length + 1L) <= MOST_BYTES)
                .toList();
    }

    private static <T> List<T> some(List<T> list) {
        if (list.isEmpty()) {
            throw new ConfigException("the workload holds no request");
        }
        return list;
    }

    private static int within(int number, int most) {
        return Quantities.whole(String.valueOf(number), 1, most);
    }
}

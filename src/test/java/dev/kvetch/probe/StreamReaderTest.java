package dev.kvetch.probe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.Mutations;
import dev.kvetch.model.result.Chunk;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.result.RequestFailure;
import dev.kvetch.model.result.Waterfall;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntToDoubleFunction;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StreamReaderTest {
    private static final String END =
            "data: {\"choices\":[{\"delta\":{},\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n";

    private static String delta(String json) {
        return "data: {\"choices\":[{\"delta\":" + json + "}]}\n\n";
    }

    /** The clock reads {@code times} of the event's number. */
    private static ProbeResult read(byte[] stream, IntToDoubleFunction times) throws IOException {
        AtomicInteger events = new AtomicInteger();
        StreamReader reader = new StreamReader(
                () -> times.applyAsDouble(events.incrementAndGet()),
                new ProbeSpec(ProbeSpec.Api.CHAT, "", "", 1, 64, Duration.ZERO),
                chunk -> {});
        reader.read(new okio.Buffer().write(stream));
        return reader.result(
                0,
                0,
                Waterfall.NONE,
                times.applyAsDouble(events.get() + 1),
                Optional.empty(),
                UnaryOperator.identity());
    }

    private static ProbeResult read(String stream) throws IOException {
        return read(stream.getBytes(UTF_8), event -> event);
    }

    @ParameterizedTest
    @CsvSource({
        "vllm-0.10.2-chat, 23, 24, stop,",
        "vllm-0.10.2-completions, 16, 16, length,",
        "llamacpp-chat, 8, 8, length,",
        "llamacpp-chat-usage, 8, 8, length,",
        "llamacpp-b6191-chat-usage, 8, 8, length,",
        "llamacpp-chat-context-full, 7, 7, length,",
        "llamacpp-chat-immediate-stop, 0, 1, stop,",
        "llamacpp-chat-progress-timings, 3, 3, length,",
        "llamacpp-completions, 8, 8, length,",
        "llamacpp-completions-usage, 8, 8, length,",
        "ollama-chat, 8, 8, length,",
        "ollama-chat-usage, 8, 8, length,",
        "ollama-completions-usage, 8, 8, length,",
        "llamacpp-error-midstream-kv-full, 28, 28,, the server reported: Context size has been exceeded.",
        "ollama-error-midstream-v1, 60, 60,, the stream ended with no finish reason"
    })
    void readsRealCaptures(String name, int chunks, int tokens, String finish, String error) throws IOException {
        ProbeResult result = read(Fixtures.text(Fixtures.resource("streams/" + name + ".sse")));
        assertThat(List.of(
                        result.chunks().size(),
                        result.tokens(),
                        result.finishReason(),
                        result.error().map(RequestFailure::message)))
                .containsExactly(chunks, tokens, Optional.ofNullable(finish), Optional.ofNullable(error));
    }

    @Test
    void theClockStopsAtTheFirstOutputOfAnyKindAndNotAtARole() throws IOException {
        ProbeResult result = read(": keep-alive\n\n" + delta("{\"role\":\"assistant\",\"content\":\"\"}")
                + delta("{\"reasoning_content\":\"hm\"}") + delta("{\"reasoning\":\"so\"}")
                + delta("{\"content\":\"a\"}") + END);
        assertThat(List.of(result.ttft(), result.ttftAnswer()))
                .containsExactly(OptionalDouble.of(2), OptionalDouble.of(4));
        assertThat(read(delta("{\"tool_calls\":[{\"function\":{\"arguments\":\"{\"}}]}") + END)
                        .ttft())
                .hasValue(1);
    }

    @Test
    void tpotIsPerTokenWhenChunksHoldSeveral() throws IOException {
        ProbeResult result = read(delta("{\"content\":\"a b c\"}").repeat(4)
                + "data: {\"choices\":[],\"usage\":{\"completion_tokens\":13}}\n\n" + END);
        assertThat(result.tpot()).hasValue(0.25);
        assertThat(result.gaps()).containsExactly(1.0, 1.0, 1.0);
        assertThat(result.warnings()).containsExactly(ProbeResult.CHUNKS_ARE_NOT_TOKENS);
    }

    @Test
    void burstsFromAProxyAreCalledBufferedAndSpeculationIsNot() throws IOException {
        byte[] stream = (delta("{\"content\":\"a\"}").repeat(60) + END).getBytes(UTF_8);
        assertThat(read(stream, event -> 0.5 * (1 + Math.floorDiv(event, 25)) + 0.000_02 * event)
                        .warnings())
                .contains(ProbeResult.BUFFERED);
        assertThat(read(stream, event -> 0.03 * (1 + Math.floorDiv(event, 4)) + 0.000_02 * event)
                        .warnings())
                .doesNotContain(ProbeResult.BUFFERED);
    }

    @Test
    void anErrorMayBeAStringAndLinesMayEndInCrLf() throws IOException {
        ProbeResult result =
                read((delta("{\"content\":\"a\"}") + "data:{\"error\":\"overloaded\"}\n\n").replace("\n", "\r\n"));
        assertThat(result.error().map(RequestFailure::message)).contains("the server reported: overloaded");
        assertThat(result.ttft()).hasValue(1);
    }

    @Test
    void aStreamThatIgnoresItsCapIsEnded() throws IOException {
        assertThat(read(delta("{\"content\":\"a\"}").repeat(5000)).error().map(RequestFailure::message))
                .contains("the server ignores max_tokens");
        assertThat(read("data: " + "a".repeat(2_000_000)).error().map(RequestFailure::message))
                .contains("the stream is too large to be an answer");
    }

    @Test
    @Timeout(300) // Only a hang comes near it.
    void damageNeverHangsOrThrowsOrPassesUnfinished() throws IOException {
        Random random = new Random(11);
        for (String name : List.of(
                "vllm-0.10.2-chat",
                "llamacpp-chat-usage",
                "ollama-completions-usage",
                "llamacpp-error-midstream-kv-full")) {
            byte[] original = Files.readAllBytes(Fixtures.resource("streams/" + name + ".sse"));
            for (int round = 0; round < 1500; round++) {
                ProbeResult result = read(Mutations.of(original, random), event -> event);
                assertThat(result.finishReason().isPresent() || !result.ok()).isTrue();
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"content":[{"type":"text","text":"a"}]}                                 | ANSWER
            {"content":[{"type":"thinking","thinking":[{"type":"text","text":"a"}]}]} | REASONING
            {"content":[{"type":"thinking","thinking":"a"}]}                         | REASONING
            {"content":{"type":"output_text","text":"a"}}                            | ANSWER
            {"content":null,"refusal":"a"}                                           | ANSWER
            {"thinking":"a"}                                                         | REASONING
            {"reasoning_details":[{"type":"reasoning.summary","summary":"a"}]}       | REASONING
            {"reasoning":"a","reasoning_content":"a"}                                | REASONING
            {"function_call":{"arguments":"a"}}                                      | TOOL_CALL
            """)
    void findsTheOutputInEachShapeOfDelta(String json, Chunk.Kind kind) throws IOException {
        assertThat(read(delta("{\"content\":[],\"tool_calls\":[]}") + delta(json) + END)
                        .chunks())
                .containsExactly(new Chunk(2, kind, "a"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"completion_tokens\":95,\"completion_tokens_details\":{\"reasoning_tokens\":90}",
                "\"output_tokens\":95.0,\"reasoning_tokens\":90",
                "\"completion_tokens\":5,\"completion_tokens_details\":{\"reasoning_tokens\":90}"
            })
    void reasoningThatIsNeverStreamedIsLeftOutOfTpot(String usage) throws IOException {
        ProbeResult result =
                read(delta("{\"content\":\"a\"}").repeat(5) + "data: {\"usage\":{" + usage + "}}\n\n" + END);

        assertThat(result.tpot()).hasValue(1);
        assertThat(result.warnings()).containsExactly(ProbeResult.HIDDEN_REASONING);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"tool_calls\":[{\"index\":0,\"function\":{\"name\":\"\",\"arguments\":\"\"}}]}",
                "{\"content\":null,\"function_call\":{\"name\":null,\"arguments\":null}}"
            })
    void anEmptyToolCallStopsNoClock(String empty) throws IOException {
        assertThat(read(delta(empty) + delta("{\"content\":\"a\"}") + END).ttft())
                .hasValue(2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "data: {\"error\":\"\",\"choices\":[{\"delta\":{\"content\":\"a\"}}]}\n\n",
                "data: {\"error\":{},\"choices\":[{\"delta\":{\"content\":\"a\"}}]}\n\n",
                "data: {\"error\":false,\"choices\":[{\"delta\":{\"content\":\"a\"}}]}\n\n",
                "data: {\"choices\":[{\"message\":{\"content\":\"a\"}}]}\n\n",
                "event: ping\ndata: keep-alive\n\ndata: {\"choices\":[{\"delta\":{\"content\":\"a\"}}]}\n\n"
            })
    void aGatewaysOwnShapesAreNoFailure(String events) throws IOException {
        ProbeResult result = read(events + END);
        assertThat(result.error()).isEmpty();
        assertThat(result.chunks()).extracting(Chunk::text).containsExactly("a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"message\":\"engine died\"}", "{\"detail\":\"engine died\"}", "engine died"})
    void anEventThatIsNamedAnErrorGivesItsReason(String data) throws IOException {
        assertThat(read(delta("{\"content\":\"a\"}") + "event: error\ndata: " + data + "\n\n")
                        .error()
                        .map(RequestFailure::message))
                .hasValue("the server reported: engine died");
    }
}

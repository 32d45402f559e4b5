package dev.kvetch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpHandler;
import dev.kvetch.Fixtures;
import dev.kvetch.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Each captured answer of a {@code /v1} endpoint, served again and probed. */
class ProbeCapturesTest {
    private static final String EXPECTED = """
llamacpp-b6191-chat-usage.sse | 8 length
llamacpp-b6191-prompt-too-long-truncated.http | took 2963 tokens
llamacpp-chat-context-full.sse | 7 length
llamacpp-chat-immediate-stop.sse | 1 stop
llamacpp-chat-killed-midstream.http | no finish reason
llamacpp-chat-nonstream.json | not a stream
llamacpp-chat-progress-timings.sse | 3 length
llamacpp-chat-usage-wire.http | 8 length
llamacpp-chat-usage.sse | 8 length
llamacpp-chat.sse | 8 length
llamacpp-completions-usage.sse | 8 length
llamacpp-completions.sse | 8 length
llamacpp-error-bad-json.http | HTTP 500: [json.exception
llamacpp-error-loading-chat.http | HTTP 503: Loading model
llamacpp-error-midstream-kv-full.sse | Context size has been exceeded
llamacpp-error-no-messages.http | 'messages' is required
llamacpp-error-prompt-too-long.http | exceeds the available context size
llamacpp-error-wrong-key.http | HTTP 401: Invalid API Key
llamacpp-unknown-model.http | 2 length [no-usage,other-model]
llamacpp-v1-models.json | model tiny
ollama-chat-usage-wire.http | 8 length
ollama-chat-usage.sse | 8 length
ollama-chat.sse | 8 length
ollama-completions-usage.sse | 8 length
ollama-error-bad-json.http | HTTP 400: unexpected EOF
ollama-error-midstream-v1.sse | no finish reason
ollama-error-queue-full.http | maximum pending requests exceeded
ollama-error-unknown-model-v1.http | model 'no-such-model' not found
ollama-prompt-too-long-truncated.http | took 4096 tokens
ollama-v1-models-empty.json | model none
ollama-v1-models.json | model tiny:latest
ollama-wrong-key.http | 2 length
vllm-0.10.2-chat.sse | 24 stop
vllm-0.10.2-completions.sse | 16 length
vllm-0.10.2-error-prompt-too-long.http | maximum context length
vllm-0.10.2-v1-models.json | model standin-8b
""";

    static Stream<String[]> captures() {
        return EXPECTED.lines().map(line -> line.split(" \\| ", 2));
    }

    @Test
    void noCaptureIsLeftOut() throws IOException {
        try (Stream<Path> files = Files.list(Fixtures.shared("samples/streams"))) {
            assertThat(captures().map(row -> row[0]))
                    .containsAll(files.flatMap(file -> file.toString().endsWith("requests.jsonl")
                                    ? Fixtures.text(file)
                                            .lines()
                                            .map(JsonMapper.shared()::readTree)
                                            .filter(line -> line.path("request")
                                                    .asString()
                                                    .contains(" /v1/"))
                                            .map(line -> line.path("file").asString())
                                    : Stream.of(file.getFileName().toString()).filter(name -> name.startsWith("vllm")))
                            .toList());
        }
    }

    @ParameterizedTest
    @MethodSource("captures")
    void isReadRightly(String name, String expected) throws IOException {
        String capture = Fixtures.text(Fixtures.shared("samples/streams/" + name));
        try (TestServer server = new TestServer()) {
            server.on(name.contains("models") ? "/v1/models" : "/v1/chat/completions", replayed(name, capture));
            Run run = name.contains("models")
                    ? Run.of("probe", server.address(), "--json")
                    : Run.of(
                            "probe",
                            server.address(),
                            "--json",
                            "--model",
                            name.contains("unknown")
                                    ? "no-such-model"
                                    : name.startsWith("vllm") ? "standin-8b" : "tiny",
                            "--prompt-tokens",
                            name.contains("too-long") ? "5000" : "2");
            JsonNode request = run.lastLine().at("/requests/0");
            String told = name.contains("models")
                    ? "model "
                            + JsonMapper.shared()
                                    .readTree(server.seen
                                            .get(server.seen.size() - 1)
                                            .body())
                                    .path("model")
                                    .asString("none")
                    : request.path("ok").asBoolean()
                            ? request.path("output_tokens") + " "
                                    + request.path("finish_reason").asString() + " "
                                    + request.path("warnings").toString().replace("\"", "")
                            : request.path("error").asString();
            assertThat(told).contains(expected);
            assertThat(run.status()).isEqualTo(Character.isDigit(expected.charAt(0)) ? 0 : 1);
        }
    }

    /** Some captures hold the headers, and of those some the chunks' framing too. */
    private static HttpHandler replayed(String name, String capture) {
        if (!capture.startsWith("HTTP/")) {
            return TestServer.answer(200, name.endsWith(".sse") ? "text/event-stream" : "application/json", capture);
        }
        String[] parts = capture.replaceFirst("^HTTP/1.1 100 Continue\\s+", "").split("\r?\n\r?\n", 2);
        Matcher type = Pattern.compile("(?im)^content-type: *(\\S+?);?\\s").matcher(parts[0] + "\n");
        return TestServer.answer(
                Integer.parseInt(parts[0].substring(9, 12)),
                type.find() ? type.group(1) : "text/plain",
                name.contains("wire") ? parts[1].replaceAll("(?m)(^|\r\n)\\p{XDigit}+\r\n", "") : parts[1]);
    }
}

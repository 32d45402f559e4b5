package dev.kvetch.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kvetch.Fixtures;
import dev.kvetch.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class ProbeCommandTest {
    private static final String CHAT = "/v1/chat/completions";
    private static final String END =
            "data: {\"choices\":[{\"delta\":{},\"finish_reason\":\"length\"}]}\n\ndata: [DONE]\n\n";
    private static final String WORD = delta("\"content\":\" a\"");

    private final TestServer server = new TestServer();

    ProbeCommandTest() throws IOException {}

    @AfterEach
    void close() {
        server.close();
    }

    private static String delta(String field) {
        return "data: {\"choices\":[{\"delta\":{" + field + "}}]}\n\n";
    }

    private Run probe(String... more) {
        return Run.of(Stream.concat(Stream.of("probe", server.address(), "--json"), Stream.of(more))
                .toArray(String[]::new));
    }

    @Test
    void case12ARoleOnlyChunkDoesNotStopTheClock() {
        server.on(CHAT, TestServer.paced(150, delta("\"role\":\"assistant\",\"content\":\"\""), WORD + END));
        JsonNode request = probe().json().at("/requests/0");
        assertThat(request.path("ttft").asDouble()).isGreaterThanOrEqualTo(0.15);
        assertThat(request.path("waterfall")
                        .valueStream()
                        .mapToDouble(stage -> stage.asDouble(0))
                        .sum())
                .isCloseTo(request.path("ttft").asDouble(), within(1e-6));
        assertThat(request.at("/waterfall/connect").isNumber()).isTrue();
        assertThat(request.at("/waterfall/tls").isNull()).isTrue();
    }

    @Test
    void case13ReasoningStopsTheClockAndTheAnswerHasItsOwn() {
        server.on(CHAT, TestServer.paced(400, delta("\"reasoning_content\":\"hm\""), WORD + END));
        JsonNode request = probe().json().at("/requests/0");
        assertThat(request.path("ttft_answer").asDouble())
                .isGreaterThanOrEqualTo(0.4)
                .isGreaterThan(request.path("ttft").asDouble());
    }

    @Test
    void case14ABufferingProxyIsNamedAndItsGapsAreLeftOut() throws IOException {
        server.on(CHAT, TestServer.paced(120, "", WORD.repeat(30), WORD.repeat(30) + END));
        try (TestServer replica = new TestServer()
                .on(
                        CHAT,
                        TestServer.paced(
                                5,
                                Stream.concat(Collections.nCopies(12, WORD).stream(), Stream.of(END))
                                        .toArray(String[]::new)))) {
            JsonNode run = probe("--pair", "gateway", "--against", replica.address(), "--count", "3")
                    .json();
            assertThat(run.at("/requests/0/warnings").toString()).contains("buffered");
            assertThat(run.at("/summary/itl/count").asInt()).isZero();
            assertThat(run.at("/pair/outcome").asString()).isEqualTo("confirmed");
            assertThat(run.at("/pair/summary").asString()).contains("buffers the stream");
        }
    }

    @Test
    void tritonIsFoundAndItsStreamEndsWithoutAFinishReason() {
        server.on("/v2", TestServer.answer(200, "application/json", "{\"name\":\"triton\"}"))
                .on(
                        "/v2/repository/index",
                        TestServer.answer(
                                200, "application/json", "[{\"name\":\"preprocessing\"},{\"name\":\"ensemble\"}]"))
                .on(
                        "/v2/models/ensemble/generate_stream",
                        TestServer.answer(
                                200,
                                "text/event-stream",
                                "data: {\"model_name\":\"ensemble\",\"text_output\":\" a\"}\n\n".repeat(3)));
        JsonNode request = probe("--max-tokens", "3").json().at("/requests/0");
        assertThat(request.path("chunks").asInt()).isEqualTo(3);
        assertThat(request.path("counted").asString()).isEqualTo("chunks");
        assertThat(server.seen.get(server.seen.size() - 1).body())
                .contains("\"text_input\"", "\"max_tokens\":3", "\"stream\":true");

        server.on(
                "/v2/models/ensemble/generate_stream",
                TestServer.answer(200, "text/event-stream", "data: {\"error\":\"model is not decoupled\"}\n\n"));
        assertThat(probe().err()).contains("model is not decoupled");
    }

    @Test
    void completionsTakeAPromptAndNoMessages() {
        server.on(
                "/v1/completions",
                TestServer.answer(
                        200,
                        "text/event-stream",
                        Fixtures.text(Fixtures.resource("streams/vllm-0.10.2-completions.sse"))));
        assertThat(probe("--api", "Completions", "--prompt", "hello")
                        .json()
                        .at("/requests/0/output_tokens")
                        .asInt())
                .isEqualTo(16);
        assertThat(server.seen.get(server.seen.size() - 1).body())
                .contains("\"prompt\":\"hello\"", "max_tokens")
                .doesNotContain("messages", "ignore_eos");
    }

    @Test
    void aRefusalOrATimeOutKeepsTheReasonAndTheTimings() {
        server.on(CHAT, TestServer.answer(429, "application/json", "{\"error\":{\"message\":\"slow down\"}}"));
        assertThat(probe().lastLine().at("/requests/0/error").asString()).contains("429", "slow down");
        server.on(CHAT, TestServer.hanging("text/event-stream", WORD));
        JsonNode request = probe("--timeout", "2s").lastLine().at("/requests/0");
        assertThat(request.path("error").asString()).contains("timed out");
        assertThat(request.path("ttft").isNumber()).isTrue();
    }

    @Test
    void theCurlCommandRepeatsTheRequestAndHoldsNoSecret(@TempDir Path folder) throws Exception {
        server.on(CHAT, TestServer.answer(200, "text/event-stream", WORD + END));
        Path key = Files.writeString(folder.resolve("key"), "s3cret");
        String curl = probe("--curl", "--api-key-file", key.toString(), "--model", "it's $(touch x) `m`")
                .err();
        assertThat(curl).doesNotContain("s3cret").contains("\"$API_KEY\"");

        assumeTrue(Files.exists(Path.of("/usr/bin/curl")), "needs curl");
        ProcessBuilder shell = new ProcessBuilder("sh", "-c", curl).directory(folder.toFile());
        shell.environment().putAll(Map.of("API_KEY", "other", "no_proxy", "*"));
        assertThat(shell.start().waitFor()).isZero();
        assertThat(server.seen).hasSize(2);
        assertThat(server.seen.get(1).body()).isEqualTo(server.seen.get(0).body());
        assertThat(server.seen.get(1).headers().getFirst("Authorization")).isEqualTo("Bearer other");
        assertThat(folder.resolve("x")).doesNotExist();
    }

    @Test
    void aCanaryGivesTtftWhereTheEngineHasNoneAndKeepsToItsBudget(@TempDir Path folder) throws IOException {
        server.on("/", TestServer.metrics("Ollama is running"))
                .on(CHAT, TestServer.paced(20, "", WORD, WORD, WORD + END));
        Path site = Files.writeString(
                folder.resolve("site.yaml"),
                "targets:\n- {url: '" + server.address() + "', canary: {every: 1 s, tokens-per-hour: 100}}");
        // On a starved machine the canary may not get through in one run.
        JsonNode replica = Awaitility.await()
                .atMost(Duration.ofSeconds(90))
                .pollInSameThread()
                .until(
                        () -> {
                            server.seen.clear();
                            return Run.of(
                                            "watch",
                                            "--site",
                                            site.toString(),
                                            "--for",
                                            "4s",
                                            "--interval",
                                            "200ms",
                                            "--json")
                                    .json()
                                    .at("/replicas/0");
                        },
                        found -> !found.at("/kpis/ttft").has("missing"));
        assertThat(replica.path("engine").asString()).isEqualTo("ollama");
        assertThat(replica.at("/kpis/ttft/estimated").asBoolean()).isTrue();
        assertThat(replica.at("/kpis/ttft/mean").asDouble()).isGreaterThanOrEqualTo(0.02);
        assertThat(replica.at("/kpis/itl/count").asInt()).isEqualTo(2);
        assertThat(replica.at("/kpis/running/missing").asString()).isEqualTo("not-exposed");
        assertThat(server.seen).filteredOn(seen -> seen.path().equals(CHAT)).hasSize(1);
    }

    @Test
    void withoutACanaryNothingIsSent() {
        server.on("/", TestServer.metrics("Ollama is running"));
        assertThat(Run.of("watch", server.address(), "--for", "1s", "--json").status())
                .isZero();
        assertThat(server.seen).isNotEmpty().noneMatch(seen -> seen.path().equals(CHAT));
    }
}

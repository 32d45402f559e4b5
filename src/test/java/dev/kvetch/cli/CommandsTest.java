package dev.kvetch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.net.httpserver.HttpHandler;
import dev.kvetch.Fixtures;
import dev.kvetch.TestServer;
import dev.kvetch.sim.FleetServer;
import dev.kvetch.sim.Scenario;
import dev.kvetch.sim.ScenarioClock;
import dev.kvetch.sim.SimulatedFleet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class CommandsTest {
    private static final Path SCRAPE = Fixtures.resource("scrapes/vllm-0.10.2.prom");
    private static final String TRACE =
            Fixtures.resource("traces/vllm-03.jsonl.gz").toString();

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            watch                               | 2 | name a target
            watch h:1 --interval 0              | 2 | --interval: "0" is not between
            watch h:1 --for soon                | 2 | --for: "soon" is not a duration
            watch h:1 --slo chatt               | 2 | did you mean "chat"?
            watch h:1 --api-key-env NO_SUCH_KEY | 2 | NO_SUCH_KEY is not set
            watch --site nowhere.yaml           | 2 | nowhere.yaml: no such file
            watch --nope                        | 2 | Unknown option
            wacth                               | 2 | did you mean "watch"?
            probe h:1 --count 0                 | 2 | --count: "0" is not a whole number
            demo kv-presure                     | 2 | did you mean "kv-pressure"?
            diagnose nowhere.jsonl --json       | 1 | nowhere.jsonl: no such file
            diagnose pom.xml --json             | 1 | holds no scrape
            inspect nowhere.prom --json         | 1 | nowhere.prom: no such file
            inspect README.md --json            | 1 | not Prometheus text
            """)
    void anErrorIsALineOrTwoOnStderr(String command, int status, String message) {
        Run run = Run.of(command.split(" ", -1));
        assertThat(run.status()).isEqualTo(status);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains(message).doesNotContain("Exception");
        assertThat(run.err().lines()).hasSizeBetween(1, 2);
    }

    @Test
    void watchCarriesOnPastDeadAndHungTargetsAndPicksUpOneThatComesBack() throws IOException {
        AtomicInteger asked = new AtomicInteger();
        HttpHandler good = TestServer.metrics(Fixtures.text(SCRAPE));
        try (TestServer late = new TestServer()
                        .on(
                                "/metrics",
                                exchange -> (asked.incrementAndGet() <= 2
                                                ? TestServer.answer(503, "text/plain", "Loading model")
                                                : good)
                                        .handle(exchange));
                TestServer hung = new TestServer().on("/metrics", TestServer.hanging("text/plain", ""));
                TestServer hook = new TestServer().on("/in", TestServer.metrics(""))) {
            Run run = Run.of(
                    "watch",
                    "late=" + late.address(),
                    "dead=" + TestServer.deadAddress(),
                    "hung=" + hung.address(),
                    "--interval",
                    "200ms",
                    "--for",
                    "4500ms",
                    "--json",
                    "--webhook",
                    "http://" + hook.address() + "/in");
            JsonNode last = run.json();
            assertThat(last.at("/replicas/0/engine").asString()).isEqualTo("vllm");
            assertThat(last.at("/replicas/0/kpis/running/value").asInt()).isEqualTo(24);
            assertThat(last.at("/replicas/1/kpis/running/missing").asString()).isEqualTo("unreachable");
            assertThat(last.path("incidents")
                            .valueStream()
                            .map(incident -> incident.path("source").asString() + " "
                                    + incident.path("cause").asString()))
                    .contains("dead unreachable");
            assertThat(run.err()).contains("dead: connection refused");
            assertThat(hung.seen).as("one scrape in flight").hasSize(1);
            assertThat(hook.seen)
                    .filteredOn(call -> call.body().contains("Cannot scrape dead"))
                    .hasSize(1);
        }
    }

    @Test
    void watchIsReadableWithoutJson() throws IOException {
        try (TestServer server = new TestServer().on("/metrics", TestServer.metrics(Fixtures.text(SCRAPE)))) {
            assertThat(Run.of("watch", "gpu=" + server.address(), "--for", "2s", "--every", "1h")
                            .out())
                    .contains("LIVE", "TTFT p95")
                    .containsPattern("gpu +vllm .* 24 ");
        }
    }

    @Test
    void probeTimesASimulatedReplica() throws IOException {

        try (FleetServer server = new FleetServer(
                new SimulatedFleet(Scenario.named("healthy", Fixtures.NO_HOME), 1, 0, 0), new ScenarioClock(0), 0)) {
            JsonNode result = Run.of(
                            "probe",
                            server.targets().get(0),
                            "--json",
                            "--count",
                            "3",
                            "--concurrency",
                            "2",
                            "--max-tokens",
                            "8",
                            "--prompt-tokens",
                            "100")
                    .json();
            assertThat(result.path("requests")).hasSize(3).allSatisfy(request -> {
                assertThat(request.path("output_tokens").asInt()).isEqualTo(8);
                assertThat(request.path("prompt_tokens").asInt()).isBetween(95, 110);
                assertThat(request.path("ttft").asDouble())
                        .isPositive()
                        .isLessThanOrEqualTo(request.path("e2e").asDouble());
            });
            Run unknown = Run.of("probe", server.targets().get(0), "--json", "--model", "other");
            assertThat(unknown.status()).isEqualTo(1);
            assertThat(unknown.lastLine().at("/requests/0/error").asString())
                    .contains("HTTP 404", "The model does not exist");
        }
    }

    @Test
    void probeRetriesOnceWithoutTheFieldsThatAStrictServerRefuses() throws IOException {
        try (TestServer server = new TestServer()) {
            HttpHandler stream = TestServer.answer(
                    200, "text/event-stream", Fixtures.text(Fixtures.resource("streams/llamacpp-chat.sse")));
            server.on(
                    "/v1/chat/completions",
                    exchange -> (server.seen.get(server.seen.size() - 1).body().contains("stream_options")
                                    ? TestServer.answer(422, "application/json", "{}")
                                    : stream)
                            .handle(exchange));
            assertThat(Run.of("probe", server.address(), "--model", "tiny", "--prompt", "say \"hi\"", "--json")
                            .json()
                            .at("/requests/0/warnings/0")
                            .asString())
                    .isEqualTo("no-usage");
            assertThat(server.seen)
                    .hasSize(2)
                    .allMatch(call -> call.body().contains("\"max_tokens\":64")
                            && call.body().contains("say \\\"hi\\\""));
        }
    }

    @Test
    void aProbeThatTimesOutKeepsItsTimingsSoFar() throws IOException {
        try (TestServer server = new TestServer()
                .on(
                        "/v1/chat/completions",
                        TestServer.hanging(
                                "text/event-stream", "data: {\"choices\":[{\"delta\":{\"content\":\"a\"}}]}\n\n"))) {
            JsonNode request = Run.of("probe", server.address(), "--timeout", "2s", "--json")
                    .lastLine()
                    .at("/requests/0");
            assertThat(request.path("error").asString()).contains("timed out after 2 s");
            assertThat(request.path("ttft").isNumber()).isTrue();
        }
    }

    @Test
    void failOnServesScripts() {
        assertThat(Run.of("diagnose", TRACE).status()).isZero();
        assertThat(Run.of("diagnose", TRACE, "--fail-on", "critical").status()).isEqualTo(1);
        assertThat(Run.of(
                                "diagnose",
                                Fixtures.resource("traces/vllm-09.jsonl.gz").toString(),
                                "--fail-on",
                                "warning")
                        .status())
                .isZero();
    }

    @Test
    void aSeedRepeatsASimulationExactly() {
        List<Path> files = Stream.of("1", "1", "2")
                .map(seed -> {
                    Path file = folder.resolve(UUID.randomUUID() + ".jsonl.gz");
                    assertThat(Run.of("simulate", "stall", "--seed", seed, "--for", "120s", "--record", file.toString())
                                    .status())
                            .isZero();
                    return file;
                })
                .toList();
        assertThat(files.get(0)).hasSameBinaryContentAs(files.get(1));
        assertThat(Run.of("diagnose", files.get(2).toString(), "--json")
                        .json()
                        .at("/incidents/0/cause")
                        .asString())
                .isEqualTo("stall");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aSavedScrapeReadsLikeACleanOneHoweverItWasSaved(String charset) throws IOException {
        String clean = Fixtures.text(SCRAPE).replace("standin-8b", "模型");
        String untidy = "\uFEFF"
                + clean.replace("vllm:", "VLLM_")
                        .replace("model_name", "Model_Name")
                        .replace("\n", "\r\n\r\n")
                        .strip();
        JsonNode expected = Run.of(
                        "inspect",
                        Files.writeString(folder.resolve("s.prom"), clean).toString(),
                        "--json")
                .json();
        assertThat(Run.of(
                                "inspect",
                                Files.write(folder.resolve("s.prom"), untidy.getBytes(charset))
                                        .toString(),
                                "--json")
                        .json())
                .isEqualTo(expected);
        assertThat(expected.at("/replicas/0/model").asString()).isEqualTo("模型");
    }

    @Test
    void withNoDisplayItSaysSoInALineAndHeadlessCommandsLoadNoJavaFx() throws Exception {
        ProcessBuilder console = java("h:1");
        console.environment().remove("DISPLAY");
        Process process = console.start();
        assertThat(new String(process.getInputStream().readAllBytes(), UTF_8)
                        .lines()
                        .filter(line -> !line.startsWith("[")))
                .singleElement()
                .asString()
                .contains("no display", "kvetch watch");
        assertThat(process.waitFor()).isEqualTo(1);
        assertThat(new String(java("diagnose", TRACE).start().getInputStream().readAllBytes(), UTF_8))
                .contains("dev.kvetch.diagnosis.Diagnoser")
                .doesNotContain("javafx.");
    }

    private static ProcessBuilder java(String... args) {
        assumeTrue(System.getProperty("os.name").equals("Linux"));
        List<String> command = new ArrayList<>(List.of(
                System.getProperty("java.home") + "/bin/java",
                "-Xlog:class+load",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(List.of(args));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().remove("JAVA_TOOL_OPTIONS");
        return builder;
    }
}

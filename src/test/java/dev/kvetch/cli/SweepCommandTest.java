package dev.kvetch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kvetch.Fixtures;
import dev.kvetch.TestServer;
import dev.kvetch.config.file.Yaml;
import dev.kvetch.diagnosis.triage.SweepJudge;
import dev.kvetch.model.result.Bottleneck;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.present.document.SweepCsv;
import dev.kvetch.sim.FleetServer;
import dev.kvetch.sim.Scenario;
import dev.kvetch.sim.ScenarioClock;
import dev.kvetch.sim.SimulatedFleet;
import dev.kvetch.storage.format.SweepFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class SweepCommandTest {
    private static final Path FIXTURE = Fixtures.resource("formats/sweep-v1.json");

    @TempDir
    Path folder;

    @Test
    void withoutAgreementOrWithABadFileNoLoadIsSent() throws IOException {
        try (TestServer server = new TestServer()) {
            assertThat(Run.of("sweep", server.address()))
                    .matches(run -> run.status() == 2 && run.err().contains("--yes"));
            assertThat(Run.of("sweep", server.address(), "--yes", "-o", "report.pdf")
                            .err())
                    .contains("must end in .html");
            assertThat(server.seen).isEmpty();
        }
    }

    @Test
    void findsTheSimulatorsBatchLimit() throws IOException {

        SimulatedFleet fleet = new SimulatedFleet(
                Scenario.read("test", Yaml.read("test.yaml", "settings: {rate: 0, max-batch: 6}".getBytes(UTF_8))),
                1,
                0,
                0);
        try (FleetServer server = new FleetServer(fleet, new ScenarioClock(0), 0)) {
            JsonNode run = Run.of(
                            "sweep",
                            server.targets().get(0),
                            "--watch",
                            server.targets().get(1),
                            "--gpu-price",
                            "2",
                            "--yes",
                            "--json",
                            "--concurrency",
                            "2,6,16",
                            "--step-time",
                            "4s",
                            "--warm-up",
                            "1s",
                            "--max-tokens",
                            "24",
                            "-o",
                            folder.resolve("run.CSV").toString())
                    .json();
            assertThat(run.path("knee").asInt()).isEqualTo(6);
            assertThat(run.at("/limit/id").asString()).isEqualTo("batch-limit");
            assertThat(run.at("/limit/remedy").asString()).contains("--max-num-seqs");
            assertThat(run.at("/capacity/cost_per_million_tokens").asDouble())
                    .isCloseTo(
                            2
                                    / 3600.0
                                    / run.at("/capacity/output_tokens_per_second")
                                            .asDouble()
                                    * 1e6,
                            within(1e-6));
            assertThat(Files.readAllLines(folder.resolve("run.CSV"))).hasSize(4);
        }
    }

    @Test
    void aRealSweepOfVersion1ReadsBackWhole() throws IOException {
        SweepRun run = SweepFile.read(FIXTURE);
        Capacity capacity = SweepJudge.judge(run);
        assertThat(capacity.knee().orElseThrow()).isEqualTo(24);
        assertThat(capacity.limit().kind()).isEqualTo(Bottleneck.Kind.BATCH_LIMIT);
        assertThat(run.steps().stream().map(capacity::zone).distinct()).containsExactly(Capacity.Zone.values());
    }

    @Test
    void aRequirementSetsTheExitStatusAndAReleasedRunSaysWhatItCannotBeJudgedBy() {
        Function<String, Run> judge =
                flags -> Run.of(Stream.concat(Stream.of("judge", FIXTURE.toString()), Stream.of(flags.split(" ", -1)))
                        .toArray(String[]::new));

        assertThat(judge.apply("--require 400/min"))
                .matches(run -> run.status() == 0 && run.out().contains("Pass: the requirement is 6.667 requests/s"));
        assertThat(judge.apply("--require 12/s"))
                .matches(run -> run.status() == 1 && run.out().contains("takes 2 such servers"));
        assertThat(judge.apply("--tpot 1ms"))
                .matches(run -> run.status() == 0 && run.out().contains("its goodput cannot be judged again"));
        assertThat(judge.apply("--gpu-price 2.4 --json")
                        .json()
                        .at("/capacity/cost_per_million_tokens")
                        .asDouble())
                .isCloseTo(0.7538, within(1e-4));
        assertThat(judge.apply("--ttft p90=1s"))
                .matches(run -> run.status() == 2 && run.err().contains("TTFT p90 cannot be judged"));
        assertThat(judge.apply("--ttft 500").err()).contains("give its unit");
        assertThat(judge.apply("--setting api-key=hunter2").err())
                .contains("looks like a secret")
                .doesNotContain("hunter2");
    }

    @Test
    void aReplayNeedsTimesAndARateThatCanBeSent() throws IOException {
        Path trace = folder.resolve("trace.csv");
        try (TestServer server = new TestServer()) {
            Supplier<Run> replay =
                    () -> Run.of("sweep", server.address(), "--yes", "--prompts", trace.toString(), "--speed", "1");
            Files.writeString(trace, "ContextTokens,GeneratedTokens\n5,5\n6,6");
            assertThat(replay.get().err()).contains("a replay needs a trace with the times");
            Files.writeString(trace, "time,ContextTokens,GeneratedTokens\n0,5,5\n0.0001,6,6");
            assertThat(replay.get().err()).contains("more than 1000 requests a second");
            assertThat(server.seen).isEmpty();
        }
    }

    @Test
    void oneRequestGoesFirstWithItsOwnFieldsAndIfItIsRefusedNoLoadFollows() throws IOException {
        Path prompts = Files.writeString(folder.resolve("p.jsonl"), """
                {"messages": [{"role": "system", "content": "Be kind."}, {"role": "user", "content": "Why?"}], "top_p": 0.5, "max_tokens": 9}""");
        try (TestServer server = new TestServer()
                .on("/v1/chat/completions", TestServer.answer(401, "application/json", "{\"error\":\"wrong key\"}"))) {
            assertThat(Run.of(
                            "sweep",
                            server.address(),
                            "--yes",
                            "--prompts",
                            prompts.toString(),
                            "--body",
                            "{\"top_k\": 3}"))
                    .matches(run -> run.status() == 1 && run.err().contains("wrong key"));
            assertThat(server.seen)
                    .filteredOn(seen -> seen.path().contains("chat"))
                    .singleElement()
                    .extracting(seen -> seen.body())
                    .asString()
                    .contains(
                            "Be kind.\"},{\"role\":\"user\",\"content\":\"Why?\"}]",
                            "\"max_tokens\":9",
                            "\"ignore_eos\":true,\"top_k\":3,\"top_p\":0.5");
        }
    }

    @Test
    void aSweepTakesTheSloOfItsModelAndThePriceOfItsCard() throws IOException {
        String word = "data: {\"choices\":[{\"delta\":{\"content\":\"a\"},\"finish_reason\":\"length\"}]}\n\n";
        try (TestServer server = new TestServer()
                .on("/v1/models", TestServer.answer(200, "application/json", "{\"data\":[{\"id\":\"coder\"}]}"))
                .on("/v1/chat/completions", TestServer.paced(20, "", word))) {
            Path site = Files.writeString(folder.resolve("site.yaml"), """
                    version: 1
                    gpu-price: 1
                    card-prices: {H100: 3.2}
                    models: {coder: code-completion}
                    targets: [{name: one, url: "%s", card: H100}]
                    """.formatted(server.address()));
            JsonNode run = Run.of(
                            "sweep",
                            "one",
                            "--site",
                            site.toString(),
                            "--yes",
                            "--json",
                            "--concurrency",
                            "1",
                            "--step-time",
                            "1s",
                            "--warm-up",
                            "0")
                    .json();
            assertThat(run.at("/slo/id").asString()).isEqualTo("code-completion");
            assertThat(run.path("gpu_price").asDouble()).isEqualTo(3.2);
        }
    }

    @Test
    void tooFewSamplesAreInconclusiveAndHostileNamesStayText() throws IOException {
        Path other = Files.writeString(
                folder.resolve("other.json"),
                Fixtures.text(FIXTURE)
                        .replaceAll("\"requests\" : \\d+", "\"requests\" : 9")
                        .replace("standin-8b", "<script>alert(1)</script>")
                        .replace("127.0.0.1:18100", "=cmd()"));
        Run compared = Run.of(
                "compare",
                FIXTURE.toString(),
                other.toString(),
                "-o",
                folder.resolve("both.html").toString());
        assertThat(compared.out()).contains("+0%", "inconclusive: too few samples");
        assertThat(Fixtures.text(folder.resolve("both.html")))
                .contains("&lt;script&gt;", "<svg")
                .doesNotContain("<script", "http:", "src=");
        assertThat(SweepCsv.steps(SweepJudge.judge(SweepFile.read(other)))).contains("\r\n'=cmd(),");
    }
}

package dev.kvetch.probe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.config.file.Yaml;
import dev.kvetch.config.site.ProbePlan;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.diagnosis.triage.ProbeJudge;
import dev.kvetch.model.result.Pairing;
import dev.kvetch.model.result.ProbeFinding;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.result.RequestFailure;
import dev.kvetch.net.Http;
import dev.kvetch.sim.FleetServer;
import dev.kvetch.sim.Scenario;
import dev.kvetch.sim.ScenarioClock;
import dev.kvetch.sim.SimulatedFleet;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Pairs against the simulator in real time. Each fault is many times larger than any noise. */
class ExperimentTest {
    private static ProbeFinding run(
            String scenario, Pairing pairing, String subject, String other, int promptTokens, int maxTokens)
            throws IOException {

        SimulatedFleet fleet =
                new SimulatedFleet(Scenario.read("test", Yaml.read("test.yaml", scenario.getBytes(UTF_8))), 1, 9, 0);
        try (Http http = new Http();
                FleetServer server = new FleetServer(fleet, new ScenarioClock(10), 0)) {
            Site site = Fixtures.SITE.withTargets(
                    server.targets().stream().map(Target::parse).toList());
            return ProbeJudge.finding(
                    0,
                    pairing,
                    new Experiment(
                                    http,
                                    new ProbePlan(
                                            pairing,
                                            site.target(subject).orElseThrow(),
                                            site.target(other),
                                            new ProbeSpec(
                                                    ProbeSpec.Api.AUTO,
                                                    "",
                                                    "",
                                                    promptTokens,
                                                    maxTokens,
                                                    Duration.ofSeconds(60)),
                                            3,
                                            1),
                                    step -> {})
                            .run());
        }
    }

    @Test
    void aGatewayThatDelaysIsConfirmed() throws IOException {
        ProbeFinding finding = run(
                "{gateway: true, settings: {rate: 0, gateway-delay: 700 ms}}",
                Pairing.GATEWAY,
                "gateway",
                "vllm-0",
                32,
                4);
        assertThat(finding.outcome()).isEqualTo(ProbeFinding.Outcome.CONFIRMED);
        assertThat(finding.headline()).startsWith("the gateway adds");
    }

    @Test
    void aSlowReplicaIsToldFromItsPeerAndNotThePeerFromIt() throws IOException {
        String scenario =
                "{replicas: 2, settings: {rate: 0}, faults: {at: 0, for: 1h, replica: 0, settings: {host-delay: 100 ms}}}";
        assertThat(run(scenario, Pairing.PEER, "vllm-0", "vllm-1", 32, 5).text())
                .contains("vllm-0 takes", "for each token");
        assertThat(run(scenario, Pairing.PEER, "vllm-1", "vllm-0", 32, 5).outcome())
                .isEqualTo(ProbeFinding.Outcome.CLEARED);
    }

    @Test
    void aRepeatedPromptShowsTheCache() throws IOException {
        assertThat(run("settings: {rate: 0}", Pairing.CACHE, "vllm-0", "", 5000, 2)
                        .headline())
                .isEqualTo("the prefix cache works");
    }

    @Test
    void aHugePromptFreezesOthersUnlessItIsChunked() throws IOException {
        assertThat(run("settings: {rate: 0, step-tokens: 32768}", Pairing.FREEZE, "vllm-0", "", 16_000, 40)
                        .text())
                .contains("froze the other answers", "in one step");
        assertThat(run("settings: {rate: 0, step-tokens: 256}", Pairing.FREEZE, "vllm-0", "", 16_000, 40)
                        .outcome())
                .isNotEqualTo(ProbeFinding.Outcome.CONFIRMED);
    }

    @Test
    @Timeout(120) // Only a connection that stays open comes near it.
    void stopClosesTheConnection() throws Exception {
        try (Http http = new Http();
                ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Experiment experiment = new Experiment(
                    http,
                    new ProbePlan(
                            Pairing.NONE,
                            Target.parse("127.0.0.1:" + server.getLocalPort()),
                            Optional.empty(),
                            new ProbeSpec(ProbeSpec.Api.CHAT, "m", "a", 0, 8, Duration.ofHours(1)),
                            5,
                            1),
                    step -> {});
            CompletableFuture<List<ProbeRun.Side>> run =
                    CompletableFuture.supplyAsync(experiment::run, ConcurrentRequests::onNewThread);
            try (Socket client = server.accept()) {
                assertThat(client.getInputStream().read()).isEqualTo('P');
                experiment.stop();
                assertThat(new String(client.getInputStream().readAllBytes(), UTF_8))
                        .contains("max_tokens");
            }
            assertThat(run.get().get(0).results())
                    .singleElement()
                    .extracting(ProbeResult::error)
                    .isEqualTo(Optional.of(RequestFailure.STOPPED));
        }
    }
}

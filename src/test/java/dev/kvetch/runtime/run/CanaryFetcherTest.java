package dev.kvetch.runtime.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.TestServer;
import dev.kvetch.config.site.CanaryPlan;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.ingest.scrape.Fetcher;
import dev.kvetch.ingest.scrape.MockModelHost;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.net.Http;
import dev.kvetch.probe.Canary;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CanaryFetcherTest {
    private static final String CHAT = "/v1/chat/completions";
    private static final String WORD =
            "data: {\"choices\":[{\"delta\":{\"content\":\"a\"},\"finish_reason\":\"length\"}]}\n\n";

    private final Http http = new Http();
    private final MockModelHost host = new MockModelHost();
    private final Canary canary = new Canary(side -> {});
    private final Target target =
            Target.parse(host.server.address()).named("r").withCanary(Optional.of(CanaryPlan.USUAL));
    private long now = Script.START;

    private final Fetcher fetcher = new CanaryFetcher(
            Fetcher.of(target, http, Fixtures.PROFILES, () -> Instant.ofEpochMilli(now)),
            canary,
            http,
            target,
            Fixtures.PROFILES);

    CanaryFetcherTest() throws IOException {
        host.server.on(CHAT, TestServer.paced(0, WORD, "data: [DONE]\n\n"));
    }

    @AfterEach
    void close() {
        canary.close();
        host.close();
        http.close();
    }

    private String fetch() {
        return new String(((Scrape.Body) fetcher.fetch()).text(), UTF_8);
    }

    /** At one moment only one canary is due, so this one goes out only if no other did. */
    private void assertNoneWasSent() {
        canary.sendIfDue(http, target, new CanaryPlan(Duration.ofHours(1), 20_000, "witness"), now);
        await().until(() -> !sent().isEmpty());
        assertThat(sent()).singleElement().asString().contains("witness");
    }

    private List<String> sent() {
        return host.server.seen.stream()
                .filter(seen -> seen.path().equals(CHAT))
                .map(TestServer.Seen::body)
                .toList();
    }

    private void vllm(int awake) {
        host.models.put("m", "loaded");
        host.server.on(
                "/metrics",
                TestServer.metrics(
                        "vllm:num_requests_running{model_name=\"m\"} 0\nvllm:engine_sleep_state{model_name=\"m\",sleep_state=\"awake\"} "
                                + awake + "\n"));
    }

    @Test
    void aSleepingEngineGetsNone() {
        vllm(0);
        assertThat(fetch()).contains("kvetch_canary_ttft_seconds_count 0");
        assertNoneWasSent();
    }

    @Test
    void anEngineThatWakesGetsOneAgain() {
        vllm(0);
        fetch();
        vllm(1);
        await().until(() -> fetch().contains("kvetch_canary_ttft_seconds_count 1"));
        assertThat(sent()).hasSize(1);
    }

    @Test
    void itLoadsAndWakesNoModel() {
        host.models.putAll(Map.of("a", "unloaded", "b", "sleeping"));
        assertThat(fetch()).doesNotContain("kvetch_canary");
        assertNoneWasSent();
    }

    @Test
    void ofSeveralModelsItMeasuresTheFirstThatIsAwakeAndStaysWithIt() {
        host.models.putAll(Map.of("a", "unloaded", "b", "loaded", "c", "loaded"));
        await().until(() -> fetch().contains("kvetch_canary_ttft_seconds_count{model=\"b\"} 1"));
        assertThat(sent()).singleElement().asString().contains("\"model\":\"b\"");
        assertThat(new Script().scrape("r", fetch()).snapshot().replicas())
                .extracting(
                        ReplicaStatus::name, one -> one.sources().of(Kpi.TTFT).isPresent())
                .containsExactly(tuple("r/b", true), tuple("r/c", false));

        host.models.put("b", "unloaded");
        now += 60_000;
        assertThat(fetch()).doesNotContain("kvetch_canary");
    }
}

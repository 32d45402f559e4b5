package dev.kvetch.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Watches and probes a real engine: {@code mvn test -Dtest=RealServerTest -Dkvetch.server=http://HOST:PORT}. */
class RealServerTest {
    private final String url = System.getProperty("kvetch.server", "");

    @BeforeEach
    void needsAServer() {
        assumeTrue(!url.isEmpty(), "needs -Dkvetch.server=URL");
    }

    private double outputTokens() {
        return Run.of("inspect", url, "--json")
                .json()
                .at("/replicas/0/kpis/output_tokens/total")
                .asDouble();
    }

    @Test
    void aProbeIsTimedAndTheEngineCountsItsTokens() {
        double before = outputTokens();
        JsonNode request =
                Run.of("probe", url, "--json", "--max-tokens", "16").json().at("/requests/0");
        assertThat(request.path("output_tokens").asInt()).isEqualTo(16);
        assertThat(request.path("finish_reason").asString()).isEqualTo("length");
        assertThat(request.path("ttft").asDouble()).isPositive();
        assertThat(request.path("ttft").asDouble() + 15 * request.path("tpot").asDouble())
                .isLessThanOrEqualTo(request.path("e2e").asDouble() + 1e-9);
        assertThat(outputTokens() - before).isGreaterThanOrEqualTo(16);
    }

    @Test
    void watchSeesTheTrafficThatProbesMake() throws Exception {
        CompletableFuture<Run> watch = CompletableFuture.supplyAsync(
                () -> Run.of("watch", url, "--for", "6s", "--interval", "500ms", "--json"),
                task -> new Thread(task).start());
        for (int round = 0; round < 200 && !watch.isDone(); round++) {
            assertThat(Run.of("probe", url, "--concurrency", "2", "--max-tokens", "24")
                            .status())
                    .isZero();
        }
        JsonNode last = watch.get().json();
        assertThat(last.path("failed_scrapes").asInt()).isZero();
        assertThat(last.at("/replicas/0/engine").asString()).isNotEqualTo("unknown");
        assertThat(last.at("/replicas/0/kpis/output_tokens/value").asDouble()).isPositive();
        assertThat(last.at("/replicas/0/kpis/tpot/mean").asDouble()).isPositive();
    }
}

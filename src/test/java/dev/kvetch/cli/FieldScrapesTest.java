package dev.kvetch.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.sun.net.httpserver.HttpHandler;
import dev.kvetch.Fixtures;
import dev.kvetch.TestServer;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Synthetic scrapes made from public reports and upstream source. The README beside them names each origin. */
class FieldScrapesTest {

    @ParameterizedTest(name = "{0} {1}")
    @CsvSource(delimiter = '|', textBlock = """
            amd-virtual-gpu    | /gpus/0/kpis/gpu_util/value                | 0.9225
            amd-virtual-gpu    | /gpus/0/kpis/gpu_clock/value               |
            amd-virtual-gpu    | /gpus/0/kpis/gpu_memory_total/value        | 205822885888
            dcgm-impossible    | /gpus/1/kpis/gpu_util/value                |
            dcgm-impossible    | /gpus/1/kpis/gpu_temperature/value         | 65
            dcgm-impossible    | /gpus/2/kpis/gpu_temperature/value         |
            dcgm-impossible    | /gpus/3/kpis/gpu_util/value                |
            dp-capacity        | /replicas/0/kpis/kv_capacity/value         | 1376000
            errors-twice       | /replicas/0/kpis/errors/total              | 29
            sglang-early-names | /replicas/0/kpis/prefix_hit_rate/value     | 0.3742
            sglang-early-names | /replicas/0/kpis/batch_limit/value         | 2049
            sglang-early-names | /replicas/0/kpis/queue_time/mean           | 0.0228045
            sglang-early-names | /replicas/0/kpis/prompt_length/p50/high    | 1000
            triton-ensemble    | /replicas/0/kpis/request_rate/total        | 6410
            triton-ensemble    | /replicas/0/kpis/e2e/mean                  | 1.85
            triton-ensemble    | /replicas/1/kpis/request_rate/total        |
            """)
    void givesTheRightValueOrNone(String name, String pointer, Double value) {
        JsonNode all = Run.of(
                        "inspect", Fixtures.resource("cases/" + name + ".prom").toString(), "--json")
                .json();

        assertThat(all.at(pointer).isNumber()).isEqualTo(value != null);
        assertThat(all.at(pointer).asDouble(0)).isCloseTo(value == null ? 0 : value, withinPercentage(0.01));
    }

    @Test
    void ofKubernetesPodsOnlyTheEnginesAreScrapedAndAtTheirOwnPorts() throws IOException {
        String pods = "/api/v1/namespaces/llm/pods";
        HttpHandler metrics = TestServer.metrics(Fixtures.text(Fixtures.resource("cases/kubernetes-pods.prom")));
        try (TestServer server = new TestServer()
                .on(
                        pods,
                        TestServer.answer(
                                200,
                                "application/json",
                                Fixtures.text(Fixtures.resource("cases/kubernetes-pods.json"))))
                .on(pods + "/big-0:8080/proxy/metrics", metrics)
                .on(pods + "/small-6d5f-x2k:8000/proxy/metrics", metrics)) {
            JsonNode last = Run.of(
                            "watch",
                            "--kubernetes",
                            server.address(),
                            "-n",
                            "llm",
                            "--for",
                            "3s",
                            "--json",
                            "--no-history")
                    .json();

            assertThat(last.path("replicas")
                            .valueStream()
                            .map(replica -> replica.path("name").asString() + " "
                                    + replica.path("engine").asString()))
                    .containsExactlyInAnyOrder("big-0 vllm", "small-6d5f-x2k vllm");
        }
    }
}

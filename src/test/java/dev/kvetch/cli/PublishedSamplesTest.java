package dev.kvetch.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kvetch.Fixtures;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/**
 * {@code inspect} on scrapes that other people published. Each expected value was worked out from its file, and is
 * written as that arithmetic: {@code kpi/field=a/b*c}. A path without a leading slash is in the first replica's or GPU's KPIs.
 */
class PublishedSamplesTest {
    private static final String EXPECTED = """
            engines/vllm-0.5-v0.prom vllm 1 0 ttft/p50/value=0.31326723098754883 itl/mean=0.19016313552856445/6 output_tokens/total=7 kv_capacity/value=7281*16 swapped/value=0 queue_time/missing=not-exposed prefix_hit_rate/missing=not-exposed finish_reasons/truncated=1
            engines/vllm-0.11-idle.prom vllm 1 0 ttft/missing=no-requests prefix_hit_rate/missing=no-requests running/value=0 kv_capacity/value=2452*16
            engines/vllm-2026-preemption-before.prom vllm 1 0 ttft/missing=no-requests preemptions/total=0
            engines/vllm-2026-preemption-after.prom vllm 1 0 ttft/mean=14793.238466262817/200 itl/mean=29411.389476618264/51000 queue_time/mean=14498.700268770102/200 preemptions/total=24 kv_capacity/value=85760 prefix_hit_rate/value=4352/204800 steps/total=877
            engines/sglang-0.4.prom sglang 1 0 waiting/value=2826 running/value=162 kv_usage/value=0.28 ttft/mean=2351897.9474117756/11008 ttft/p50/low=30 ttft/p50/high=null output_tokens/total=7557572 prefix_hit_rate/missing=not-exposed
            engines/sglang-0.5-dp-excerpt.prom sglang 1 0 /replicas/0/model=deepseek-r1 preemptions/missing=not-exposed running/missing=not-exposed
            engines/sglang-gateway-underscore-excerpt.prom sglang 1 0 /replicas/0/model=meta-llama/Llama-3.1-8B-Instruct prefix_hit_rate/missing=not-exposed
            engines/tgi-3.prom tgi 1 0 e2e/mean=541.2140316159999/109 itl/mean=90.32630366600002/1509 queue_time/mean=295.275961956/109 ttft/estimated=true output_tokens/total=3423 prompt_tokens/total=662 rejections/total=2 kv_usage/missing=not-exposed
            engines/triton-trtllm-ensemble.prom triton 1 1 request_rate/total=23760 e2e/mean=21732.535077/23760 queue_time/mean=122.03958/23760 output_tokens/total=1520640 batch_limit/value=128 kv_usage/value=0 kv_capacity/value=10940*64 /gpus/0/kpis/gpu_memory_used/value=80672194560
            engines/triton-vllm-backend-abridged.prom triton 1 0 output_tokens/total=16 itl/mean=0.04501533508300781/15 running/missing=not-exposed
            engines/triton-summary-excerpt.prom triton 1 0 queue_time/mean=0.01111/161 queue_time/p50=
            engines/nim-1.prom nim 1 0 batch_limit/value=64 itl/count=169 ttft/mean=0.6119842529296875/5 ttft/p50/low=0.02 ttft/p50/high=0.04 ttft/p99/low=0.5 output_tokens/total=174 kv_usage/value=0.0002848191398461977
            engines/mindie-not-nim-excerpt.prom unknown 0 0
            engines/dynamo-frontend-abridged.prom dynamo 1 0 itl/mean=813545.702521758/16637145 prompt_tokens/total=18408629 ttft/missing=not-exposed
            engines/trtllm-handwritten.prom trtllm 1 0 ttft/mean=8.75/150 tpot/mean=12.5/150 request_rate/total=155 finish_reasons/value=150/155 itl/missing=not-exposed e2e/p50=
            engines/llamacpp-b6191-idle.prom llamacpp 1 0 output_tokens/total=0 tpot/missing=no-requests ttft/missing=not-exposed
            engines/llamacpp-b6191-busy.prom llamacpp 1 0 prompt_tokens/total=3556 tpot/mean=1.136/46 steps/total=47
            engines/llamacpp-b9222-idle.prom llamacpp 1 0 running/value=0 kv_usage/missing=not-exposed
            engines/llamacpp-b9222-busy.prom llamacpp 1 0 running/value=4 waiting/value=8 tpot/mean=4.037/340 output_tokens/total=340
            engines/llamacpp-b9222-large-counters.prom llamacpp 1 0 prompt_tokens/total=1000740 prompt_tokens/estimated=true /malformed_lines=0
            gpus/dcgm-a800x8-mig-mixed.prom null 0 10 /malformed_lines=10 /gpus/0/mig_profile=2g.20gb gpu_power/value=78.174 gpu_memory_total/value=19967*1048576 /gpus/3/kpis/gpu_memory_total/value=81228*1048576 /gpus/3/kpis/gpu_power/value=55.942
            gpus/dcgm-h100x8-k8s-vllm.prom null 0 8 /gpus/0/pods/0=vllm-agg-0-vllmdecodeworker-s65j5 /gpus/1/pods/0= gpu_power/value=113.611 /gpus/7/kpis/gpu_temperature/value=26 gpu_bandwidth/missing=not-exposed
            gpus/dcgm-l4-default-fields.prom null 0 1 gpu_memory_total/value=23033*1048576 gpu_clock/value=210e6 gpu_pcie/value=130147 gpu_xid/missing=not-exposed gpu_throttle/missing=not-exposed
            gpus/dcgm-a100-vgpu-guest.prom null 0 1 gpu_memory_total/value=40959*1048576 gpu_power/missing=not-exposed gpu_temperature/missing=not-exposed
            gpus/dcgm-a100-mig-under-load.prom null 0 2 gpu_bandwidth/value=0.690789 gpu_power/value=409.692 /gpus/1/kpis/gpu_bandwidth/value=0.800339 /gpus/1/kpis/gpu_util/value=0.995687
            gpus/dcgm-a100-shared-two-pods.prom null 0 1 gpu_memory_used/value=15866*1048576 /gpus/0/pods/1=vllm-model-a-d599b4c99-f95nk
            gpus/dcgm-a100-mig-lowercase-names.prom null 0 3 gpu_util/value=0 /gpus/2/id=GPU-6043e4b2-feaa-8010-34c7-61d1a01576bb/1
            gpus/dcgm-2020-empty-pod-labels.prom null 0 1 gpu_util/value=0.44 gpu_power/value=302.206 /gpus/0/model=null /gpus/0/pods/0=
            gpus/dcgm-t4-optional-fields.prom null 0 1 gpu_throttle/value=0 gpu_memory_total/value=15109*1048576
            gpus/amd-clocks-xgmi-excerpt.prom null 0 3 /gpus/1/index=0 /gpus/1/kpis/gpu_clock/value=132e6 gpu_clock/missing=not-exposed
            gpus/amd-empty-identity-excerpt.prom null 0 1 /gpus/0/id=node-1/0 /gpus/0/model=null gpu_power/missing=not-exposed
            gpus/nvidia-gpu-exporter-h200-load.prom null 0 1 gpu_util/value=1 gpu_memory_used/value=33934016512 gpu_power/value=627.4 gpu_throttle/value=0 gpu_clock/value=1.98e9 gpu_bandwidth/missing=not-exposed
            gpus/nvidia-smi-h200-load.csv null 0 1 gpu_util/value=1 gpu_memory_used/value=33934016512 gpu_power/value=627.4 gpu_throttle/value=0 gpu_clock/value=1.98e9 gpu_temperature/value=52
            """;

    static Stream<String> rows() {
        return EXPECTED.lines();
    }

    @ParameterizedTest
    @MethodSource("rows")
    void inspectIsRight(String row) {
        List<String> words = List.of(row.split(" ", -1));
        JsonNode found = Run.of(
                        "inspect", Fixtures.shared("samples/" + words.get(0)).toString(), "--json")
                .json();
        assertThat(List.of(
                        text(found.path("engine")),
                        "" + found.path("replicas").size(),
                        "" + found.path("gpus").size()))
                .isEqualTo(words.subList(1, 4));
        for (String check : words.subList(4, words.size())) {
            String path = check.substring(0, check.indexOf('='));
            String expected = check.substring(path.length() + 1);
            JsonNode actual = found.at(
                    path.startsWith("/")
                            ? path
                            : (words.get(1).equals("null") ? "/gpus" : "/replicas") + "/0/kpis/" + path);
            if (actual.isNumber()) {
                assertThat(actual.asDouble())
                        .as(path)
                        .isCloseTo(arithmetic(expected), within(1e-9 * arithmetic(expected)));
            } else {
                assertThat(text(actual)).as(path).isEqualTo(expected);
            }
        }
    }

    @Test
    void everyPublishedFileIsCovered() {
        for (String folder : List.of("engines", "gpus")) {
            assertThat(Fixtures.shared("samples/" + folder).toFile().list())
                    .filteredOn(name -> !name.endsWith(".md"))
                    .allMatch(name -> EXPECTED.contains(folder + "/" + name + " "));
        }
    }

    @Test
    void twoScrapesCoverTheDifferenceAndTheWrongOrderIsSaid() {
        String before = Fixtures.shared("samples/engines/vllm-2026-preemption-before.prom")
                .toString();
        String after = Fixtures.shared("samples/engines/vllm-2026-preemption-after.prom")
                .toString();
        assertThat(Run.of("inspect", before, after, "--json")
                        .json()
                        .at("/replicas/0/kpis/preemptions/total")
                        .asInt())
                .isEqualTo(24);
        assertThat(Run.of("inspect", after, after, "--json")
                        .json()
                        .at("/replicas/0/kpis/ttft/missing")
                        .asString())
                .isEqualTo("no-requests");
        assertThat(Run.of("inspect", after, before, "--json")
                        .json()
                        .at("/warnings/0")
                        .asString())
                .contains("wrong order");
    }

    private static String text(JsonNode node) {
        return node.isString() ? node.asString() : node.toString();
    }

    private static double arithmetic(String expression) {
        String[] terms = expression.split("[*/]", -1);
        double first = Double.parseDouble(terms[0]);
        return terms.length == 1
                ? first
                : expression.contains("*")
                        ? first * Double.parseDouble(terms[1])
                        : first / Double.parseDouble(terms[1]);
    }
}

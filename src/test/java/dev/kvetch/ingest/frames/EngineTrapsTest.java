package dev.kvetch.ingest.frames;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.json.Json;
import dev.kvetch.present.json.SnapshotJson;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

/** The ways in which engines' metrics mislead. The scrapes are synthetic, written from each engine's documented names. */
class EngineTrapsTest {
    private final Script script = new Script();

    private ReplicaStatus replica() {
        return script.snapshot().replicas().get(0);
    }

    @Test
    void aPercentilePastTheTopBucketIsNotClampedToIt() {
        String name = "vllm:e2e_request_latency_seconds";
        String labels = "model_name=\"m\"";
        script.scrape("vllm:num_requests_running{model_name=\"m\"} 0\n"
                        + Script.histogram(name, labels, 0, 50, 0, 60, 0, 0))
                .after(1)
                .scrape("vllm:num_requests_running{model_name=\"m\"} 0\n"
                        + Script.histogram(name, labels, 2000, 50, 2, 60, 4, 10));
        assertThat(script.read(Kpi.E2E).format(Unit.SECONDS, Stat.P99)).isEqualTo("> 60 s");
        assertThat(script.figure(Kpi.E2E)).isEqualTo(200);
        assertThat(JsonMapper.shared()
                        .readTree(Json.line(SnapshotJson.of(script.snapshot())))
                        .at("/replicas/0/kpis/e2e/p99"))
                .hasToString("{\"value\":60,\"low\":60,\"high\":null}");
    }

    @Test
    void aFleetOfOldAndNewNamesAndBothSpellingsReadsAlike() {
        script.scrape("old", "vllm:gpu_cache_usage_perc 0.4")
                .scrape("both", "vllm:gpu_cache_usage_perc 0.4\nvllm:kv_cache_usage_perc 0.4")
                .scrape("relayed", "vllm_kv_cache_usage_perc 0.4")
                .scrape("colon", "sglang:token_usage 0.4")
                .scrape("underscore", "sglang_token_usage 0.4");
        assertThat(script.snapshot().replicas())
                .hasSize(5)
                .allMatch(replica -> replica.readings().get(Kpi.KV_USAGE).figure() == 0.4);
    }

    @Test
    void copiesFromEveryRankCountOnceAndDataParallelRanksAddUp() {
        StringBuilder text = new StringBuilder();
        for (int rank = 15; rank >= 0; rank--) {
            String labels = "{model_name=\"m\",dp_rank=\"" + rank / 8 + "\",tp_rank=\"" + rank + "\",pp_rank=\"0\"} ";
            text.append("sglang:num_running_reqs" + labels + (rank < 8 ? 5 : 7) + "\nsglang:max_total_num_tokens"
                    + labels + "1000\n");
        }
        script.scrape(text.toString());
        assertThat(script.figure(Kpi.RUNNING)).isEqualTo(12);
        assertThat(script.figure(Kpi.KV_CAPACITY)).isEqualTo(2000);
    }

    @Test
    void processesThatReportZeroForAGaugeDoNotDiluteIt() {
        script.scrape(IntStream.range(0, 8)
                .mapToObj(pid -> "vllm:kv_cache_usage_perc{engine=\"0\",pid=\"" + pid + "\"} " + (pid == 5 ? 0.65 : 0))
                .collect(joining("\n")));
        assertThat(script.figure(Kpi.KV_USAGE)).isEqualTo(0.65);
    }

    @Test
    void aTotalAndItsPartsAreNotAdded() {
        script.scrape(
                "sglang:num_queue_reqs{priority=\"\"} 9\nsglang:num_queue_reqs{priority=\"1\"} 4\nsglang:num_queue_reqs{priority=\"2\"} 5");
        assertThat(script.figure(Kpi.WAITING)).isEqualTo(9);
    }

    @Test
    void severalModelsAreSeveralReplicasAndTheirEnginesAddUp() {
        script.scrape("""
                vllm:num_requests_running{model_name="x",engine="0"} 1
                vllm:num_requests_running{model_name="x",engine="1"} 2
                vllm:kv_cache_usage_perc{model_name="x",engine="0"} 0.2
                vllm:kv_cache_usage_perc{model_name="x",engine="1"} 0.9
                vllm:num_requests_running{model_name="模型",engine="0"} 40
                """);
        assertThat(script.snapshot().replicas())
                .extracting(replica -> replica.name() + " "
                        + replica.readings().get(Kpi.RUNNING).figure())
                .containsExactly("a/x 3.0", "a/模型 40.0");
        assertThat(script.figure(Kpi.KV_USAGE)).isEqualTo(0.9);
    }

    @Test
    void anAddressThatBalancesOverReplicasGetsAWarningAndNoRates() {
        for (int second = 0; second < 40; second++) {
            script.after(1)
                    .scrape("vllm:num_requests_running 1\nvllm:generation_tokens_total "
                            + ((second % 2 == 0 ? 900_000 : 20_000) + 100 * second));
        }
        assertThat(script.read(Kpi.OUTPUT_TOKENS)).isInstanceOf(Reading.Missing.class);
        assertThat(replica().warnings()).singleElement().asString().contains("balances over several replicas");
        assertThat(replica().health()).isEqualTo(Health.UNKNOWN);
        assertThat(script.snapshot().openIncidents()).isEmpty();
        assertThat(script.snapshot().events()).isEmpty();
    }

    @Test
    void aCrashLoopIsNotMistakenForABalancer() {
        for (int round = 0; round < 3; round++) {
            script.after(1)
                    .scrape("vllm:generation_tokens_total 5")
                    .after(1)
                    .scrape("vllm:generation_tokens_total 90")
                    .after(1)
                    .fail("a");
        }
        assertThat(script.snapshot().events()).hasSize(2);
        assertThat(replica().warnings()).isEmpty();
    }

    @Test
    void aCounterThatMovesOnlyAtTheEndIsNeitherAHangNorPreferred() {
        for (int second = 0; second < 25; second++) {
            String slow =
                    "sglang:num_running_reqs 1\nsglang:num_queue_reqs 0\nsglang:cache_hit_rate 0\nsglang:generation_tokens_total 500\n";
            script.after(1)
                    .scrape("a", slow + "sglang:realtime_tokens_total{mode=\"decode\"} " + 40 * second)
                    .scrape("old", slow);
        }
        assertThat(script.figure(Kpi.OUTPUT_TOKENS)).isEqualTo(40);
        assertThat(script.snapshot().replica("old").orElseThrow().readings().get(Kpi.OUTPUT_TOKENS))
                .isInstanceOf(Reading.Missing.class);
        assertThat(script.read(Kpi.PREFIX_HIT_RATE)).isInstanceOf(Reading.Missing.class);
        assertThat(script.snapshot().incidents()).isEmpty();
    }

    @Test
    void tokensThatAreNotCountedYetAreEstimatedFromSteps() {
        String state = "llamacpp:tokens_predicted_total 70\nllamacpp:requests_processing 4\nllamacpp:n_decode_total ";
        assertThat(script.scrape(state + 100).after(2).scrape(state + 150).read(Kpi.OUTPUT_TOKENS))
                .isEqualTo(new Reading.Value(100, true));
    }

    @Test
    void eachRankRepeatsTheBlocksOfThemAll() {
        String info = "vllm:cache_config_info{block_size=\"16\",num_gpu_blocks=\"1000\",engine=\"%d\"} 1\n";
        assertThat(script.scrape("vllm:num_requests_running 0\n" + info.formatted(0) + info.formatted(1))
                        .figure(Kpi.KV_CAPACITY))
                .isEqualTo(16_000);
    }

    @Test
    void aFleetNeverMixesPartsFromDifferentReplicas() {
        for (int second = 0; second < 3; second++) {
            Function<String, String> latency = name -> Script.histogram(name, "model_name=\"m\"", 0, 1, 0, 0);
            script.after(1)
                    .scrape(
                            "a",
                            "vllm:prefix_cache_hits_total " + 50 * second + "\nvllm:prefix_cache_queries_total "
                                    + 100 * second + "\n"
                                    + Stream.of(
                                                    "vllm:time_to_first_token_seconds",
                                                    "vllm:request_queue_time_seconds",
                                                    "vllm:request_prefill_time_seconds")
                                            .map(latency)
                                            .collect(joining()))
                    .scrape(
                            "b",
                            "sglang:prompt_tokens_total " + 9000 * second + "\n"
                                    + latency.apply("sglang:time_to_first_token_seconds"));
        }
        Readings fleet = script.focus(Scope.FLEET, Duration.ofMinutes(2)).now();
        assertThat(fleet.get(Kpi.PREFIX_HIT_RATE).figure()).isEqualTo(0.5);
        assertThat(((Reading.Missing) fleet.get(Kpi.TTFT_OVERHEAD)).hint()).contains("different replicas");
    }

    @Test
    void anEnsembleThatNobodyCallsDoesNotHideTheLlm() {
        String state = """
                nv_inference_request_success{model="ensemble"} 0
                nv_inference_request_duration_us{model="ensemble"} 0
                nv_inference_request_success{model="llm"} %d
                nv_inference_request_duration_us{model="llm"} %d
                nv_trt_llm_request_metrics{model="llm",request_type="active"} 3
                """;
        script.scrape(state.formatted(0, 0)).after(1).scrape(state.formatted(5, 10_000_000));
        assertThat(List.of(script.figure(Kpi.REQUEST_RATE), script.figure(Kpi.E2E)))
                .containsExactly(5.0, 2.0);
    }

    @Test
    void whatIsCountedForSeveralModelsTogetherSaysSo() {
        script.scrape(
                "vllm:num_requests_running{model_name=\"x\"} 1\nvllm:num_requests_running{model_name=\"y\"} 1\nhttp_requests_total{handler=\"/v1/completions\",status=\"5xx\"} 7");
        assertThat(((Reading.Missing) script.read(Kpi.ERRORS)).hint()).contains("cannot be split");
    }

    @Test
    void aCacheThatIsOffHasNoHitRate() {
        script.scrape("vllm:num_requests_running 0\nvllm:gpu_prefix_cache_hit_rate -1");
        assertThat(script.read(Kpi.PREFIX_HIT_RATE))
                .isEqualTo(new Reading.Missing(
                        Reading.Reason.NOT_EXPOSED, "start the server with --enable-prefix-caching"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ray      | ray_vllm:num_requests_running{model_name="m",WorkerId="w"} 3
            ray      | ray_vllm_num_requests_running{model_name="m",WorkerId="w"} 3
            dynamo   | dynamo_component_uptime_seconds 9;vllm:num_requests_running{model_name="m"} 3
            dynamo   | dynamo_component_uptime_seconds 9;trtllm_num_requests_running{model_name="m"} 3
            dynamo   | nv_llm_http_service_inflight_requests{model="m"} 3
            lmdeploy | lmdeploy:num_requests_running{model_name="m",engine="0"} 3
            trtllm   | trtllm_num_requests_running{model_name="m",engine_type="trtllm"} 3
            triton   | nv_trt_llm_request_metrics{model="m",request_type="active"} 3;nv_trt_llm_request_metrics{model="m",request_type="max"} 64
            """)
    void wrappersAreRecognisedBeforeTheEnginesInside(String engine, String lines) {
        script.scrape(lines.replace(';', '\n'));
        assertThat(script.snapshot().replicas())
                .singleElement()
                .satisfies(replica ->
                        assertThat(List.of(replica.engine(), replica.model())).containsExactly(engine, "m"));
        assertThat(script.figure(Kpi.RUNNING)).isEqualTo(3);
    }

    @Test
    void aFrontEndAndItsWorkersAreNotAddedUp() {
        script.scrape("front", "dynamo_frontend_inflight_requests{model=\"m\"} 7")
                .scrape("w1", "dynamo_component_uptime_seconds 9\nvllm:num_requests_running{model_name=\"m\"} 3")
                .scrape("w2", "dynamo_component_uptime_seconds 9\nvllm:num_requests_running{model_name=\"m\"} 4");
        assertThat(script.focus(Scope.FLEET, Duration.ofMinutes(2))
                        .now()
                        .get(Kpi.RUNNING)
                        .figure())
                .isEqualTo(7);
    }

    @Test
    void tritonsMillisecondsBecomeSeconds() {
        String name = "nv_inference_first_response_histogram_ms";
        script.scrape(Script.histogram(name, "model=\"m\"", 0, 100, 0, 500, 0, 0))
                .after(1)
                .scrape(Script.histogram(name, "model=\"m\"", 3000, 100, 0, 500, 10, 10));
        assertThat(script.figure(Kpi.TTFT)).isCloseTo(0.3, within(1e-12));
        assertThat(((Reading.Spread) script.read(Kpi.TTFT)).p50().high()).isEqualTo(0.5);
    }

    @Test
    void everyNumberCanSayWhereItComesFrom() {
        script.scrape(Fixtures.text(Fixtures.resource("scrapes/vllm-0.10.2.prom")));
        assertThat(replica().sources().of(Kpi.TTFT).orElseThrow().promql())
                .isEqualTo(
                        "histogram_quantile(0.95, sum by (le) (rate(vllm:time_to_first_token_seconds_bucket{model_name=\"standin-8b\"}[30s])))");
        assertThat(replica().sources().of(Kpi.PREFIX_HIT_RATE).orElseThrow().series())
                .containsExactly("vllm:prefix_cache_hits_total", "vllm:prefix_cache_queries_total");
        assertThat(Kpi.values())
                .filteredOn(kpi -> script.whyMissing(kpi) != Reading.Reason.NOT_EXPOSED)
                .allMatch(kpi -> replica().sources().of(kpi).isPresent());
    }
}

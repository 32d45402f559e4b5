package dev.kvetch.ingest.frames;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.config.site.SiteFile;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.model.topology.Role;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.model.topology.Share;
import dev.kvetch.present.json.Json;
import dev.kvetch.present.json.SnapshotJson;
import dev.kvetch.runtime.pipeline.PipelineEvent;
import dev.kvetch.runtime.series.HistoryReadings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Roles, ranks and routers. The scrapes are synthetic, written from each server's documented names. */
class TopologyTest {
    private final Script script = new Script();
    private final Map<String, Observation> seen = new HashMap<>();

    TopologyTest() {
        script.pipeline.listen(event -> {
            if (event instanceof PipelineEvent.Observed observed) {
                seen.put(observed.observation().replica(), observed.observation());
            }
        });
    }

    private Role role(String name) {
        return seen.get(name).subject().placement().role();
    }

    private static String withConnector(int requests, int tokens, int transfers) {
        return """
                vllm:num_requests_running 0
                vllm:request_success_total{finished_reason="length"} %d
                vllm:generation_tokens_total %d
                vllm:nixl_xfer_time_seconds_count %d
                vllm:prompt_tokens_by_source_total{source="external_kv_transfer"} %d""".formatted(requests, tokens, transfers, 900 * transfers);
    }

    @Test
    void vllmsRoleIsLearntFromItsWorkAndOutlastsARestart() {
        script.scrape("p", withConnector(0, 0, 0)).scrape("d", withConnector(0, 0, 0));
        assertThat(List.of(role("p"), role("d"))).containsOnly(Role.BOTH);
        script.after(1).scrape("p", withConnector(500, 620, 0)).scrape("d", withConnector(500, 60_000, 500));
        assertThat(List.of(role("p"), role("d"))).containsExactly(Role.PREFILL, Role.DECODE);
        script.after(1).scrape("p", withConnector(0, 0, 0)).scrape("d", withConnector(0, 0, 0));
        assertThat(List.of(role("p"), role("d"))).containsExactly(Role.PREFILL, Role.DECODE);
        script.after(1).scrape("p", "vllm:num_requests_running 0");
        assertThat(role("p")).isEqualTo(Role.BOTH);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PREFILL | sglang:num_queue_reqs{engine_type="prefill"} 0
            DECODE  | sglang:num_queue_reqs{engine_type="decode"} 0
            BOTH    | sglang:num_queue_reqs{engine_type="unified"} 0
            BOTH    | vllm:request_success_total 900;vllm:generation_tokens_total 900
            PREFILL | dynamo_component_uptime_seconds 9;vllm:num_requests_running{dynamo_component="prefill"} 0
            BOTH    | dynamo_component_uptime_seconds 9;vllm:num_requests_running{dynamo_component="backend"} 0
            ROUTER  | dynamo_frontend_inflight_requests{model="m"} 0;dynamo_frontend_requests_total{model="unknown_model"} 4
            ROUTER  | inference_pool_ready_pods{name="chat"} 2
            ROUTER  | vllm:healthy_pods_total{server="s"} 1;vllm:num_requests_running{server="s"} 3
            ROUTER  | smg_worker_requests_active{worker="w"} 3
            """)
    void aRoleIsReadFromTheSeries(Role expected, String lines) {
        script.scrape(lines.replace(';', '\n'));
        assertThat(seen).containsOnlyKeys("a");
        assertThat(role("a")).isEqualTo(expected);
    }

    @Test
    void whatTheSiteStatesOutranksTheSeriesAndSurvivesItsFile(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("s.yaml"),
                "version: 1\ntargets: [{name: a, url: 'h:1', role: decode, pool: chat, host: n1, zone: z}]");
        SiteFile.write(SiteFile.read(file, Fixtures.PROFILES), file, Fixtures.PROFILES);
        script.pipeline.accept(new Input.SiteChanged(Script.START, SiteFile.read(file, Fixtures.PROFILES), false));
        script.scrape("vllm:num_requests_running 0");
        assertThat(role("a")).isEqualTo(Role.DECODE);
        assertThat(seen.get("a").subject().placement().labels())
                .isEqualTo(Map.of("pool", "chat", "host", "n1", "zone", "z"));
    }

    @Test
    void eachRankHasAFrameOfItsOwn() {
        String rank = """
                vllm:num_requests_running{engine="%1$d"} 4
                vllm:num_requests_waiting{engine="%1$d"} %2$d
                vllm:request_success_total{engine="%1$d"} %3$d
                vllm:cache_config_info{engine="%1$d",block_size="16",num_gpu_blocks="1000"} 1
                """;
        for (int second = 0; second < 4; second++) {
            script.after(1)
                    .scrape(rank.formatted(0, 0, 5 * second) + rank.formatted(1, 2 * second, 0))
                    .scrape("one", rank.formatted(0, 0, 0));
        }
        assertThat(seen.get("a").ranks())
                .allMatch(one -> one.subject().placement().rankOf().equals(Optional.of("a")))
                .extracting(
                        Observation::replica,
                        one -> one.frame().value(Signal.ARRIVALS),
                        one -> one.frame().value(Signal.QUEUE_AGE),
                        one -> one.frame().value(Signal.KV_CAPACITY))
                .containsExactly(tuple("a engine 0", 5.0, 0.0, 8000.0), tuple("a engine 1", 2.0, 2.0, 8000.0));
        assertThat(seen.get("one").ranks()).isEmpty();
        assertThat(script.snapshot().replicas()).extracting(ReplicaStatus::name).containsExactly("a", "one");
    }

    @Test
    void aRankThatCountsNoFinishedRequestsHasArrivalsFromItsAdmissions() {
        for (int second = 0; second < 2; second++) {
            script.after(1)
                    .scrape("sglang:num_queue_reqs{dp_rank=\"0\"} 0\nsglang:num_queue_reqs{dp_rank=\"1\"} " + 3 * second
                            + "\n"
                            + Script.histogram(
                                    "sglang:queue_time_seconds", "dp_rank=\"1\"", second, 1, 4 * second, 4 * second));
        }
        Observation rank = seen.get("a").ranks().get(1);
        assertThat(rank.replica()).isEqualTo("a rank 1");
        assertThat(rank.frame().value(Signal.ARRIVALS)).isEqualTo(7);
    }

    @Test
    void aPickersArrivalsIncludeWhatItQueuedAndRefused() {
        for (int second = 0; second < 3; second++) {
            script.after(1).scrape("""
                    llm_d_epp_flow_control_requests_total{outcome="Dispatched"} %1$d
                    llm_d_epp_flow_control_requests_total{outcome="EvictedTTL"} %2$d
                    llm_d_epp_request_total{model_name="alias",target_model_name="m"} %1$d
                    llm_d_epp_flow_control_queue_size{target_model_name="m"} %3$d
                    inference_extension_flow_control_queue_size{target_model_name="m"} %3$d""".formatted(20 * second, 3 * second, 10 * second));
        }
        assertThat(Stream.of(Kpi.ARRIVAL_RATE, Kpi.REJECTIONS, Kpi.WAITING).map(script::figure))
                .containsExactly(33.0, 3.0, 20.0);
        assertThat(seen.get("a").model()).isEqualTo("m");
        script.after(1).scrape("llm_d_epp_flow_control_pool_saturation 0.1");
        assertThat(script.figure(Kpi.WAITING)).isZero();
    }

    @Test
    void aRouterOfSeveralModelsIsOneRow() {
        for (int second = 0; second < 2; second++) {
            script.after(1).scrape("""
                    router_cpu_usage_percent 3
                    vllm:num_incoming_requests_total{model="x"} %1$d
                    vllm:num_incoming_requests_total{model="y"} %1$d""".formatted(4 * second));
        }
        assertThat(script.snapshot().replicas())
                .extracting(ReplicaStatus::engine, ReplicaStatus::model)
                .containsExactly(tuple("production-stack", ""));
        assertThat(script.figure(Kpi.ARRIVAL_RATE)).isEqualTo(8);
    }

    @ParameterizedTest
    @CsvSource({"-120, false, 0", "-120, true, 1", "1, false, 1"})
    void aProcessThatRanBesideTheLastOneIsNoRestart(int startedAt, boolean failedBetween, int restarts) {
        String page = "vllm:generation_tokens_total %d\nprocess_start_time_seconds %d";
        script.scrape(page.formatted(9000, Script.START / 1000 - 900)).after(1);
        if (failedBetween) {
            script.fail("a");
        }
        script.after(14).scrape(page.formatted(50, Script.START / 1000 + startedAt));
        assertThat(script.snapshot().events()).hasSize(restarts);
        assertThat(script.snapshot().replicas().get(0).warnings()).hasSize(1 - restarts);
    }

    @Test
    void aFleetCountsARequestOnceAndAllItsGpus(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("s.yaml"), """
                version: 1
                gpu-price: 3.6
                targets:
                  - {name: r, url: 'h:1'}
                  - {name: p, url: 'h:2', role: prefill, gpu-count: 2}
                  - {name: d, url: 'h:3', role: decode, gpu-count: 4}""");
        script.pipeline.accept(new Input.SiteChanged(Script.START, SiteFile.read(file, Fixtures.PROFILES), false));
        String engine = """
                vllm:num_requests_running 5
                vllm:num_requests_waiting %d
                vllm:request_success_total %d
                vllm:generation_tokens_total %d
                vllm:prefix_cache_queries_total %d
                vllm:prefix_cache_hits_total %d""";
        for (int t = 0; t < 5; t++) {
            script.after(1)
                    .scrape(
                            "r",
                            "llm_d_epp_flow_control_queue_size 100\nllm_d_epp_request_running 13\nllm_d_epp_request_duration_seconds_count "
                                    + 10 * t + "\nllm_d_epp_flow_control_requests_total{outcome=\"RejectedCapacity\"} "
                                    + 2 * t)
                    .scrape("p", engine.formatted(2, 10 * t, 10 * t, 1000 * t, 250 * t))
                    .scrape("d", engine.formatted(1, 10 * t, 900 * t, 1000 * t, 1000 * t));
        }
        Focus fleet = script.focus(Scope.FLEET, Duration.ofMinutes(2));
        assertThat(Stream.of(
                                Kpi.REQUEST_RATE,
                                Kpi.OUTPUT_TOKENS,
                                Kpi.RUNNING,
                                Kpi.WAITING,
                                Kpi.REJECTIONS,
                                Kpi.PREFIX_HIT_RATE,
                                Kpi.OUTPUT_TOKENS_PER_GPU)
                        .map(kpi -> fleet.now().get(kpi).figure()))
                .containsExactly(10.0, 900.0, 5.0, 103.0, 2.0, 0.25, 150.0);
        assertThat(fleet.partial(Kpi.OUTPUT_TOKENS)).isEmpty();
        assertThat(script.snapshot().replicas())
                .extracting(replica -> replica.withRole(replica.engine()))
                .containsExactly("llm-d router", "vllm prefill", "vllm decode");
    }

    @Test
    void ranksAndSettingsReachTheJson() {
        script.scrape("""
                vllm:num_requests_running{engine="0"} 1
                vllm:num_requests_running{engine="1"} 2
                vllm:cache_config_info{engine="0",enable_prefix_caching="True",gpu_memory_utilization="0.90"} 1""");
        JsonNode replica = JsonMapper.shared()
                .readTree(Json.line(SnapshotJson.of(script.snapshot())))
                .at("/replicas/0");
        assertThat(replica.path("settings"))
                .hasToString("{\"--enable-prefix-caching\":\"on\",\"--gpu-memory-utilization\":\"0.9\"}");
        assertThat(Stream.of("/role", "/ranks/1/name", "/ranks/1/kpis/running/value")
                        .map(path -> replica.at(path).asString()))
                .containsExactly("both", "a engine 1", "2");
    }

    @Test
    void aChangedSettingIsAnEventAndAWobbleOfTheKvPoolIsNone() {
        String page =
                "vllm:num_requests_running 0\nvllm:cache_config_info{enable_prefix_caching=\"%s\",kv_cache_size_tokens=\"%d\"} 1";
        script.scrape(page.formatted("True", 1000))
                .after(1)
                .scrape(page.formatted("True", 980))
                .after(1)
                .scrape("vllm:num_requests_running 0");
        assertThat(script.snapshot().events()).isEmpty();
        script.after(1).scrape(page.formatted("False", 500));
        assertThat(script.snapshot().events())
                .extracting(Event::text)
                .satisfiesExactly(
                        text -> assertThat(text).isEqualTo("--enable-prefix-caching changed from on to off"),
                        text -> assertThat(text).matches("KV capacity changed from 1.* to 500.*"));
    }

    @ParameterizedTest
    @CsvSource({"10.0.0.5, node-7", "127.0.0.1,"})
    void gpusGiveTheSizeAndUnlessTunnelledTheHost(String address, String host) {
        script.pipeline.accept(new Input.SiteChanged(
                Script.START,
                Fixtures.SITE.withTargets(Stream.of("a=%s:8000", "r=%s:9090", "dcgm=%s:9400")
                        .map(typed -> Target.parse(typed.formatted(address)))
                        .toList()),
                false));
        String gpu =
                "DCGM_FI_DEV_GPU_UTIL{gpu=\"%1$d\",UUID=\"GPU-00000000%1$d\",modelName=\"NVIDIA L4\",Hostname=\"node-7\"} 50\n";
        script.scrape("dcgm", gpu.formatted(0) + gpu.formatted(1))
                .scrape("r", "llm_d_epp_request_running 0")
                .scrape("vllm:num_requests_running 0");
        Placement placement = seen.get("a").subject().placement();
        assertThat(placement.label(Placement.SIZE)).contains("2 × NVIDIA L4");
        assertThat(placement.label(Placement.HOST)).isEqualTo(Optional.ofNullable(host));
    }

    @Test
    void storedFramesAddUpByTheSameRule() {
        List<Observation> prefill = new ArrayList<>();
        List<Observation> decode = new ArrayList<>();
        for (int t = 1; t <= 5; t++) {
            script.after(1)
                    .scrape("p", withConnector(10 * t, 10 * t, 0))
                    .scrape("d", withConnector(10 * t, 900 * t, 10 * t));
            prefill.add(seen.get("p"));
            decode.add(seen.get("d"));
        }
        HistoryReadings total = new HistoryReadings(Fixtures.SITE, new Span(Script.START, Script.START + 5000), 1000)
                .add(prefill, Share.PREFILL)
                .add(decode, Share.DECODE);
        assertThat(total.outputTokens()).isEqualTo(3600);
        assertThat(total.whole().get(Kpi.REQUEST_RATE).figure()).isEqualTo(10);
    }

    @Test
    void aFleetsTtftIsThatOfItsSlowestStage() {
        for (int t = 1; t <= 5; t++) {
            script.after(1)
                    .scrape(
                            "p",
                            withConnector(10 * t, 10 * t, 0) + "\n"
                                    + Script.histogram(
                                            "vllm:time_to_first_token_seconds",
                                            "engine=\"0\"",
                                            120 * t,
                                            1,
                                            0,
                                            20,
                                            10 * t,
                                            10 * t))
                    .scrape(
                            "d",
                            withConnector(10 * t, 900 * t, 10 * t) + "\n"
                                    + Script.histogram(
                                            "vllm:time_to_first_token_seconds",
                                            "engine=\"0\"",
                                            t,
                                            1,
                                            10 * t,
                                            20,
                                            10 * t,
                                            10 * t));
        }
        assertThat(script.focus(Scope.FLEET, Duration.ofMinutes(2))
                        .now()
                        .get(Kpi.TTFT)
                        .figure())
                .isEqualTo(12);
    }

    @Test
    void aPickersHealthChecksAndRepeatedTokenCountsAreLeftOut() {
        for (int t = 0; t < 2; t++) {
            script.after(1).scrape("""
                    inference_objective_request_duration_seconds_count{model_name="",target_model_name=""} %d
                    inference_objective_request_duration_seconds_count{model_name="m",target_model_name="m"} %d
                    inference_objective_output_tokens_sum{model_name="m",target_model_name="m"} %d""".formatted(3 * t, 5 * t, 500_000 * t));
        }
        assertThat(script.figure(Kpi.REQUEST_RATE)).isEqualTo(5);
        assertThat(script.whyMissing(Kpi.OUTPUT_TOKENS)).isEqualTo(Reading.Reason.NOT_EXPOSED);
    }
}

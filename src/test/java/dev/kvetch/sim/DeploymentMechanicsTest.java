package dev.kvetch.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Yaml;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Routers, roles, ranks, adapters and the API server, as the pages of metrics show them. */
class DeploymentMechanicsTest {
    private static final String TTFT = "vllm:time_to_first_token_seconds";
    private static final String QUEUE_TIME = "vllm:request_queue_time_seconds";
    private static final String RUNNING = "vllm:num_requests_running";
    private static final String KV_USAGE = "vllm:kv_cache_usage_perc";
    private static final String FINISHED = "vllm:request_success_total";
    private static final String GENERATED = "vllm:generation_tokens_total";
    private static final String BY_REASON = "vllm:num_requests_waiting_by_reason";

    private record Page(String text) {
        /** Over the series of this name whose labels hold the given text. */
        double sum(String name, String labels) {
            List<String> lines = text.lines()
                    .filter(line ->
                            (line.startsWith(name + "{") || line.startsWith(name + " ")) && line.contains(labels))
                    .toList();
            assertThat(lines).as("%s %s", name, labels).isNotEmpty();
            return lines.stream()
                    .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                    .sum();
        }

        double sum(String name) {
            return sum(name, "");
        }

        double mean(String histogram) {
            return sum(histogram + "_sum") / sum(histogram + "_count");
        }
    }

    private static SimulatedFleet fleet(String yaml) {
        return new SimulatedFleet(
                Scenario.read("test", Yaml.read("test", ("{variation: 0%, " + yaml + "}").getBytes(UTF_8))), 1, 0, 0);
    }

    private static Page page(SimulatedFleet fleet, int replica, double time) {
        return new Page(fleet.scrape(replica, time).orElseThrow());
    }

    private static Page router(SimulatedFleet fleet, double time) {
        return new Page(fleet.scrapeRouter(time).orElseThrow());
    }

    @Test
    void anOverloadWaitsInTheRouterUntilItExpires() {
        SimulatedFleet fleet = fleet("router: true, settings: {rate: 12, max-batch: 16}");
        Page early = router(fleet, 60);
        assertThat(early.sum("llm_d_epp_flow_control_queue_size")).isGreaterThan(300);
        assertThat(early.text()).doesNotContain("EvictedTTL");
        Page engine = page(fleet, 0, 60);
        assertThat(engine.sum("vllm:num_requests_waiting")).isLessThan(10);
        assertThat(early.mean("llm_d_epp_request_ttft_seconds")).isGreaterThan(8 * engine.mean(TTFT));
        assertThat(early.sum("llm_d_epp_request_total") - early.sum("llm_d_epp_request_running"))
                .isEqualTo(engine.sum(FINISHED));
        assertThat(router(fleet, 150).sum("llm_d_epp_flow_control_requests_total", "EvictedTTL"))
                .isPositive();
    }

    @Test
    void aRouterHoldsRequestsWhileNoReplicaIsUp() {
        SimulatedFleet fleet = fleet("router: true, faults: {at: 10, for: 20, settings: {down: true}}");
        assertThat(router(fleet, 29).sum("llm_d_epp_flow_control_queue_size")).isGreaterThan(20);
        assertThat(router(fleet, 29).sum("llm_d_epp_request_running")).isZero();
        assertThat(router(fleet, 45).sum("llm_d_epp_flow_control_queue_size")).isZero();
    }

    @Test
    void aPrefillReplicaMakesOneTokenAndTheDecodeReplicaFetchesThePrompt() {
        SimulatedFleet fleet = fleet("replicas: 2, prefill-replicas: 1, settings: {shared: 0%}");
        Page prefill = page(fleet, 0, 100);
        Page decode = page(fleet, 1, 100);
        assertThat(prefill.sum(GENERATED))
                .isEqualTo(prefill.sum(FINISHED, "length"))
                .isGreaterThan(150);
        assertThat(prefill.sum("vllm:nixl_xfer_time_seconds_count")).isZero();
        assertThat(prefill.sum(KV_USAGE)).isLessThan(0.02);
        assertThat(decode.sum("vllm:nixl_xfer_time_seconds_count")).isCloseTo(prefill.sum(FINISHED), within(2.0));
        assertThat(decode.sum("vllm:prompt_tokens_by_source_total", "local_compute"))
                .isEqualTo(decode.sum(TTFT + "_count"));
    }

    @Test
    void aSlowLinkIsQueueTimeOnTheDecodeReplicaAndHoldsBlocksOnThePrefillReplica() {
        SimulatedFleet fleet = fleet("replicas: 2, prefill-replicas: 1, settings: {shared: 0%, kv-link: 0.1}");
        Page decode = page(fleet, 1, 40);
        assertThat(decode.mean(QUEUE_TIME)).isGreaterThan(4);
        assertThat(decode.sum(BY_REASON, "deferred")).isGreaterThan(15);
        assertThat(decode.sum(BY_REASON, "capacity")).isZero();
        assertThat(page(fleet, 0, 40).sum(KV_USAGE)).isGreaterThan(0.05);
        assertThat(page(fleet, 0, 150).sum("vllm:nixl_num_kv_expired_reqs_total"))
                .isPositive();
        assertThat(page(fleet, 1, 150).sum("vllm:nixl_num_failed_transfers_total"))
                .isPositive();
        fleet.set(Knob.RATE, SimulatedFleet.ALL, 0);
        assertThat(page(fleet, 0, 250).sum(KV_USAGE) + page(fleet, 1, 250).sum(KV_USAGE))
                .isZero();
    }

    @Test
    void oneRankHangsWhileTheOthersGoOnAndARestartMendsIt() {
        SimulatedFleet fleet = fleet("ranks: 2, faults: {at: 30, for: 1h, rank: 1, settings: {stalled: true}}");
        Page before = page(fleet, 0, 31);
        Page after = page(fleet, 0, 60);
        assertThat(after.sum(GENERATED, "engine=\"1\"")).isPositive().isEqualTo(before.sum(GENERATED, "engine=\"1\""));
        assertThat(after.sum(GENERATED, "engine=\"0\"")).isGreaterThan(before.sum(GENERATED, "engine=\"0\""));
        assertThat(after.text()).doesNotContain("process_start_time_seconds");
        assertThat(after.text().lines().filter(line -> line.startsWith("#"))).doesNotHaveDuplicates();
        assertThat(fleet.scrapeGpus(60)).contains("gpu=\"1\"");
        Remedy.RESTART.apply(fleet, 0);
        assertThat(page(fleet, 0, 100).sum(GENERATED, "engine=\"1\"")).isPositive();
    }

    @Test
    void sglangSplitsOnlyItsSchedulersSeriesByRank() {
        Page page = page(fleet("engine: sglang, ranks: 2, settings: {adapters: 2, adapter-slots: 2}"), 0, 60);
        assertThat(page.sum("sglang:queue_time_seconds_count", "dp_rank=\"1\"")).isPositive();
        assertThat(page.sum("sglang:time_to_first_token_seconds_count"))
                .isCloseTo(page.sum("sglang:queue_time_seconds_count"), within(2.0));
        assertThat(page.sum("sglang:lora_pool_slots_total", "dp_rank=\"0\"")).isEqualTo(2);
    }

    @Test
    void moreAdaptersThanSlotsWaitBesideABatchWithRoom() {
        assertThat(page(fleet("settings: {adapters: 8, adapter-slots: 8}"), 0, 100)
                        .mean(QUEUE_TIME))
                .isLessThan(0.1);
        Page page = page(fleet("settings: {adapters: 8, adapter-slots: 2}"), 0, 100);
        assertThat(page.mean(QUEUE_TIME)).isGreaterThan(3);
        assertThat(page.sum(BY_REASON, "deferred")).isPositive();
        assertThat(page.sum(RUNNING)).isLessThan(32);
        assertThat(page.text())
                .containsPattern("running_lora_adapters=\"adapter-\\d,adapter-\\d\"")
                .doesNotContainPattern("running_lora_adapters=\"(adapter-\\d,){2}");
    }

    @Test
    void aBusyApiServerAddsToTtftButNotToQueueTime() {
        Page page = page(fleet("settings: {rate: 4, request-cpu: 300 ms}"), 0, 100);
        assertThat(page.sum("process_cpu_seconds_total")).isBetween(95.0, 100.0);
        assertThat(page.mean(TTFT)).isGreaterThan(3);
        assertThat(page.mean(QUEUE_TIME)).isLessThan(0.1);
        assertThat(page(fleet("settings: {rate: 4, request-cpu: 300 ms, api-cores: 8}"), 0, 100)
                        .mean(TTFT))
                .isLessThan(0.2);
    }

    @Test
    void leakedBlocksStayInUseOnAnIdleEngineUntilItRestarts() {
        SimulatedFleet fleet =
                fleet("settings: {kv-leak: 50%, kv-tokens: 40000}, faults: {at: 60, for: 1h, settings: {rate: 0}}");
        assertThat(page(fleet, 0, 100).sum(RUNNING)).isZero();
        assertThat(page(fleet, 0, 100).sum(KV_USAGE)).isBetween(0.3, 0.7);
        Remedy.RESTART.apply(fleet, 0);
        assertThat(page(fleet, 0, 120).sum(KV_USAGE)).isZero();
    }

    @Test
    void aReplicaThatIsDrainedFirstLosesNoRequest() {
        String down = "{at: 40, for: 10, replica: 0, settings: {down: true}}";
        assertThat(fleet("replicas: 2, faults: " + down).userLatency(0, 60).failed())
                .isPositive();
        assertThat(fleet("replicas: 2, faults: [{at: 20, for: 20, replica: 0, settings: {draining: true}}, " + down
                                + "]")
                        .userLatency(0, 60)
                        .failed())
                .isZero();
    }

    @Test
    void aBadRolloutShowsItsSettingUntilItIsRolledBack() {
        SimulatedFleet fleet = fleet("replicas: 2");
        assertThat(Remedy.ROLL_BACK.apply(fleet, 0)).contains("no setting was changed");
        InjectedFault.BAD_ROLLOUT.turn(true, fleet, 1);
        assertThat(page(fleet, 1, 60).text()).contains("enable_prefix_caching=\"False\"");
        assertThat(page(fleet, 1, 60).sum("vllm:prefix_cache_hits_total")).isZero();
        assertThat(Remedy.ROLL_BACK.apply(fleet, 0)).isEmpty();
        assertThat(fleet.scrape(0, 65)).isPresent();
        assertThat(fleet.scrape(1, 65)).isEmpty();
        assertThat(page(fleet, 1, 120).sum("vllm:prefix_cache_hits_total")).isPositive();
    }

    @Test
    void scrapingDoesNotAlterARun() {
        String yaml =
                "replicas: 4, prefill-replicas: 2, ranks: 2, router: true, settings: {kv-link: 0.2, request-cpu: 50 ms}";
        SimulatedFleet scraped = fleet(yaml);
        for (int scrape = 0; scrape < 160; scrape++) {
            scraped.advanceTo(0.37 * scrape);
        }
        assertThat(page(scraped, 3, 60).mean(TTFT))
                .isCloseTo(page(fleet(yaml), 3, 60).mean(TTFT), within(1e-6));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            replicas: 2, prefill-replicas: 2                 | one is left to decode
            replicas: 2, prefill-replicas: 1, engine: sglang | only as vLLM does
            ranks: 2, faults: {at: 1, for: 1, rank: 2}       | from 0 to 1
            settings: {kv-link: 0}                           | kv-link must be above 0
            """)
    void aFleetThatCannotRunIsRefused(String yaml, String reason) {
        assertThatThrownBy(() -> fleet(yaml))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(reason);
    }
}

package dev.kvetch.ingest.frames;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kvetch.Script;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.runtime.pipeline.PipelineEvent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Against a server that makes exactly 1000 tokens a second, and other things that engines and exporters really do. */
class FaultsTest {
    private final Script script = new Script();

    private static String page(Object tokens) {
        return "process_start_time_seconds 1700000000\nvllm:num_requests_running 4\nvllm:generation_tokens_total "
                + tokens;
    }

    private void serve(int from, int to) {
        IntStream.range(from, to).forEach(second -> script.after(1).scrape(page(1000 * second)));
    }

    private void assertExactAndWarned(String why) {
        assertThat(script.figure(Kpi.OUTPUT_TOKENS)).isCloseTo(1000, within(1e-6));
        assertThat(script.snapshot().incidents()).isEmpty();
        assertThat(script.snapshot().targets().get(0).warnings())
                .singleElement()
                .asString()
                .contains("left out", why);
    }

    @ParameterizedTest
    @CsvSource({"103000, went back", "NaN, not a number", "18446744073709551615, leapt"})
    void anOldPageOrABlankCounterIsLeftOut(String tokens, String why) {
        serve(100, 110);
        script.after(1).scrape(page(tokens));
        assertExactAndWarned(why);

        serve(111, 113);
        assertExactAndWarned(why);
    }

    @Test
    void anAnswerThatComesLateIsLeftOut() {
        serve(100, 110);
        script.after(4)
                .pipeline
                .accept(new Scrape.Body(Script.START + 14_000, "a", 3, (page(110_000) + "\n").getBytes(UTF_8)));
        assertExactAndWarned("came late");

        serve(114, 116);
        assertExactAndWarned("came late");
    }

    @Test
    void countersThatStayBackAreARestartAfterAll() {
        serve(100, 110);
        serve(0, 4);

        assertThat(script.snapshot().events()).extracting(Event::kind).containsExactly(Event.Kind.RESTART);
    }

    @Test
    void anEngineThatSleepsWithRequestsInItsBatchHasNotHung() {
        for (int second = 0; second < 40; second++) {
            script.after(1).scrape(page(5000) + "\nvllm:engine_sleep_state{sleep_state=\"awake\"} 0");
        }

        assertThat(script.snapshot().incidents()).isEmpty();
        assertThat(script.snapshot().replicas().get(0).health()).isEqualTo(Health.UNKNOWN);
        assertThat(script.snapshot().targets().get(0).warnings())
                .singleElement()
                .asString()
                .contains("sleep");
        assertThat(script.snapshot().replicas().get(0).state()).isEqualTo("Asleep");
        assertThat(script.after(1).fail("a").snapshot().replicas().get(0).state())
                .isNotEqualTo("Asleep");
        script.after(1).scrape(page(5000) + "\nvllm:engine_sleep_state{sleep_state=\"awake\"} 1");
        assertThat(script.snapshot().replicas().get(0).state()).isNotEqualTo("Asleep");
    }

    @Test
    void targetsPastTheLimitAreNotDroppedInSilence() {
        script.pipeline.accept(new Input.Discovered(Script.START, "file", "file", 5001, List.of(), List.of()));

        assertThat(script.snapshot().targets())
                .singleElement()
                .satisfies(target ->
                        assertThat(target.problem().orElseThrow().message()).contains("5001", "first 5000"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            dynamo_component_uptime_seconds 9;sglang:num_running_reqs 1 | --max-running-requests
            dynamo_component_uptime_seconds 9;vllm:num_requests_running 1 | --max-num-seqs
            nv_inference_request_success{model="m"} 1;vllm:prompt_tokens_total{model="m",version="1"} 1 | max_num_seqs in model.json
            nv_trt_llm_request_metrics{model="m",request_type="active"} 1 | config.pbtxt
            ray_vllm_num_requests_running 1 | max_num_seqs in engine_kwargs
            nv_inference_request_success{model="m"} 1 | none
            """)
    void adviceNamesTheSettingOfTheEngineThatRuns(String series, String words) {
        List<Subject> subjects = new ArrayList<>();
        script.pipeline.listen(event -> {
            if (event instanceof PipelineEvent.Observed observed) {
                subjects.add(observed.observation().subject());
            }
        });
        script.scrape(series.replace(';', '\n'));

        assertThat(subjects.get(0).remedies().getOrDefault(Cause.LOAD, "none")).contains(words);
    }

    @ParameterizedTest
    @ValueSource(strings = {"processor_hot", "vr_thermal", "hbm_thermal"})
    void eachThermalLimitOfAnAmdCardIsThrottling(String limit) {
        script.scrape(Stream.of("socket_thermal", "hbm_thermal", "vr_thermal", "processor_hot", "ppt")
                .map(name -> "gpu_violation_" + name + "_residency_percentage{gpu_id=\"0\"} "
                        + (name.equals(limit) ? 40 : 0))
                .collect(Collectors.joining("\n")));

        assertThat(script.snapshot()
                        .gpus()
                        .get(0)
                        .readings()
                        .get(Kpi.GPU_THROTTLE)
                        .figure())
                .isEqualTo(32);
    }

    @Test
    void theCountersFileNamesNoFieldThatStopsAnExporter() throws IOException {
        assertThat(Files.readAllLines(Path.of("packaging/dcgm/kvetch-counters.csv")).stream()
                        .filter(line -> !line.startsWith("#")))
                .anyMatch(line -> line.startsWith("DCGM_FI_DEV_CLOCKS_EVENT_REASONS,"))
                .noneMatch(line -> line.contains("CLOCK_THROTTLE_REASONS"));
    }

    @Test
    void aModelThatAClientMistypedIsNoReplica() {
        script.scrape(
                "dynamo_frontend_requests_total{model=\"m\"} 5\ndynamo_frontend_requests_total{model=\"unknown_model\"} 1");

        assertThat(script.snapshot().replicas())
                .extracting(ReplicaStatus::model)
                .containsExactly("m");
    }

    @Test
    void theQueuesThatAWildcardMatchesAreAllCountedAndAllNamed() {
        script.scrape(Stream.of(
                        "num_running_reqs 1",
                        "num_queue_reqs 2",
                        "num_prefill_bootstrap_queue_reqs 30",
                        "num_prefill_inflight_queue_reqs 400",
                        "num_decode_prealloc_queue_reqs 0",
                        "num_decode_transfer_queue_reqs 0")
                .map(line -> "sglang:" + line.replace(" ", "{engine_type=\"prefill\"} "))
                .collect(Collectors.joining("\n")));

        assertThat(script.figure(Kpi.WAITING)).isEqualTo(432);
        assertThat(script.snapshot()
                        .replicas()
                        .get(0)
                        .sources()
                        .of(Kpi.WAITING)
                        .orElseThrow()
                        .promql())
                .contains("num_prefill_bootstrap_queue_reqs", "num_prefill_inflight_queue_reqs");
    }

    @Test
    void anOldPageRightAfterAFailedScrapeIsLeftOut() {
        serve(100, 110);
        script.after(1).fail("a");
        script.after(1).scrape(page(103_000));
        serve(112, 114);
        assertExactAndWarned("went back");
    }

    @Test
    void anOldPageFromAServerThatGivesNoStartTimeIsLeftOut() {
        IntStream.range(100, 114)
                .map(second -> second == 110 ? 103 : second)
                .forEach(second -> script.after(1).scrape(page(1000 * second).replaceFirst(".*\n", "")));
        assertExactAndWarned("went back");
    }

    @Test
    void withNoStartTimeCountersThatBeginAgainAreARestartAtOnce() {
        IntStream.of(100, 101, 102, 1)
                .forEach(second -> script.after(1).scrape(page(1000 * second).replaceFirst(".*\n", "")));
        assertThat(script.snapshot().events()).extracting(Event::kind).containsExactly(Event.Kind.RESTART);
    }

    @Test
    void twoLateAnswersInARowAreBothLeftOut() {
        serve(100, 110);
        for (int asked : new int[] {110, 113}) {
            script.after(3)
                    .pipeline
                    .accept(new Scrape.Body(
                            Script.START + 1000L * (asked - 97), "a", 2, (page(1000 * asked) + "\n").getBytes(UTF_8)));
        }
        assertExactAndWarned("came late");
        serve(116, 118);
        assertExactAndWarned("came late");
    }

    @ParameterizedTest
    @CsvSource({"900000, false", "81559, true"})
    void aCardUsesNoMoreMemoryThanItHas(int used, boolean shown) {
        script.scrape("DCGM_FI_DEV_FB_USED{UUID=\"GPU-1\"} " + used + "\nDCGM_FI_DEV_FB_TOTAL{UUID=\"GPU-1\"} 81559");
        Readings card = script.snapshot().gpus().get(0).readings();
        assertThat(List.of(Kpi.GPU_MEMORY_USED, Kpi.GPU_MEMORY_USAGE))
                .allMatch(kpi -> card.get(kpi) instanceof Reading.Missing != shown);
    }
}

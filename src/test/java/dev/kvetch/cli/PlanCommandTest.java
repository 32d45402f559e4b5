package dev.kvetch.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.kvetch.Fixtures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class PlanCommandTest {
    /** The first three minutes of a real vLLM whose KV cache holds 20,000 tokens. */
    private static final String KV_BOUND =
            Fixtures.resource("capacity/a100-kv.jsonl.gz").toString();

    private static void assertHolds(JsonNode estimate, double truth, double percent) {
        assertThat(estimate.path("value").asDouble()).isCloseTo(truth, withinPercentage(percent));
        assertThat(truth)
                .isBetween(
                        estimate.path("low").asDouble(), estimate.path("high").asDouble());
    }

    @Test
    void itPredictsWhatARealServerThenDid() {
        JsonNode longer = Run.of(
                        "plan",
                        KV_BOUND,
                        "--json",
                        "--max-batch=96",
                        "--rate=1.85",
                        "--prompt-tokens=1963",
                        "--output-tokens=165")
                .json()
                .path("what_if");
        assertHolds(longer.at("/itl/mean"), 0.0232, 10);
        assertHolds(longer.at("/ttft/mean"), 0.533, 25);
        assertThat(longer.path("extrapolated").asBoolean()).isTrue();
        JsonNode flooded = Run.of(
                        "plan", KV_BOUND, "--json", "--rate=10", "--prompt-tokens=1207", "--output-tokens=160")
                .json()
                .path("what_if");
        assertHolds(flooded.path("max_rate"), 4.96, 10);
        assertThat(flooded.path("limit").asString()).isEqualTo("kv-cache");
        assertThat(flooded.path("replicas_needed").asInt()).isEqualTo(3);
    }

    @Test
    void onARealH100ItPredictsTheHighestRateFromTheMinutesBefore(@TempDir Path folder) throws Exception {
        Path recording = Fixtures.unpacked(
                Fixtures.shared("traces/gpu/h100-overload-new-replica.jsonl.xz"), folder.resolve("h100.jsonl"));
        long began = JsonMapper.shared()
                .readTree(Files.readAllLines(recording).get(0))
                .path("t")
                .asLong();
        // From 220 to 500 s it was flooded, and ended 7.8 requests a second.
        assertHolds(
                Run.of(
                                "plan",
                                recording.toString(),
                                "--json",
                                "--to",
                                String.valueOf(began + 160_000),
                                "--hit-rate",
                                "5%")
                        .json()
                        .at("/what_if/max_rate"),
                7.8,
                10);
    }

    private static JsonNode story(String name, Path folder) throws Exception {
        Path recording = Fixtures.unpacked(
                Fixtures.shared("traces/stories/" + name + ".jsonl.xz"), folder.resolve("story.jsonl"));
        return Run.of("plan", recording.toString(), "--json").json().path("what_if");
    }

    @Test
    void aSlowDeviceHeadsTheAnswerAndStillShowsItsCap(@TempDir Path folder) throws Exception {
        JsonNode answer = story("double-a", folder);
        assertThat(answer.path("summary").asString()).startsWith("Without the fault of vllm-0: ");
        assertThat(answer.at("/max_batch/value").asInt()).isEqualTo(24);
    }

    @Test
    void anOverloadAtTheEndIsNotAveragedAway(@TempDir Path folder) throws Exception {
        assertThat(story("creep-load-a", folder).path("summary").asString())
                .startsWith("The load of the busiest minute");
    }

    @Test
    void theEndsOfWhatCanBeAskedGetAnAnswer() {
        JsonNode answer = Run.of("plan", KV_BOUND, "--json", "--rate=1000000", "--output-tokens=1")
                .json()
                .path("what_if");
        assertThat(answer.path("summary").asString()).startsWith("This load is more than can be served");
        assertThat(answer.at("/ttft/mean").has("missing")).isTrue();
        assertThat(answer.path("breaks_first").asString()).isNotEqualTo("itl");
    }

    @Test
    void itSaysWhenTheDataCannotAnswer() {
        JsonNode early =
                Run.of("plan", KV_BOUND, "--json", "--last", "10s").json().path("what_if");
        assertThat(early.at("/slo_rate/missing").asString()).isEqualTo("warming-up");
        assertThat(early.path("replicas_needed").isNull()).isTrue();
        assertThat(Run.of("plan", Fixtures.resource("cases/pd-healthy.jsonl.gz").toString())
                        .out())
                .contains("Prefill and decode run in separate pools");
    }

    @Test
    void anEngineThatCountsNoRequestsAnswersOnceItIsToldTheLengths() {
        String recording =
                Fixtures.shared("traces/llamacpp/llamacpp-02.jsonl.gz").toString();
        assertThat(Run.of("plan", recording).out()).contains("has to give the lengths");
        assertThat(Run.of(
                                "plan",
                                recording,
                                "--json",
                                "--rate",
                                "0.1",
                                "--prompt-tokens",
                                "100",
                                "--output-tokens",
                                "50")
                        .json()
                        .at("/what_if/itl/mean/value")
                        .asDouble())
                .as("it took 11 ms a token")
                .isBetween(0.009, 0.013);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--replicas=-1 | --replicas: that leaves none of the 1 replica",
                "--rate=fast | --rate: \"fast\" is not a number",
                "--model=other | there is no such model, only \"standin-8b\"",
                "--last=fortnight | --last: \"fortnight\" is not a duration"
            })
    void aWrongQuestionNamesItsFlag(String flag, String message) {
        Run run = Run.of("plan", KV_BOUND, flag);
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(message);
    }

    @Test
    void withNoHistoryItSaysWhatElseToGive() {
        assertThat(List.of(Run.of("plan"), Run.of("review"))).allSatisfy(run -> {
            assertThat(run.status()).isEqualTo(1);
            assertThat(run.err()).contains("history holds nothing; name a recording");
        });
    }
}

package dev.kvetch.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Details;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.observation.Event;
import dev.kvetch.present.json.IncidentJson;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.storage.recording.RecordingReader;
import java.io.IOException;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Synthetic recordings made from public reports and engine source. The README beside them names each origin. */
class FieldCasesTest {

    private record Result(long start, List<Incident> raised) {}

    private static Result diagnose(String name) throws IOException {
        Pipeline pipeline = new Pipeline(Fixtures.PROFILES, Fixtures.SITE, false);
        LongSummaryStatistics times = new LongSummaryStatistics();
        RecordingReader.read(Fixtures.resource("cases/" + name + ".jsonl.gz"), input -> {
            times.accept(input.time());
            pipeline.accept(input);
        });
        return new Result(
                times.getMin(),
                pipeline.review().stream()
                        .filter(incident -> incident.severity() != Severity.INFO)
                        .toList());
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            # case              | cause         | root     | onset, and deadline, in seconds | words
            adapter-slots       | ADAPTER_SLOTS | vllm-a   |  58 | 110 | Raise --max-loras
            front-end           | FRONT_END     | vllm-a   |  58 | 110 | More GPUs will not help
            kv-leak             | KV_LEAK       | vllm-a   |  53 | 200 | held by no running request
            kv-transfer         | KV_TRANSFER   | vllm-1   |  75 | 135 | takes 3.2 s
            new-replica-starved | ROUTING_SKEW  | vllm-a   |  40 | 100 | as to its peers
            pd-prefill-full     | LOAD          | vllm-0   |  80 | 140 | times as fast
            pd-queues           | KV_TRANSFER   | decode-a |  58 | 110 | from prefill to decode
            rank-hung           | STALL         | vllm-a   |  54 |  96 | vllm-a engine 2
            rank-imbalance      | ROUTING_SKEW  | vllm-a   |  58 | 110 | vllm-a engine 1
            router-herding      | ROUTING_SKEW  | vllm-c   |  54 | 106 | Uneven routing
            router-queue        | LOAD          | epp      |  72 | 132 | Overload on the pool behind epp
            scaled-in           | LOAD          | vllm-a   |  56 | 116 | The pool has lost vllm-b
            scheduler-deadlock  | STALL         | vllm-a   |  60 | 107 | none runs
            sglang-long-prefill | PREFILL_STALL | sgl-b    |  63 | 123 | huge prompts
            sglang-refusals     | LOAD          | sglang-0 |  70 | 130 | refuses the rest
            vllm-shedding       | LOAD          | vllm-0   |  70 | 130 | 65% of requests
            """)
    void isOneIncidentWithItsCauseInTime(String name, Cause cause, String root, int onset, int deadline, String words)
            throws IOException {
        Result result = diagnose(name);
        assertThat(result.raised()).singleElement().satisfies(incident -> {
            assertThat(incident.cause()).isEqualTo(cause);
            assertThat(incident.sources()).contains(root);
            assertThat(incident.opened() - result.start()).isGreaterThanOrEqualTo(onset * 1000L);
            assertThat(incident.verdicts())
                    .anyMatch(verdict -> verdict.cause() == cause
                            && verdict.severity() != Severity.INFO
                            && verdict.at() - result.start() <= deadline * 1000L);
            IncidentJson json = IncidentJson.of(incident);
            assertThat(json.summary() + json.actions()).contains(words);
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"abort-stale-gauge", "pd-healthy", "scrape-balanced", "sglang-idle", "sglang-non-streaming"})
    void aHealthyDeploymentRaisesNothing(String name) throws IOException {
        assertThat(diagnose(name).raised()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "sglang-long-prefill, STALL",
        "pd-prefill-full, ROUTING_SKEW",
        "kv-transfer, LOAD",
        "kv-leak, KV_PRESSURE"
    })
    void itsLookAlikeIsNeverNamed(String name, Cause wrong) throws IOException {
        assertThat(diagnose(name).raised())
                .flatExtracting(Incident::verdicts)
                .extracting(Incident.Verdict::cause)
                .isNotEmpty()
                .doesNotContain(wrong);
    }

    @Test
    void aQueueIsOverloadUntilTheNewReplicaIsReadyAndGetsNothing() throws IOException {
        Result result = diagnose("new-replica-starved");
        assertThat(result.raised().get(0).details().chapters())
                .extracting(Details.Chapter::cause)
                .containsExactly(Cause.LOAD, Cause.ROUTING_SKEW);
        assertThat(result.raised().get(0).details().chapters().get(1).at() - result.start())
                .isGreaterThanOrEqualTo(76_000);
    }

    @Test
    void theCostCountsStreamsThatWereRefusedWithStatus200() throws IOException {
        // Between the first symptom and the end, responses outnumber first tokens by a little over a thousand.
        assertThat(diagnose("sglang-refusals").raised().get(0).details().cost().refused())
                .isBetween(950L, 1150L);
    }

    @Test
    void aScaleInThatNoDiscoveryReportsIsOnTheTimeline() throws IOException {
        assertThat(diagnose("scaled-in").raised().get(0).details().changes())
                .extracting(Event::placed)
                .containsExactly("vllm-b: Dropped out of its pool");
    }
}

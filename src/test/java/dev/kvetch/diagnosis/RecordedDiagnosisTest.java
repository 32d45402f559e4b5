package dev.kvetch.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.storage.recording.RecordingReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Incidents recorded from real servers. */
class RecordedDiagnosisTest {
    private static List<Incident> diagnose(Path trace, long from, long until) throws IOException {
        Pipeline pipeline = new Pipeline(Fixtures.PROFILES, Fixtures.SITE, false);
        RecordingReader.read(trace, scrape -> {
            if (scrape.time() >= from && scrape.time() <= until) {
                pipeline.accept(scrape);
            }
        });
        return pipeline.review();
    }

    private static List<Incident> diagnose(String name) throws IOException {
        return diagnose(Fixtures.resource("traces/" + name + ".jsonl.gz"), 0, Long.MAX_VALUE);
    }

    private static void check(Path folder) throws IOException {
        List<String> truths = Files.readAllLines(folder.resolve("truth.jsonl"));
        assertThat(truths).isNotEmpty();
        for (String line : truths) {
            JsonNode truth = JsonMapper.shared().readTree(line);
            String cause = truth.path("cause").asString();
            List<Incident.Verdict> verdicts =
                    diagnose(folder.resolve(truth.path("trace").asString()), 0, Long.MAX_VALUE).stream()
                            .flatMap(incident -> incident.verdicts().stream())
                            .filter(verdict -> verdict.severity() != Severity.INFO
                                    && !(cause.equals("restart") && verdict.cause() == Cause.UNREACHABLE))
                            .toList();
            assertThat(verdicts.stream().map(verdict -> verdict.cause().id()).distinct())
                    .as(line)
                    .isEqualTo(cause.equals("none") ? List.of() : List.of(cause));
            assertThat(verdicts)
                    .as(line)
                    .allMatch(verdict -> verdict.at() >= truth.path("onset").asLong());
        }
    }

    @Test
    void theClassicChainsAreNamedAndHealthyTrafficRaisesNothing() throws IOException {
        check(Fixtures.resource("traces"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"vllm", "llamacpp"})
    void everySharedRecordingIsRight(String engine) throws IOException {
        check(Fixtures.shared("traces/" + engine));
    }

    @Test
    void theChainHasItsEvidenceAndTheEnginesOwnFlag() throws IOException {
        Explanation why = diagnose("vllm-07").get(0).explanation();
        assertThat(why.chain())
                .extracting(Explanation.Link::kpi)
                .containsExactly(Kpi.OUTPUT_LENGTH, Kpi.RUNNING, Kpi.KV_USAGE, Kpi.PREEMPTIONS, Kpi.WAITING, Kpi.TTFT);
        assertThat(why.chain()).allMatch(link -> link.worst() > link.before());
        assertThat(why.ruledOut()).extracting(Explanation.Note::cause).contains(Cause.LOAD, Cause.LONG_PROMPTS);
        assertThat(IncidentWording.sentences(why).actions().get(1)).contains("--gpu-memory-utilization (now 0.43)");
    }

    @Test
    void verdictsNeverUseLaterData() throws IOException {
        List<Incident.Verdict> all = diagnose("vllm-03").get(0).verdicts();
        assertThat(diagnose(
                                Fixtures.resource("traces/vllm-03.jsonl.gz"),
                                0,
                                all.get(0).at() + 1)
                        .get(0)
                        .verdicts())
                .isEqualTo(all.subList(0, 1));
    }

    @Test
    void withoutAHealthyPastItIsNeverHighlyConfident() throws IOException {
        assertThat(diagnose(Fixtures.resource("traces/vllm-03.jsonl.gz"), 1798176290695L + 15_000, Long.MAX_VALUE))
                .singleElement()
                .satisfies(incident -> {
                    assertThat(incident.cause()).isEqualTo(Cause.LOAD);
                    assertThat(incident.explanation().confidence()).isNotEqualTo(Explanation.Confidence.HIGH);
                    assertThat(incident.explanation().caveats()).containsExactly(Condition.NOT_SEEN_HEALTHY);
                });
    }

    @Test
    void withNoCountersNoCauseThatNeedsThemIsRuledOut() throws IOException {
        Pipeline pipeline = new Pipeline(Fixtures.PROFILES, Fixtures.SITE, false);
        List<Explanation> told = new ArrayList<>();
        for (String trace : List.of("vllm-03", "vllm-07")) {
            RecordingReader.read(Fixtures.resource("traces/" + trace + ".jsonl.gz"), scrape -> {
                String gauges = new String(((Scrape.Body) scrape).text(), StandardCharsets.UTF_8)
                        .lines()
                        .filter(line -> !line.matches("(# \\w+ )?[\\w:]+_(total|bucket|sum|count|created)[{ ].*"))
                        .collect(Collectors.joining("\n", "", "\n"));
                pipeline.accept(new Scrape.Body(scrape.time(), trace, 0, gauges.getBytes(StandardCharsets.UTF_8)));
                pipeline.incidents().forEach(incident -> told.add(incident.explanation()));
            });
        }
        // The KV gauge is enough to rule out KV pressure.
        assertThat(told)
                .flatExtracting(Explanation::ruledOut)
                .extracting(Explanation.Note::cause)
                .containsOnly(Cause.KV_PRESSURE);
        assertThat(told)
                .flatExtracting(Explanation::notChecked)
                .extracting(Explanation.Note::cause)
                .contains(
                        Cause.RESTART,
                        Cause.LOAD,
                        Cause.BANDWIDTH,
                        Cause.STALL,
                        Cause.ERRORS,
                        Cause.LONG_PROMPTS,
                        Cause.CACHE_MISS);
    }

    @Test
    void aFactNamesItsReplicaAndTheSpansThatItCompares() throws IOException {
        Incident incident = diagnose("vllm-07").get(0);
        assertThat(incident.explanation().story().get(0)).isInstanceOfSatisfying(Fact.Moved.class, moved -> {
            assertThat(moved.quantity()).isEqualTo(Kpi.OUTPUT_LENGTH);
            assertThat(moved.now().part()).isEqualTo(incident.source());
            assertThat(moved.now().value()).isGreaterThan(moved.before().value());
            assertThat(moved.before().span().to()).isLessThan(incident.opened());
            assertThat(moved.now().span().to()).isGreaterThanOrEqualTo(incident.opened());
            assertThat(moved.now().span().length().toSeconds()).isBetween(9L, 41L);
        });
    }
}

package dev.kvetch.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kvetch.Fixtures;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.incident.Details;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.runtime.pipeline.PipelineEvent;
import dev.kvetch.storage.recording.RecordingReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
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
        assertThat(why.chain())
                .allMatch(link -> link.worst().value() > link.before().value());
        assertThat(why.ruledOut()).extracting(Explanation.Note::cause).contains(Cause.LOAD, Cause.LONG_PROMPTS);
        assertThat(IncidentWording.sentences(why).actions().get(1)).contains("--gpu-memory-utilization (now 0.43)");
    }

    @Test
    void theRestartThatMendsAnIncidentIsALaterChapter() throws IOException {
        Pipeline pipeline = new Pipeline(Fixtures.PROFILES, Fixtures.SITE, false);
        RecordingReader.read(Fixtures.resource("traces/vllm-07.jsonl.gz"), pipeline::accept);
        long end = pipeline.latestTime();
        AtomicLong now = new AtomicLong(end);
        for (int second = 0; second < 10; second++) {
            pipeline.accept(new Scrape.Failure(
                    now.addAndGet(1000),
                    "vllm-0",
                    0,
                    new Problem(Problem.Kind.UNREACHABLE, "connection refused", ""),
                    ""));
        }
        assertThat(pipeline.incidents())
                .extracting(IncidentWording::headline)
                .containsExactly("KV cache pressure on vllm-0: it has stopped answering");
        RecordingReader.read(
                Fixtures.resource("traces/vllm-09.jsonl.gz"),
                healthy -> pipeline.accept(
                        new Scrape.Body(now.addAndGet(1000), "vllm-0", 0, ((Scrape.Body) healthy).text())));

        assertThat(pipeline.review()).singleElement().satisfies(incident -> {
            assertThat(incident.state()).isNotEqualTo(Incident.State.OPEN);
            assertThat(incident.verdicts()).extracting(Incident.Verdict::cause).containsOnly(Cause.KV_PRESSURE);
            assertThat(incident.details().chapters())
                    .extracting(Details.Chapter::cause)
                    .containsExactly(Cause.KV_PRESSURE, Cause.UNREACHABLE, Cause.RESTART);
            assertThat(incident.explanation().ruledOut())
                    .extracting(Explanation.Note::cause)
                    .doesNotContain(Cause.RESTART);
            assertThat(incident.outages("vllm-0", now.get())).containsExactly(new Span(end + 3000, end + 11_000));
        });
    }

    @Test
    void eachFigureOfAChainCanBeWorkedOutAgainFromItsSpan() throws IOException {
        Pipeline pipeline = new Pipeline(Fixtures.PROFILES, Fixtures.SITE, false);
        List<Frame> frames = new ArrayList<>();
        pipeline.listen(event -> {
            if (event instanceof PipelineEvent.Observed observed) {
                frames.add(observed.observation().frame());
            }
        });
        RecordingReader.read(Fixtures.resource("traces/vllm-08.jsonl.gz"), pipeline::accept);

        assertThat(pipeline.review().get(0).explanation().chain())
                .hasSizeGreaterThan(2)
                .allSatisfy(link -> {
                    for (Fact.Figure figure : List.of(link.before(), link.now(), link.worst())) {
                        Frame span = Frame.over(frames.stream()
                                .filter(frame -> figure.span().holds(frame.time())
                                        || frame.time() == figure.span().to())
                                .toList());
                        Signal signal = link.kpi().signal().orElseThrow();
                        double again = link.stat() == Stat.MEAN && signal.kind() == Signal.Kind.DISTRIBUTION
                                ? span.distribution(signal).mean()
                                : new WindowStats(span, Map.of())
                                        .figure(link.kpi(), link.stat(), Fixtures.SITE.percentiles());
                        assertThat(figure.part()).isEqualTo("vllm-0");
                        assertThat(figure.value())
                                .as(link.toString())
                                .isCloseTo(again, within(link.kpi().unit() == Unit.COUNT ? 0.5 : 1e-9));
                    }
                });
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
        List<Explanation> told = new ArrayList<>();
        for (String trace : List.of("vllm-03", "vllm-07")) {
            Pipeline pipeline = new Pipeline(Fixtures.PROFILES, Fixtures.SITE, false);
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

package dev.kvetch.capacity.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kvetch.Fixtures;
import dev.kvetch.config.site.SweepPlan;
import dev.kvetch.config.site.Target;
import dev.kvetch.config.workload.BodyFields;
import dev.kvetch.config.workload.Workload;
import dev.kvetch.diagnosis.triage.BottleneckJudge;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Recorded;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.model.result.Delivered;
import dev.kvetch.model.result.LoadKind;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.RequestFailure;
import dev.kvetch.model.result.SweepRequest;
import dev.kvetch.model.result.SweepStep;
import dev.kvetch.model.result.SweepTerms;
import dev.kvetch.model.result.Waterfall;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.probe.LoadStep;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Steps of 20 s, made of requests with known times. */
class StepJudgeTest {
    private static final long ORIGIN = 1_800_000_000_000L;

    private final EngineFrames engineFrames = new EngineFrames(replica -> true, 0);

    private static final SweepRequest.Asked ASKED = new SweepRequest.Asked("p.jsonl, line 7", 1, 1, 1000, 10);

    private static LoadStep.Sample failed(double due, Optional<RequestFailure> why) {
        return new LoadStep.Sample(ASKED, 0, due, new double[0], due, 0, 0, 0, false, "", why);
    }

    private static LoadStep.Sample delivering(double due, int prompt, int output, String finish) {
        LoadStep.Sample usual = request(due, 0.11);
        return new LoadStep.Sample(
                ASKED, 0, due, usual.chunks(), usual.end(), output, prompt, 0, false, finish, Optional.empty());
    }

    /** Ten tokens, 50 ms apart. */
    private static LoadStep.Sample request(double due, double ttft) {
        return new LoadStep.Sample(
                ASKED,
                0,
                due,
                IntStream.range(0, 10).mapToDouble(i -> due + ttft + 0.05 * i).toArray(),
                due + ttft + 0.45,
                10,
                1000,
                0,
                false,
                "length",
                Optional.empty());
    }

    private static List<LoadStep.Sample> fourASecond(DoubleFunction<LoadStep.Sample> request) {
        return IntStream.range(0, 100).mapToObj(i -> request.apply(i / 4.0)).toList();
    }

    private SweepStep judge(List<LoadStep.Sample> samples, double clientDelay) {
        SweepPlan plan = new SweepPlan(
                Target.parse("a:1"),
                null,
                new Workload.Generated(1000, 10, 0),
                BodyFields.NONE,
                1,
                LoadKind.RATE,
                List.of(),
                4,
                Duration.ofSeconds(5),
                Duration.ofSeconds(20),
                SweepTerms.of("", Fixtures.SITE.slo(), OptionalDouble.empty()));
        return new StepJudge(
                        plan,
                        new LoadStep.Result(ORIGIN, 5, 25, samples, clientDelay, false),
                        BottleneckJudge::isOutOfCache)
                .judge(4, engineFrames);
    }

    private void engine(double tokensASecond, double hitRate, boolean restarts) {
        for (int second = 1; second <= 25; second++) {
            observe(new Frame.Builder(ORIGIN + 1000L * second, 1)
                    .restarted(restarts && second == 9)
                    .set(Signal.RUNNING, 2)
                    .set(Signal.WAITING, 0)
                    .set(Signal.OUTPUT_TOKENS, tokensASecond)
                    .set(Signal.PREFIX_QUERIES, 4000)
                    .set(Signal.PREFIX_HITS, 4000 * hitRate));
        }
    }

    private void observe(Frame.Builder frame) {
        engineFrames.observed(new Observation(
                new Subject(
                        "a",
                        "a",
                        "",
                        "",
                        "",
                        "m",
                        List.of(),
                        Optional.empty(),
                        List.of(),
                        Map.of(),
                        Map.of(),
                        Map.of(Signal.OUTPUT_TOKENS, Recorded.STEP),
                        Map.of(),
                        Placement.UNKNOWN),
                frame.build()));
    }

    @Test
    void aCleanStepGivesItsRatesAndNoDoubt() {
        engine(40, 0.02, false);
        SweepStep step = judge(fourASecond(due -> request(due, 0.11)), 0.001);
        assertThat(new double[] {step.requestRate(), step.goodput(), step.tokenRate(), step.inFlight()})
                .containsExactly(new double[] {4, 4, 40, 2.24}, within(0.01));
        assertThat(step.breaches()).isEmpty();
        assertThat(step.doubts()).isEmpty();
    }

    @Test
    void failuresAndSlowRequestsCountAgainstGoodput() {
        SweepStep step = judge(
                fourASecond(due -> due % 1 == 0
                        ? failed(due, Optional.of(RequestFailure.of("HTTP 429")))
                        : request(due, due % 1 == 0.5 ? 1.51 : 0.11)),
                0);
        assertThat(new double[] {step.requestRate(), step.goodput()})
                .containsExactly(new double[] {3, 2}, within(0.01));
        assertThat(step.breaches())
                .containsExactly("20 of 80 requests failed (HTTP 429)", "TTFT p95 was 1.5 s, past 1 s");
    }

    @Test
    void anEngineThatDiesOrRefusesAPromptSpoilsAStep() {
        engine(40, 0, false);
        engineFrames.scrapeFailed("a", ORIGIN + 24_000, 0);
        ProbeResult refused = new ProbeResult(
                0,
                0,
                "",
                Waterfall.NONE,
                List.of(),
                0,
                OptionalInt.empty(),
                OptionalInt.empty(),
                0,
                0,
                Optional.empty(),
                Optional.empty(),
                List.of());
        LoadStep.PlannedRequest order = new LoadStep.PlannedRequest(null, null, ASKED, 0, answer -> {});
        assertThat(order.failure(refused)).contains(RequestFailure.of("the answer had no output"));
        assertThat(judge(
                                fourASecond(due -> due == 9
                                        ? failed(
                                                due,
                                                order.failure(refused.failing(new RequestFailure(
                                                        RequestFailure.Kind.INVALID_REQUEST, "HTTP 400: too long"))))
                                        : request(due, 0.11)),
                                0)
                        .doubts())
                .extracting(SweepStep.Doubt::text)
                .containsExactly(
                        "the engine stopped answering, and may have died",
                        "p.jsonl, line 7 is rejected as invalid: HTTP 400: too long");
    }

    @Test
    void aQueueInOneBurstShowsTheBatchCap() {
        for (int second = 1; second <= 25; second++) {
            observe(new Frame.Builder(ORIGIN + 1000L * second, 1)
                    .set(Signal.RUNNING, second > 20 ? 32 : 8)
                    .set(Signal.WAITING, second > 20 ? 9 : 0));
        }

        assertThat(judge(fourASecond(due -> request(due, 0.11)), 0).engine()).matches(BottleneckJudge::isAtBatchCap);
    }

    @Test
    void aGrowingQueueIsOverload() {
        assertThat(judge(fourASecond(due -> request(due, 0.1 + 0.3 * due)), 0).overloaded())
                .isTrue();
        assertThat(judge(fourASecond(due -> request(due, 3)), 0).overloaded()).isFalse();
    }

    @Test
    void case19AWarmCacheSpoilsAStep() {
        engine(40, 0.97, false);
        assertThat(judge(fourASecond(due -> request(due, 0.11)), 0).doubts())
                .extracting(SweepStep.Doubt::text)
                .singleElement()
                .asString()
                .startsWith("the cache was warm: 97%");
    }

    @Test
    void halfOfTheTokensAskedForSpoilAStepAndItsLengthsAreKept() {
        SweepStep step = judge(fourASecond(due -> delivering(due, 600, 5, "stop")), 0);

        assertThat(step.doubts())
                .extracting(SweepStep.Doubt::text)
                .containsExactly(
                        "the answers fell short: the server made a mean of 5 of the 10 tokens asked for",
                        "the prompts fell short: the server counted a mean of 600 of the 1000 tokens asked for");
        assertThat(Delivered.of(step.each())).isEqualTo(new Delivered(1000, 600, 10, 5));
    }

    @Test
    void aChatTemplateDoesNotMakePromptsLongButAnotherTokeniserDoes() {
        assertThat(new Delivered(30, 63, 8, 8).promptsRanLong()).isFalse();
        assertThat(new Delivered(256, 530, 8, 8).promptsRanLong()).isTrue();
    }

    @Test
    void withNoCountOfTokensOnlyAnEarlyStopIsAShortAnswer() {
        assertThat(judge(fourASecond(due -> delivering(due, 0, 5, "length")), 0).fellShort())
                .isFalse();
        assertThat(judge(fourASecond(due -> delivering(due, 0, 5, "stop")), 0).fellShort())
                .isTrue();
    }

    @Test
    void aServerThatRefusesConnectionsHasDiedEvenWithNoMetrics() {
        Optional<RequestFailure> refused =
                Optional.of(new RequestFailure(RequestFailure.Kind.CONNECTION_REFUSED, "refused"));

        assertThat(judge(fourASecond(due -> due > 24 ? failed(due, refused) : request(due, 0.11)), 0)
                        .engineDied())
                .isTrue();
    }

    @Test
    void otherTrafficARestartAndABusyClientEachSpoilAStep() {
        engine(90, 0, true);
        assertThat(judge(fourASecond(due -> request(due, 0.11)), 0.08).doubts())
                .extracting(SweepStep.Doubt::text)
                .containsExactly(
                        "the engine restarted",
                        "the engine had other traffic",
                        "this machine was saturated, and ran 80 ms late");
    }
}

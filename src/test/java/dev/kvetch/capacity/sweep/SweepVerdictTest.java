package dev.kvetch.capacity.sweep;

import static dev.kvetch.capacity.sweep.Runs.engine;
import static dev.kvetch.capacity.sweep.Runs.step;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.kvetch.config.site.TermsText;
import dev.kvetch.diagnosis.triage.SweepJudge;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.result.Acceptance;
import dev.kvetch.model.result.Bottleneck;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.LoadKind;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.result.SweepStep;
import dev.kvetch.present.document.SweepComparison;
import dev.kvetch.present.document.SweepCsv;
import dev.kvetch.present.document.SweepTables;
import dev.kvetch.present.document.SweepText;
import dev.kvetch.present.view.SweepCharts;
import dev.kvetch.present.wording.Times;
import dev.kvetch.storage.format.SweepFile;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SweepVerdictTest {
    private static final SweepStep EASY = step(4, 2, 0.1, 0.02, engine(4, 4, 0));
    private static final SweepStep FULL = step(64, 6, 5, 0.02, engine(31.5, 32, 32));

    private static SweepRun run(SweepStep... steps) {
        return Runs.of(LoadKind.CONCURRENCY, Map.of(), steps);
    }

    private static Capacity again(SweepRun run, Measure measure, String limit) {
        return SweepJudge.judge(SloCheck.again(
                run,
                run.terms().withSloAndPrice(TermsText.withLimits(run.slo(), measure, limit), OptionalDouble.of(7.2))));
    }

    @Test
    void anSloThatBrokeWithFreeSlotsIsNotBlamedOnTheBatchLimit() {
        Capacity capacity = SweepJudge.judge(run(EASY, step(8, 3, 1.4, 0.02, engine(7, 8, 1)), FULL));

        assertThat(capacity.limit().kind()).isEqualTo(Bottleneck.Kind.PREFILL);
        assertThat(capacity.limit().text())
                .contains("At 8 at once", "7 of 32 slots in use")
                .doesNotContain("--max-num-seqs");
        assertThat(capacity.peakLimit().text()).contains("At 64 at once", "no more than 32", "--max-num-seqs");
        assertThat(SweepJudge.judge(run(EASY, FULL)).limit().kind()).isEqualTo(Bottleneck.Kind.BATCH_LIMIT);
    }

    @Test
    void aHigherCapIsNotAdvisedWhenASmallerBatchGaveAsMuch() {
        assertThat(SweepJudge.judge(run(step(16, 6, 0.1, 0.02, engine(16, 16, 0)), FULL))
                        .limit()
                        .remedy())
                .startsWith("A batch of 16 gave as much output");
    }

    @Test
    void aBatchThatPrefillHoldsAtOneSizeIsNoCap() {
        Capacity capacity =
                SweepJudge.judge(run(step(2, 1, 0.34, 0.02, engine(2, 2, 0)), step(16, 3, 3, 0.02, engine(7, 7, 9))));

        assertThat(capacity.batchCap()).isEmpty();
        assertThat(List.of(capacity.limit(), capacity.peakLimit()))
                .allMatch(limit -> limit.text().contains("7 running, and prefill took most"));
    }

    @Test
    void aFullBatchNeverExplainsABrokenItlWhichHasAColumnAndAChart() {
        Capacity capacity = SweepJudge.judge(run(EASY, step(33, 6, 0.5, 0.3, engine(31.5, 32, 1))));

        assertThat(capacity.limit().remedy()).isEqualTo("Lower --max-num-batched-tokens.");
        assertThat(SweepTables.steps(capacity).get(0)).endsWith("TTFT p95", "ITL p95", "TPOT p95");
        assertThat(SweepTables.steps(capacity).get(2)).contains("outside (ITL)", "300 ms");
        assertThat(SweepCharts.of(capacity, Optional.empty()))
                .filteredOn(chart -> chart.title().equals(Kpi.ITL.label()))
                .singleElement()
                .matches(chart -> chart.limit().orElseThrow().value() == 0.1
                        && chart.lines().get(0).points().get(1).value() == 0.3);
    }

    @Test
    void anEngineThatDiedFarPastTheCapacityIsInTheHeadlineAndPassesNothing() {
        SweepStep last = step(
                256,
                1,
                9,
                0.02,
                engine(30, 32, 200),
                new SweepStep.Doubt(SweepStep.Doubt.RESTART, "the engine restarted"));

        Capacity capacity =
                SweepJudge.judge(Runs.requiring(run(EASY, FULL, step(128, 6, 9, 0.02, engine(31.5, 32, 96)), last), 1));

        assertThat(SweepText.lead(capacity)).isEqualTo("Inconclusive: at 256 at once, the engine restarted");
        assertThat(capacity.health()).isEqualTo(Health.CRITICAL);
        assertThat(capacity.acceptance().orElseThrow().outcome()).isEqualTo(Acceptance.Outcome.INCONCLUSIVE);
    }

    @ParameterizedTest
    @CsvSource({"4, PASS, 1", "5, INCONCLUSIVE, 2", "8, FAIL, 2", "12.5, FAIL, 4"})
    void onlyAStepThatWasRunPassesOrFailsARequirement(double required, Acceptance.Outcome outcome, int replicas) {
        SweepRun run = Runs.of(
                LoadKind.RATE,
                Map.of(),
                step(4, 3.9, 0.1, 0.02, engine(8, 12, 0)),
                step(8, 6, 5, 0.02, engine(31.5, 32, 32)));

        Capacity capacity = SweepJudge.judge(Runs.requiring(run, required));

        assertThat(capacity.acceptance().orElseThrow())
                .extracting(Acceptance::outcome, Acceptance::replicasNeeded)
                .containsExactly(outcome, OptionalInt.of(replicas));
        assertThat(Refinement.next(capacity, 64)).hasValue(required == 5 ? 5 : 6);
    }

    @Test
    void aSavedRunIsJudgedAgainAtAnyPercentileAndPrice() throws IOException {
        SweepRun measured = run(EASY, step(8, 4, 0.6, 0.08, engine(8, 8, 0)));
        SweepRun saved = SweepFile.parse(SweepFile.text(SweepJudge.judge(measured)), "run");

        Capacity tight = again(saved, Measure.TTFT, "p90=600ms");

        assertThat(saved.steps()).isEqualTo(measured.steps());
        assertThat(tight.run().steps().get(1))
                .extracting(SweepStep::breaches, SweepStep::good, SweepStep::goodput)
                .containsExactly(List.of("TTFT p90 was 647 ms, past 600 ms"), 41.0, 2.05);
        assertThat(tight.costPerMillionTokens(tight.best().orElseThrow())).isCloseTo(10, within(1e-9));
        assertThat(step(8, 4, 0.95, 0.02, engine(8, 8, 0)).breaches())
                .containsExactly("TTFT p95 was 1.034 s, past 1 s");
        assertThat(again(saved, Measure.ITL, "p85 50ms").atLeast()).isTrue();
        assertThat(again(saved, Measure.ITL, "p92 50ms").atLeast()).isFalse();
        assertThat(again(tight.run(), Measure.TTFT, "p95 1s").run().steps()).isEqualTo(measured.steps());
    }

    @Test
    void aChangeThatTripledThePeakSaysSoAndCallsASmallLossNoise() {
        Capacity before = SweepJudge.judge(Runs.of(
                LoadKind.CONCURRENCY,
                Map.of("Version", "0.9", "--block-size", "16"),
                EASY,
                step(5, 2.2, 1.5, 0.02, engine(4, 4, 1)),
                step(64, 2.2, 20, 0.02, engine(4, 4, 60))));
        Capacity after = SweepJudge.judge(Runs.of(
                LoadKind.CONCURRENCY,
                Map.of("Version", "0.10", "--block-size", "16"),
                step(4, 1.9, 0.101, 0.02, engine(4, 4, 0)),
                step(5, 2.2, 1.2, 0.02, engine(5, 5, 0)),
                FULL));

        SweepComparison both = new SweepComparison(before, after, Times.UTC);

        assertThat(both.summary())
                .containsExactly(
                        "Peak output rose from 220 tok/s to 600 tok/s (+173%).",
                        "The rate inside the SLO went from 2 /s to 1.9 /s, which is within one step.");
        assertThat(both.changes())
                .containsExactlyInAnyOrder(
                        "Changed: Version, from 0.9 to 0.10.",
                        "Changed: the batch size at which requests waited, from 4 to 32.");
        assertThat(both.figures())
                .filteredOn(row -> row.get(0).startsWith("TTFT"))
                .extracting(row -> row.get(0), row -> row.get(3), row -> row.get(5))
                .containsExactly(
                        tuple("TTFT p95 at 4 at once", "+1%", "within the noise"),
                        tuple("TTFT p95 at 64 at once", "-75%", ""));
    }

    @Test
    void theCostOfShortAnswersIsInDoubt() {
        SweepStep halved = step(
                4,
                2,
                0.2,
                0.02,
                engine(4, 4, 0),
                new SweepStep.Doubt(SweepStep.Doubt.SHORT_ANSWERS, "the answers fell short"));

        assertThat(SweepText.of(SweepJudge.judge(run(halved)), Times.UTC))
                .contains("Inconclusive: at 4 at once, the answers fell short", "$2.78, in doubt");
    }

    @Test
    void eachRequestIsARowInWhichTextStaysText() {
        assertThat(SweepCsv.requests(run(EASY)).lines())
                .hasSize(41)
                .element(1)
                .isEqualTo("4,0,\"'=f, line 1\",1,1,true,true,0.09,0.02,2.09,0.02,0.02,0.02,500,505,,100,100,length,");
    }
}

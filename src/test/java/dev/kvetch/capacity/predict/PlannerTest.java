package dev.kvetch.capacity.predict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.kvetch.config.site.QuestionFields;
import dev.kvetch.model.capacity.BatchCap;
import dev.kvetch.model.capacity.LengthSpread;
import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.capacity.PoolFit;
import dev.kvetch.model.capacity.Prediction;
import dev.kvetch.model.capacity.ReplicaModel;
import dev.kvetch.model.capacity.RequestMix;
import dev.kvetch.model.capacity.StepCost;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.result.Bottleneck;
import dev.kvetch.present.view.PlanView;
import dev.kvetch.present.wording.HeadroomWording;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Against queues whose answers are known in closed form. */
class PlannerTest {
    private static final StepCost TEN_MILLISECONDS = new StepCost(0.01, 0, 0, 0, 0, 1e9);
    private static final Slo ONE_SECOND = new Slo("s", "S", List.of(new Slo.Limit(Kpi.TTFT, 0.95, 1, 2)));

    private static Pool pool(StepCost cost, BatchCap cap, double kvTokens, int ranks, double burstiness) {
        List<Double> alike = Collections.nCopies(50, 1.0);
        RequestMix mix =
                new RequestMix(new LengthSpread(100, alike), 0, new LengthSpread(100, alike), 4096, burstiness, 1);
        ReplicaModel model =
                new ReplicaModel(cost, Collections.nCopies(30, cost), mix, cap, kvTokens, ranks, 0, 4, 600);
        return new Pool(
                "m",
                "m",
                Map.of("a", 1.0),
                Set.of(),
                1,
                Double.NaN,
                ONE_SECOND,
                PoolFit.of(new PoolFit.Result(Optional.of(model), new Forecast(model, mix).limits(ONE_SECOND))),
                0);
    }

    private static Pool capped(int cap) {
        return pool(TEN_MILLISECONDS, new BatchCap(cap, BatchCap.Source.STATED), Double.NaN, 1, 1);
    }

    private static Prediction ask(Pool pool, String... fields) {
        Map<String, String> typed = new HashMap<>();
        IntStream.range(0, fields.length / 2).forEach(i -> typed.put(fields[2 * i], fields[2 * i + 1]));
        return new Planner(pool, QuestionFields.read(pool, name -> Optional.ofNullable(typed.get(name)), name -> name))
                .predict(false);
    }

    @Test
    void withOnePlaceItWaitsAsPollaczekAndKhinchineSay() {
        // Each request takes 1 s, so at a load of 0.6 the mean wait is 0.6 / (2 × 0.4) s.
        Prediction answer = ask(capped(1), "rate", "0.6");
        assertThat(answer.ttft().mean().value()).isCloseTo(0.75 + 0.01, withinPercentage(8));
        assertThat(answer.itl().mean().value()).isCloseTo(0.01, withinPercentage(0.1));
        assertThat(answer.limits().maxRate().value()).isCloseTo(1, withinPercentage(1));
    }

    @Test
    void theCapTheCacheOrPrefillLimitsTheRate() {
        assertThat(capped(8).limits()).satisfies(limits -> {
            assertThat(limits.maxRate().value()).isCloseTo(8, withinPercentage(1));
            assertThat(limits.limit()).isEqualTo(Bottleneck.Kind.BATCH_LIMIT);
            assertThat(limits.sloRate().value()).isBetween(5.0, 7.8);
            assertThat(limits.breaksFirst()).contains(Kpi.TTFT);
        });
        // A running request holds 150 tokens on average, and 200 at its end.
        assertThat(pool(TEN_MILLISECONDS, new BatchCap(64, BatchCap.Source.STATED), 3000, 1, 1)
                        .limits())
                .satisfies(limits -> {
                    assertThat(limits.maxRate().value()).isBetween(15.0, 20.5);
                    assertThat(limits.limit()).isEqualTo(Bottleneck.Kind.KV_CACHE);
                });
        // A prompt takes 0.2 s of compute, and the answer's tokens as much again.
        assertThat(pool(
                                new StepCost(0.001, 0, 0, 0.002, 0, 1e9),
                                new BatchCap(64, BatchCap.Source.STATED),
                                Double.NaN,
                                1,
                                1)
                        .limits()
                        .maxRate()
                        .value())
                .isCloseTo(2.5, withinPercentage(3));
        assertThat(ask(
                                pool(
                                        new StepCost(0.001, 0, 0, 0.002, 0, 1e9),
                                        new BatchCap(64, BatchCap.Source.STATED),
                                        Double.NaN,
                                        1,
                                        1),
                                "prompt-tokens",
                                "2000")
                        .limits()
                        .limit())
                .isEqualTo(Bottleneck.Kind.PREFILL);
    }

    @Test
    void replicasAndRanksShareTheLoad() {
        Prediction three = ask(capped(8), "rate", "30", "replicas", "+2");
        assertThat(three.limits().maxRate().value()).isCloseTo(24, withinPercentage(1));
        assertThat(three.caveats()).contains(Prediction.Caveat.OVERLOADED);
        assertThat(three.replicasNeeded())
                .hasValue((int) Math.ceil(30 / capped(8).limits().sloRate().value()));
        assertThat(ask(
                                pool(TEN_MILLISECONDS, new BatchCap(4, BatchCap.Source.UNKNOWN), Double.NaN, 2, 1),
                                "max-batch",
                                "8")
                        .limits()
                        .maxRate()
                        .value())
                .isCloseTo(16, withinPercentage(1));
    }

    @Test
    void burstsLeaveLessRoom() {
        assertThat(pool(TEN_MILLISECONDS, new BatchCap(8, BatchCap.Source.STATED), Double.NaN, 1, 8)
                        .limits()
                        .sloRate()
                        .value())
                .isLessThan(0.7 * capped(8).limits().sloRate().value());
    }

    @Test
    void anUnknownCapMayBeAsLowAsTheLargestBatchThatWasSeen() {
        Pool unknown = pool(TEN_MILLISECONDS, new BatchCap(6, BatchCap.Source.UNKNOWN), Double.NaN, 1, 1);
        assertThat(unknown.limits().maxRate().low()).isLessThan(6);
        assertThat(unknown.limits().maxRate().high()).isGreaterThan(200);
        assertThat(HeadroomWording.figure(unknown.headroom(), unknown.capUnknown()))
                .matches("≥ \\d{3}%");
        assertThat(PlanView.of(ask(unknown, "rate", "20"))).satisfies(view -> {
            assertThat(view.headline()).contains("depends on the batch cap");
            assertThat(view.health()).isEqualTo(Health.UNKNOWN);
        });
    }

    @Test
    void anIntervalWidensAwayFromWhatWasSeen() {
        ToDoubleFunction<Prediction> width =
                answer -> answer.itl().mean().high() / answer.itl().mean().low();
        Prediction near = ask(capped(128), "rate", "3");
        Prediction far = ask(capped(128), "rate", "90");
        assertThat(List.of(near.extrapolated(), far.extrapolated())).containsExactly(false, true);
        assertThat(width.applyAsDouble(far)).isGreaterThan(1.2 * width.applyAsDouble(near));
        assertThat(width.applyAsDouble(ask(capped(128), "rate", "3", "prompt-tokens", "20x")))
                .isGreaterThan(1.2 * width.applyAsDouble(near));
    }

    @Test
    void itSaysWhenNothingFits() {
        assertThat(ask(
                                pool(TEN_MILLISECONDS, new BatchCap(8, BatchCap.Source.STATED), 3000, 1, 1),
                                "prompt-tokens",
                                "5000")
                        .ttft()
                        .mean()
                        .missing()
                        .orElseThrow()
                        .hint())
                .contains("does not fit into the KV cache");
        Prediction slow = ask(
                pool(
                        new StepCost(0.01, 0, 0, 0.001, 0, 1e9),
                        new BatchCap(8, BatchCap.Source.STATED),
                        Double.NaN,
                        1,
                        1),
                "prompt-tokens",
                "4000");
        assertThat(slow.replicasNeeded()).isEmpty();
        assertThat(PlanView.of(slow).headline())
                .isEqualTo("No load fits inside the S SLO: TTFT is past its limit even with no other request");
    }
}

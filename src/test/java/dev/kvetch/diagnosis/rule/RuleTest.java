package dev.kvetch.diagnosis.rule;

import static dev.kvetch.diagnosis.feature.CacheFeatures.KV_CAPACITY;
import static dev.kvetch.diagnosis.feature.CacheFeatures.KV_FULL;
import static dev.kvetch.diagnosis.feature.CacheFeatures.KV_USAGE;
import static dev.kvetch.diagnosis.feature.CacheFeatures.LEAKED;
import static dev.kvetch.diagnosis.feature.CacheFeatures.MISS_SHARE;
import static dev.kvetch.diagnosis.feature.CacheFeatures.NEVER_FREED;
import static dev.kvetch.diagnosis.feature.CacheFeatures.PREFILL_GREW;
import static dev.kvetch.diagnosis.feature.CacheFeatures.REPORTS_HITS;
import static dev.kvetch.diagnosis.feature.DemandFeatures.ARRIVALS;
import static dev.kvetch.diagnosis.feature.DemandFeatures.BATCH_FULL;
import static dev.kvetch.diagnosis.feature.DemandFeatures.BURSTY;
import static dev.kvetch.diagnosis.feature.DemandFeatures.CONTEXT;
import static dev.kvetch.diagnosis.feature.DemandFeatures.COUNTS_REQUESTS;
import static dev.kvetch.diagnosis.feature.DemandFeatures.OUTPUT_LENGTH;
import static dev.kvetch.diagnosis.feature.DemandFeatures.PEER_SHARE;
import static dev.kvetch.diagnosis.feature.DemandFeatures.PROMPT_LENGTH;
import static dev.kvetch.diagnosis.feature.DemandFeatures.PROMPT_PER_OUTPUT;
import static dev.kvetch.diagnosis.feature.DemandFeatures.QUEUED;
import static dev.kvetch.diagnosis.feature.DemandFeatures.SHEDDING;
import static dev.kvetch.diagnosis.feature.FreezeFeatures.FROZE;
import static dev.kvetch.diagnosis.feature.FreezeFeatures.HUGE_PROMPTS;
import static dev.kvetch.diagnosis.feature.GpuFeatures.GPU_BANDWIDTH;
import static dev.kvetch.diagnosis.feature.GpuFeatures.GPU_CURRENT;
import static dev.kvetch.diagnosis.feature.GpuFeatures.GPU_FAULT;
import static dev.kvetch.diagnosis.feature.GpuFeatures.GPU_IDLE;
import static dev.kvetch.diagnosis.feature.GpuFeatures.GPU_THROTTLED;
import static dev.kvetch.diagnosis.feature.GpuFeatures.GPU_UTIL;
import static dev.kvetch.diagnosis.feature.GpuFeatures.GPU_UTIL_SHIFT;
import static dev.kvetch.diagnosis.feature.PoolFeatures.HERDED;
import static dev.kvetch.diagnosis.feature.PoolFeatures.NEW_SETTINGS;
import static dev.kvetch.diagnosis.feature.PoolFeatures.PEERS_LEFT;
import static dev.kvetch.diagnosis.feature.PoolFeatures.PREFILL_QUEUES;
import static dev.kvetch.diagnosis.feature.StateFeatures.PEERS;
import static dev.kvetch.diagnosis.feature.StateFeatures.RESTART;
import static dev.kvetch.diagnosis.feature.StateFeatures.SEEN_HEALTHY;
import static dev.kvetch.diagnosis.feature.StateFeatures.SYMPTOMS;
import static dev.kvetch.diagnosis.feature.StepFeatures.NOTHING_RUNS;
import static dev.kvetch.diagnosis.feature.StepFeatures.PREFILL_ALONE;
import static dev.kvetch.diagnosis.feature.StepFeatures.PREFILL_IN_STEPS;
import static dev.kvetch.diagnosis.feature.StepFeatures.PROGRESS;
import static dev.kvetch.diagnosis.feature.StepFeatures.SPECULATION;
import static dev.kvetch.diagnosis.feature.StepFeatures.STALL_TIME;
import static dev.kvetch.diagnosis.feature.StepFeatures.STEP_TIME;
import static dev.kvetch.diagnosis.feature.StepFeatures.STEP_TIME_FOR_WORK;
import static dev.kvetch.diagnosis.feature.WaitFeatures.ADAPTERS;
import static dev.kvetch.diagnosis.feature.WaitFeatures.ADAPTER_SLOTS;
import static dev.kvetch.diagnosis.feature.WaitFeatures.ANY_WAITING;
import static dev.kvetch.diagnosis.feature.WaitFeatures.FRONT_END;
import static dev.kvetch.diagnosis.feature.WaitFeatures.FRONT_END_CPU;
import static dev.kvetch.diagnosis.feature.WaitFeatures.KV_WAIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kvetch.diagnosis.baseline.Shift;
import dev.kvetch.diagnosis.feature.Feature;
import dev.kvetch.diagnosis.feature.Features;
import dev.kvetch.diagnosis.feature.Peers;
import dev.kvetch.diagnosis.feature.StateFeatures;
import dev.kvetch.diagnosis.feature.StepFeatures;
import dev.kvetch.diagnosis.feature.WaitFeatures;
import dev.kvetch.diagnosis.rule.Result.Fits;
import dev.kvetch.diagnosis.rule.Result.NotApplicable;
import dev.kvetch.diagnosis.rule.Result.NotChecked;
import dev.kvetch.diagnosis.rule.Result.RuledOut;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.cause.SymptomKind;
import dev.kvetch.model.kpi.Kpi;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A table for each rule: when its cause fits, when it is ruled out, and when it cannot be checked. */
class RuleTest {
    private static final Case USUAL = new Case();

    private record Table(List<Case> fits, List<Case> ruledOut, List<Case> notChecked) {}

    /** The switch has no default, so a new cause does not compile until it has a table. */
    private static Optional<Table> table(Cause cause) {
        return Optional.ofNullable(
                switch (cause) {
                    case LOAD -> load();
                    case LONG_PROMPTS -> longPrompts();
                    case KV_PRESSURE -> kvPressure();
                    case LONG_ANSWERS -> longAnswers();
                    case KV_LEAK -> kvLeak();
                    case KV_TRANSFER -> kvTransfer();
                    case ADAPTER_SLOTS -> adapterSlots();
                    case FRONT_END -> frontEnd();
                    case SETTING -> setting();
                    case RESTART -> restart();
                    case CACHE_MISS -> cacheMiss();
                    case PREFILL_STALL -> prefillStall();
                    case BANDWIDTH -> bandwidth();
                    case SPEC_DECODE -> specDecode();
                    case SLOW_DEVICE -> slowDevice();
                    case HOST_BOUND -> hostBound();
                    case STALL -> stall();
                    case ROUTING_SKEW -> routingSkew();
                    case ERRORS -> errors();
                    case GATEWAY, UNREACHABLE, UNEXPLAINED -> null;
                });
    }

    private static Table load() {
        Case full = USUAL.is(BATCH_FULL).is(QUEUED);
        return new Table(
                List.of(
                        USUAL.times(ARRIVALS, 2),
                        USUAL.times(SHEDDING, 3),
                        USUAL.times(ARRIVALS, 1.3).with(PEERS_LEFT, List.of("b")),
                        full.times(ARRIVALS, 1.2),
                        full.with(SEEN_HEALTHY, false).without(ARRIVALS)),
                List.of(USUAL, USUAL.times(ARRIVALS, 1.2), full, full.times(OUTPUT_LENGTH, 2)),
                List.of(
                        USUAL.with(
                                ARRIVALS,
                                new Shift(
                                        Kpi.ARRIVAL_RATE,
                                        Case.level(1).now(),
                                        Case.level(2).now(),
                                        0.5)),
                        USUAL.without(ARRIVALS),
                        full.without(ARRIVALS)));
    }

    private static Table longPrompts() {
        Case longer = USUAL.times(PROMPT_LENGTH, 3);
        Case uncounted = USUAL.with(COUNTS_REQUESTS, false);
        return new Table(
                List.of(longer.is(PREFILL_GREW), longer.is(KV_FULL), uncounted.times(PROMPT_PER_OUTPUT, 3)),
                List.of(USUAL, longer, longer.is(PREFILL_GREW).is(HUGE_PROMPTS), uncounted),
                List.of(USUAL.without(PROMPT_LENGTH), longer.without(KV_USAGE), uncounted.without(PROMPT_PER_OUTPUT)));
    }

    private static Table kvPressure() {
        Case longer = USUAL.times(OUTPUT_LENGTH, 3);
        Case filling = USUAL.with(SYMPTOMS, List.of(SymptomKind.FORECAST));
        return new Table(
                List.of(
                        USUAL.is(KV_FULL),
                        longer.is(KV_FULL),
                        filling.times(OUTPUT_LENGTH, 3),
                        filling.times(KV_CAPACITY, 0.5),
                        longer.without(KV_USAGE).with(SYMPTOMS, List.of(SymptomKind.QUEUE))),
                List.of(USUAL, longer),
                List.of(longer.without(KV_USAGE), filling));
    }

    private static Table longAnswers() {
        Case longer = USUAL.times(OUTPUT_LENGTH, 3);
        return new Table(
                List.of(longer.is(BATCH_FULL), longer.with(KV_USAGE, Case.level(0.1))),
                List.of(USUAL.is(BATCH_FULL), longer.is(KV_FULL)),
                List.of(
                        longer,
                        longer.without(KV_USAGE),
                        longer.with(KV_USAGE, Case.level(0.1)).is(BURSTY)));
    }

    private static Table kvLeak() {
        Case surplus = USUAL.with(LEAKED, Case.level(0.5));
        return new Table(List.of(surplus.is(NEVER_FREED)), List.of(USUAL.is(NEVER_FREED)), List.of(surplus));
    }

    private static Table kvTransfer() {
        Case slow = USUAL.with(KV_WAIT, Case.shift(0.04, 0.4));
        return new Table(
                List.of(slow, USUAL.with(KV_WAIT, Case.shift(Double.NaN, 3))),
                List.of(USUAL, slow.times(PROMPT_LENGTH, 10), USUAL.with(KV_WAIT, Case.shift(0.01, 0.05))),
                List.of(slow.is(PREFILL_QUEUES)));
    }

    private static Table adapterSlots() {
        Case many = USUAL.with(ADAPTERS, Case.level(4));
        Case waiting = many.is(ANY_WAITING);
        return new Table(
                List.of(waiting, waiting.with(ADAPTERS, Case.level(2)), many),
                List.of(USUAL.with(ADAPTERS, Case.level(2)), USUAL.is(ANY_WAITING)),
                List.of(waiting.is(BATCH_FULL), waiting.is(KV_FULL)));
    }

    private static Table frontEnd() {
        Case slow = inFrontEnd(0.01, 0.2, 0.25);
        Case unseen = inFrontEnd(Double.NaN, 3, 3.1);
        return new Table(
                List.of(slow, unseen.with(FRONT_END_CPU, Case.level(1))),
                List.of(USUAL, inFrontEnd(0.01, 0.2, 2)),
                List.of(slow.is(FROZE), slow.times(STEP_TIME, 2), unseen));
    }

    private static Case inFrontEnd(double before, double now, double ttft) {
        return USUAL.with(FRONT_END, new WaitFeatures.FrontEnd(Case.shift(before, now), Case.shift(0.05, ttft)));
    }

    private static Table setting() {
        Case changed = USUAL.with(NEW_SETTINGS, List.of(new Fact.Setting("image", "v1", "v2", false)));
        Case cold = changed.with(RESTART, StateFeatures.Restart.WARMING_UP);
        return new Table(
                List.of(changed, cold.is(KV_FULL), cold.with(REPORTS_HITS, false), cold.times(STEP_TIME_FOR_WORK, 2)),
                List.of(),
                List.of(cold, changed.times(ARRIVALS, 2)));
    }

    private static Table restart() {
        return new Table(
                List.of(restarted(StateFeatures.Restart.FRESH), restarted(StateFeatures.Restart.WARMING_UP)),
                List.of(USUAL, restarted(StateFeatures.Restart.BEFORE_ONSET)),
                List.of());
    }

    private static Case restarted(StateFeatures.Restart phase) {
        return USUAL.with(RESTART, phase);
    }

    private static Table cacheMiss() {
        Case unreported = USUAL.with(REPORTS_HITS, false).without(MISS_SHARE);
        return new Table(
                List.of(USUAL.times(MISS_SHARE, 3), unreported.times(PREFILL_IN_STEPS, 3)),
                List.of(
                        USUAL,
                        USUAL.times(MISS_SHARE, 2.5).times(PROMPT_LENGTH, 3),
                        restarted(StateFeatures.Restart.FRESH).times(MISS_SHARE, 3)),
                List.of(
                        USUAL.without(MISS_SHARE),
                        unreported,
                        unreported.times(PREFILL_IN_STEPS, 3).times(PROMPT_LENGTH, 3)));
    }

    private static Table prefillStall() {
        Case froze = USUAL.is(FROZE);
        return new Table(
                List.of(froze.is(HUGE_PROMPTS), USUAL.without(FROZE).with(PREFILL_ALONE, Case.level(5))),
                List.of(USUAL, froze),
                List.of(froze.without(HUGE_PROMPTS), USUAL.without(FROZE)));
    }

    private static Table bandwidth() {
        Case slow = USUAL.times(CONTEXT, 3).times(STEP_TIME, 2);
        return new Table(
                List.of(
                        slow,
                        slow.without(GPU_BANDWIDTH),
                        slow.with(GPU_BANDWIDTH, Case.level(0.3)).with(GPU_CURRENT, false)),
                List.of(
                        USUAL.times(CONTEXT, 3),
                        USUAL.times(STEP_TIME, 2),
                        slow.is(QUEUED),
                        slow.is(KV_FULL),
                        slow.is(PREFILL_GREW),
                        slow.with(GPU_BANDWIDTH, Case.level(0.3))),
                List.of(slow.is(PREFILL_GREW).without(PREFILL_GREW), slow.without(STEP_TIME)));
    }

    private static Table specDecode() {
        return new Table(
                List.of(accepting(0.3, 0.7), accepting(0.1, Double.NaN)),
                List.of(accepting(0.6, 0.7)),
                List.of(accepting(0.3, Double.NaN)));
    }

    private static Case accepting(double now, double usual) {
        return USUAL.with(SPECULATION, new StepFeatures.Speculation(Case.level(now), usual, 1));
    }

    private static Table slowDevice() {
        Case slow = USUAL.times(STEP_TIME_FOR_WORK, 2);
        Case throttled = USUAL.is(GPU_THROTTLED).with(GPU_FAULT, List.of(Condition.POWER_CAPPED));
        return new Table(
                List.of(slow, slow.without(GPU_UTIL), throttled, throttled.without(STEP_TIME_FOR_WORK)),
                List.of(USUAL, slow.is(GPU_IDLE), slow.with(REPORTS_HITS, false).times(PREFILL_IN_STEPS, 2)),
                List.of(
                        USUAL.without(STEP_TIME_FOR_WORK),
                        USUAL.with(SEEN_HEALTHY, false),
                        slow.with(GPU_CURRENT, false),
                        slow.times(GPU_UTIL_SHIFT, 0.9),
                        slow.is(HUGE_PROMPTS)));
    }

    private static Table hostBound() {
        Case slow = USUAL.times(STEP_TIME_FOR_WORK, 2);
        Case unseen = USUAL.with(SEEN_HEALTHY, false);
        return new Table(
                List.of(slow.is(GPU_IDLE), unseen.is(GPU_IDLE).with(SYMPTOMS, List.of(SymptomKind.QUEUE))),
                List.of(USUAL.is(GPU_IDLE), slow),
                List.of(
                        unseen,
                        slow.without(GPU_UTIL),
                        slow.without(GPU_IDLE),
                        slow.with(GPU_CURRENT, false),
                        USUAL.without(STEP_TIME_FOR_WORK)));
    }

    private static Table stall() {
        return new Table(
                List.of(USUAL.with(SYMPTOMS, List.of(SymptomKind.STALL)).with(STALL_TIME, Case.level(10))),
                List.of(USUAL),
                List.of(
                        USUAL.with(SYMPTOMS, List.of(SymptomKind.STALL)).is(NOTHING_RUNS),
                        USUAL.with(PROGRESS, Case.level(0)),
                        USUAL.with(STALL_TIME, Case.level(5))));
    }

    private static Table routingSkew() {
        Case busier = USUAL.with(PEER_SHARE, Case.share(3));
        return new Table(
                List.of(busier, USUAL.is(HERDED).with(PEERS, Case.peers(true, false))),
                List.of(USUAL, busier.with(PEERS, Case.peers(true, false))),
                List.of(
                        busier.with(PEERS, Case.peers(true, true)),
                        busier.with(PEERS, Case.peers(true, false)).without(PEER_SHARE),
                        USUAL.with(PEER_SHARE, Case.share(Double.NaN))));
    }

    private static Table errors() {
        Case failing = USUAL.with(SYMPTOMS, List.of(SymptomKind.ERRORS));
        return new Table(List.of(failing), List.of(USUAL, failing.times(SHEDDING, 3)), List.of());
    }

    static Stream<Named<Rule>> rules() {
        return Evaluator.RULES.stream().map(rule -> Named.of(rule.cause.id(), rule));
    }

    @ParameterizedTest
    @MethodSource("rules")
    void answersAsItsTableSays(Rule rule) {
        Table table = table(rule.cause).orElseThrow();
        assertThat(table.fits())
                .isNotEmpty()
                .allSatisfy(row -> assertThat(Evaluator.evaluate(rule, row)).isInstanceOf(Fits.class));
        // Most settings cannot be seen, so finding no change rules nothing out.
        assertThat(table.ruledOut().isEmpty()).isEqualTo(rule.cause == Cause.SETTING);
        assertThat(table.ruledOut())
                .allSatisfy(row -> assertThat(Evaluator.evaluate(rule, row)).isInstanceOf(RuledOut.class));
        assertThat(table.notChecked())
                .allSatisfy(row -> assertThat(Evaluator.evaluate(rule, row)).isInstanceOf(NotChecked.class));
        assertThat(table.notChecked().size() + rule.inputs.needed().size())
                .as("ways to be not checked")
                .isPositive();
        for (Feature<?> need : rule.inputs.needed()) {
            assertThat(Stream.concat(table.fits().stream(), table.ruledOut().stream()))
                    .allSatisfy(row -> assertThat(Evaluator.evaluate(rule, row.without(need)))
                            .isEqualTo(new NotChecked(Case.ABSENT)));
        }
    }

    @Test
    void everyCauseWithATableHasOneRuleThatIsRun() {
        assertThat(Evaluator.RULES)
                .extracting(rule -> rule.cause)
                .containsExactlyInAnyOrderElementsOf(Stream.of(Cause.values())
                        .filter(cause -> table(cause).isPresent())
                        .toList());
    }

    @Test
    void aCauseThatCannotOccurIsNotListed() {
        assertThat(Evaluator.evaluate(accepting(Double.NaN, Double.NaN)
                        .with(PEERS, new Peers(List.of(), List.of(), List.of(), false))))
                .containsEntry(Cause.SPEC_DECODE, new NotApplicable())
                .containsEntry(Cause.ROUTING_SKEW, new NotApplicable());
    }

    @Test
    void readingAnUndeclaredInputThrows() {
        Rule careless = new Rule(Cause.LOAD, Inputs.needs(ARRIVALS)) {
            @Override
            Result examine(Features in) {
                return new RuledOut(in.get(KV_USAGE));
            }
        };
        assertThatThrownBy(() -> Evaluator.evaluate(careless, USUAL))
                .hasMessageContaining("load reads \"KV use\" without declaring it");
    }
}

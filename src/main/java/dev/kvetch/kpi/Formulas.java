package dev.kvetch.kpi;

import static dev.kvetch.model.Signal.ABORTED;
import static dev.kvetch.model.Signal.ACCEPTED_TOKENS;
import static dev.kvetch.model.Signal.ARRIVALS;
import static dev.kvetch.model.Signal.COMPLETED;
import static dev.kvetch.model.Signal.DRAFT_TOKENS;
import static dev.kvetch.model.Signal.E2E;
import static dev.kvetch.model.Signal.FAILED;
import static dev.kvetch.model.Signal.GPU_COUNT;
import static dev.kvetch.model.Signal.GPU_MEMORY_TOTAL;
import static dev.kvetch.model.Signal.GPU_MEMORY_USED;
import static dev.kvetch.model.Signal.GPU_OWN_POWER;
import static dev.kvetch.model.Signal.GPU_POWER;
import static dev.kvetch.model.Signal.GPU_SECONDS;
import static dev.kvetch.model.Signal.ITL;
import static dev.kvetch.model.Signal.KV_BYTES;
import static dev.kvetch.model.Signal.KV_USAGE;
import static dev.kvetch.model.Signal.OUTPUT_LENGTH;
import static dev.kvetch.model.Signal.OUTPUT_TOKENS;
import static dev.kvetch.model.Signal.PREFILL_TIME;
import static dev.kvetch.model.Signal.PREFIX_HITS;
import static dev.kvetch.model.Signal.PREFIX_QUERIES;
import static dev.kvetch.model.Signal.PROMPT_TOKENS;
import static dev.kvetch.model.Signal.QUEUE_TIME;
import static dev.kvetch.model.Signal.REQUESTS;
import static dev.kvetch.model.Signal.RUNNING;
import static dev.kvetch.model.Signal.TRUNCATED;
import static dev.kvetch.model.Signal.TTFT;
import static dev.kvetch.model.Signal.WAITING;

import dev.kvetch.kpi.Formula.Inputs;
import dev.kvetch.kpi.Formula.Shape;
import dev.kvetch.model.Kpi;
import dev.kvetch.model.Signal;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How each KPI follows from the signals. Where a KPI has several formulas, the first whose inputs exist is used. */
final class Formulas {
    static final List<Signal> OUTCOMES = List.of(COMPLETED, TRUNCATED, ABORTED, FAILED);

    private static final Map<Kpi, List<Formula>> BY_KPI = Stream.of(namesakes(), fallbacks(), compounds())
            .flatMap(List::stream)
            .collect(Collectors.groupingBy(
                    Formula::kpi, () -> new EnumMap<>(Kpi.class), Collectors.toUnmodifiableList()));

    private Formulas() {}

    static List<Formula> of(Kpi kpi) {
        return BY_KPI.getOrDefault(kpi, List.of());
    }

    /** The KPIs that are one signal of the same name. */
    private static List<Formula> namesakes() {
        List<Formula> formulas = new ArrayList<>();
        // A gauge of a ratio covers a span of the engine's choosing, so the ratio of the counters comes first.
        formulas.add(ratio(
                Kpi.PREFIX_HIT_RATE, PREFIX_HITS, PREFIX_QUERIES, "tokens found in the cache ÷ tokens looked up"));
        formulas.add(ratio(Kpi.SPEC_ACCEPTANCE, ACCEPTED_TOKENS, DRAFT_TOKENS, "accepted draft tokens ÷ draft tokens"));
        for (Kpi kpi : Kpi.values()) {
            Signal.ALL.stream()
                    .filter(signal -> signal.name().equals(kpi.name()))
                    .forEach(signal -> formulas.add(plain(kpi, signal)));
        }
        formulas.add(plain(Kpi.REQUEST_RATE, REQUESTS));
        return formulas;
    }

    private static List<Formula> fallbacks() {
        return List.of(
                new Formula(
                        Kpi.TTFT,
                        Shape.MEAN,
                        List.of(QUEUE_TIME, PREFILL_TIME),
                        "mean queue time + mean prefill time; too low when prefill is chunked",
                        "%s + %s",
                        true,
                        in -> in.mean(QUEUE_TIME) + in.mean(PREFILL_TIME)),
                new Formula(
                        Kpi.TTFT_OVERHEAD,
                        Shape.MEAN,
                        List.of(TTFT, QUEUE_TIME, PREFILL_TIME),
                        "mean TTFT − mean queue time − mean prefill time",
                        "%s - %s - %s",
                        true,
                        in -> Math.max(0, in.mean(TTFT) - in.mean(QUEUE_TIME) - in.mean(PREFILL_TIME))),
                new Formula(
                        Kpi.DECODE_TIME,
                        Shape.MEAN,
                        List.of(E2E, TTFT),
                        "mean E2E − mean TTFT, which holds under steady load",
                        "%s - %s",
                        true,
                        in -> in.mean(E2E) - in.mean(TTFT)),
                new Formula(
                        Kpi.TPOT,
                        Shape.MEAN,
                        List.of(ITL),
                        "mean ITL, in which long answers weigh more",
                        "%s",
                        true,
                        in -> in.mean(ITL)));
    }

    private static List<Formula> compounds() {
        return List.of(
                new Formula(
                        Kpi.ARRIVAL_RATE,
                        Shape.COUNTED,
                        List.of(ARRIVALS, REQUESTS, RUNNING, WAITING),
                        "(completions + change in running and waiting) ÷ the window",
                        "%2$s + deriv((%3$s + %4$s)[" + Term.RANGE + ":])",
                        true,
                        in -> Math.max(0, in.rise(ARRIVALS))),
                new Formula(
                        Kpi.TOTAL_TOKENS,
                        Shape.COUNTED,
                        List.of(PROMPT_TOKENS, OUTPUT_TOKENS),
                        "(prompt + output tokens) ÷ the window",
                        "%s + %s",
                        false,
                        in -> in.rise(PROMPT_TOKENS) + in.rise(OUTPUT_TOKENS)),
                new Formula(
                        Kpi.FINISH_REASONS,
                        Shape.OUTCOMES,
                        List.of(COMPLETED, REQUESTS),
                        "requests that ended by themselves ÷ all that ended",
                        "%s / %s",
                        false,
                        in -> 0),
                new Formula(
                        Kpi.GPU_MEMORY_USAGE,
                        Shape.OTHER,
                        List.of(GPU_MEMORY_USED, GPU_MEMORY_TOTAL),
                        "memory used ÷ memory on the device",
                        "%s / %s",
                        false,
                        in -> in.level(GPU_MEMORY_USED) / in.level(GPU_MEMORY_TOTAL)),
                derived(
                        Kpi.KV_MEMORY_SHARE,
                        List.of(KV_USAGE, KV_BYTES, GPU_MEMORY_TOTAL),
                        "KV use × the pool's size ÷ GPU memory",
                        "",
                        in -> in.level(KV_USAGE) * in.level(KV_BYTES) / in.level(GPU_MEMORY_TOTAL)),
                derived(
                        Kpi.OUTPUT_TOKENS_PER_GPU,
                        List.of(OUTPUT_TOKENS, GPU_COUNT),
                        "output tokens/s ÷ GPUs",
                        "%s / %s",
                        in -> in.rate(OUTPUT_TOKENS) / in.level(GPU_COUNT)),
                derived(
                        Kpi.COST_PER_MILLION_TOKENS,
                        List.of(OUTPUT_TOKENS, GPU_COUNT),
                        "price × GPUs ÷ 3600 ÷ output tokens/s × 1,000,000",
                        "<price> * %2$s / 3600 / %1$s * 1e6",
                        in -> in.costPerSecond() / in.rate(OUTPUT_TOKENS) * 1e6),
                derived(
                        Kpi.COST_PER_REQUEST,
                        List.of(REQUESTS, GPU_COUNT),
                        "price × GPUs ÷ 3600 ÷ completions/s",
                        "<price> * %2$s / 3600 / %1$s",
                        in -> in.costPerSecond() / in.rate(REQUESTS)),
                derived(
                        Kpi.GPU_HOURS,
                        List.of(GPU_SECONDS),
                        "GPUs × hours watched",
                        "",
                        in -> in.level(GPU_SECONDS) / 3600),
                derived(
                        Kpi.TOKENS_PER_JOULE,
                        List.of(OUTPUT_TOKENS, GPU_POWER, GPU_OWN_POWER),
                        "output tokens/s ÷ mean watts; a card that is shared counts in part",
                        "%s / %s",
                        in -> in.rate(OUTPUT_TOKENS) / in.window().mean(GPU_OWN_POWER)),
                derived(
                        Kpi.CONCURRENT_USERS,
                        List.of(OUTPUT_TOKENS, E2E, OUTPUT_LENGTH),
                        "output tokens/s × mean E2E ÷ mean output length",
                        "%s * (%s) / (%s)",
                        in -> in.rate(OUTPUT_TOKENS) * in.mean(E2E) / in.mean(OUTPUT_LENGTH)),
                derived(
                        Kpi.CONCURRENT_USERS,
                        List.of(REQUESTS, E2E),
                        "completions/s × mean E2E",
                        "%s * (%s)",
                        in -> in.rate(REQUESTS) * in.mean(E2E)));
    }

    private static Formula plain(Kpi kpi, Signal signal) {
        return switch (signal.kind()) {
            case DISTRIBUTION ->
                new Formula(
                        kpi,
                        Shape.DISTRIBUTION,
                        List.of(signal),
                        "the rise of the sum ÷ the rise of the count over the window",
                        "%s",
                        false,
                        in -> in.mean(signal));
            case COUNTER ->
                new Formula(
                        kpi,
                        Shape.COUNTED,
                        List.of(signal),
                        "the counter's rise ÷ the window",
                        "%s",
                        false,
                        in -> in.rise(signal));
            case GAUGE ->
                new Formula(
                        kpi,
                        Shape.LEVEL,
                        List.of(signal),
                        "the latest value; of several, " + merging(signal),
                        "%s",
                        false,
                        in -> in.level(signal));
        };
    }

    private static String merging(Signal signal) {
        return switch (signal.merge()) {
            case SUM -> "their sum";
            case MEAN -> "their mean";
            case MAX -> "the highest";
            case MIN -> "the lowest";
            case BITS -> "all together";
        };
    }

    private static Formula ratio(Kpi kpi, Signal part, Signal whole, String text) {
        // The two counters can move at different moments, which must not give more than 100%.
        return new Formula(
                kpi,
                Shape.OTHER,
                List.of(part, whole),
                text,
                "%s / %s",
                false,
                in -> in.rise(whole) > 0 ? Math.min(1, in.rise(part) / in.rise(whole)) : Double.NaN);
    }

    private static Formula derived(
            Kpi kpi, List<Signal> inputs, String text, String promql, ToDoubleFunction<Inputs> function) {
        return new Formula(kpi, Shape.OTHER, inputs, text, promql, true, function);
    }
}

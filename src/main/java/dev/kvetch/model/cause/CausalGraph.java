package dev.kvetch.model.cause;

import dev.kvetch.model.kpi.Kpi;
import java.util.List;

/**
 * How KPIs act on each other, and which of them each cause can move. A chain has its root first, and those of its KPIs
 * that did move are an incident's evidence.
 */
public final class CausalGraph {
    public record Edge(Kpi from, Kpi to) {}

    public static final List<Edge> EDGES = List.of(
            new Edge(Kpi.ARRIVAL_RATE, Kpi.RUNNING),
            new Edge(Kpi.OUTPUT_LENGTH, Kpi.RUNNING),
            new Edge(Kpi.SPEC_ACCEPTANCE, Kpi.RUNNING),
            new Edge(Kpi.RUNNING, Kpi.KV_USAGE),
            new Edge(Kpi.RUNNING, Kpi.GPU_BANDWIDTH),
            new Edge(Kpi.KV_USAGE, Kpi.PREEMPTIONS),
            new Edge(Kpi.PREEMPTIONS, Kpi.WAITING),
            new Edge(Kpi.KV_USAGE, Kpi.WAITING),
            new Edge(Kpi.GPU_BANDWIDTH, Kpi.STEPS),
            new Edge(Kpi.GPU_CLOCK, Kpi.STEPS),
            new Edge(Kpi.GPU_CLOCK, Kpi.PREFILL_TIME),
            new Edge(Kpi.PROMPT_LENGTH, Kpi.PREFILL_TIME),
            new Edge(Kpi.PREFIX_HIT_RATE, Kpi.PREFILL_TIME),
            new Edge(Kpi.KV_CAPACITY, Kpi.KV_USAGE),
            new Edge(Kpi.ADAPTERS, Kpi.WAITING),
            new Edge(Kpi.KV_TRANSFER_TIME, Kpi.KV_WAITING),
            new Edge(Kpi.FRONT_END_CPU, Kpi.TTFT),
            new Edge(Kpi.WAITING, Kpi.TTFT),
            new Edge(Kpi.PREFILL_TIME, Kpi.TTFT),
            new Edge(Kpi.PREFILL_TIME, Kpi.ITL),
            new Edge(Kpi.STEPS, Kpi.ITL),
            new Edge(Kpi.STEPS, Kpi.OUTPUT_TOKENS));

    /** Long prompts on an engine that counts tokens and no requests. */
    public static final List<Kpi> LONG_PROMPTS_FROM_TOKENS =
            List.of(Kpi.PROMPT_TOKENS, Kpi.RUNNING, Kpi.ITL, Kpi.WAITING);

    private CausalGraph() {}

    public static List<Kpi> chain(Cause cause) {
        return switch (cause) {
            case LOAD, ROUTING_SKEW ->
                List.of(
                        Kpi.ARRIVAL_RATE,
                        Kpi.RUNNING,
                        Kpi.KV_USAGE,
                        Kpi.GPU_BANDWIDTH,
                        Kpi.PREEMPTIONS,
                        Kpi.ITL,
                        Kpi.WAITING,
                        Kpi.TTFT,
                        Kpi.ERRORS);
            case LONG_PROMPTS ->
                List.of(
                        Kpi.PROMPT_LENGTH,
                        Kpi.PREFILL_TIME,
                        Kpi.KV_USAGE,
                        Kpi.PREEMPTIONS,
                        Kpi.ITL,
                        Kpi.WAITING,
                        Kpi.TTFT);
            case KV_PRESSURE ->
                List.of(Kpi.OUTPUT_LENGTH, Kpi.RUNNING, Kpi.KV_USAGE, Kpi.PREEMPTIONS, Kpi.WAITING, Kpi.TTFT);
            case LONG_ANSWERS -> List.of(Kpi.OUTPUT_LENGTH, Kpi.RUNNING, Kpi.ITL, Kpi.WAITING, Kpi.TTFT);
            case KV_LEAK -> List.of(Kpi.KV_USAGE, Kpi.PREEMPTIONS, Kpi.WAITING, Kpi.TTFT);
            case KV_TRANSFER -> List.of(Kpi.KV_TRANSFER_TIME, Kpi.KV_WAITING, Kpi.TTFT);
            case ADAPTER_SLOTS -> List.of(Kpi.ADAPTERS, Kpi.WAITING, Kpi.TTFT);
            case FRONT_END -> List.of(Kpi.FRONT_END_CPU, Kpi.TTFT);
            case SETTING ->
                List.of(
                        Kpi.KV_CAPACITY,
                        Kpi.PREFIX_HIT_RATE,
                        Kpi.PREFILL_TIME,
                        Kpi.KV_USAGE,
                        Kpi.PREEMPTIONS,
                        Kpi.ITL,
                        Kpi.WAITING,
                        Kpi.TTFT);
            case RESTART -> List.of(Kpi.PREFIX_HIT_RATE, Kpi.PREFILL_TIME, Kpi.WAITING, Kpi.TTFT);
            case CACHE_MISS ->
                List.of(Kpi.PREFIX_HIT_RATE, Kpi.PREFILL_TIME, Kpi.KV_USAGE, Kpi.ITL, Kpi.WAITING, Kpi.TTFT);
            case PREFILL_STALL -> List.of(Kpi.PROMPT_LENGTH, Kpi.PREFILL_TIME, Kpi.ITL, Kpi.TTFT);
            case BANDWIDTH ->
                List.of(Kpi.PROMPT_LENGTH, Kpi.OUTPUT_LENGTH, Kpi.RUNNING, Kpi.KV_USAGE, Kpi.GPU_BANDWIDTH, Kpi.ITL);
            case SPEC_DECODE -> List.of(Kpi.SPEC_ACCEPTANCE, Kpi.TPOT, Kpi.RUNNING, Kpi.WAITING, Kpi.TTFT);
            case SLOW_DEVICE ->
                List.of(Kpi.GPU_CLOCK, Kpi.STEPS, Kpi.ITL, Kpi.PREFILL_TIME, Kpi.RUNNING, Kpi.WAITING, Kpi.TTFT);
            case HOST_BOUND -> List.of(Kpi.GPU_UTIL, Kpi.STEPS, Kpi.ITL, Kpi.RUNNING, Kpi.WAITING, Kpi.TTFT);
            case STALL -> List.of(Kpi.STEPS, Kpi.OUTPUT_TOKENS);
            case GATEWAY -> List.of(Kpi.TTFT);
            case ERRORS -> List.of(Kpi.ERRORS);
            case UNREACHABLE -> List.of();
            case UNEXPLAINED -> List.of(Kpi.KV_USAGE, Kpi.PREEMPTIONS, Kpi.WAITING, Kpi.ITL, Kpi.TTFT);
        };
    }
}

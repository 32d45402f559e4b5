package dev.kvetch.model.cause;

import dev.kvetch.model.kpi.Quantity;
import dev.kvetch.model.metric.Unit;
import java.util.Locale;

/** The quantities that diagnosis works out and that are not KPIs. */
public enum Derived implements Quantity {
    CONTEXT("Context length", Unit.TOKENS),
    PROMPT_PER_OUTPUT("Prompt tokens per output token", Unit.COUNT),
    MISS_SHARE("Prefix cache misses", Unit.RATIO),
    STEP_TIME("Step time", Unit.SECONDS),
    /** Its figure for before is what the baseline would need for the present work. */
    STEP_TIME_FOR_WORK("Step time at equal work", Unit.SECONDS),
    PREFILL_PER_STEP_TIME("Prefill time in steps", Unit.COUNT),
    STALL_TIME("Time without a step", Unit.SECONDS),
    LONGEST_GAP("Longest gap between tokens", Unit.SECONDS),
    FAILURE_SHARE("Failed requests", Unit.RATIO),
    QUEUE_GROWTH("Queue growth", Unit.PER_SECOND),
    TIME_TO_FULL("Time until the KV cache is full", Unit.SECONDS),
    PREFILL_ALONE("Time spent on prefill alone", Unit.SECONDS),
    FRONT_END_TIME("Time in the API server", Unit.SECONDS),
    KV_WAIT("Wait for the KV transfer", Unit.SECONDS),
    LEAKED_KV("KV cache that no request holds", Unit.RATIO),
    ADAPTER_SLOTS("LoRA slots", Unit.COUNT),
    LARGEST_BATCH("Largest batch", Unit.COUNT),
    /** Arrivals together with the requests that were refused. */
    OFFERED_RATE("Requests sent", Unit.PER_SECOND),
    RATE_AT_EACH_REPLICA("Arrivals at each replica", Unit.PER_SECOND),
    GPU_AGE("Age of the GPU metrics", Unit.SECONDS),
    GATEWAY_DELAY("Delay in the gateway", Unit.SECONDS);

    private final String label;
    private final Unit unit;

    Derived(String label, Unit unit) {
        this.label = label;
        this.unit = unit;
    }

    @Override
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    @Override
    public String label() {
        return label;
    }

    @Override
    public Unit unit() {
        return unit;
    }
}

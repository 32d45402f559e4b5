package dev.kvetch.sim;

import java.util.Locale;

/** Which real engine's metrics a simulated engine serves. The scheduler behind them is the same. */
public enum EngineKind {
    VLLM("vLLM"),
    SGLANG("SGLang");

    private final String label;

    EngineKind(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** @param started in epoch seconds */
    EngineMetrics metrics(String model, double started, boolean speculates) {
        return this == VLLM ? new VllmMetrics(model, started, speculates) : new SglangMetrics(model);
    }
}

package dev.kvetch.sim;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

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

    /** One for each rank. */
    List<EngineMetrics> metrics(Launch launch) {
        SglangMetrics.Requests requests = new SglangMetrics.Requests(launch.model());
        return IntStream.range(0, launch.layout().ranks())
                .<EngineMetrics>mapToObj(rank ->
                        this == VLLM ? new VllmMetrics(launch, rank) : new SglangMetrics(launch, rank, requests))
                .toList();
    }
}

package dev.kvetch.model;

import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** The figures that are taken over a number of probes. */
public enum Measure {
    TTFT("TTFT"),
    TPOT("TPOT"),
    ITL("Gaps"),
    E2E("E2E");

    private final String label;

    Measure(String label) {
        this.label = label;
    }

    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String label() {
        return label;
    }

    public Kpi kpi() {
        return Kpi.valueOf(name());
    }

    public DoubleStream of(ProbeResult result) {
        return switch (this) {
            case TTFT -> result.ttft().stream();
            case TPOT -> result.tpot().stream();
            case ITL -> result.gaps().stream().mapToDouble(Double::doubleValue);
            case E2E -> DoubleStream.of(result.e2e());
        };
    }

    /** Over those that succeeded. The pace of a buffered stream is a proxy's, and is left out. */
    public Exact over(List<ProbeResult> results) {
        return Exact.of(results.stream()
                .filter(result -> result.ok() && !(result.buffered() && (this == TPOT || this == ITL)))
                .flatMapToDouble(this::of));
    }
}

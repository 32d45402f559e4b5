package dev.kvetch.model.result;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Exact;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The figures that are taken over a number of probes. */
public enum Measure {
    TTFT(Kpi.TTFT, "TTFT"),
    TPOT(Kpi.TPOT, "TPOT"),
    ITL(Kpi.ITL, "Gaps"),
    E2E(Kpi.E2E, "E2E");

    private final Kpi kpi;
    private final String label;

    Measure(Kpi kpi, String label) {
        this.kpi = kpi;
        this.label = label;
    }

    public static Optional<Measure> of(Kpi kpi) {
        return Stream.of(values()).filter(measure -> measure.kpi == kpi).findFirst();
    }

    /** For one of {@link SweepRun#limitsOf}. */
    public static Measure judgedBy(Slo.Limit limit) {
        return of(limit.kpi()).orElseThrow();
    }

    public String id() {
        return kpi.id();
    }

    public String label() {
        return label;
    }

    public Kpi kpi() {
        return kpi;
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

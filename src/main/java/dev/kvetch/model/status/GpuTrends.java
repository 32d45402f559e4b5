package dev.kvetch.model.status;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Span;
import java.util.List;
import java.util.Map;

/**
 * The recent course of each GPU, in even steps over the span. NaN is a gap.
 *
 * @param byGpu by the GPU's id
 */
public record GpuTrends(Span span, Map<String, Map<Kpi, List<Double>>> byGpu) {
    public static final GpuTrends NONE = new GpuTrends(new Span(0, 0), Map.of());
    public static final List<Kpi> KPIS =
            List.of(Kpi.GPU_UTIL, Kpi.GPU_TEMPERATURE, Kpi.GPU_POWER, Kpi.GPU_MEMORY_USED, Kpi.GPU_CLOCK);
    public static final int STEPS = 60;

    /** Empty when nothing is stored. */
    public double[] of(String gpu, Kpi kpi) {
        return byGpu.getOrDefault(gpu, Map.of()).getOrDefault(kpi, List.of()).stream()
                .mapToDouble(Double::doubleValue)
                .toArray();
    }
}

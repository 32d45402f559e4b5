package dev.kvetch.model.result;

import dev.kvetch.model.kpi.Slo;
import java.util.Map;
import java.util.OptionalDouble;

/**
 * What a sweep is judged by and signed with. None of it changes what was measured, so a saved run can take other terms.
 *
 * @param name of the report; may be empty
 * @param by who ran it; may be empty
 * @param gpuPrice for one GPU for one hour
 * @param gpus as the user gave it; otherwise the exporter's count is used
 * @param required requests a second that must be carried inside the SLO
 * @param stated what the user says of the set-up, for what the engine does not tell
 */
public record SweepTerms(
        String name,
        String by,
        Slo slo,
        OptionalDouble gpuPrice,
        OptionalDouble gpus,
        OptionalDouble required,
        Map<String, String> stated) {
    public static SweepTerms of(String by, Slo slo, OptionalDouble gpuPrice) {
        return new SweepTerms("", by, slo, gpuPrice, OptionalDouble.empty(), OptionalDouble.empty(), Map.of());
    }

    public SweepTerms withSloAndPrice(Slo otherSlo, OptionalDouble price) {
        return new SweepTerms(name, by, otherSlo, price, gpus, required, stated);
    }
}

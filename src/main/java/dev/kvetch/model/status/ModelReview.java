package dev.kvetch.model.status;

import dev.kvetch.model.capacity.Estimate;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Event;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;

/**
 * What one model did over a span. A figure that is unknown is NaN.
 *
 * @param slo the name of its SLO
 * @param replicas how many served it at some time
 * @param unwatchedSeconds for how long its replicas gave no data between their first and last, added up
 * @param requests those that ended
 * @param failed those that failed or were refused; NaN when the engine counts none
 * @param failedShare of all the requests that were answered at all
 * @param staged whether requests pass a router or a prefill node first, so that no one histogram holds their whole wait
 * @param incidents those that spent the most of the budget first
 * @param slices the span in equal parts, from its first data on
 */
public record ModelReview(
        String model,
        String slo,
        Span span,
        Review.Coverage coverage,
        int replicas,
        double unwatchedSeconds,
        double requests,
        double failed,
        double failedShare,
        boolean staged,
        List<Objective> objectives,
        Spending spending,
        List<Harm> incidents,
        List<Comparison> changes,
        List<Slice> slices) {
    /**
     * One latency limit of the SLO.
     *
     * @param target the share of the observations that must be at or under the limit
     * @param observations requests, or for ITL the gaps between tokens
     * @param attained the share that was, between the bounds that the buckets allow
     */
    public record Objective(Kpi kpi, double limit, double target, double observations, Estimate attained) {
        /** The observations that may miss the limit. */
        public double budget() {
            return (1 - target) * observations;
        }

        public double missed() {
            return (1 - attained.value()) * observations;
        }

        /** The share of the budget that is left. It is negative when more than all has been spent. */
        public Estimate budgetLeft() {
            DoubleUnaryOperator left = share -> 1 - (1 - share) / (1 - target);
            return attained.known()
                    ? Estimate.of(
                            left.applyAsDouble(attained.value()),
                            left.applyAsDouble(attained.low()),
                            left.applyAsDouble(attained.high()))
                    : attained;
        }

        /** Unknown also when the buckets allow either answer. */
        public Health health() {
            if (attained.low() >= target - 1e-12) {
                return Health.FINE;
            }
            return attained.high() < target ? Health.CRITICAL : Health.UNKNOWN;
        }
    }

    /**
     * @param idleGpuHours those in stretches of a minute or more with no request at the replica
     * @param idleIsFloor whether the data came in steps so long that they hide shorter stretches
     * @param uncounted the replicas whose GPUs are not known. Any makes the hours unknown.
     */
    public record Spending(
            double gpuHours,
            double idleGpuHours,
            double cost,
            double idleCost,
            double outputTokens,
            boolean idleIsFloor,
            int uncounted) {
        public double costPerMillionTokens() {
            return outputTokens > 0 ? cost / outputTokens * 1e6 : Double.NaN;
        }
    }

    /**
     * What went wrong on an incident's replicas while it lasted.
     *
     * @param missed the observations past the limit of each objective, in their order
     */
    public record Harm(Incident incident, Span span, List<Double> missed, double failed) {}

    /**
     * The time before some changes that came together, against the time after them.
     *
     * @param replicas those that are compared; empty for all of the model's
     */
    public record Comparison(List<Event> events, List<String> replicas, Figures before, Figures after) {}

    /**
     * @param seconds of all the replicas together
     * @param rate requests a second at one replica
     * @param ttft its mean
     * @param tokenTime the mean time for each output token
     * @param attained the share inside the limit of each objective, in their order
     */
    public record Figures(
            double seconds,
            double requests,
            double rate,
            double promptTokens,
            double ttft,
            double tokenTime,
            List<Double> attained,
            double costPerMillionTokens) {}

    /** @param missed the observations past the limit of each objective, in their order */
    public record Slice(Span span, double coveredSeconds, double requests, List<Double> missed) {}

    /** The objective with the least budget left, of those that could be measured. */
    public Optional<Objective> worst() {
        return objectives.stream()
                .filter(objective -> objective.attained().known())
                .min(Comparator.comparingDouble(
                        objective -> objective.budgetLeft().value()));
    }
}

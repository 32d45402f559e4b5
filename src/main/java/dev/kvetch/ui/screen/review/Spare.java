package dev.kvetch.ui.screen.review;

import dev.kvetch.config.site.Prices;
import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.status.Snapshot;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * The replicas of one model that its present load does not need, by the low end of what each can serve inside the SLO.
 *
 * @param replicas how many it has
 * @param costPerHour of the spare ones; NaN when their GPUs or their price are not known
 */
record Spare(String model, int spare, int replicas, double costPerHour) {
    /** Empty while the capacity of any of its pools is unknown, and while it is in an incident. */
    static Optional<Spare> of(String model, Snapshot snapshot, Prices prices) {
        List<Pool> pools = snapshot.pools().stream()
                .filter(pool -> pool.model().equals(model))
                .toList();
        int spare = 0;
        int replicas = 0;
        double cost = 0;
        for (Pool pool : pools) {
            OptionalInt needed = pool.limits().replicasToBeSure(pool.rate());
            if (needed.isEmpty()
                    || pool.unread() > 0
                    || !pool.faulty().isEmpty()
                    || snapshot.troubleOf(pool).isPresent()) {
                return Optional.empty();
            }
            int unneeded = Math.max(0, pool.replicas() - needed.getAsInt());
            spare += unneeded;
            replicas += pool.replicas();
            cost += unneeded == 0 ? 0 : unneeded * costOfOne(pool, snapshot, prices);
        }
        return pools.isEmpty() ? Optional.empty() : Optional.of(new Spare(model, spare, replicas, cost));
    }

    private static double costOfOne(Pool pool, Snapshot snapshot, Prices prices) {
        return snapshot.replicas().stream()
                .filter(replica -> pool.members().containsKey(replica.name()))
                .mapToDouble(replica -> replica.sources().latest().value(Signal.GPU_COUNT)
                        * prices.of(replica.placement()).orElse(Double.NaN))
                .average()
                .orElse(Double.NaN);
    }

    /** For a table, such as "7 of 12 · $17/h". */
    String figure() {
        String cost = Double.isNaN(costPerHour) ? "" : " · " + Unit.MONEY.format(costPerHour) + "/h";
        return spare == 0 ? "none" : spare + " of " + replicas + cost;
    }

    /**
     * Names the model whose spare replicas cost the most. It is empty when none has any.
     *
     * @param models how many there are, known or not
     */
    static String sentence(List<Spare> known, int models) {
        List<Spare> some = known.stream().filter(one -> one.spare > 0).toList();
        boolean priced = some.stream().noneMatch(one -> Double.isNaN(one.costPerHour));
        Spare most = some.stream()
                .max(Comparator.comparingDouble(one -> priced ? one.costPerHour : one.spare))
                .orElse(null);
        if (most == null) {
            return "";
        }
        String figures = most.spare + " of its " + most.replicas
                + (priced ? ", at " + Unit.MONEY.format(most.costPerHour) + " an hour" : "");
        String does = priced ? " spends the most on spare replicas" : " has the most spare replicas";
        String among = known.size() < models ? " of the models whose capacity is known" : "";
        String name = most.model.isEmpty() ? "the unnamed model" : most.model;
        return "At the present load, " + name + (models == 1 ? " has spare replicas" : does + among) + ": " + figures
                + ". The peak may need them.";
    }
}

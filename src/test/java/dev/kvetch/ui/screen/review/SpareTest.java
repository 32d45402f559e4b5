package dev.kvetch.ui.screen.review;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.config.site.Prices;
import dev.kvetch.model.capacity.Estimate;
import dev.kvetch.model.capacity.Limits;
import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.capacity.PoolFit;
import dev.kvetch.model.result.Bottleneck;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.ui.state.HeadlessConsole;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SpareTest {
    private static final Prices THREE_DOLLARS = Prices.NONE.withUsual(OptionalDouble.of(3));

    /** Each replica can serve 8 requests a second inside the SLO, and surely 6. */
    private static Snapshot learnt(Snapshot snapshot) {
        Estimate most = Estimate.of(8, 6, 10);
        PoolFit fit = PoolFit.of(new PoolFit.Result(
                Optional.empty(), new Limits(most, most, Bottleneck.Kind.BATCH_LIMIT, Optional.empty())));
        return snapshot.withPools(snapshot.pools().stream()
                .map(pool -> new Pool(
                        pool.name(),
                        pool.model(),
                        pool.members(),
                        Set.of(),
                        3.0 * pool.replicas(),
                        Double.NaN,
                        pool.slo(),
                        fit,
                        0))
                .toList());
    }

    @Test
    void replicasThatAllServeRequestsCanStillBeSpareAndAreThenPriced() {
        try (HeadlessConsole console = HeadlessConsole.ofTwoModels()) {
            Snapshot calm = learnt(console.play(8 * 60));
            Spare small = Spare.of("small", calm, THREE_DOLLARS).orElseThrow();
            Spare large = Spare.of("large", calm, THREE_DOLLARS).orElseThrow();

            // 21 requests a second need four replicas to be sure, and the other three have two GPUs each.
            assertThat(small).isEqualTo(new Spare("small", 3, 7, 18));
            assertThat(large.figure()).isEqualTo("none");
            assertThat(Spare.sentence(List.of(large, small), 2))
                    .startsWith("At the present load, small spends the most on spare replicas: 3 of its 7, at $18");
            assertThat(Spare.sentence(
                            List.of(Spare.of("small", calm, Prices.NONE).orElseThrow()), 2))
                    .contains("has the most spare replicas of the models whose capacity is known: 3 of its 7.");

            assertThat(Spare.of("small", learnt(console.play(8 * 90)), THREE_DOLLARS))
                    .as("in an incident")
                    .isEmpty();
        }
    }

    @Test
    void aModelWhoseCapacityIsUnknownHasNoFigure() {
        try (HeadlessConsole console = HeadlessConsole.ofTwoModels()) {
            assertThat(Spare.of("small", console.play(8 * 5), THREE_DOLLARS)).isEmpty();
        }
    }
}

package dev.kvetch.capacity.predict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kvetch.diagnosis.threshold.KneeLimits;
import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.metric.Span;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.hipparchus.random.RandomDataGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DemandTest {
    private static final Span TEN_MINUTES = new Span(0, 600_000);

    private static Demand of(int seed, IntUnaryOperator replicas, IntToDoubleFunction rate, int together) {
        RandomDataGenerator random = new RandomDataGenerator(seed);
        Demand demand = new Demand();
        Map<Integer, Demand.Source> sources = new HashMap<>();
        for (int second = 1; second <= 600; second++) {
            for (int replica = 0; replica < replicas.applyAsInt(second); replica++) {
                demand.add(
                        sources.computeIfAbsent(replica, unused -> new Demand.Source()),
                        1000L * second,
                        1,
                        together * random.nextPoisson(rate.applyAsDouble(second) / together));
            }
        }
        return demand;
    }

    private static boolean rises(Demand demand) {
        return demand.trend(TEN_MINUTES)
                .filter(trend -> trend.sigmas() >= KneeLimits.RISING_SIGMAS && !trend.stepped())
                .isPresent();
    }

    private static long rising(IntUnaryOperator replicas, IntToDoubleFunction rate, int together) {
        return IntStream.range(0, 30)
                .filter(seed -> rises(of(seed, replicas, rate, together)))
                .count();
    }

    @Test
    void aRampIsATrendAndAStepBurstsOrMoreReplicasAreNone() {
        assertThat(rising(second -> 1, second -> 2 + second / 200.0, 1)).isGreaterThan(27);
        assertThat(rising(second -> 1, second -> second < 300 ? 2 : 5, 1)).isLessThan(2);
        assertThat(rising(second -> 1, second -> 3, 20)).isZero();
        assertThat(rising(second -> 1 + second / 100, second -> 3, 1)).isZero();
    }

    @Test
    void itTellsBurstsFromARamp() {
        assertThat(of(1, second -> 1, second -> 1 + second / 50.0, 1).burstiness())
                .isEqualTo(1);
        assertThat(of(1, second -> 3, second -> 4, 10).burstiness()).isBetween(6.0, 14.0);
    }

    @Test
    void theBusiestFiveMinutesAreThoseOfTheWholePool() {
        assertThat(of(1, second -> 2, second -> second > 150 && second <= 450 ? 20 : 1, 1)
                        .busiest(Pool.BUSIEST))
                .isCloseTo(40, within(1.5));
    }

    /** Each replica gets 0 and 4 requests a second in turn, for five seconds each. */
    private static double ofPool(int replicas, boolean inStep) {
        Demand demand = new Demand();
        for (int replica = 0; replica < replicas; replica++) {
            Demand.Source source = new Demand.Source();
            for (int second = 0; second < 600; second++) {
                demand.add(source, 1000L * second, 1, 4 * ((second / 5 + (inStep ? 0 : replica)) % 2));
            }
        }
        return demand.burstiness();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPoolIsAsBurstyAsEachOfItsReplicasWhateverTheirNumber(boolean inStep) {
        // Successive slots differ by 20 requests, where chance gives a variance of 20. A prior of 20 slots says 1.
        assertThat(ofPool(1, inStep)).isCloseTo((119 * 20 + 20) / 139.0, within(1e-6));
        assertThat(ofPool(100, inStep)).isCloseTo(ofPool(1, inStep), within(1e-6));
    }
}

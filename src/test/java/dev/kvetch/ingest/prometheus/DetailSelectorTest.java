package dev.kvetch.ingest.prometheus;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DetailSelectorTest {
    private final DetailSelector selector = new DetailSelector(2);

    /** Each is a name and its score, which is negative for one that is down. */
    private List<String> choose(Map<String, Double> fleet, String... needed) {
        selector.choose(
                fleet.keySet().stream()
                        .sorted()
                        .map(DetailSelectorTest::instance)
                        .collect(Collectors.toCollection(LinkedHashSet::new)),
                Stream.of(needed).map(DetailSelectorTest::instance).collect(Collectors.toSet()),
                one -> Math.max(0, fleet.get(one.address())),
                one -> fleet.get(one.address()) < 0,
                0);
        return selector.chosen().stream().map(Instance::address).sorted().toList();
    }

    private static Instance instance(String name) {
        return new Instance("job", name);
    }

    @Test
    void theDeadDoNotCrowdOutTheIll() {
        assertThat(choose(Map.of("a", -1.0, "b", -1.0, "c", -1.0, "d", 0.1, "e", 5.0, "f", 2.0)))
                .containsExactly("a", "b", "e", "f");
    }

    @Test
    void aPlaceGoesToAFarWorseReplicaButNotToASlightlyWorseOne() {
        assertThat(choose(Map.of("a", 1.0, "b", 0.9, "c", 0.1, "d", 0.1))).containsExactly("a", "b");
        assertThat(choose(Map.of("a", 1.0, "b", 0.9, "c", 1.0, "d", 0.1))).containsExactly("a", "c");
        assertThat(choose(Map.of("a", 1.0, "b", 1.5, "c", 1.2, "d", 0.1))).containsExactly("a", "c");
        assertThat(choose(Map.of("a", 1.0, "b", 1.5, "c", 1.2, "d", 20.0))).containsExactly("c", "d");
    }

    @Test
    void theOneOnTheScreenAlwaysHasAPlace() {
        assertThat(choose(Map.of("a", 50.0, "b", 40.0, "c", 0.0), "c")).containsExactly("a", "c");
    }
}

package dev.kvetch.ui.screen.overview;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.model.cause.CausalGraph;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.metric.Stat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class GraphLayoutTest {
    private static final Readings NOTHING = new Readings(0, 0, Map.of());

    @ParameterizedTest
    @EnumSource(Cause.class)
    void everyChainHasItsBoxesAndNoneCoversAnother(Cause cause) {
        assertThat(CausalGraph.chain(cause))
                .allMatch(kpi -> GraphLayout.Place.of(kpi).isPresent());
        List<GraphLayout.Place> chain = CausalGraph.chain(cause).stream()
                .flatMap(kpi -> GraphLayout.Place.of(kpi).stream())
                .toList();
        Readings busy = new Readings(0, 30, Map.of(Kpi.FRONT_END_CPU, new Reading.Value(1, false)));
        assertThat(GraphLayout.shown(busy, chain))
                .containsAll(chain)
                .extracting(place -> place.column + "," + place.row)
                .doesNotHaveDuplicates();
    }

    @Test
    void whatADeploymentDoesNotUseHasNoBox() {
        assertThat(GraphLayout.shown(NOTHING, List.of()))
                .doesNotContain(
                        GraphLayout.Place.ADAPTERS,
                        GraphLayout.Place.TRANSFER,
                        GraphLayout.Place.API_SERVER,
                        GraphLayout.Place.POOL);
        Readings lora = new Readings(0, 30, Map.of(Kpi.ADAPTERS, new Reading.Value(2, false)));
        assertThat(GraphLayout.shown(lora, List.of())).contains(GraphLayout.Place.ADAPTERS);
    }

    @ParameterizedTest
    @CsvSource({"11, true", "6, true", "5, false", "5.001, false", "3, false"})
    void aLinkIsLitOnlyWhileItsBoxShowsThatItMoved(double running, boolean lit) {
        Fact.Figure was = new Fact.Figure("a", new Span(0, 1), 5);
        Fact.Figure peak = new Fact.Figure("a", new Span(2, 2), 11);
        Explanation.Link link = new Explanation.Link(Kpi.RUNNING, Stat.MEAN, was, peak, peak, 2, false);
        Readings now = new Readings(3, 30, Map.of(Kpi.RUNNING, new Reading.Value(running, false)));

        assertThat(GraphLayout.stillOff(List.of(link), own -> false, now).contains(link))
                .isEqualTo(lit);
    }
}

package dev.kvetch.ui.screen.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Script;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.ui.screen.Replays;
import dev.kvetch.ui.widget.Trace;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MetricsViewModelTest {
    @Test
    void everyKpiThatALineCanShowHasAChart() {
        Set<Kpi> charted = Stream.of(MetricsViewModel.Tab.values())
                .flatMap(tab -> MetricsViewModel.panels(tab).stream())
                .flatMap(panel -> panel.traces().stream())
                .map(Trace::kpi)
                .collect(Collectors.toSet());

        assertThat(Stream.of(Kpi.values()).filter(kpi -> !charted.contains(kpi)))
                .containsExactlyInAnyOrder(Kpi.GPU_THROTTLE, Kpi.GPU_XID, Kpi.GPU_MEMORY_USAGE);
    }

    private static List<Kpi> charted(String recording) throws IOException {
        Focus focus = Replays.inTrouble(recording).focus().orElseThrow();
        return Stream.of(MetricsViewModel.Tab.values())
                .flatMap(tab -> MetricsViewModel.panels(tab, focus).stream())
                .map(MetricsViewModel.Panel::kpi)
                .toList();
    }

    @Test
    void whatADeploymentDoesNotUseHasNoChart() throws IOException {
        assertThat(charted("adapter-slots")).contains(Kpi.ADAPTERS).doesNotContain(Kpi.KV_TRANSFER_TIME);
        assertThat(charted("kv-transfer")).contains(Kpi.KV_TRANSFER_TIME).doesNotContain(Kpi.ADAPTERS);
    }

    @Test
    void theEconomicsTabChartsTheCostOfAGoodRequest() throws IOException {
        assertThat(MetricsViewModel.panels(
                        MetricsViewModel.Tab.ECONOMICS,
                        Replays.inTrouble("router-queue").focus().orElseThrow()))
                .extracting(MetricsViewModel.Panel::kpi)
                .contains(Kpi.COST_PER_GOOD_REQUEST);
    }

    private static Optional<MetricsViewModel.NoData> noData(Script script) {
        return MetricsViewModel.noData(
                MetricsViewModel.panels(MetricsViewModel.Tab.LATENCY),
                script.focus(Scope.FLEET, Duration.ofMinutes(5)));
    }

    @Test
    void aTabWithNoDataSaysWhyOnce() {
        Script dead = new Script();
        for (int second = 0; second < 10; second++) {
            dead.after(1).fail("r-0").fail("r-1").fail("r-2");
        }
        assertThat(noData(dead).orElseThrow()).satisfies(none -> {
            assertThat(none.title()).endsWith("unreachable");
            assertThat(none.advice()).startsWith("r-0 to r-2: ");
        });
        assertThat(noData(Replays.lostReplica(150, 1000))).isEmpty();
    }
}

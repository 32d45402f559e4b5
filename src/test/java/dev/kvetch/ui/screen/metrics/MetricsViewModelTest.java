package dev.kvetch.ui.screen.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.ui.widget.Trace;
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
}

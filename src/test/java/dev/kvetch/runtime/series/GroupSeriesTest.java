package dev.kvetch.runtime.series;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Script;
import dev.kvetch.model.kpi.Exposure;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.topology.Scope;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GroupSeriesTest {
    @Test
    void thePointsOfAFleetsChartShareOneCopyOfItsQueries() {
        Script script = new Script();
        List<Exposure> held = new ArrayList<>();
        for (int second = 0; second < 5; second++) {
            script.after(1).scrape("gpus", """
                DCGM_FI_DEV_GPU_UTIL{gpu="0",UUID="GPU-a",Hostname="n"} 50
                DCGM_FI_DEV_GPU_UTIL{gpu="1",UUID="GPU-b",Hostname="n"} 70""");
            held.add(script.focus(Scope.FLEET, Duration.ofMinutes(2)).trend().stream()
                    .reduce((first, last) -> last)
                    .flatMap(Readings::basis)
                    .map(basis -> basis.reader().exposure())
                    .orElse(Exposure.NONE));
        }
        assertThat(held.get(4).origin(Signal.GPU_UTIL).orElseThrow().promql()).contains("GPU-a|GPU-b");
        assertThat(held.get(4)).isSameAs(held.get(3));
    }

    @ParameterizedTest
    @CsvSource({"OUTPUT_TOKENS, 20", "TOTAL_TOKENS, 40", "STEPS, 20", "PREEMPTIONS, 20"})
    void aFleetsRateIsTheSumOfItsReplicasJustAfterOneHasJoined(Kpi kpi, double expected) {
        Script script = new Script();
        for (int second = 0; second < 20; second++) {
            String page = """
                vllm:num_requests_running 1
                vllm:generation_tokens_total %1$d
                vllm:prompt_tokens_total %1$d
                vllm:iteration_tokens_total_count %1$d
                vllm:num_preemptions_total %1$d""".formatted(10 * second);
            script.after(1).scrape("a", page);
            if (second >= 16) {
                script.scrape("b", page);
            }
        }
        assertThat(script.focus(Scope.FLEET, Duration.ZERO).now().get(kpi).figure())
                .isEqualTo(expected);
    }

    @Test
    void aGpuThatComesAndGoesAddsNoCopyOfTheQueriesEachTime() {
        Script script = new Script();
        Set<Exposure> held = Collections.newSetFromMap(new IdentityHashMap<>());
        for (int second = 0; second < 12; second++) {
            script.after(1)
                    .scrape(
                            "gpus",
                            "DCGM_FI_DEV_GPU_UTIL{gpu=\"0\",UUID=\"GPU-a\",Hostname=\"n\"} 50"
                                    + (second % 4 < 2
                                            ? ""
                                            : "\nDCGM_FI_DEV_GPU_UTIL{gpu=\"1\",UUID=\"GPU-b\",Hostname=\"n\"} 70"));
            script.focus(Scope.FLEET, Duration.ofMinutes(2)).trend().stream()
                    .flatMap(point -> point.basis().stream())
                    .forEach(basis -> held.add(basis.reader().exposure()));
        }
        assertThat(held).hasSize(2);
    }
}

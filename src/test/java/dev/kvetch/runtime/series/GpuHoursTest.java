package dev.kvetch.runtime.series;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kvetch.Fixtures;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.status.View;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.runtime.pipeline.PipelineEvent;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GpuHoursTest {
    private static final long START = 1_700_000_000_000L;
    private final Pipeline pipeline = new Pipeline(
            Fixtures.PROFILES,
            Fixtures.SITE.withTargets(Stream.of("a:1", "b:1")
                    .map(Target::parse)
                    .map(one -> new Target(
                            one.name(),
                            one.address(),
                            one.access(),
                            new Target.Hardware(List.of(), "", OptionalInt.of(1), OptionalDouble.empty())))
                    .toList()),
            true);

    private void scrape(String name, int second) {
        pipeline.accept(new Scrape.Body(
                START + second * 1000L,
                name,
                0.01,
                "vllm:num_requests_running{model_name=\"m\"} 1\n".getBytes(StandardCharsets.UTF_8)));
    }

    private void watch(int from, int to, String... names) {
        for (int second = from; second <= to; second++) {
            for (String name : names) {
                scrape(name, second);
            }
            pipeline.tick(START + second * 1000L);
        }
    }

    private double gpuSeconds(Scope scope, int second) {
        return 3600
                * pipeline.snapshot(START + second * 1000L, new View(scope, Duration.ofMinutes(2)))
                        .focus()
                        .orElseThrow()
                        .now()
                        .get(Kpi.GPU_HOURS)
                        .figure();
    }

    @Test
    void theFleetKeepsWhatASilentReplicaUsed() {
        watch(0, 100, "a:1", "b:1");
        watch(101, 130, "a:1");
        assertThat(gpuSeconds(Scope.FLEET, 130)).isCloseTo(230, within(0.01));
    }

    @Test
    void aPastThatIsReadAgainCountsOnce() {
        watch(0, 100, "a:1", "b:1");
        pipeline.accept(new Input.SourceChanged(START + 100_000, "b:1", true));
        IntStream.rangeClosed(80, 100).forEach(second -> scrape("b:1", second));
        watch(101, 110, "a:1", "b:1");
        assertThat(gpuSeconds(Scope.replica("b:1"), 110)).isCloseTo(110, within(0.01));
        assertThat(gpuSeconds(Scope.FLEET, 110)).isCloseTo(220, within(0.01));
    }

    /** One GPU, watched over these seconds by a Kvetch that had counted so much before. */
    private List<Observation> stored(String name, int from, int to, double counted) {
        List<Observation> first = new ArrayList<>();
        pipeline.listen(event -> {
            if (event instanceof PipelineEvent.Observed observed) {
                first.add(observed.observation());
            }
        });
        scrape(name, from);
        return IntStream.rangeClosed(from, to)
                .mapToObj(second -> new Observation(
                        first.get(0).subject(),
                        new Frame.Builder(START + second * 1000L - 1, 1)
                                .set(Signal.RUNNING, 1)
                                .range(Signal.RUNNING, 0, 1, 2)
                                .set(Signal.GPU_COUNT, 1)
                                .set(Signal.GPU_SECONDS, counted + second - from)
                                .build()))
                .toList();
    }

    private static HistoryReadings sum(List<List<Observation>> members) {
        HistoryReadings sum = new HistoryReadings(Fixtures.SITE, new Span(START, START + 200_000), 1000);
        members.forEach(sum::add);
        return sum;
    }

    private static List<Long> gpuSeconds(List<Readings> trend) {
        return trend.stream()
                .map(point -> 3600 * point.get(Kpi.GPU_HOURS).figure())
                .filter(Double::isFinite)
                .map(Math::round)
                .toList();
    }

    @Test
    void thePastKeepsWhatAReplicaUsedBeforeItLeft() {
        List<Observation> stays = stored("a:1", 0, 200, 0);
        List<Readings> trend = sum(List.of(stays, stored("b:1", 0, 100, 50))).trend();

        assertThat(gpuSeconds(trend)).isSorted().endsWith(350L);
        assertThat(gpuSeconds(List.of(
                        HistoryReadings.withGpuTimeOf(trend, sum(List.of(stays)).whole(), START + 200_000))))
                .containsExactly(350L);
    }

    @Test
    void thePastCarriesOnWhereACountBeganAnew() {
        List<Observation> restarted = Stream.concat(
                        stored("b:1", 0, 100, 0).stream(), stored("b:1", 120, 200, 0).stream())
                .toList();

        assertThat(gpuSeconds(sum(List.of(restarted)).trend())).isSorted().endsWith(180L);
        HistoryReadings both = sum(List.of(stored("a:1", 0, 200, 0), restarted));
        assertThat(gpuSeconds(both.trend())).isSorted().endsWith(380L);
        assertThat(gpuSeconds(List.of(both.whole()))).containsExactly(380L);
        assertThat(GpuTime.unbroken(restarted.stream().map(Observation::frame).toList()))
                .allMatch(frame -> frame.high(Signal.RUNNING) == 2);
    }
}

package dev.kvetch.config.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.Exact;
import dev.kvetch.model.metric.Histogram;
import dev.kvetch.model.metric.Percentile;
import dev.kvetch.model.metric.Quantiles;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Span;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LengthsTest {
    private static Readings served(long time, double count, double hitRate) {
        Distribution prompts = Distribution.of(new Histogram(
                new double[] {100, 1000, 2000}, new double[] {0.8 * count, 0, 0.2 * count, 0}, 350 * count));
        Percentile unused = new Quantiles(prompts, Quantiles.Method.FITTED).at(0.5);
        return new Readings(
                time,
                60,
                Map.of(
                        Kpi.PROMPT_LENGTH, new Reading.Spread(prompts, unused, unused, unused, false),
                        Kpi.OUTPUT_LENGTH, new Reading.Mean(count, 90, false),
                        Kpi.PREFIX_HIT_RATE, new Reading.Value(hitRate, false)));
    }

    @Test
    void aSpreadHasTheShapeThatWasAskedFor() {
        Lengths even = Lengths.parse("200..1199", 5000);
        Lengths tailed = Lengths.parse("1000 ± 600", 50_000);

        assertThat(List.of(even.at(0), even.at(0.5), even.at(0.999))).containsExactly(202, 702, 1197);
        assertThat(tailed.mean()).isCloseTo(1000, within(1.0));
        assertThat(Exact.of(tailed.values().stream().mapToDouble(Integer::doubleValue))
                        .deviation())
                .isCloseTo(600, within(30.0));
        assertThat(tailed.at(0.5)).isCloseTo(857, within(15));
        assertThatThrownBy(() -> Lengths.parse("900..200", 5000)).hasMessageContaining("from 900");
    }

    @Test
    void whatWasSeenKeepsItsTailAndLeavesOutKvetchsOwnSweeps() {
        Workload.Generated seen = (Workload.Generated) SeenWorkload.ofHistory(
                        List.of(served(60_000, 100, 0.2), served(120_000, 300, 0.6), served(180_000, 9000, 0)),
                        List.of(new Span(130_000, 140_000)),
                        "a",
                        Duration.ofHours(1))
                .orElseThrow();

        assertThat(seen.prompt().mean()).isCloseTo(350, within(1.0));
        assertThat(seen.prompt().at(0.75)).isLessThan(110);
        assertThat(seen.prompt().at(0.85)).isGreaterThan(950);
        assertThat(seen.describe()).contains("(50% shared), 90 out, as seen on a in the last 1 h");
        assertThat(SeenWorkload.ofHistory(List.of(served(60_000, 10, 0)), List.of(), "a", Duration.ofHours(1)))
                .isEmpty();
    }

    @Test
    void anExtraBodyIsDescribedWithoutItsTexts() {
        assertThat(BodyFields.parse("{\"api_key\": \"hunter2\", \"top_p\": 0.9, \"kwargs\": {\"think\": false}}")
                        .describe())
                .isEqualTo("api_key, top_p 0.9, kwargs.think false");
        assertThatThrownBy(() -> BodyFields.parse("{\"stream\": false}"))
                .hasMessageContaining("sets \"stream\" itself");
    }
}

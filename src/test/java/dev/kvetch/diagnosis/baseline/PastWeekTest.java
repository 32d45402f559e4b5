package dev.kvetch.diagnosis.baseline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Frame;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PastWeekTest {
    private static final long HOUR = 3_600_000;

    @Test
    void aFewHoursAreAllKept() {
        assertThat(keptOf(LongStream.of(1, 2, 3, 101, 102))).containsExactly(1L, 2L, 3L, 101L, 102L);
    }

    @Test
    void howeverLongItRunsABoundedNumberSpanTheWeekWithoutAHole() {
        for (long now = 168; now < 1000; now += 13) {
            List<Long> kept = keptOf(LongStream.rangeClosed(0, now));
            assertThat(kept).hasSizeLessThanOrEqualTo(48).endsWith(now);
            assertThat(now - kept.get(0)).isBetween(160L, 168L);
            assertThat(IntStream.range(1, kept.size()).mapToLong(i -> kept.get(i) - kept.get(i - 1)))
                    .allMatch(gap -> gap <= 8);
        }
    }

    @Test
    void aLoneOldHourOutlastsACrowdOfNewOnes() {
        assertThat(keptOf(LongStream.concat(LongStream.of(0, 30), LongStream.range(60, 160))))
                .startsWith(0L, 30L);
    }

    private static List<Long> keptOf(LongStream hours) {
        PastWeek week = new PastWeek();
        hours.mapToObj(hour -> new WindowStats(new Frame.Builder(hour * HOUR, 1800).build(), Map.of()))
                .forEach(stats -> week.add(new Baseline(Baseline.Kind.LEARNT, "a", stats)));
        return week.oldestFirst()
                .map(copy -> copy.stats().frame().time() / HOUR)
                .toList();
    }
}

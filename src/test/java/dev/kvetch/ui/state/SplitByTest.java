package dev.kvetch.ui.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kvetch.Script;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.ui.widget.SplitChart;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class SplitByTest {
    @Test
    void theWorstFiveAreDrawnWithTheirPastAndThenFollowThePresent() {
        try (HeadlessConsole console = HeadlessConsole.ofTwoModels()) {
            ScopeTrends trends = console.state.selection().trends(List.of(Kpi.WAITING));
            SplitBy.REPLICA.of(console.play(8 * 130), Kpi.WAITING, trends);
            Snapshot later = console.play(8 * 2);
            SplitChart.Split split = SplitBy.REPLICA.of(later, Kpi.WAITING, trends);

            assertThat(split.note()).isEqualTo("highest 5 of 8");
            List<Readings> worst = split.lines().stream()
                    .filter(line -> line.name().equals("s3"))
                    .findFirst()
                    .orElseThrow()
                    .focus()
                    .trend();
            assertThat(worst)
                    .extracting(Readings::time)
                    .isSorted()
                    .doesNotHaveDuplicates()
                    .hasSizeGreaterThan(100);
            assertThat(worst.get(worst.size() - 1).time()).isEqualTo(Script.START + 131_000);
            assertThat(worst)
                    .extracting(point -> point.get(Kpi.WAITING).figure())
                    .startsWith(0.0)
                    .endsWith(12.0)
                    .containsOnly(0.0, 12.0);
        }
    }

    @Test
    void thePastHasEachModelsFiguresToo() {
        try (HeadlessConsole console = HeadlessConsole.ofTwoModels()) {
            console.play(8 * 130);
            console.state.selection().time.end.set(OptionalLong.of(Script.START + 80_000));
            Snapshot past = console.state.selection().shown().orElseThrow();
            assertThat(past.time()).isEqualTo(Script.START + 80_000);
            assertThat(past.focusOn(Scope.model("small"))
                            .now()
                            .get(Kpi.REQUEST_RATE)
                            .figure())
                    .isCloseTo(21, within(0.01));
        }
    }
}

package dev.kvetch.ui.screen.overview;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.ui.screen.Replays;
import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ModelRowTest {
    /** One GPU at a cent a second. */
    private static ModelRow.Cell cost(IntFunction<String> page) {
        Target target = Target.parse("a=127.0.0.1:1");
        Script script = new Script(Fixtures.SITE
                .withSloAndPrice(Fixtures.SITE.slo(), OptionalDouble.of(36))
                .withTargets(List.of(new Target(
                        target.name(),
                        target.address(),
                        target.access(),
                        new Target.Hardware(List.of(), "", OptionalInt.of(1), OptionalDouble.empty())))));
        IntStream.rangeClosed(0, 10).forEach(second -> script.after(1).scrape(page.apply(second)));
        Snapshot snapshot = script.snapshot();
        Focus focus = script.focus(Scope.model("m"), Duration.ofMinutes(2));
        List<ModelRow.Cell> cells =
                ModelRow.of(snapshot, focus, Verdict.hidden(snapshot, focus)).cells();
        return cells.get(cells.size() - 1);
    }

    private static String words(ModelRow.Cell cell) {
        assertThat(ModelRow.KPIS).contains(cell.kpi());
        return cell.face().title() + " | " + cell.face().value() + " | "
                + cell.face().caption();
    }

    @Test
    void theCostIsThatOfARequestInsideTheSlo() {
        assertThat(words(cost(second -> Replays.body(10 * second, 6 * second, 0))))
                .isEqualTo("Cost a request | ≈ $0.0025 | inside the SLO");
        assertThat(words(cost(second -> Replays.body(10 * second, 10 * second, 0))))
                .isEqualTo("Cost a request | – | none in the SLO");
    }

    @Test
    void withNoHistogramOfTtftItIsThatOfAMillionTokens() {
        assertThat(words(cost(second ->
                        Replays.body(10 * second, 0, 0).replaceAll("vllm:time_to_first_token_seconds_bucket.*\n", ""))))
                .isEqualTo("Cost | ≈ $10.00 | a million tokens");
    }
}

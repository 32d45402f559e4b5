package dev.kvetch.ui.screen.overview;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.ui.screen.Replays;
import dev.kvetch.ui.state.ConsoleState;
import dev.kvetch.ui.state.HeadlessConsole;
import dev.kvetch.ui.widget.Gauge;
import java.time.Duration;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;

class GaugesTest {
    /** Those that are served have their first token in 50 ms, while others wait. */
    private static Gauge.Face ttftWith(int waiting) {
        Script script = new Script();
        for (int second = 0; second < 60; second++) {
            script.after(1).scrape(Replays.body(3 * second, 0, second < 20 ? 0 : waiting));
        }
        return Gauges.face(Kpi.TTFT, script.focus(Scope.FLEET, Duration.ofMinutes(5)), Fixtures.SITE.slo());
    }

    @Test
    void ttftShowsTheWaitThatItsHistogramHides() {
        Gauge.Face face = ttftWith(31);
        assertThat(face.value()).startsWith("≈ 10");
        assertThat(face.health()).isEqualTo(Health.CRITICAL);
        assertThat(face.caption()).startsWith("p95 ").endsWith(" ms");
    }

    @Test
    void oneWaitingRequestChangesNothing() {
        assertThat(ttftWith(1)).matches(face -> face.title().equals("TTFT p95") && face.health() == Health.FINE);
    }

    @Test
    void theCostUnderTheOutputIsThatOfAGoodRequest() {
        try (HeadlessConsole console = HeadlessConsole.ofTwoModels()) {
            ConsoleState state = console.state;
            state.connection()
                    .configure(state.connection()
                            .site()
                            .get()
                            .withSloAndPrice(Fixtures.SITE.slo(), OptionalDouble.of(2.7)));
            Snapshot calm = console.play(8 * 60);
            // Two GPUs cost $0.0015 a second, and serve three requests in it.
            assertThat(Gauges.face(Kpi.OUTPUT_TOKENS, calm.focusOn(Scope.replica("s3")), calm.slo())
                            .caption())
                    .isEqualTo("$0.0005 / req");
            Snapshot slow = console.play(8 * 90);
            assertThat(Gauges.face(Kpi.OUTPUT_TOKENS, slow.focusOn(Scope.replica("s3")), slow.slo())
                            .caption())
                    .isEqualTo("none in the SLO");
        }
    }
}

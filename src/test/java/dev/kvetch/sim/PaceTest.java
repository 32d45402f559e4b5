package dev.kvetch.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class PaceTest {
    private long nanos;
    private final ScenarioClock pace = new ScenarioClock(100, () -> nanos);

    private double after(int seconds) {
        nanos += seconds * 1_000_000_000L;
        return pace.now();
    }

    @Test
    void itHurriesThenKeepsItsSpeedAndStandsWhilePaused() {
        pace.run(4, 24);
        assertThat(after(3)).isEqualTo(100 + 24 + 4);
        pace.pause(true);
        assertThat(after(60)).isEqualTo(128);
    }

    @Test
    void itKeepsRealTimeWhileAProbeIsAnswered() {
        pace.run(10, 0);
        pace.requests(1);
        assertThat(after(2)).isEqualTo(102);
        pace.requests(-1);
        assertThat(after(1)).isEqualTo(112);
    }

    @Test
    void itHurriesRunsOnAndThenStandsStillUntilItIsResumed() {
        pace.runThenHold(1, 24, 5);
        nanos += 60_000_000_000L;
        assertThat(pace.now()).isCloseTo(129.01, within(1e-6));
        assertThat(pace.paused()).isTrue();

        pace.pause(false);
        nanos += 1_000_000_000L;
        assertThat(pace.now()).isCloseTo(130.01, within(1e-6));
    }
}

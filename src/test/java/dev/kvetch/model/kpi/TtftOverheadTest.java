package dev.kvetch.model.kpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kvetch.Script;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.ui.screen.Replays;
import org.junit.jupiter.api.Test;

class TtftOverheadTest {
    /** First tokens take 4 s, and the recorded queue and prefill times explain almost none of it. */
    private static Reading overheadWith(int waiting) {
        Script script = new Script();
        for (int second = 0; second < 40; second++) {
            script.after(1).scrape(Replays.body(3 * second, 3 * second, waiting));
        }
        return script.read(Kpi.TTFT_OVERHEAD);
    }

    @Test
    void itIsWhatIsLeftWhenNobodyWaits() {
        assertThat(overheadWith(0).figure()).isCloseTo(3.96, within(0.01));
    }

    @Test
    void itDoesNotClaimAQueueThatIsNotCountedYet() {
        assertThat(overheadWith(12))
                .isInstanceOfSatisfying(
                        Reading.Missing.class,
                        missing -> assertThat(missing.hint()).contains("queued"));
    }
}

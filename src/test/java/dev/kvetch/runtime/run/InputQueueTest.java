package dev.kvetch.runtime.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class InputQueueTest {
    private final List<Input> entered = new ArrayList<>();
    private long wall = 1_000_000;
    private long steady;
    private final InputQueue intake = new InputQueue(
            () -> Instant.ofEpochMilli(wall),
            () -> steady,
            scrape -> !scrape.source().equals("gone"),
            entered::add);

    private void offer(String source, long time) {
        intake.offer(new Scrape.Body(time, source, 0, new byte[0]));
    }

    @Test
    void scrapesThatWaitedKeepTheirOwnTimes() {
        offer("a", wall - 900);
        offer("gone", wall - 700);
        offer("b", wall - 500);
        intake.enterOffered();
        assertThat(entered).extracting(Input::time).containsExactly(wall - 900, wall - 500);
    }

    @Test
    void timeNeverRunsBackBetweenTwoThatEndTogether() {
        offer("a", wall);
        offer("b", wall - 1);
        intake.enterOffered();
        assertThat(entered).extracting(Input::time).containsExactly(wall, wall);
    }

    @Test
    void aScrapeFromBeforeAJumpOfTheClockIsDropped() {
        offer("a", wall);
        intake.enterOffered();
        offer("a", wall + 1000);
        steady += 1000;
        wall -= 3_600_000;
        offer("b", wall);
        intake.enterOffered();
        assertThat(entered).hasSize(3).element(1).isEqualTo(new Input.ClockJump(wall));
        assertThat(entered.get(2).time()).isEqualTo(wall);
    }
}

package dev.kvetch.ingest.scrape;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PauseDetectorTest {
    private final PauseDetector stalls = new PauseDetector();

    private static long millis(long millis) {
        return TimeUnit.MILLISECONDS.toNanos(millis);
    }

    private void beat(long from, long to) {
        LongStream.rangeClosed(from / 25, to / 25).forEach(beat -> stalls.beat(millis(25 * beat)));
    }

    @Test
    void aSlowTargetIsNoStall() {
        stalls.resume(0);
        beat(0, 3000);
        assertThat(stalls.spoils(0, millis(3010))).isFalse();
    }

    @Test
    void anAnswerReadAtTheEndOfAStallIsSpoiltWhoeverWakesFirst() {
        stalls.resume(0);
        beat(0, 50);
        assertThat(stalls.spoils(millis(40), millis(900))).isTrue();
        assertThat(stalls.beat(millis(901))).isTrue();
        assertThat(stalls.spoils(millis(40), millis(905))).isTrue();
        assertThat(stalls.spoils(millis(902), millis(905))).isFalse();
    }

    @Test
    void aStallWhileTheTargetWasSilentSpoilsNothing() {
        stalls.resume(0);
        beat(900, 2000);
        assertThat(stalls.spoils(0, millis(2010))).isFalse();
    }

    @Test
    void aRestBetweenScrapesIsNoStall() {
        stalls.resume(0);
        stalls.resume(millis(5000));
        beat(5000, 5200);
        assertThat(stalls.spoils(millis(5000), millis(5210))).isFalse();
    }
}

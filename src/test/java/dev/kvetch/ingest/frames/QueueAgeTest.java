package dev.kvetch.ingest.frames;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class QueueAgeTest {
    private final QueueAge age = new QueueAge();

    @Test
    void theOldestCameNoLaterThanTheArrivalsThatStillWait() {
        age.next(0, 0, Double.NaN, 0);
        for (int second = 1; second < 10; second++) {
            age.next(second * 1000L, 1, 10, second * 5);
        }
        assertThat(age.next(10_000, 1, 10, 45)).isEqualTo(4.5);
    }

    @Test
    void aQueueThatNoRequestJoinsIsAsOldAsTheTimeWatched() {
        assertThat(age.next(0, 0, Double.NaN, 2000)).isNaN();
        age.next(15_000, 15, 0, 1950);
        assertThat(age.next(30_000, 15, 0, 1900)).isEqualTo(30);
    }

    @Test
    void aBurstJustBeforeASlowScrapeIsNotTakenForALongWait() {
        age.next(0, 15, 4, 0);
        assertThat(age.next(15_000, 15, 3, 2)).isZero();
    }

    @Test
    void isUnknownWhereTheQueueIs() {
        assertThat(age.next(0, 1, 3, Double.NaN)).isNaN();
    }
}

package dev.kvetch.probe;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class StopwatchTest {
    private static double secondsSince(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }

    @Test
    void theClientsOwnWorkBeforeItUsesTheNetworkIsNotCountedButConnectingIs() {
        Stopwatch watch = new Stopwatch();
        watch.start(OptionalLong.empty());
        LockSupport.parkNanos(20_000_000);
        long beforeLookUp = System.nanoTime();
        watch.dnsStart(null, "gpu-3");
        long afterLookUp = System.nanoTime();
        LockSupport.parkNanos(20_000_000);
        watch.requestBodyStart(null);
        assertThat(List.of(secondsSince(afterLookUp), watch.seconds(), secondsSince(beforeLookUp)))
                .isSorted();
    }

    @Test
    void aRequestThatIsSentLateCountsFromWhenItWasDue() {
        Stopwatch watch = new Stopwatch();
        watch.start(OptionalLong.of(System.nanoTime() - 5_000_000_000L));
        watch.requestBodyStart(null);
        assertThat(watch.seconds()).isGreaterThanOrEqualTo(5);
    }
}

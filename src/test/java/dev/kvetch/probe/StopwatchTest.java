package dev.kvetch.probe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.net.StampedSockets;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

/** These compare only the order of moments, and no lengths of time. */
class StopwatchTest {
    private final Stopwatch watch = new Stopwatch();

    private static void readAByte() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket client = new StampedSockets().createSocket()) {
            client.connect(server.getLocalSocketAddress());
            try (Socket served = server.accept()) {
                served.getOutputStream().write(1);
                assertThat(client.getInputStream().readNBytes(1)).hasSize(1);
            }
        }
    }

    @Test
    void anEventCountsFromItsReadAndTheNextOfTheSameReadFromWhenItIsParsed() throws IOException {
        watch.start(OptionalLong.empty());
        watch.requestBodyEnd(null, 0);
        readAByte();
        double parsed = watch.seconds();
        watch.responseHeadersEnd(null, null);

        assertThat(watch.eventCame())
                .isLessThan(parsed)
                .isEqualTo(watch.waterfall().headers());
        assertThat(watch.eventCame()).isGreaterThanOrEqualTo(parsed);
    }

    @Test
    void aReadBeforeTheRequestWentOutIsNotTakenForItsAnswer() throws IOException {
        watch.start(OptionalLong.empty());
        readAByte();
        watch.requestBodyEnd(null, 0);
        double parsed = watch.seconds();

        assertThat(watch.eventCame()).isGreaterThanOrEqualTo(parsed);
    }
}

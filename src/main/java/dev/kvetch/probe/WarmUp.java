package dev.kvetch.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.model.ProbeSpec;
import dev.kvetch.net.Http;
import dev.kvetch.profile.Access;
import dev.kvetch.profile.Address;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Optional;
import okhttp3.HttpUrl;

/** Runs the probe's code once against a canned stream in this process, so that class loading is not timed as TTFT. */
public final class WarmUp {
    private static final int EVENTS = 200;
    private static final String EVENT =
            "data: {\"model\":\"m\",\"choices\":[{\"delta\":{\"content\":\" a\"},\"finish_reason\":null}]}\n\n";

    private WarmUp() {}

    /** Does nothing where no loopback socket can be opened: the first probe is then just less exact. */
    public static void run(Http http) {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Thread answering = new Thread(() -> answer(server), "kvetch-warm-up");
            answering.setDaemon(true);
            answering.start();
            HttpUrl url = new HttpUrl.Builder()
                    .scheme("http")
                    .host(server.getInetAddress().getHostAddress())
                    .port(server.getLocalPort())
                    .build();
            new Prober(http.endpoint(new Address(url, Optional.empty()), Access.OPEN))
                    .fire(new ProbeSpec("m", "a", 1, EVENTS, Duration.ofSeconds(2)), chunk -> {});
        } catch (IOException noLoopback) {
            // See above.
        }
    }

    private static void answer(ServerSocket server) {
        try (Socket client = server.accept()) {
            String events = EVENT.repeat(EVENTS) + "data: [DONE]\n\n";
            String response =
                    "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\nConnection: close\r\n\r\n"
                            + Integer.toHexString(events.length()) + "\r\n" + events + "\r\n0\r\n\r\n";
            client.getOutputStream().write(response.getBytes(UTF_8));
            client.setSoTimeout(2000);
            client.getInputStream().transferTo(OutputStream.nullOutputStream());
        } catch (IOException closed) {
            // The probe has what it needed, or gives up by its own time-out.
        }
    }
}

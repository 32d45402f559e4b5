package dev.kvetch.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.config.site.Address;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.net.Http;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Optional;
import okhttp3.HttpUrl;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;

/**
 * Runs the probe's code against a canned stream in this process, so that loading and compiling it is not timed as
 * TTFT. The target sees none of it.
 */
public final class WarmUp {
    private static final int EVENTS = 64;
    private static final int ROUNDS = 8;
    private static final int MOST_ROUNDS = 400;
    private static final String EVENT =
            "data: {\"model\":\"m\",\"choices\":[{\"delta\":{\"content\":\" a\"},\"text_output\":\"\",\"finish_reason\":null}]}\n\n";
    private static final String END =
            "data: {\"choices\":[{\"finish_reason\":\"length\"}],\"usage\":{\"completion_tokens\":64}}\n\ndata: [DONE]\n\n";
    private static final byte[] RESPONSE =
            ("HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\nConnection: close\r\n\r\n"
                            + chunk(EVENT).repeat(EVENTS) + chunk(END) + chunk(""))
                    .getBytes(UTF_8);

    private WarmUp() {}

    /**
     * Does nothing where no loopback socket can be opened: the first probe is then just less exact.
     *
     * @param streams how many will run at once; many need compiled code to keep up
     */
    public static void run(Http http, Target target, int streams) {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        Optional<HandshakeCertificates> tls = Optional.of(loopback)
                .filter(secure -> target.server().base().isHttps())
                .map(WarmUp::certificates);
        try (ServerSocket server = tls.isPresent()
                ? tls.get().sslContext().getServerSocketFactory().createServerSocket(0, 1, loopback)
                : new ServerSocket(0, 1, loopback)) {
            ConcurrentRequests.onNewThread(() -> answer(server));
            Address address = new Address(
                    new HttpUrl.Builder()
                            .scheme(tls.isPresent() ? "https" : "http")
                            .host(loopback.getHostAddress())
                            .port(server.getLocalPort())
                            .build(),
                    Optional.empty());
            ProbeSpec spec = new ProbeSpec(ProbeSpec.Api.CHAT, "m", "", 8, EVENTS, Duration.ofSeconds(2));
            try (Prober prober = new Prober(http.loopback(address, tls))) {
                int rounds = Math.min(MOST_ROUNDS, ROUNDS + 2 * (streams - 1));
                while (rounds > 0 && prober.fire(spec, chunk -> {}).ok()) {
                    rounds--;
                }
            }
        } catch (IOException noLoopback) {
            // See above.
        }
    }

    private static HandshakeCertificates certificates(InetAddress host) {
        HeldCertificate own = new HeldCertificate.Builder()
                .addSubjectAlternativeName(host.getHostAddress())
                .build();
        return new HandshakeCertificates.Builder()
                .heldCertificate(own)
                .addTrustedCertificate(own.certificate())
                .build();
    }

    private static String chunk(String text) {
        return Integer.toHexString(text.length()) + "\r\n" + text + "\r\n";
    }

    private static void answer(ServerSocket server) {
        while (!server.isClosed()) {
            try (Socket client = server.accept()) {
                client.setSoTimeout(2000);
                client.setTcpNoDelay(true);
                client.getOutputStream().write(RESPONSE);
                client.getInputStream().transferTo(OutputStream.nullOutputStream());
            } catch (IOException closed) {
                // The probe has what it needed, or gives up by its own time-out.
            }
        }
    }
}

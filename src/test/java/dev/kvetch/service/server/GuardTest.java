package dev.kvetch.service.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kvetch.cli.InProcess;
import dev.kvetch.config.site.Access;
import dev.kvetch.config.site.Secret;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import okhttp3.tls.HeldCertificate;
import org.eclipse.jetty.http.HttpFields;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whom a service lets in, and how much. */
class GuardTest {
    private static final String READ = "token-for-reading-0123";
    private static final String ACT = "token-for-acting-01234";
    private static final String NOTE = "{\"by\": \"ana\", \"text\": \"hello\"}";

    @TempDir
    Path folder;

    /** The whole answer to a request as it is typed, which no client library would send. */
    private static String raw(RunningService service, String line, String body, String... headers) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), service.port())) {
            List<String> all = new ArrayList<>(List.of(line + " HTTP/1.1", "Connection: close"));
            all.addAll(List.of(headers));
            Stream.of("Host: localhost", "Content-Length: " + body.length())
                    .filter(usual -> Stream.of(headers).noneMatch(given -> given.startsWith(usual.split(" ", -1)[0])))
                    .forEach(all::add);
            socket.getOutputStream().write((String.join("\r\n", all) + "\r\n\r\n" + body).getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    private static int status(RunningService service, String line, String body, String... headers) throws IOException {
        return Integer.parseInt(raw(service, line, body, headers).substring(9, 12));
    }

    /** The statuses of reading, of acting and of a probe of a server that it does not watch. */
    private static List<Integer> rights(RunningService service, String token) throws IOException {
        String[] header = token.isEmpty() ? new String[0] : new String[] {"Authorization: Bearer " + token};
        return List.of(
                status(service, "GET /metrics", "", header),
                status(service, "POST /api/v1/notes", NOTE, header),
                status(service, "POST /api/v1/models", "{\"replica\": \"127.0.0.1:1\", \"api\": \"auto\"}", header));
    }

    @Test
    void readingAndActingHaveTheirOwnTokens() throws IOException {
        try (RunningService service = new RunningService(folder, RunningService.listening(READ, ACT))) {
            assertThat(rights(service, "")).containsOnly(401);
            assertThat(rights(service, "a-wrong-token-0123456")).containsOnly(401);
            assertThat(rights(service, READ)).containsExactly(200, 403, 403);
            assertThat(rights(service, ACT)).containsExactly(200, 204, 404);
            assertThat(status(service, "GET /-/healthy", "")).isEqualTo(200);
        }
    }

    @Test
    void withNoTokenOnLoopbackAllButLoadIsAllowedAndAForeignPageGetsNothing() throws IOException {
        try (RunningService service = new RunningService(folder)) {
            assertThat(rights(service, "")).containsExactly(200, 204, 403);
            assertThat(status(service, "GET /metrics", "", "Host: 127.0.0.1:1234"))
                    .as("through a tunnel")
                    .isEqualTo(200);
            assertThat(raw(service, "GET /metrics", "", "Host: rebound.example:9470"))
                    .startsWith("HTTP/1.1 403")
                    .contains("--allow-host");
            assertThat(status(service, "GET /metrics", "", "Host: 127.0.0.1.rebound.example"))
                    .isEqualTo(403);
            assertThat(status(service, "POST /api/v1/notes", NOTE, "Origin: https://page.example"))
                    .isEqualTo(403);
            assertThat(status(service, "POST /api/v1/notes", NOTE, "Origin: http://localhost:8080"))
                    .isEqualTo(403);
            assertThat(status(service, "POST /api/v1/notes", NOTE, "Origin: null"))
                    .isEqualTo(403);
        }
    }

    @Test
    void aWrongRequestIsToldWhyAndOneTooLargeIsRefusedUnread() throws IOException {
        try (RunningService service = new RunningService(folder)) {
            assertThat(raw(service, "POST /api/v1/notes", "", "Content-Length: 999999999"))
                    .startsWith("HTTP/1.1 413")
                    .contains("64 kB");
            assertThat(raw(service, "POST /api/v1/notes", "["))
                    .startsWith("HTTP/1.1 400")
                    .contains("not the JSON");
            assertThat(raw(service, "POST /api/v1/notes", "{\"text\": \"x\"}")).contains("say who this is from");
            assertThat(raw(service, "POST /api/v1/notes", "{\"by\": \"ci\", \"text\": \"x\", \"at\": 1798536512}"))
                    .contains("in epoch milliseconds");
            assertThat(raw(service, "POST /api/v1/incidents/nope/acknowledge", NOTE))
                    .startsWith("HTTP/1.1 404")
                    .contains("no open or recent incident");
            assertThat(raw(
                            service,
                            "POST /api/v1/silences",
                            "{\"by\": \"a\", \"seconds\": 60, \"replicas\": [\"gpv\"]}"))
                    .contains("watches no replica", "dead, gpu");
            assertThat(raw(service, "POST /api/v1/silences", "{\"by\": \"a\", \"seconds\": 60}"))
                    .startsWith("HTTP/1.1 400");
            assertThat(raw(service, "POST /api/v1/history/trend", "{\"to\": 99999999999999}"))
                    .contains("32 days");
            assertThat(status(service, "GET /api/v1/notes", "")).isEqualTo(405);
        }
    }

    @Test
    void clientsThatStallDelayNobodyAndTheirNumberAndRateAreLimited() throws IOException {
        List<Socket> stalled = new ArrayList<>();
        try (RunningService service = new RunningService(folder)) {
            for (int i = 0; i < 40; i++) {
                stalled.add(new Socket(InetAddress.getLoopbackAddress(), service.port()));
                stalled.get(i)
                        .getOutputStream()
                        .write("POST /api/v1/notes HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{"
                                .getBytes(UTF_8));
            }
            for (int console = 0; console < Consoles.MOST; console++) {
                assertThat(status(service, "POST /api/v1/live", "{\"console\": \"" + console + "\"}"))
                        .isEqualTo(200);
            }
            assertThat(stalled.get(0).getInputStream().available())
                    .as("they have not timed out")
                    .isZero();
            assertThat(raw(service, "POST /api/v1/live", "{\"console\": \"one more\"}"))
                    .startsWith("HTTP/1.1 503")
                    .contains("20 consoles");

            try (Socket eager = new Socket(InetAddress.getLoopbackAddress(), service.port())) {
                String request = "GET /-/healthy HTTP/1.1\r\nHost: localhost\r\n";
                eager.getOutputStream()
                        .write(((request + "\r\n").repeat(1500) + request + "Connection: close\r\n\r\n")
                                .getBytes(UTF_8));
                assertThat(new String(eager.getInputStream().readAllBytes(), UTF_8))
                        .contains("HTTP/1.1 429", "Retry-After: 1");
            }
        } finally {
            for (Socket socket : stalled) {
                socket.close();
            }
        }
    }

    @Test
    void anAddressOtherThanLoopbackNeedsATokenAndTlsOrAWordAgainstIt() {
        InetSocketAddress any = Listening.parseAddress(":9470");
        Optional<Secret> token = Optional.of(new Secret.Asked(READ));

        assertThatThrownBy(
                        () -> new Listening(any, Optional.empty(), Optional.empty(), Optional.empty(), true, Set.of()))
                .hasMessageContaining("needs a token");
        assertThatThrownBy(() -> new Listening(any, token, Optional.empty(), Optional.empty(), false, Set.of()))
                .hasMessageContaining("--no-tls");
        assertThatThrownBy(() -> RunningService.listening(READ, READ)).hasMessageContaining("must differ");
        assertThatThrownBy(() -> RunningService.listening("short", ""))
                .hasMessageContaining("at least 16")
                .hasMessageNotContaining("short");

        Guard guard = new Guard(
                new Listening(
                        any, Optional.empty(), Optional.of(new Secret.Asked(ACT)), Optional.empty(), true, Set.of()),
                List.of());
        assertThatThrownBy(() -> guard.rights(HttpFields.EMPTY, Right.READ))
                .as("reading is open on loopback alone")
                .hasMessageContaining("needs a token");
    }

    @Test
    void itServesTlsFromPemFiles() throws IOException {
        HeldCertificate own = new HeldCertificate.Builder()
                .addSubjectAlternativeName("127.0.0.1")
                .build();
        Path pem = Files.writeString(folder.resolve("tls.pem"), own.certificatePem() + own.privateKeyPkcs8Pem());
        Listening tls = new Listening(
                Listening.parseAddress("0"),
                Optional.empty(),
                Optional.empty(),
                Optional.of(new Access.ClientCertificate(pem, pem)),
                false,
                Set.of());
        try (RunningService service = new RunningService(folder, tls)) {
            assertThat(InProcess.run(folder, List.of("silence", "--attach", service.url(), "--ca", pem.toString()))
                            .out())
                    .isEqualTo("Nothing is silenced.\n");
            assertThat(InProcess.run(folder, List.of("silence", "--attach", service.url()))
                            .err())
                    .contains("certificate");
        }
    }
}

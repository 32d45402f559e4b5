package dev.kvetch.ingest.scrape;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.TestServer;
import dev.kvetch.config.site.Access;
import dev.kvetch.config.site.Secret;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.net.Http;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpFetcherTest {
    private static final String METRICS = "vllm:num_requests_running 1\n";

    private final Http http = new Http();
    private final TestServer server = new TestServer();

    HttpFetcherTest() throws IOException {}

    @AfterEach
    void close() {
        server.close();
        http.close();
    }

    private Fetcher fetcher(Target target) {
        return Fetcher.of(target, http, Fixtures.PROFILES, InstantSource.fixed(Instant.EPOCH));
    }

    private Scrape fetch() {
        return fetcher(Target.parse(server.address())).fetch();
    }

    private static String message(Scrape scrape) {
        return ((Scrape.Failure) scrape).problem().message();
    }

    @Test
    void aRefusedConnectionSaysWhatToCheck() throws IOException {
        assertThat(message(fetcher(Target.parse(TestServer.deadAddress())).fetch()))
                .startsWith("connection refused. Check that the unreachable server is running");
    }

    @Test
    void aServerThatNeverFinishesTimesOut() {
        server.on("/metrics", TestServer.hanging("text/plain", METRICS));
        assertThat(message(fetch())).startsWith("it timed out after 5 s");
    }

    @Test
    void aRefusedKeyIsNotRepeated() {
        server.on(
                "/metrics",
                TestServer.answer(401, "application/json", "{\"error\":{\"message\":\"Bad key hunter2\\u001b[2J\"}}"));
        assertThat(message(fetch())).contains("HTTP 401", "It needs credentials");
        Target keyed =
                Target.parse(server.address()).withAccess(Access.OPEN.withLogin("", new Secret.Asked("hunter2")));
        assertThat(message(fetcher(keyed).fetch()))
                .contains("Bad key [hidden]", "refuses the credentials")
                .doesNotContain("hunter2", "\u001b");
    }

    @Test
    void anHtmlPageIsCalledThat() {
        server.on("/metrics", TestServer.answer(200, "text/html", "\n<!DOCTYPE html><title>Sign in</title>"));
        assertThat(message(fetch())).contains("HTML page", "give the engine's own address");
    }

    @Test
    void aBodyThatIsCutOffIsNotUsed() {
        server.on("/metrics", exchange -> {
            exchange.sendResponseHeaders(200, 5000);
            exchange.getResponseBody().write(METRICS.getBytes(UTF_8));
            exchange.getResponseBody().flush();
            throw new IOException("dies here");
        });
        assertThat(message(fetch())).contains("cut off");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBodyOver32MbIsRefusedAlsoWhenItIsCompressed(boolean gzip) {
        server.on("/metrics", exchange -> {
            if (gzip) {
                exchange.getResponseHeaders().set("Content-Encoding", "gzip");
            }
            exchange.sendResponseHeaders(200, 0);
            try (OutputStream out =
                    gzip ? new GZIPOutputStream(exchange.getResponseBody()) : exchange.getResponseBody()) {
                byte[] megabyte = "a 1\n".repeat(1 << 18).getBytes(UTF_8);
                for (int i = 0; i < 40; i++) {
                    out.write(megabyte);
                }
            }
        });
        assertThat(message(fetch())).contains("larger than 32 MB");
    }

    @Test
    void metricsThatAreSwitchedOffNameTheFlagAndArePickedUpOnceOn() {
        String captured = Fixtures.text(Fixtures.resource("streams/llamacpp-error-metrics-disabled.http"));
        server.on("/metrics", TestServer.answer(501, "application/json", captured.substring(captured.indexOf('{'))))
                .on(
                        "/v1/models",
                        TestServer.answer(
                                200, "application/json", "{\"data\": [{\"id\": \"m\", \"owned_by\": \"llamacpp\"}]}"));
        Fetcher fetcher = fetcher(Target.parse(server.address()));
        assertThat(message(fetcher.fetch()))
                .contains("llama.cpp has its metrics switched off", "Start llama-server with --metrics");
        server.on("/metrics", TestServer.metrics(METRICS));
        assertThat(fetcher.fetch()).isInstanceOf(Scrape.Body.class);
    }

    @Test
    void serversWithoutMetricsAreRecognisedAndOfferedAProbe() {
        server.on("/v1/models", TestServer.answer(200, "application/json", "{\"object\":\"list\",\"data\":null}"));
        assertThat(message(fetch())).contains("OpenAI-compatible server with no metrics", "probe");
        server.on("/", TestServer.metrics("Ollama is running"));
        assertThat(fetch()).isInstanceOfSatisfying(Scrape.Failure.class, failure -> {
            assertThat(failure.engine()).isEqualTo("ollama");
            assertThat(failure.problem().message()).contains("Ollama has no metrics", "probe");
        });
    }

    @Test
    void aPageOfJsonRecordsIsReadOnlyOnce() {
        server.on("/metrics", TestServer.answer(200, "application/json", "[]"))
                .on("/prometheus/metrics", TestServer.metrics(METRICS));
        Fetcher fetcher = fetcher(Target.parse(server.address()));
        assertThat(List.of(fetcher.fetch(), fetcher.fetch())).allMatch(Scrape.Body.class::isInstance);
        assertThat(server.seen).extracting(TestServer.Seen::path).containsOnlyOnce("/metrics");
    }

    @Test
    void credentialsFollowARedirectOnlyWithinTheOrigin(@TempDir Path folder) throws IOException {
        Access access = new Access(
                "ops",
                Optional.of(new Secret.FromFile(Files.writeString(folder.resolve("key"), "\uFEFFhunter2\r\n"))),
                Map.of("X-Tenant", new Secret.Open("a")),
                Optional.empty(),
                Optional.empty(),
                Optional.empty());
        Fetcher fetcher = fetcher(Target.parse(server.address()).withAccess(access));
        server.on("/metrics", TestServer.redirect("/metrics/")).on("/metrics/", TestServer.metrics(METRICS));
        assertThat(fetcher.fetch()).isInstanceOf(Scrape.Body.class);
        assertThat(server.seen.get(1).headers())
                .containsEntry("Authorization", List.of("Basic b3BzOmh1bnRlcjI="))
                .containsEntry("X-tenant", List.of("a"));
        try (TestServer other = new TestServer()) {
            server.on("/metrics", TestServer.redirect("http://" + other.address() + "/metrics"));
            assertThat(message(fetcher.fetch())).contains("redirects to http://" + other.address());
            assertThat(other.seen).isEmpty();
        }
    }

    @Test
    void aKeyWithALineBreakIsNeverSent() {
        assertThat(message(fetcher(Target.parse(server.address())
                                .withAccess(Access.OPEN.withLogin("", new Secret.Asked("hunter2\r\nX-Evil: 1"))))
                        .fetch()))
                .contains("line break")
                .doesNotContain("hunter2");
        assertThat(server.seen).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"10, 1", "499, 1", "600, 2", "3000, 6", "5000, 10"})
    void aSlowTargetIsLeftAloneHalfOfTheTime(long tookMillis, long intervals) {
        assertThat(Poller.intervalsToNext(tookMillis * 1_000_000, 1_000_000_000))
                .isEqualTo(intervals);
    }

    @Test
    void nvidiaSmiIsRunAndItsFailuresAreNamed() {
        Function<String, Scrape> run =
                script -> new NvidiaSmi("gpus", List.of("sh", "-c", script), InstantSource.system()).fetch();
        Scrape read = run.apply(
                "printf 'uuid, index, name, memory.used [MiB], power.draw [W], clocks_event_reasons.active\\nGPU-1, 0, NVIDIA L4, 12 MiB, [N/A], 0x0000000000000020\\n'");
        assertThat(new String(((Scrape.Body) read).text(), UTF_8))
                .contains("smi_memory_used{uuid=\"GPU-1\",index=\"0\",name=\"NVIDIA L4\"} 12\n", "\"} 32\n")
                .doesNotContain("power");
        assertThat(message(run.apply("echo 'Driver not loaded'; exit 9")))
                .isEqualTo("nvidia-smi failed: Driver not loaded.");
        assertThat(message(new NvidiaSmi("gpus", List.of("no-such-program"), InstantSource.system()).fetch()))
                .contains("cannot be run");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Token 0123456789abcdef         | 0123456789abcdef
            theme=dark; session_id=0123456789abcd | 0123456789abcd
            0123456789abcdef==             | 0123456789abcdef\\u003d\\u003d
            0123456789<abcdef              | 0123456789&lt;abcdef
            """)
    void theSecretPartOfAHeaderIsHiddenByItself(String header, String echo) {
        server.on("/metrics", TestServer.metrics(METRICS + "\n# session_id " + echo + "\n"));
        Access access = new Access(
                "",
                Optional.empty(),
                Map.of("X-Auth", new Secret.Asked(header)),
                Optional.empty(),
                Optional.empty(),
                Optional.empty());
        Scrape.Body body = (Scrape.Body)
                fetcher(Target.parse(server.address()).withAccess(access)).fetch();

        assertThat(new String(body.text(), UTF_8))
                .contains("session_id [hidden]")
                .doesNotContain("0123456789");
    }
}

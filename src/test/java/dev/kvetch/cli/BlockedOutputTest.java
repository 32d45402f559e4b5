package dev.kvetch.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.kvetch.Fixtures;
import dev.kvetch.TestServer;
import dev.kvetch.config.file.Home;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.metric.Span;
import dev.kvetch.runtime.query.SiteHistory;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** As with {@code kvetch watch 2>&1 | sleep 600}, where the pipe is full and nobody reads it. */
class BlockedOutputTest {
    private final CompletableFuture<Void> readerGone = new CompletableFuture<>();
    private final CompletableFuture<Void> blocked = new CompletableFuture<>();

    private final Writer fullPipe = new Writer() {
        @Override
        public void write(char[] text, int from, int length) throws IOException {
            blocked.complete(null);
            readerGone.join();
            throw new IOException("Broken pipe");
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    };

    @Test
    void watchGoesOnScrapingStoringAndCallingItsWebhook(@TempDir Path folder) throws IOException {
        Home home = new Home(folder);
        try (TestServer engine = new TestServer()
                        .on(
                                "/metrics",
                                TestServer.metrics(Fixtures.bodies("vllm-09").get(0)));
                TestServer other = new TestServer()
                        .on(
                                "/metrics",
                                TestServer.metrics(Fixtures.bodies("vllm-09").get(0)));
                TestServer hook = new TestServer().on("/hook", TestServer.answer(500, "text/plain", ""))) {
            Shell shell = new Shell(new PrintWriter(fullPipe), new PrintWriter(fullPipe), home, false);
            CompletableFuture<Integer> status = CompletableFuture.supplyAsync(
                    () -> Main.run(
                            shell,
                            "watch",
                            engine.address(),
                            other.address(),
                            "--interval",
                            "200ms",
                            "--webhook",
                            "http://" + hook.address() + "/hook"),
                    task -> new Thread(task).start());
            try {
                blocked.join();
                long since = System.currentTimeMillis();
                int scrapes = engine.seen.size();
                await().atMost(Duration.ofMinutes(1)).until(() -> engine.seen.size() > scrapes + 3);

                // The first call fails, and its warning cannot be printed either.
                engine.on("/metrics", TestServer.answer(503, "text/plain", ""));
                await().atMost(Duration.ofMinutes(1)).until(() -> pages(hook) == 1);
                hook.on("/hook", TestServer.metrics(""));
                engine.on(
                        "/metrics",
                        TestServer.metrics(Fixtures.bodies("vllm-09").get(0)));
                await().atMost(Duration.ofMinutes(1))
                        .until(() -> storedSince(home, since).stream()
                                .anyMatch(incident -> incident.severity() != Severity.INFO
                                        && incident.currentSeverity() == Severity.INFO));

                // The same replica would be the same incident again, which calls nobody.
                other.on("/metrics", TestServer.answer(503, "text/plain", ""));
                await().atMost(Duration.ofMinutes(1)).until(() -> pages(hook) == 2);
            } finally {
                readerGone.complete(null);
            }
            assertThat(status.join()).isZero();
        }
    }

    private static List<Incident> storedSince(Home home, long since) {
        try (SiteHistory history = SiteHistory.readOnly(home, Fixtures.SITE.withTargets(List.of()))) {
            return history.incidents(new Span(since, System.currentTimeMillis()), 10);
        }
    }

    /** One that failed is sent again. */
    private static long pages(TestServer hook) {
        return hook.seen.stream().map(TestServer.Seen::body).distinct().count();
    }
}

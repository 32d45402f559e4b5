package dev.kvetch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DebugLogTest {
    @TempDir
    Path folder;

    @Test
    void itTellsOfFailuresRecoveriesHistoryAndTheWebhookAndOfNoSecret() throws IOException {
        try (TestServer engine = new TestServer()
                        .on(
                                "/metrics",
                                TestServer.answer(503, "text/plain", "key SECRET-key of tenant SECRET-tenant"));
                TestServer hook =
                        new TestServer().on("/SECRET-path", TestServer.answer(500, "text/plain", "SECRET-path"))) {
            String scrape = Fixtures.bodies("vllm-09").get(0);
            Path key = Files.writeString(folder.resolve("key"), "SECRET-key");
            String log = InProcess.runUntil(
                            folder,
                            List.of(
                                    "watch",
                                    "a=" + engine.address(),
                                    "--debug",
                                    "--json",
                                    "--interval",
                                    "200ms",
                                    "--for",
                                    "60s",
                                    "--api-key-file",
                                    key.toString(),
                                    "--header",
                                    "X-Tenant=SECRET-tenant",
                                    "--webhook",
                                    "http://" + hook.address() + "/SECRET-path?token=SECRET-query"),
                            page -> {
                                if (!hook.seen.isEmpty()) {
                                    engine.on("/metrics", TestServer.metrics(scrape));
                                }
                                return page.contains("\"engine\":\"vllm\"");
                            })
                    .err();
            // The command's own messages, which have no time, do quote the server.
            assertThat(log.replaceAll("(?m)^kvetch: \\D.*", ""))
                    .containsSubsequence("runs watch", "Scraping every 200 ms: [a]", "a fails: HTTP 503", "a answers")
                    .containsOnlyOnce("a fails")
                    .contains("history.db, of version", "The webhook answered HTTP 500")
                    .doesNotContain("SECRET");
        }
    }

    @Test
    void aProbesPromptIsNotLoggedAndNothingIsWithoutTheFlag() throws IOException {
        try (TestServer engine = new TestServer()) {
            assertThat(InProcess.run(folder, List.of("--debug", "probe", engine.address(), "--prompt", "SECRET"))
                            .err())
                    .contains("Probing " + engine.address())
                    .doesNotContain("SECRET");
            assertThat(InProcess.run(folder, List.of("probe", engine.address())).err())
                    .doesNotContain("Probing");
        }
    }
}

package dev.kvetch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.TestServer;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsAndOutputTest {
    private static final String KEY = "sk-0123456789abcdef";

    @TempDir
    Path folder;

    private String recorded(String page) throws IOException {
        try (TestServer server = new TestServer().on("/metrics", TestServer.metrics(page))) {
            Path recording = folder.resolve("run.jsonl");
            Path key = Files.writeString(folder.resolve("key"), KEY);
            Run run = Run.of(
                    "watch",
                    server.address(),
                    "--api-key-file",
                    key.toString(),
                    "--for",
                    "1s",
                    "--json",
                    "--no-history",
                    "--record",
                    recording.toString());
            assertThat(server.seen.get(0).headers().getFirst("Authorization")).contains(KEY);
            return Files.readString(recording) + run.out() + run.err();
        }
    }

    @Test
    void aPageThatEchoesTheRequestIsNotRecorded() throws IOException {
        assertThat(recorded("GET /metrics HTTP/1.1\nDNT: 1\nCookie: private\nAuthorization: Bearer " + KEY))
                .contains("not metrics")
                .doesNotContain(KEY, "private");
    }

    @Test
    void aKeyInsideMetricsIsHiddenEverywhere() throws IOException {
        assertThat(recorded("vllm:num_requests_running{model_name=\"" + KEY + "\"} 1\n"))
                .contains("[hidden]")
                .doesNotContain(KEY);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://bob:pass/w#d@host",
                "bob:pass?word@host:8000",
                "ftp://bob:p@ss/word@host",
                "http://bob:pass word@host"
            })
    void noPartOfAPasswordIsInAnError(String address) {
        Run run = Run.of("inspect", address);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err().replace("its password", "")).contains("host").doesNotContain("bob", "pass", "w#d", "word");
    }

    @Test
    void aCurlCommandHoldsNoControlCharacter() throws IOException {
        try (TestServer server = new TestServer()
                .on(
                        "/v1/chat/completions",
                        TestServer.answer(
                                200,
                                "text/event-stream",
                                "data: {\"choices\":[{\"delta\":{\"content\":\"a\"},\"finish_reason\":\"stop\"}]}\n\n"))
                .on(
                        "/v1/models",
                        TestServer.answer(200, "application/json", "{\"data\":[{\"id\":\"m\\u009b\\u202e\"}]}"))) {
            assertThat(Run.of("probe", server.address(), "--curl").err())
                    .contains("curl", "\\u202E")
                    .doesNotContain("\u009b", String.valueOf((char) 0x202e));
        }
    }

    @ParameterizedTest
    @CsvSource({"No space left on device, 1", "Broken pipe, 0"})
    void onlyAClosedPipeEndsACommandQuietly(String reason, int status) {
        StandardOutput out = new StandardOutput(new OutputStream() {
            @Override
            public void write(int letter) throws IOException {
                throw new IOException(reason);
            }

            @Override
            public void write(byte[] bytes, int from, int length) throws IOException {
                throw new IOException(reason);
            }
        });
        StringWriter err = new StringWriter();
        Shell shell = new Shell(Main.writer(out), new PrintWriter(err), Fixtures.NO_HOME, false);

        assertThat(Main.checked(Main.run(shell, "--version"), shell, out)).isEqualTo(status);
        assertThat(err.toString().toLowerCase(Locale.ROOT).contains("cannot write the output: no space"))
                .isEqualTo(status == 1);
    }
}

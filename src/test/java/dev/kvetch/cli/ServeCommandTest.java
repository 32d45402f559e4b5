package dev.kvetch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.kvetch.Fixtures;
import dev.kvetch.Processes;
import dev.kvetch.TestServer;
import dev.kvetch.config.file.Home;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The real command in a process of its own. */
class ServeCommandTest {
    @TempDir
    Path home;

    private Process serve(String listen, String... arguments) throws IOException {
        Process process = Processes.start(
                Processes.java(
                        Main.class,
                        Stream.concat(Stream.of("serve", "--listen", listen), Stream.of(arguments))
                                .toArray(String[]::new)),
                home);
        assertThat(process.inputReader(UTF_8).readLine()).contains("Listening on http://" + listen);
        return process;
    }

    private static JsonNode incidents(String address) throws IOException {
        try (InputStream in =
                URI.create("http://" + address + "/api/v1/incidents").toURL().openStream()) {
            return JsonMapper.shared().readTree(in).path("incidents");
        }
    }

    @Test
    void afterKillNineTheIncidentItsAcknowledgementAndItsUndeliveredPagesGoOn()
            throws IOException, InterruptedException {
        String address = TestServer.deadAddress();
        try (TestServer hook = new TestServer().on("/in", TestServer.answer(503, "text/plain", ""))) {
            String[] arguments = {
                "dead=" + TestServer.deadAddress(),
                "--interval",
                "200ms",
                "--notify",
                "webhook=http://" + hook.address() + "/in"
            };
            JsonNode before;
            Process first = serve(address, arguments);
            try {
                await().atMost(Duration.ofMinutes(1)).until(() -> !hook.seen.isEmpty());
                assertThat(Run.of("ack", incidents(address).at("/0/id").asString(), "--attach", address, "--by", "ana")
                                .status())
                        .isZero();
                before = incidents(address).get(0);
            } finally {
                first.destroyForcibly().waitFor();
            }
            hook.on("/in", TestServer.metrics(""));
            hook.seen.clear();

            Process second = serve(address, arguments);
            try {
                JsonNode after = await().atMost(Duration.ofMinutes(1))
                        .until(
                                () -> incidents(address),
                                all -> all.at("/0/summary").asString("").contains("connection refused"));
                await().atMost(Duration.ofMinutes(1)).until(() -> hook.seen.size() >= 2);

                assertThat(after).hasSize(1);
                assertThat(List.of("id", "opened", "acknowledged", "verdicts"))
                        .allSatisfy(
                                field -> assertThat(after.get(0).path(field)).isEqualTo(before.path(field)));
                assertThat(hook.seen)
                        .map(seen -> JsonMapper.shared()
                                .readTree(seen.body())
                                .path("event")
                                .asString())
                        .containsExactly("opened", "acknowledged");
            } finally {
                second.destroyForcibly().waitFor();
            }
        }
    }

    @Test
    void aGateDoesNotFailForAnIncidentThatOnlyAnEarlierRunSaw() throws IOException {
        try (TestServer engine = new TestServer().on("/metrics", TestServer.answer(503, "text/plain", ""))) {
            List<String> gate =
                    List.of("watch", engine.address(), "--interval", "200ms", "--json", "--fail-on", "warning");
            assertThat(InProcess.runUntil(home, gate, page -> page.contains("unreachable\",\"severity"))
                            .status())
                    .isEqualTo(1);
            assertThat(new Home(home).state()).isNotEmptyDirectory();

            engine.on("/metrics", TestServer.metrics(Fixtures.bodies("vllm-09").get(0)));

            assertThat(InProcess.runUntil(home, gate, page -> page.contains("\"engine\":\"vllm\""))
                            .status())
                    .isZero();
        }
    }

    @Test
    void anAddressThatIsTakenOrIsNoServiceIsNamed() throws IOException {
        try (TestServer other = new TestServer()) {
            assertThat(Run.of("serve", TestServer.deadAddress(), "--listen", other.address()))
                    .extracting(Run::status, Run::err)
                    .asString()
                    .contains("1", "cannot listen on http://" + other.address());
            assertThat(Run.of("ack", "x", "--attach", other.address()).err()).contains("is not a Kvetch service");
        }
    }
}

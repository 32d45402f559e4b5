package dev.kvetch.ingest.scrape;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kvetch.Fixtures;
import dev.kvetch.TestServer;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.net.Http;
import dev.kvetch.runtime.pipeline.Pipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A real llama-server in router mode, which the test starts: {@code -Dkvetch.llama-server=PROGRAM -Dkvetch.shared=FOLDER}. */
class RealModelHostTest {
    @TempDir
    Path folder;

    private final Http http = new Http();
    private final String address = TestServer.deadAddress();
    private final Target target = Target.parse(address).named("r");
    private final Fetcher fetcher = Fetcher.of(target, http, Fixtures.PROFILES, InstantSource.system());
    private final Pipeline pipeline = new Pipeline(Fixtures.PROFILES, Fixtures.SITE, false);
    private Process router;

    RealModelHostTest() throws IOException {}

    @BeforeEach
    void start() throws Exception {
        String program = System.getProperty("kvetch.llama-server", "");
        assumeTrue(!program.isEmpty(), "needs -Dkvetch.llama-server=PROGRAM");
        String maker = Fixtures.shared("tools/llama-lab/make_model.py")
                .toAbsolutePath()
                .toString();
        assertThat(run("python3", maker, "a.gguf", "--layers", "1").waitFor()).isZero();
        Files.copy(folder.resolve("a.gguf"), folder.resolve("b.gguf"));
        router = run(
                program,
                "--models-dir",
                ".",
                "--host",
                "127.0.0.1",
                "--port",
                address.substring(address.indexOf(':') + 1),
                "--metrics",
                "--offline",
                "--threads",
                "1",
                "--ctx-size",
                "512",
                "--sleep-idle-seconds",
                "6");
        soon().ignoreExceptions().until(() -> states().size() == 2);
    }

    @AfterEach
    void stop() throws InterruptedException {
        if (router != null) {
            router.descendants().forEach(ProcessHandle::destroyForcibly);
            router.destroyForcibly().waitFor();
        }
        http.close();
    }

    private Process run(String... command) throws IOException {
        return new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    private static ConditionFactory soon() {
        return await().atMost(Duration.ofMinutes(1)).pollInSameThread();
    }

    private JsonNode ask(String path, Request.Builder request) throws IOException {
        try (Response response = http.endpointOrProblem(target)
                .call(request.url("http://" + address + path).build(), Duration.ofSeconds(30))
                .execute()) {
            return JsonMapper.shared().readTree(response.body().string());
        }
    }

    private List<String> states() throws IOException {
        return ask("/v1/models", new Request.Builder())
                .path("data")
                .valueStream()
                .map(model -> model.at("/status/value").asString())
                .toList();
    }

    private void order(String action, String model) throws IOException {
        ask(
                "/models/" + action,
                new Request.Builder()
                        .post(RequestBody.create("{\"model\":\"" + model + "\"}", MediaType.get("application/json"))));
    }

    private List<String> scrape() {
        pipeline.accept(fetcher.fetch());
        return pipeline.snapshot(pipeline.latestTime()).replicas().stream()
                .map(ReplicaStatus::name)
                .toList();
    }

    @Test
    void itFollowsTheModelsAndLoadsAndWakesNone() throws IOException {
        assertThat(scrape()).containsExactly("r");
        assertThat(states()).containsExactly("unloaded", "unloaded");

        order("load", "a");
        order("load", "b");
        soon().until(() -> scrape().equals(List.of("r/a", "r/b")));
        order("unload", "a");
        soon().until(() -> scrape().equals(List.of("r/b")));

        // Each scrape counts as a use, so the model falls asleep only while there is none.
        soon().until(() -> states().equals(List.of("unloaded", "sleeping")));
        assertThat(scrape()).containsExactly("r");
        assertThat(states()).containsExactly("unloaded", "sleeping");
        Snapshot snapshot = pipeline.snapshot(pipeline.latestTime());
        assertThat(snapshot.incidents()).isEmpty();
        assertThat(snapshot.events()).isEmpty();
    }
}

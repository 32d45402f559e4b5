package dev.kvetch.golden;

import dev.kvetch.Fixtures;
import dev.kvetch.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An idle engine, its GPU and a target that fails. Their answers never change, so the pages settle. */
class WatchGoldenTest {
    private static final String GPU = """
            DCGM_FI_DEV_GPU_UTIL{gpu="0",UUID="GPU-1",modelName="NVIDIA L4",Hostname="gpu-1"} 3
            DCGM_FI_DEV_FB_USED{gpu="0",UUID="GPU-1",modelName="NVIDIA L4",Hostname="gpu-1"} 18000
            DCGM_FI_DEV_FB_FREE{gpu="0",UUID="GPU-1",modelName="NVIDIA L4",Hostname="gpu-1"} 6000
            DCGM_FI_DEV_POWER_USAGE{gpu="0",UUID="GPU-1",modelName="NVIDIA L4",Hostname="gpu-1"} 32
            DCGM_FI_DEV_GPU_TEMP{gpu="0",UUID="GPU-1",modelName="NVIDIA L4",Hostname="gpu-1"} 41
            """;
    private static final String IDLE = Fixtures.text(Fixtures.resource("scrapes/vllm-0.10.2.prom"))
            .replaceAll("(?m)^(vllm:num_requests_(?:running|waiting)\\S*) .*", "$1 0");

    /** The time limit ends only a run that fails. */
    private static final String WATCH = "watch --site ~/site.yaml --utc --no-history --interval 200ms --for 60s";

    private final TestServer engine = new TestServer().on("/metrics", TestServer.metrics(IDLE));
    private final TestServer gpu = new TestServer().on("/metrics", TestServer.metrics(GPU));
    private final TestServer failing =
            new TestServer().on("/metrics", TestServer.answer(503, "text/plain", "Loading model"));
    private final TestServer hook = new TestServer().on("/hook", TestServer.metrics(""));

    @TempDir
    Path folder;

    WatchGoldenTest() throws IOException {}

    @AfterEach
    void close() {
        List.of(engine, gpu, failing, hook).forEach(TestServer::close);
    }

    private static String mask(String printed) {
        return Masks.fields(
                        Masks.times(Masks.ids(printed)),
                        "t",
                        "at",
                        "opened",
                        "scrapes",
                        "failed_scrapes",
                        "scrape_seconds",
                        "age")
                .replaceAll("(\"gpu_hours\":\\{\"value\":)[\\d.E-]+", "$1#")
                // An incident's id begins with the time at which it opened.
                .replaceAll("(\"id\":\")[0-9a-z]{8,9}-", "$1#-");
    }

    private Transcript site() throws IOException {
        Files.writeString(
                folder.resolve("site.yaml"), """
                name: east
                targets:
                  - {name: chat-0, url: '%s'}
                  - {name: 'chat<1>', url: '%s'}
                  - {name: dcgm, url: '%s'}
                """.formatted(engine.address(), failing.address(), gpu.address()));
        return new Transcript(folder)
                .naming("ENGINE", engine)
                .naming("FAILING", failing)
                .naming("EXPORTER", gpu)
                .naming("RECEIVER", hook)
                .masking(WatchGoldenTest::mask);
    }

    /** A busy machine can hold a scrape up, and the page then says so. */
    private static boolean settled(String page) {
        return page.contains("Cannot scrape")
                && Stream.of("warming-up", " wait ", "stale").noneMatch(page::contains);
    }

    @Test
    void text() throws IOException {
        site().runUntil(WATCH + " --fail-on warning", WatchGoldenTest::settled).verify("watch/text");
    }

    @Test
    void jsonAndTheWebhook() throws IOException {
        Transcript transcript = site().runUntil(
                        WATCH + " --json --webhook http://RECEIVER/hook",
                        page -> settled(page) && !hook.seen.isEmpty());
        hook.seen.forEach(transcript::request);
        transcript.verify("watch/json-and-webhook");
    }
}

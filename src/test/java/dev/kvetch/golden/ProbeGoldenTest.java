package dev.kvetch.golden;

import com.sun.net.httpserver.HttpHandler;
import dev.kvetch.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The streams are too short to count as buffered, and no pair's outcome depends on which side was quicker. */
class ProbeGoldenTest {
    private static final String CHAT = "/v1/chat/completions";
    private static final String WORDS = "data: {\"choices\":[{\"delta\":{\"content\":\" word\"}}]}\n\n".repeat(4);
    private static final String FINISH = "data: {\"choices\":[{\"delta\":{},\"finish_reason\":\"length\"}]}\n\n";
    private static final String DONE = "data: [DONE]\n\n";

    private final TestServer server =
            new TestServer().on("/v1/models", models("tiny")).on(CHAT, answer(4, 0));
    private final TestServer other =
            new TestServer().on("/v1/models", models("large")).on(CHAT, answer(4, 0));

    @TempDir
    Path folder;

    ProbeGoldenTest() throws IOException {}

    @AfterEach
    void close() {
        server.close();
        other.close();
    }

    private static HttpHandler models(String name) {
        return TestServer.answer(200, "application/json", "{\"data\":[{\"id\":\"" + name + "\"}]}");
    }

    private static HttpHandler stream(String events) {
        return TestServer.answer(200, "text/event-stream", events);
    }

    private static HttpHandler answer(int tokens, int cached) {
        return stream(WORDS + FINISH + "data: {\"choices\":[],\"usage\":{\"prompt_tokens\":20,\"completion_tokens\":"
                + tokens + ",\"prompt_tokens_details\":{\"cached_tokens\":" + cached + "}}}\n\n" + DONE);
    }

    /** The width of a table's columns varies with the times in them. */
    private static String mask(String printed) {
        String masked = Masks.fields(
                Masks.times(printed),
                "t",
                "ttft",
                "ttft_answer",
                "e2e",
                "tpot",
                "longest_gap",
                "jitter",
                "gaps",
                "mean",
                "p50",
                "p95",
                "p99",
                "max",
                "dns",
                "connect",
                "send",
                "wait",
                "first_token");
        return Pattern.compile("(?m)(?<=^Gaps in ms:).*")
                .matcher(masked)
                .replaceAll(gaps -> gaps.group().replaceAll("\\S+", "#"))
                .replaceAll(" {2,}", "  ");
    }

    private Transcript probe(String options) {
        return new Transcript(folder)
                .naming("SERVER", server)
                .naming("OTHER", other)
                .masking(ProbeGoldenTest::mask)
                .run("probe SERVER " + options)
                .run("probe SERVER " + options + " --json");
    }

    @Test
    void one() throws IOException {
        probe("--prompt hello --curl")
                .request(server.seen.get(server.seen.size() - 1))
                .verify("probe/one");
    }

    @Test
    void severalWhoseChunksAreNotTokens() throws IOException {
        server.on(CHAT, answer(8, 0));
        probe("--count 2").verify("probe/several");
    }

    @Test
    void withoutUsage() throws IOException {
        server.on(CHAT, stream(WORDS + FINISH + DONE));
        probe("--max-tokens 4").verify("probe/no-usage");
    }

    @Test
    void refused() throws IOException {
        server.on(CHAT, TestServer.answer(429, "application/json", "{\"error\":{\"message\":\"slow down\"}}"));
        probe("--count 2").verify("probe/refused");
    }

    @Test
    void brokenOff() throws IOException {
        server.on(CHAT, stream(WORDS));
        probe("--model tiny").verify("probe/broken-off");
    }

    @Test
    void aGatewayWithTooFewRequests() throws IOException {
        probe("--pair gateway --against OTHER --count 1").verify("probe/gateway");
    }

    @Test
    void aPeerWithAnotherModel() throws IOException {
        probe("--pair peer --against OTHER --count 1").verify("probe/peer");
    }

    @Test
    void aCacheThatCountsItsHits() throws IOException {
        server.on(CHAT, answer(4, 16));
        probe("--pair cache --count 1").verify("probe/cache");
    }
}

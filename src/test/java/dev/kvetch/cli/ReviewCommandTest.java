package dev.kvetch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.offset;
import static org.assertj.core.api.Assertions.within;

import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.Served;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.storage.recording.RecordingWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class ReviewCommandTest {
    /** The rise of one series over a recording with no restart, straight from its text. */
    private static double rise(List<String> bodies, String series) {
        ToDoubleFunction<String> sum = body -> body.lines()
                .filter(line -> line.matches(series + ".*"))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
        return sum.applyAsDouble(bodies.get(bodies.size() - 1)) - sum.applyAsDouble(bodies.get(0));
    }

    @Test
    void onARealRecordingItAgreesWithPlainArithmetic(@TempDir Path folder) throws IOException {
        List<String> bodies = Fixtures.bodies("vllm-03");
        Path html = folder.resolve("review.html");
        JsonNode review = Run.of(
                        "review",
                        Fixtures.resource("traces/vllm-03.jsonl.gz").toString(),
                        "--json",
                        "--slo",
                        "code-completion",
                        "-o",
                        html.toString())
                .json();
        JsonNode model = review.at("/models/0");
        assertThat(review.path("covered").asDouble()).isEqualTo(1);
        assertThat(model.path("requests").asDouble()).isEqualTo(rise(bodies, "vllm:request_success_total"));
        assertThat(model.path("failed").isNull())
                .as("this engine counts no failures")
                .isTrue();
        assertThat(model.path("cost").isNull()).isTrue();
        JsonNode ttft = model.at("/objectives/0");
        double limit = ttft.path("limit").asDouble();
        DoubleUnaryOperator within =
                bound -> rise(bodies, "vllm:time_to_first_token_seconds_bucket.*le=\"" + bound + "\"")
                        / rise(bodies, "vllm:time_to_first_token_seconds_count");
        NavigableSet<Double> bounds = new TreeSet<>(List.of(0.1, 0.25, 0.5, 0.75, 1.0));
        assertThat(ttft.at("/attained/low").asDouble()).isEqualTo(within.applyAsDouble(bounds.floor(limit)));
        assertThat(ttft.at("/attained/high").asDouble()).isEqualTo(within.applyAsDouble(bounds.ceiling(limit)));
        assertThat(ttft.path("budget_left").asDouble())
                .isCloseTo(
                        1
                                - (1 - ttft.at("/attained/value").asDouble())
                                        / (1 - ttft.path("target").asDouble()),
                        offset(1e-9));
        assertThat(Files.readString(html))
                .contains("missed its SLO", "not counted", "<svg", "Overload on vllm-0")
                .doesNotContain("://");
    }

    @Test
    void aModelsNameStaysTextInEveryFormat(@TempDir Path folder) throws IOException {
        Path recording = folder.resolve("odd.jsonl");
        Served replica = new Served("=cmd<b>");
        try (RecordingWriter writer = new RecordingWriter(recording)) {
            for (int second = 0; second < 20; second++) {
                writer.write(new Scrape.Body(
                        Script.START + 1000L * second,
                        "a",
                        0,
                        replica.serve(3, 0).page().getBytes(UTF_8)));
            }
        }
        assertThat(Run.of("review", recording.toString(), "-o", folder + "/r.csv", "-o", folder + "/r.html")
                        .out())
                .contains("=cmd<b> met the limits that can be measured: 100% of requests");
        assertThat(Files.readString(folder.resolve("r.csv"))).contains("\r\n'=cmd<b>,");
        assertThat(Files.readString(folder.resolve("r.html")))
                .contains("=cmd&lt;b&gt;")
                .doesNotContain("cmd<b>");
    }
}

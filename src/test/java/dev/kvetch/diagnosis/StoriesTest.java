package dev.kvetch.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.storage.recording.RecordingReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Real vLLM in fleets, under slow changes and production traffic, and on real GPUs. */
class StoriesTest {

    @ParameterizedTest
    @ValueSource(strings = {"stories", "gpu"})
    void eachFaultIsOnePageWithItsCauseAndHealthyTrafficIsNone(String set, @TempDir Path scratch)
            throws IOException, InterruptedException {
        Path folder = Fixtures.shared("traces/" + set);
        List<String> truths = Files.readAllLines(folder.resolve("truth.jsonl"));
        assertThat(truths).isNotEmpty();
        for (String line : truths) {
            JsonNode truth = JsonMapper.shared().readTree(line);
            Path unpacked = Fixtures.unpacked(
                    folder.resolve(truth.path("trace").asString()), scratch.resolve("recording.jsonl"));
            Pipeline pipeline = new Pipeline(Fixtures.PROFILES, Fixtures.SITE, false);
            List<Long> forecasts = new ArrayList<>();
            RecordingReader.read(unpacked, input -> {
                pipeline.accept(input);
                if (pipeline.incidents().stream()
                        .anyMatch(incident ->
                                incident.open() && incident.explanation().isForecast())) {
                    forecasts.add(input.time());
                }
            });
            if (truth.path("trace").asString().startsWith("creep-load")) {
                // Its queue stays from 175 s after the onset on.
                assertThat(forecasts)
                        .first(InstanceOfAssertFactories.LONG)
                        .isLessThan(truth.path("onset").asLong() + 145_000);
            } else if (truth.path("cause").asString().equals("none")) {
                assertThat(forecasts).as(line).isEmpty();
            }
            List<Incident> raised = pipeline.review().stream()
                    .filter(incident -> incident.severity() != Severity.INFO)
                    .toList();

            String cause = truth.path("cause").asString();
            assertThat(raised)
                    .as(line)
                    .extracting(incident -> incident.cause().id())
                    .isEqualTo(cause.equals("none") ? List.of() : List.of(cause));
            assertThat(raised)
                    .as(line)
                    .allMatch(incident -> incident.opened()
                                    >= truth.path("onset").asLong()
                            && (!truth.has("replica")
                                    || incident.sources()
                                            .contains(truth.path("replica").asString())));
        }
    }
}

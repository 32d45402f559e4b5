package dev.kvetch.runtime.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.Mutations;
import dev.kvetch.Script;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.View;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.document.SnapshotText;
import dev.kvetch.present.json.Json;
import dev.kvetch.present.json.SnapshotJson;
import dev.kvetch.present.wording.Times;
import dev.kvetch.storage.recording.RecordingReader;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class DamagedScrapesTest {
    @Test
    @Timeout(300) // Only a hang comes near it.
    void neverHangOrThrowAnywhereInThePipeline() throws IOException {
        List<byte[]> bodies = new ArrayList<>();
        RecordingReader.read(
                Fixtures.resource("traces/vllm-07.jsonl.gz"), scrape -> bodies.add(((Scrape.Body) scrape).text()));
        Random random = new Random(7);
        Pipeline pipeline = new Pipeline(Fixtures.PROFILES, Fixtures.SITE, true);
        View view = new View(Scope.FLEET, Duration.ofMinutes(2));
        for (int round = 0; round < 1200; round++) {
            long time = Script.START + round * 1000L;
            pipeline.accept(new Scrape.Body(time, "a", 0, Mutations.of(bodies.get(round % bodies.size()), random)));
            pipeline.tick(time);
            Snapshot snapshot = pipeline.snapshot(time, view);
            assertThat(Json.line(SnapshotJson.of(snapshot)) + SnapshotText.of(snapshot, "LIVE", Times.UTC))
                    // A damaged name may hold these words too, but never as a whole value.
                    .doesNotContainPattern("[:\" ]-?(NaN|Infinity)[\"%, }]");
        }
    }
}

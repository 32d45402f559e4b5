package dev.kvetch.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Script;
import dev.kvetch.config.site.ProbePlan;
import dev.kvetch.config.site.Target;
import dev.kvetch.diagnosis.triage.ProbeJudge;
import dev.kvetch.diagnosis.triage.TimeOuts;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.result.Pairing;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.text.Aliases;
import dev.kvetch.net.Http;
import dev.kvetch.probe.Experiment;
import dev.kvetch.storage.recording.RecordingReader;
import dev.kvetch.storage.recording.RecordingWriter;
import dev.kvetch.ui.screen.Replays;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OwnProbesTest {
    /** A queue of so many from the 100th second to the 140th, with slow first tokens, on a replica that was healthy. */
    private static List<Incident> incidents(int atOnce, int waiting, int queueEnds) {
        Script script = new Script();
        for (int second = 0; second < 200; second++) {
            script.after(1);
            if (atOnce > 0 && (second == 100 || second == 140)) {
                script.pipeline.accept(
                        new Input.Probing(script.pipeline.latestTime(), "a", second == 100 ? atOnce : 0));
            }
            int slow = 3 * Math.max(0, Math.min(second, queueEnds) - 100);
            script.scrape(Replays.body(3 * second, slow, second >= 100 && second < queueEnds ? waiting : 0));
        }
        return script.pipeline.incidents();
    }

    @Test
    void aQueueThatTheProbesMakeIsNoIncident() {
        assertThat(incidents(0, 12, 140)).isNotEmpty();
        assertThat(incidents(16, 12, 140)).isEmpty();
    }

    @Test
    void aQueueThatIsLongerThanTheProbesOrOutlastsThemIsOne() {
        assertThat(incidents(16, 17, 140)).isNotEmpty();
        assertThat(incidents(16, 12, 200)).anyMatch(Incident::open);
    }

    @Test
    void aTimeOutBehindAKnownQueueDoesNotSpeakOfAHang() throws IOException {
        ProbeRun.Side side;
        try (Http http = new Http();
                ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            side = new Experiment(
                            http,
                            new ProbePlan(
                                    Pairing.NONE,
                                    Target.parse("a=127.0.0.1:" + silent.getLocalPort()),
                                    Optional.empty(),
                                    new ProbeSpec(ProbeSpec.Api.CHAT, "m", "a", 0, 8, Duration.ofSeconds(1)),
                                    1,
                                    1),
                            step -> {})
                    .run()
                    .get(0);
        }
        BiFunction<Integer, Integer, String> said = (waiting, served) -> {
            Script script =
                    new Script().scrape(Replays.body(0, 0, waiting)).after(1).scrape(Replays.body(served, 0, waiting));
            return ProbeJudge.finding(
                            0,
                            Pairing.NONE,
                            List.of(TimeOuts.explained(
                                    side, script.snapshot().replicas().get(0).readings())))
                    .detail();
        };
        assertThat(said.apply(34, 3)).endsWith("has 34 requests in its queue.").doesNotContain("hung");
        assertThat(said.apply(34, 0)).contains("hung");
        assertThat(said.apply(0, 3)).contains("hung");
    }

    @Test
    void aRecordingKeepsWhenTheProbesRan(@TempDir Path folder) throws IOException {
        List<Input> written = List.of(
                new Input.Probing(Script.START, "a", 16), new Scrape.Body(Script.START + 1, "a", 0, new byte[] {'\n'}));
        Path file = folder.resolve("run.jsonl");
        try (RecordingWriter writer = new RecordingWriter(Files.newOutputStream(file), false, Aliases.NONE)) {
            written.forEach(writer::write);
        }
        List<Input> read = new ArrayList<>();
        RecordingReader.read(file, read::add);
        assertThat(read).contains(written.get(0));
    }
}

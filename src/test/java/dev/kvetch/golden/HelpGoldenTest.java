package dev.kvetch.golden;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HelpGoldenTest {
    @TempDir
    Path folder;

    @Test
    void theConsole() throws IOException {
        new Transcript(folder).run("--help").verify("help/kvetch");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "demo",
                "train",
                "watch",
                "serve",
                "ack",
                "silence",
                "note",
                "test-page",
                "inspect",
                "probe",
                "sweep",
                "judge",
                "compare",
                "diagnose",
                "replay",
                "report",
                "export",
                "simulate",
                "doctor",
                "completion",
                "help"
            })
    void eachCommand(String command) throws IOException {
        new Transcript(folder).run(command + " --help").verify("help/" + command);
    }

    @Test
    void mistakes() throws IOException {
        String commands = """
        wacth
        watch
        watch --nope
        watch SERVER --interval 0
        watch SERVER --for soon
        watch SERVER --slo chatt
        watch --site ~/nowhere.yaml
        probe SERVER --count 0
        probe SERVER --pair peer
        sweep SERVER
        sweep SERVER --rate 1 --concurrency 1
        simulate kv-presure
        diagnose
        diagnose ~/nowhere.jsonl --json
        diagnose @/scrapes/vllm-0.10.2.prom
        diagnose @/traces/vllm-03.jsonl.gz --from 2h
        diagnose @/traces/vllm-03.jsonl.gz --fail-on bad
        report @/traces/vllm-03.jsonl.gz -o ~/report.pdf
        inspect ~/nowhere.prom
        inspect @/formats/sweep-v1.json
        compare @/formats/sweep-v1.json @/formats/site-v1.yaml
        export -o ~/report.md
        """;
        try (TestServer server = new TestServer()) {
            Transcript transcript = new Transcript(folder).naming("SERVER", server);
            commands.lines().forEach(transcript::run);
            transcript.verify("help/mistakes");
            assertThat(server.seen).isEmpty();
        }
    }
}

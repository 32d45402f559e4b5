package dev.kvetch.golden;

import dev.kvetch.Fixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code diagnose} and {@code report} make of real, stored and simulated recordings. */
class RecordingGoldenTest {
    private static final String OVERLOAD = "@/traces/vllm-03.jsonl.gz";

    private static final Map<String, String> SHORTENED =
            Map.of("healthy-day", " --for 20m --interval 10s", "tour", " --interval 5s");

    /** A report costs more than both diagnoses, so only the scenarios whose reports differ in kind get one. */
    private static final Set<String> REPORTED =
            Set.of("healthy", "tour", "cache-miss-and-errors", "out-of-memory", "unreachable");

    @TempDir
    Path folder;

    static List<String> traces() throws IOException {
        return Transcript.names(Fixtures.resource("traces"), ".jsonl.gz");
    }

    static List<String> scenarios() throws IOException {
        return Transcript.names(Path.of("profiles", "scenarios"), ".yaml");
    }

    private static Transcript diagnose(Transcript transcript, String recording) {
        return transcript.run("diagnose " + recording + " --utc").run("diagnose " + recording + " --json");
    }

    /** The digest tells a change in the simulator from one in diagnosis. */
    private Transcript simulate(String arguments) throws IOException {
        Transcript transcript = new Transcript(folder).run("simulate " + arguments + " --record ~/run.jsonl");
        return transcript.section("run.jsonl", Layouts.digest(transcript.read("run.jsonl")) + "\n\n");
    }

    @ParameterizedTest
    @MethodSource("traces")
    void eachTrace(String trace) throws IOException {
        String recording = "@/traces/" + trace + ".jsonl.gz";
        diagnose(new Transcript(folder), recording)
                .write("report " + recording + " --utc", "report.md", "report.html", "report.csv")
                .verify("traces/" + trace);
    }

    @ParameterizedTest
    @ValueSource(strings = {"recording-v1.jsonl", "recording-v1-every-kind.jsonl", "export-v1.jsonl.gz"})
    void eachStoredFormat(String file) throws IOException {
        String recording = "@/formats/" + file;
        diagnose(new Transcript(folder), recording)
                .write("report " + recording + " --utc", "report.md", "report.html", "report.csv")
                .verify("formats/" + file.substring(0, file.indexOf('.')));
    }

    @ParameterizedTest
    @MethodSource("scenarios")
    void eachScenario(String scenario) throws IOException {
        Transcript transcript = simulate(scenario + SHORTENED.getOrDefault(scenario, ""));
        diagnose(transcript, "~/run.jsonl");
        if (REPORTED.contains(scenario)) {
            transcript.write("report ~/run.jsonl --utc", "report.md");
        }
        transcript.verify("scenarios/" + scenario);
    }

    @ParameterizedTest
    @ValueSource(strings = {"kv-pressure", "stall"})
    void sglang(String scenario) throws IOException {
        diagnose(simulate(scenario + " --engine sglang"), "~/run.jsonl").verify("sglang/" + scenario);
    }

    @Test
    void aFleetScrapedSlowlyWithAPriceAndHiddenNames() throws IOException {
        simulate("load-and-slow-device --interval 5s")
                .run("diagnose ~/run.jsonl --utc")
                .write("report ~/run.jsonl --utc --gpu-price 2.5 --hide-names", "report.html", "report.csv")
                .verify("options/fleet");
    }

    @Test
    void otherTerms() throws IOException {
        String terms = " --utc --slo code-completion --window 10s --percentiles linear";
        new Transcript(folder)
                .run("diagnose " + OVERLOAD + terms + " --fail-on critical")
                .write("report " + OVERLOAD + terms, "report.md")
                .verify("options/terms");
    }

    @Test
    void localTime() throws IOException {
        new Transcript(folder)
                .run("diagnose " + OVERLOAD)
                .write("report " + OVERLOAD + " --from 10:54:30 --to 10:55:30", "report.html", "report.csv")
                .verify("options/local-time");
    }

    @Test
    void aCutRecording() throws IOException {
        new Transcript(folder)
                .write("report " + OVERLOAD + " --utc --from 50s", "cut.jsonl.gz")
                .run("diagnose ~/cut.jsonl.gz --utc")
                .verify("options/cut");
    }
}

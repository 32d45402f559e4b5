package dev.kvetch.golden;

import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Provenance;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

/** The words that the console shows for a KPI or a cause. No command prints them. */
class ExplanationGoldenTest {
    @TempDir
    Path folder;

    @Test
    void whatEachKpiMeans() throws IOException {
        Transcript transcript = new Transcript(folder);
        for (Kpi kpi : Kpi.values()) {
            transcript.section(
                    kpi.id(),
                    lines(
                            kpi.group().label() + ": " + kpi.label() + " (" + kpi.shortLabel() + "), as in "
                                    + kpi.unit().format(2),
                            kpi.meaning()));
        }
        transcript.verify("explanations/kpis");
    }

    @Test
    void whatEachCauseMeans() throws IOException {
        Transcript transcript = new Transcript(folder);
        for (Cause cause : Cause.values()) {
            transcript.section(cause.id(), lines(cause.label(), cause.meaning(), cause.sign(), cause.remedy()));
        }
        transcript.verify("explanations/causes");
    }

    @ParameterizedTest
    @ValueSource(strings = {"vllm", "sglang"})
    void howEachKpiOfASimulatedReplicaAndItsGpuIsWorkedOut(String engine) throws IOException {
        Transcript simulation = new Transcript(folder);
        simulation.execute("simulate spec-decode --engine " + engine + " --for 10s --record ~/run.jsonl");
        Script script = new Script();
        simulation
                .read("run.jsonl")
                .lines()
                .map(JsonMapper.shared()::readTree)
                .filter(line -> line.has("body"))
                .forEach(line -> script.after(0.5)
                        .scrape(
                                line.path("source").asString(),
                                line.path("body").asString()));
        verify("simulated-" + engine, script);
    }

    @Test
    void howEachKpiOfARealReplicaIsWorkedOut() throws IOException {
        Script script = new Script();
        Fixtures.bodies("vllm-03")
                .subList(0, 10)
                .forEach(body -> script.after(1).scrape(body));
        verify("real-vllm", script);
    }

    private void verify(String name, Script script) throws IOException {
        var replica = script.snapshot().replicas().get(0);
        Transcript transcript = new Transcript(folder);
        for (Kpi kpi : Kpi.values()) {
            transcript.section(
                    kpi.id(),
                    replica.sources()
                            .of(kpi)
                            .map(ExplanationGoldenTest::describe)
                            .orElse(""));
        }
        transcript.verify("explanations/" + name);
    }

    private static String describe(Provenance source) {
        return lines(
                "formula: " + source.formula(),
                "series: " + String.join(" | ", source.series()),
                "promql: " + source.promql(),
                "recorded: " + source.recorded(),
                "note: " + source.note());
    }

    private static String lines(String... lines) {
        return Stream.of(lines).map(line -> line.stripTrailing() + "\n").collect(Collectors.joining());
    }
}

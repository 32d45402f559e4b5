package dev.kvetch.golden;

import dev.kvetch.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.json.JsonMapper;

class InspectGoldenTest {
    @TempDir
    Path folder;

    static List<String> scrapes() throws IOException {
        return Transcript.names(Fixtures.resource("scrapes"), ".prom");
    }

    private void verify(String name, String files) throws IOException {
        new Transcript(folder)
                .run("inspect " + files)
                .run("inspect " + files + " --json")
                .verify("inspect/" + name);
    }

    @ParameterizedTest
    @MethodSource("scrapes")
    void eachScrape(String scrape) throws IOException {
        verify(scrape, "@/scrapes/" + scrape + ".prom");
    }

    @Test
    void theDifferenceOfTwo() throws IOException {
        List<String> bodies = Fixtures.bodies("vllm-03");
        Files.writeString(folder.resolve("before.prom"), bodies.get(0));
        Files.writeString(folder.resolve("after.prom"), bodies.get(bodies.size() - 1));
        verify("difference", "~/before.prom ~/after.prom --percentiles linear");
    }

    @Test
    void aDamagedScrape() throws IOException {
        Files.writeString(
                folder.resolve("damaged.prom"),
                "vllm:num_requests_running{model_name=\"模型\"} 3\nvllm:num_requests_waiting{ 1\nvllm:kv_cache_usage_perc{model_name=\"模型\"} NaN\n");
        verify("damaged", "~/damaged.prom");
    }

    @ParameterizedTest
    @CsvSource({"sglang, sglang:token_usage", "dcgm, DCGM_FI_DEV_GPU_UTIL"})
    void aSimulatedScrape(String name, String series) throws IOException {
        Transcript simulation = new Transcript(folder);
        simulation.execute("simulate spec-decode --engine sglang --for 10s --record ~/run.jsonl");
        String last = simulation
                .read("run.jsonl")
                .lines()
                .filter(line -> line.contains(series))
                .reduce((earlier, later) -> later)
                .orElseThrow();
        Files.writeString(
                folder.resolve(name + ".prom"),
                JsonMapper.shared().readTree(last).path("body").asString());
        verify(name, "~/" + name + ".prom");
    }
}

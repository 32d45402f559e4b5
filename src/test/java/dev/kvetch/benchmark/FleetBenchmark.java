package dev.kvetch.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.Processes;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Runs {@code kvetch watch}, with diagnosis and history, beside Prometheus on the same replicas at 1 Hz, and prints what
 * each costs. Arguments: the minutes after the start to report on, such as {@code 2,10}, and the sizes.
 */
public final class FleetBenchmark {
    private static final int PORT = Processes.FIRST_PORT;
    private static final String RECORDING = "src/test/resources/benchmark/steady-vllm.jsonl.gz";

    private FleetBenchmark() {}

    public static void main(String[] args) throws Exception {
        System.out.println(
                "| Replicas | Minute | Kvetch CPU | Prometheus CPU | Ratio | Kvetch memory | Prometheus memory | Ratio | Scrapes missed |\n|---|---|---|---|---|---|---|---|---|");
        for (int i = 1; i < args.length; i++) {
            run(Stream.of(args[0].split(",", -1)).map(Integer::valueOf).toList(), Integer.parseInt(args[i]));
        }
    }

    private static void run(List<Integer> minutes, int replicas) throws Exception {
        Path folder =
                Files.createTempDirectory(Path.of("target"), "fleet-benchmark").toAbsolutePath();
        List<String> targets = Processes.addresses(PORT, replicas);
        List<Process> started = new ArrayList<>();
        try {
            started.add(
                    Processes.start(Processes.java(BenchmarkFleet.class, "" + PORT, "" + replicas, RECORDING), folder));
            started.get(0).inputReader(UTF_8).readLine();
            Process prometheus = Processes.prometheus(folder, "127.0.0.1:" + (PORT - 1), "1s", targets);
            started.add(prometheus);
            Process kvetch = Processes.start(
                    Stream.concat(Stream.of("./kvetch", "watch", "--json", "--every", "10s"), targets.stream())
                            .toList(),
                    folder);
            started.add(kvetch);
            BufferedReader lines = kvetch.inputReader(UTF_8);
            long start = System.currentTimeMillis();
            for (int minute : minutes) {
                report(replicas, minute, start, lines, kvetch, prometheus);
            }
        } finally {
            for (Process process : started) {
                process.destroyForcibly().waitFor();
            }
        }
    }

    private static void report(
            int replicas, int minute, long start, BufferedReader lines, Process kvetch, Process prometheus)
            throws IOException {
        JsonNode before = await(lines, start + 60_000L * (minute - 1));
        double[] cpu = {Processes.cpuSeconds(kvetch), Processes.cpuSeconds(prometheus)};
        JsonNode after = await(lines, start + 60_000L * minute);
        double elapsed = (after.path("t").asLong() - before.path("t").asLong()) / 1000.0;
        double ours = (Processes.cpuSeconds(kvetch) - cpu[0]) / elapsed;
        double theirs = (Processes.cpuSeconds(prometheus) - cpu[1]) / elapsed;
        double[] memory = {
            Processes.megabytes(kvetch.toHandle(), "VmRSS"), Processes.megabytes(prometheus.toHandle(), "VmRSS")
        };
        ToLongFunction<String> rise =
                field -> after.path(field).asLong() - before.path(field).asLong();
        long due = Math.round(elapsed) * replicas;
        System.out.printf(
                Locale.ROOT,
                "| %d | %d | %.1f%% | %.1f%% | %.2f | %.0f MB | %.0f MB | %.2f | %d of %d |%n",
                replicas,
                minute,
                100 * ours,
                100 * theirs,
                ours / theirs,
                memory[0],
                memory[1],
                memory[0] / memory[1],
                due - rise.applyAsLong("scrapes") + rise.applyAsLong("failed_scrapes"),
                due);
    }

    /** The first line that comes at that time, or just before. */
    private static JsonNode await(BufferedReader lines, long time) throws IOException {
        String line = lines.readLine();
        while (System.currentTimeMillis() < time - 2000) {
            line = lines.readLine();
        }
        return JsonMapper.shared().readTree(line);
    }
}

package dev.kvetch.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.Processes;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Lets {@code kvetch watch} read a large fleet from a real Prometheus, and prints how soon it gives verdicts and what it
 * costs that server. Arguments: the replicas, the seconds for which Prometheus first scrapes alone, and those to measure.
 */
public final class PrometheusBenchmark {
    private static final int PORT = Processes.FIRST_PORT;
    private static final String SERVER = "127.0.0.1:" + (PORT - 1);
    private static final long QUIET_MILLIS = 60_000;

    private record Load(long millis, double serverCpu, double queries, double querySeconds, double bytes) {}

    private PrometheusBenchmark() {}

    public static void main(String[] args) throws Exception {
        int replicas = Integer.parseInt(args[0]);
        Path folder = Files.createTempDirectory(Path.of("target"), "prometheus-benchmark")
                .toAbsolutePath();
        try {
            Processes.start(Processes.java(BenchmarkFleet.class, "" + PORT, args[0]), folder)
                    .inputReader(UTF_8)
                    .readLine();
            Process server = Processes.prometheus(folder, SERVER, "15s", Processes.addresses(PORT, replicas));
            Thread.sleep(1000L * Integer.parseInt(args[1]) - QUIET_MILLIS);
            Load before = load(server);
            Thread.sleep(QUIET_MILLIS);
            Load connecting = print("Prometheus alone", before, server);

            Process kvetch = Processes.start(
                    List.of("./kvetch", "watch", "--json", "--every", "15s", "--prometheus", SERVER), folder);
            BufferedReader lines = kvetch.inputReader(UTF_8);
            while (replicas(lines).noneMatch(PrometheusBenchmark::hasVerdict)) {
                System.out.println("No verdict yet");
            }
            Load judged = print("Until the first verdict", connecting, server);
            while (replicas(lines).count() < replicas) {
                System.out.println("Not every replica has a row yet");
            }
            Load watching = print("Until every replica has a row", judged, server);
            double cpu = Processes.cpuSeconds(kvetch);
            IntSummaryStatistics verdicts = new IntSummaryStatistics();

            for (long end = watching.millis() + 1000L * Integer.parseInt(args[2]);
                    System.currentTimeMillis() < end - 2000; ) {
                verdicts.accept((int)
                        replicas(lines).filter(PrometheusBenchmark::hasVerdict).count());
            }
            Load end = print("While watching", watching, server);

            System.out.printf(
                    Locale.ROOT,
                    "Kvetch: %.1f%% of a core, %.0f MB, %d to %d replicas with a verdict in %d lines%n",
                    100_000 * (Processes.cpuSeconds(kvetch) - cpu) / (end.millis() - watching.millis()),
                    Processes.megabytes(kvetch.toHandle(), "VmRSS"),
                    verdicts.getMin(),
                    verdicts.getMax(),
                    verdicts.getCount());
        } finally {
            ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly);
        }
    }

    private static Stream<JsonNode> replicas(BufferedReader lines) throws IOException {
        return JsonMapper.shared().readTree(lines.readLine()).path("replicas").valueStream();
    }

    private static boolean hasVerdict(JsonNode replica) {
        return !replica.path("health").asString().equals("unknown");
    }

    private static Load print(String title, Load from, Process server) throws IOException {
        Load to = load(server);
        double seconds = (to.millis() - from.millis()) / 1000.0;
        System.out.printf(
                Locale.ROOT,
                "%s: %.1f s, %.0f queries, which took %.1f s and gave %.1f MB. Prometheus: %.1f%% of a core, %.0f MB%n",
                title,
                seconds,
                to.queries() - from.queries(),
                to.querySeconds() - from.querySeconds(),
                (to.bytes() - from.bytes()) / 1e6,
                100 * (to.serverCpu() - from.serverCpu()) / seconds,
                Processes.megabytes(server.toHandle(), "VmRSS"));
        return to;
    }

    /** By the server's own account. */
    private static Load load(Process server) throws IOException {
        long now = System.currentTimeMillis();
        try (InputStream page =
                URI.create("http://" + SERVER + "/metrics").toURL().openStream()) {
            List<String> lines = new String(page.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> line.contains("handler=\"/api/v1/"))
                    .toList();
            ToDoubleFunction<String> sum = name -> lines.stream()
                    .filter(line -> line.startsWith("prometheus_http_" + name + "{"))
                    .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                    .sum();
            return new Load(
                    now,
                    Processes.cpuSeconds(server),
                    sum.applyAsDouble("requests_total"),
                    sum.applyAsDouble("request_duration_seconds_sum"),
                    sum.applyAsDouble("response_size_bytes_sum"));
        }
    }
}

package dev.kvetch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Starts a JVM of its own on the tests' class path. */
public final class Processes {
    /** Where a benchmark's replicas begin. Two can run at once on different ports. */
    public static final int FIRST_PORT = Integer.parseInt(System.getenv().getOrDefault("FIRST_PORT", "21000"));

    private Processes() {}

    public static List<String> java(Class<?> main, String... arguments) {
        return Stream.concat(
                        Stream.of(
                                Path.of(System.getProperty("java.home"), "bin", "java")
                                        .toString(),
                                "-XX:TieredStopAtLevel=1",
                                "-XX:+UseSerialGC",
                                "-XX:-UsePerfData",
                                "-cp",
                                System.getProperty("java.class.path"),
                                main.getName()),
                        Stream.of(arguments))
                .toList();
    }

    /** Its temporary files go to {@code home} too, since a process that is killed cannot remove them. */
    public static Process start(List<String> command, Path home) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment()
                .putAll(Map.of("KVETCH_HOME", home.toString(), "JAVA_TOOL_OPTIONS", "-Djava.io.tmpdir=" + home));
        return builder.start();
    }

    /** A field of Linux's account of it, such as VmRSS; 0 once it has ended. */
    public static double megabytes(ProcessHandle process, String field) {
        try {
            return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                    .filter(line -> line.startsWith(field))
                    .mapToDouble(line -> Double.parseDouble(line.replaceAll("\\D", "")) * 1024 / 1e6)
                    .sum();
        } catch (IOException ended) {
            return 0;
        }
    }

    public static double cpuSeconds(Process process) {
        return process.info().totalCpuDuration().orElseThrow().toMillis() / 1000.0;
    }

    /** On loopback, from this port on. */
    public static List<String> addresses(int port, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> "127.0.0.1:" + (port + i))
                .toList();
    }

    /** A Prometheus that does nothing but scrape these. */
    public static Process prometheus(Path folder, String address, String interval, List<String> targets)
            throws IOException {
        Path settings = Files.writeString(
                folder.resolve("prometheus.yml"),
                "scrape_configs: [{job_name: llm, scrape_interval: " + interval + ", static_configs: [{targets: ['"
                        + String.join("', '", targets) + "']}]}]");
        return start(
                List.of(
                        "prometheus",
                        "--config.file=" + settings,
                        "--storage.tsdb.path=" + folder.resolve("tsdb"),
                        "--web.listen-address=" + address),
                folder);
    }
}

package dev.kvetch.ingest.scrape;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.text.Text;
import dev.kvetch.net.ProblemException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.math.BigInteger;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads this machine's GPUs from {@code nvidia-smi}, and turns its CSV into metrics for a profile to map. */
public final class NvidiaSmi implements Fetcher {
    // Drivers old and new know these spellings.
    private static final String QUERY =
            "--query-gpu=uuid,index,name,utilization.gpu,memory.used,memory.total,power.draw,"
                    + "enforced.power.limit,temperature.gpu,clocks.current.sm,clocks_throttle_reasons.active,"
                    + "ecc.errors.uncorrected.volatile.total";
    private static final List<String> IDENTITY = List.of("uuid", "index", "name");
    private static final Pattern NUMBER = Pattern.compile("(-?\\d+(?:\\.\\d+)?)(?: ?[%A-Za-z]+)?");
    private static final int TIMEOUT_SECONDS = 5;

    private final String source;
    private final List<String> program;
    private final InstantSource clock;

    NvidiaSmi(String source, List<String> program, InstantSource clock) {
        this.source = source;
        this.program = program;
        this.clock = clock;
    }

    @Override
    public Scrape fetch() {
        long started = System.nanoTime();
        try {
            String output = run();
            return new Scrape.Body(
                    clock.millis(),
                    source,
                    (System.nanoTime() - started) / 1e9,
                    metrics(output).getBytes(UTF_8));
        } catch (IOException failed) {
            Problem problem = failed instanceof ProblemException known
                    ? known.problem()
                    : new Problem(
                            Problem.Kind.UNREACHABLE,
                            "nvidia-smi cannot be run",
                            "It comes with NVIDIA's driver, and must be on the PATH.");
            return new Scrape.Failure(clock.millis(), source, (System.nanoTime() - started) / 1e9, problem, "");
        }
    }

    /** Whether the text is what {@code nvidia-smi --query-gpu=... --format=csv} prints. */
    public static boolean isCsv(String text) {
        String header = text.stripLeading().lines().findFirst().orElse("");
        return !header.startsWith("#")
                && !header.contains("{")
                && columns(header).stream().anyMatch(column -> column.equals("uuid") || column.equals("index"));
    }

    /** A column {@code memory.used [MiB]} becomes {@code smi_memory_used}, in its own unit. "[N/A]" gives no sample. */
    public static String metrics(String csv) {
        List<String> lines = csv.lines().filter(line -> !line.isBlank()).toList();
        List<String> columns = columns(lines.isEmpty() ? "" : lines.get(0));
        StringBuilder metrics = new StringBuilder();
        for (String line : lines.subList(Math.min(1, lines.size()), lines.size())) {
            List<String> cells = cells(line);
            if (cells.size() != columns.size()) {
                metrics.append("malformed row\n");
                continue;
            }
            String labels = IDENTITY.stream()
                    .filter(columns::contains)
                    .map(key -> key + "=\"" + cells.get(columns.indexOf(key)).replaceAll("[\"\\\\]", "") + '"')
                    .collect(joining(",", "{", "} "));
            for (int i = 0; i < cells.size(); i++) {
                Matcher number = NUMBER.matcher(cells.get(i));
                boolean hex = cells.get(i).matches("0x\\p{XDigit}{1,16}");
                if (hex || number.matches()) {
                    metrics.append("smi_").append(columns.get(i)).append(labels);
                    metrics.append(hex ? new BigInteger(cells.get(i).substring(2), 16).toString() : number.group(1))
                            .append('\n');
                }
            }
        }
        return metrics.toString();
    }

    private static List<String> columns(String header) {
        return cells(header).stream()
                .map(cell -> cell.replaceFirst("\\s*\\[.*", "")
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("\\W", "_"))
                .toList();
    }

    private static List<String> cells(String line) {
        return Arrays.stream(line.split(",", -1)).map(String::strip).toList();
    }

    private String run() throws IOException {
        List<String> command = new ArrayList<>(program);
        command.addAll(List.of(QUERY, "--format=csv"));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        try (InputStream output = process.getInputStream()) {
            // Its few lines fit in the pipe, so it can end before they are read.
            if (!process.waitFor(TIMEOUT_SECONDS, TimeUnit.SECONDS)) {
                throw new ProblemException(new Problem(
                        Problem.Kind.UNREACHABLE,
                        "nvidia-smi hangs",
                        "The driver may be stuck; check dmesg for XID errors."));
            }
            String text = new String(output.readNBytes(Target.MAX_BODY), UTF_8);
            if (process.exitValue() != 0 || !isCsv(text)) {
                throw new ProblemException(new Problem(
                        Problem.Kind.UNREACHABLE,
                        "nvidia-smi failed: " + Text.line(text, 200).replaceFirst("\\.$", ""),
                        ""));
            }
            return text;
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } finally {
            process.destroyForcibly();
        }
    }
}

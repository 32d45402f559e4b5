package dev.kvetch.ui;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.Processes;
import dev.kvetch.model.metric.Exact;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/**
 * Opens the demo with software rendering, and prints how soon its window shows and what it then costs. It needs a display
 * of at least 1600×900, and xwininfo. Arguments: the launcher, and the seconds to settle and to measure.
 */
public final class LightBenchmark {
    private static final int STARTS = 5;

    private LightBenchmark() {}

    public static void main(String[] args) throws Exception {
        double[] seconds = new double[STARTS];
        for (int start = 0; start < STARTS; start++) {
            ProcessBuilder command = new ProcessBuilder(args[0], "demo").inheritIO();
            command.environment()
                    .put(
                            "KVETCH_HOME",
                            Files.createTempDirectory(Path.of("target"), "light")
                                    .toAbsolutePath()
                                    .toString());
            command.environment().merge("KVETCH_JAVA_OPTIONS", "-Dprism.order=sw", (given, ours) -> given + " " + ours);
            long began = System.nanoTime();
            Process demo = command.start();
            try {
                while (!isShowing()) {
                    if (demo.waitFor(50, TimeUnit.MILLISECONDS)) {
                        throw new IllegalStateException("the demo ended");
                    }
                }
                seconds[start] = (System.nanoTime() - began) / 1e9;
                if (start == STARTS - 1) {
                    Exact all = Exact.of(Arrays.stream(seconds));
                    System.out.printf(
                            Locale.ROOT,
                            "The window shows after %.1f s (median of %d; slowest %.1f s)%n",
                            all.median(),
                            STARTS,
                            Arrays.stream(seconds).max().orElseThrow());
                    measure(demo, Integer.parseInt(args[1]), Integer.parseInt(args[2]));
                }
            } finally {
                demo.destroy();
                demo.waitFor();
            }
        }
    }

    private static void measure(Process demo, int settling, int seconds) throws InterruptedException {
        TimeUnit.SECONDS.sleep(settling);
        Duration before = demo.info().totalCpuDuration().orElseThrow();
        TimeUnit.SECONDS.sleep(seconds);
        System.out.printf(
                Locale.ROOT,
                "Then %.1f%% of a core, and %.0f MB at most%n",
                demo.info().totalCpuDuration().orElseThrow().minus(before).toMillis() / 10.0 / seconds,
                Processes.megabytes(demo.toHandle(), "VmHWM"));
    }

    private static boolean isShowing() throws IOException {
        Process query = new ProcessBuilder("xwininfo", "-name", "Kvetch – simulated fleet")
                .redirectErrorStream(true)
                .start();
        return new String(query.getInputStream().readAllBytes(), UTF_8).contains("IsViewable");
    }
}

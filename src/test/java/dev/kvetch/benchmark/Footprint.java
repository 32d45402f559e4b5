package dev.kvetch.benchmark;

import dev.kvetch.Processes;
import dev.kvetch.model.metric.Exact;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** Follows what a JVM holds on Linux, and says whether it stayed flat. */
final class Footprint {
    private record Sample(double megabytes, double threads, double files) {}

    private final List<Sample> samples = new ArrayList<>();
    private final String name;
    private final ProcessHandle process;
    private final Path folder;

    Footprint(String name, ProcessHandle process, Path folder) {
        this.name = name;
        this.process = process;
        this.folder = folder;
    }

    /** Counting the objects collects first. The counts are kept, so that two of them show what has grown. */
    void sample(String when) throws IOException {
        Path counts = folder.resolve(name + " " + when + ".txt");
        new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                        "" + process.pid(),
                        "GC.class_histogram")
                .redirectOutput(counts.toFile())
                .start()
                .onExit()
                .join();
        String total = Files.readString(counts).strip();
        Sample now = new Sample(
                Long.parseLong(total.substring(total.lastIndexOf(' ') + 1)) / 1e6, count("task"), count("fd"));
        samples.add(now);
        System.out.printf(
                Locale.ROOT,
                "%s, %s: heap %.1f MB, resident %.0f MB, %.0f threads, %.0f files%n",
                name,
                when,
                now.megabytes(),
                Processes.megabytes(process, "VmRSS"),
                now.threads(),
                now.files());
    }

    /** The first third fills the rings and caches. The last may lie a tenth above the second, which a steady leak exceeds. */
    boolean stayedFlat() {
        return !List.of(
                        flat("Heap, MB", Sample::megabytes),
                        flat("Threads", Sample::threads),
                        flat("Files", Sample::files))
                .contains(false);
    }

    private boolean flat(String what, ToDoubleFunction<Sample> figure) {
        int third = samples.size() / 3;
        double second = Exact.of(samples.subList(third, 2 * third).stream().mapToDouble(figure))
                .median();
        double last = Exact.of(
                        samples.subList(2 * third, samples.size()).stream().mapToDouble(figure))
                .median();
        boolean flat = last <= 1.1 * second;
        System.out.printf(
                Locale.ROOT,
                "%s, %s: %.0f in the second third, %.0f in the last: %s%n",
                name,
                what,
                second,
                last,
                flat ? "flat" : "GROWS");
        return flat;
    }

    private int count(String entries) {
        return new File("/proc/" + process.pid(), entries).list().length;
    }
}

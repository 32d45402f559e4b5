package dev.kvetch.benchmark;

import dev.kvetch.model.metric.Exact;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** Follows what this process holds on Linux, and says whether it stayed flat. */
final class Footprint {
    private record Sample(double megabytes, double threads, double files) {}

    private final List<Sample> samples = new ArrayList<>();

    void sample(String when) {
        System.gc();
        Sample now = new Sample(
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1e6,
                count("/proc/self/task"),
                count("/proc/self/fd"));
        samples.add(now);
        System.out.printf(
                Locale.ROOT,
                "%s: heap %.0f MB, %.0f threads, %.0f files%n",
                when,
                now.megabytes(),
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

    private boolean flat(String name, ToDoubleFunction<Sample> figure) {
        int third = samples.size() / 3;
        double second = Exact.of(samples.subList(third, 2 * third).stream().mapToDouble(figure))
                .median();
        double last = Exact.of(
                        samples.subList(2 * third, samples.size()).stream().mapToDouble(figure))
                .median();
        boolean flat = last <= 1.1 * second;
        System.out.printf(
                Locale.ROOT,
                "%s: %.0f in the second third, %.0f in the last: %s%n",
                name,
                second,
                last,
                flat ? "flat" : "GROWS");
        return flat;
    }

    private static int count(String folder) {
        return new java.io.File(folder).list().length;
    }
}

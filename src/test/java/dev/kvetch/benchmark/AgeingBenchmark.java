package dev.kvetch.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.Fixtures;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.runtime.pipeline.Pipeline;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Measures the heap that a healthy replica holds as its baseline ages, in virtual time. It keeps no charts, which have a
 * bound of their own.
 */
public final class AgeingBenchmark {
    private static final int REPLICAS = 10;
    private static final Duration INTERVAL = Duration.ofSeconds(15);
    private static final List<Duration> AGES =
            List.of(Duration.ofHours(1), Duration.ofDays(1), Duration.ofDays(7), Duration.ofDays(9));

    private AgeingBenchmark() {}

    public static void main(String[] args) throws IOException {
        SteadyScrapes scrapes = new SteadyScrapes();
        Site site = Fixtures.SITE
                .withTargets(IntStream.range(0, REPLICAS)
                        .mapToObj(i -> Target.parse("r" + i + "=r" + i + ":1"))
                        .toList())
                .withTiming(INTERVAL, Duration.ofMinutes(1));
        Pipeline pipeline = new Pipeline(Fixtures.PROFILES, site, false);
        long start = System.currentTimeMillis();
        long millis = 0;
        long young = 0;
        for (Duration age : AGES) {
            for (; millis < age.toMillis(); millis += INTERVAL.toMillis()) {
                byte[] body = scrapes.after(millis).getBytes(UTF_8);
                for (int replica = 0; replica < REPLICAS; replica++) {
                    pipeline.accept(new Scrape.Body(start + millis, "r" + replica, 0, body));
                }
                pipeline.tick(start + millis);
            }
            long heap = liveHeap();
            young = young == 0 ? heap : young;
            System.out.printf(
                    Locale.ROOT,
                    "After %d h: %.0f kB more a replica than after the first hour, %d incidents%n",
                    age.toHours(),
                    (heap - young) / 1e3 / REPLICAS,
                    pipeline.incidents().size());
        }
    }

    /** The serial collector leaves some garbage in place, but for one full collection in four. */
    private static long liveHeap() {
        long least = Long.MAX_VALUE;
        for (int collection = 0; collection < 4; collection++) {
            System.gc();
            least = Math.min(
                    least,
                    ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
        }
        return least;
    }
}

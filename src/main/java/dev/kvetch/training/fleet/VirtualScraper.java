package dev.kvetch.training.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.sim.SimulatedFleet;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Scrapes a simulated fleet on a virtual clock, as fast as it can be computed. */
public final class VirtualScraper {
    /** The engines run this long before the first scrape, so that it finds warm caches and a steady batch. */
    public static final double WARM_UP_SECONDS = 30;

    private static final Problem REFUSED = new Problem(Problem.Kind.UNREACHABLE, "connection refused", "");

    private VirtualScraper() {}

    /**
     * Each round has a scrape of the exporter, of any router and then of every replica. Times are the scenario's seconds.
     *
     * @param epochMillis the wall-clock time of the scenario's time 0
     */
    public static void run(
            SimulatedFleet fleet,
            long epochMillis,
            double from,
            double to,
            Duration interval,
            Consumer<Scrape> sink,
            LongConsumer afterRound) {

        for (long millis = Math.round(from * 1000); millis < to * 1000; millis += interval.toMillis()) {
            long time = epochMillis + millis;
            sink.accept(new Scrape.Body(
                    time,
                    SimulatedFleet.EXPORTER,
                    0,
                    fleet.scrapeGpus(millis / 1000.0).getBytes(UTF_8)));
            fleet.scrapeRouter(millis / 1000.0)
                    .ifPresent(
                            text -> sink.accept(new Scrape.Body(time, SimulatedFleet.ROUTER, 0, text.getBytes(UTF_8))));
            List<String> names = fleet.replicas();
            for (int replica = 0; replica < names.size(); replica++) {
                String name = names.get(replica);
                sink.accept(fleet.scrape(replica, millis / 1000.0)
                        .<Scrape>map(text -> new Scrape.Body(time, name, 0, text.getBytes(UTF_8)))
                        .orElse(new Scrape.Failure(time, name, 0, REFUSED, "")));
            }
            afterRound.accept(time);
        }
    }
}

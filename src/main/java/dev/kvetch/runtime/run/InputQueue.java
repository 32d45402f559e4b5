package dev.kvetch.runtime.run;

import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import java.time.InstantSource;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * Brings live inputs to a pipeline in time order, which a recording needs, and tells it when the clock jumps. Scrapes
 * queue as they end: had they raced for a lock, the losers would have to be given later times than their own.
 */
final class InputQueue {
    private final Queue<Scrape> arrived = new ConcurrentLinkedQueue<>();
    private final ClockJumpDetector clockJumps = new ClockJumpDetector();
    private final InstantSource clock;
    private final LongSupplier steadyMillis;
    private final Predicate<Scrape> wanted;
    private final Consumer<Input> pipeline;
    private long lastStamp;

    InputQueue(InstantSource clock, LongSupplier steadyMillis, Predicate<Scrape> wanted, Consumer<Input> pipeline) {
        this.clock = clock;
        this.steadyMillis = steadyMillis;
        this.wanted = wanted;
        this.pipeline = pipeline;
    }

    /** The one method that needs no lock. */
    void offer(Scrape scrape) {
        arrived.add(scrape);
    }

    /** Only those that wait now, so that a steady stream cannot keep the caller from its own work. */
    void enterOffered() {
        for (int waiting = arrived.size(); waiting > 0; waiting--) {
            Scrape scrape = arrived.poll();
            if (scrape != null && wanted.test(scrape)) {
                enter(scrape);
            }
        }
    }

    void enter(Input input) {
        long steady = steadyMillis.getAsLong();
        long wall = clock.millis();
        // A pause between the two readings would look like a jump.
        if (steadyMillis.getAsLong() - steady < ClockJumpDetector.TOLERANCE_MILLIS / 2
                && clockJumps.jumped(wall, steady)) {
            lastStamp = wall;
            pipeline.accept(new Input.ClockJump(wall));
        }
        if (!(input instanceof Scrape scrape)) {
            pipeline.accept(input);
        } else if (!clockJumps.distrusts(scrape.time(), wall, steady)) {
            // Two that end together can still queue in either order.
            lastStamp = Math.max(lastStamp, scrape.time());
            pipeline.accept(scrape.at(lastStamp));
        }
    }
}

package dev.kvetch.runtime.run;

import dev.kvetch.Fixtures;
import dev.kvetch.config.site.Site;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.feed.Subscriber;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.runtime.query.SiteHistory;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;

/** A real runner with all its workers on the test's thread, a virtual clock, and inputs that the test gives. */
public final class VirtualFeed implements AutoCloseable {
    private record Timed(long due, Runnable task) {}

    public final Pipeline pipeline;
    public final Runner runner;

    private final Site site;
    private final List<VirtualWorker> workers = new ArrayList<>();
    private final List<Timed> timers = new ArrayList<>();
    private InputSource.Sink sink;
    private long now;

    public VirtualFeed(Site site, SiteHistory history) {
        this.site = site;
        pipeline = new Pipeline(Fixtures.PROFILES, site, true);
        runner = new Runner(
                pipeline, new Source(), Optional.ofNullable(history), IncidentWording::sentences, this::worker);
        runner.start();
    }

    /** One more on the virtual clock. */
    public Worker worker(String name) {
        workers.add(new VirtualWorker());
        return workers.get(workers.size() - 1);
    }

    public void setClock(long time) {
        now = time;
    }

    public InputSource.Sink sink() {
        return sink;
    }

    /** Gives the input at its own time, and lets the batch that holds it run. */
    public void give(Input input) {
        now = input.time();
        sink.accept(input);
        now += 100;
        List<Timed> due = timers.stream().filter(timer -> timer.due() <= now).toList();
        timers.removeAll(due);
        due.forEach(timer -> timer.task().run());
    }

    public void endRound() {
        sink.tick(now);
        sink.publish();
    }

    /** The subscriber's thread runs nothing, as if it were blocked, until the result is run. */
    public Runnable subscribeBlocked(Subscriber subscriber) {
        runner.events(subscriber);
        VirtualWorker worker = workers.get(workers.size() - 1);
        worker.blocked = true;
        return () -> {
            worker.blocked = false;
            worker.execute(() -> {});
        };
    }

    @Override
    public void close() {
        runner.close();
    }

    private final class Source implements InputSource {
        @Override
        public Site site() {
            return site;
        }

        @Override
        public long now() {
            return now;
        }

        @Override
        public void start(Sink newSink) {
            sink = newSink;
        }

        @Override
        public CompletableFuture<Void> configure(Site newSite) {
            sink.accept(new Input.SiteChanged(now, newSite, false));
            return CompletableFuture.completedFuture(null);
        }

        @Override
        public void close() {}
    }

    /** Runs a task at once, unless it is in the middle of another. */
    private final class VirtualWorker implements Worker {
        private final Queue<Runnable> tasks = new ArrayDeque<>();
        private boolean blocked;

        @Override
        public void execute(Runnable task) {
            tasks.add(task);
            while (!blocked && !tasks.isEmpty()) {
                blocked = true;
                tasks.remove().run();
                blocked = false;
            }
        }

        @Override
        public void after(Duration delay, Runnable task) {
            timers.add(new Timed(now + delay.toMillis(), () -> execute(task)));
        }

        @Override
        public Runnable every(Duration first, Duration period, Runnable task) {
            throw new UnsupportedOperationException("only sources keep a schedule");
        }

        @Override
        public void stop(Duration grace) {}
    }
}

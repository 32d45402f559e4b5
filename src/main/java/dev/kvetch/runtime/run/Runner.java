package dev.kvetch.runtime.run;

import dev.kvetch.config.site.Site;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.model.cause.Wording;
import dev.kvetch.model.incident.SavedAlerts;
import dev.kvetch.model.observation.SavedBaseline;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.View;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.runtime.feed.Command;
import dev.kvetch.runtime.feed.Feed;
import dev.kvetch.runtime.feed.Subscriber;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.runtime.query.SiteHistory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Runs a pipeline on a source. Its one thread owns the pipeline, and takes inputs and commands in batches. That thread
 * does no I/O and runs no subscriber's code, so a full disk or a full pipe never stops the watching.
 */
public final class Runner implements Feed {
    /** Scrapes wait this long to be batched, since a wake-up costs more than reading a scrape does. */
    private static final Duration BATCH = Duration.ofMillis(40);

    /** Each may hold a scrape's text. With half as many waiting, the runner is woken at once. */
    private static final int MOST_WAITING = 128;

    private static final Duration GRACE = Duration.ofSeconds(10);
    private static final long PAUSE_NANOS = 2_000_000;

    private final Pipeline pipeline;
    private final InputSource source;
    private final Optional<SiteHistory> history;
    private final Worker.Factory workers;
    private final Worker worker;
    private final Sink sink = new Sink();
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final AtomicInteger waiting = new AtomicInteger();
    /** Advances whenever the queue has been drained, and ends with the runner. */
    private final Phaser batches = new Phaser(1);

    private final AtomicBoolean batchIsDue = new AtomicBoolean();
    private final List<EventQueue> queues = new CopyOnWriteArrayList<>();
    private final List<SnapshotMailbox> mailboxes = new CopyOnWriteArrayList<>();

    private final CompletableFuture<Void> caughtUp = new CompletableFuture<>();
    private OptionalLong lastTick = OptionalLong.empty();

    /**
     * Blocks while the source plays any past that it has at hand.
     *
     * @param history is written by the runner, and closed with it
     */
    public Runner(
            Pipeline pipeline,
            InputSource source,
            Optional<SiteHistory> history,
            Wording wording,
            Worker.Factory workers) {
        this.pipeline = pipeline;
        this.source = source;
        this.history = history;
        this.workers = workers;
        this.worker = workers.start("kvetch-runner");
        history.ifPresent(stored -> queues.add(new EventQueue(
                new HistoryWriter(stored, wording, workers.start("kvetch-baselines"), this::restore),
                workers.start("kvetch-store"))));
        pipeline.listen(event -> queues.forEach(queue -> queue.offer(event)));
        source.playPast(sink);
    }

    @Override
    public void start() {
        source.start(sink);
    }

    @Override
    public Site site() {
        return source.site();
    }

    @Override
    public long now() {
        return source.now();
    }

    @Override
    public Optional<SiteHistory> history() {
        return history;
    }

    @Override
    public CompletableFuture<Void> send(Command command) {
        CompletableFuture<Void> done = command instanceof Command.Configure configure
                ? source.configure(configure.site()).thenRunAsync(this::publish, this::runNow)
                : CompletableFuture.runAsync(
                        () -> {
                            new Commands(pipeline, source::now).carryOut(command);
                            raiseAlerts(source.now());
                            publish();
                        },
                        this::runNow);
        return done.thenCompose(unused -> stored());
    }

    @Override
    public Subscription events(Subscriber subscriber) {
        EventQueue queue = new EventQueue(subscriber, workers.start("kvetch-subscriber"));
        queues.add(queue);
        return () -> {
            queues.remove(queue);
            return queue.finish();
        };
    }

    @Override
    public Snapshots snapshots(Duration every, Executor deliverOn, Consumer<Snapshot> newest) {
        SnapshotMailbox mailbox = new SnapshotMailbox(every, deliverOn, newest);
        mailboxes.add(mailbox);
        return new Snapshots() {
            @Override
            public void look(View view) {
                mailbox.view = Optional.of(view);
                runNow(() -> publish(List.of(mailbox)));
            }

            @Override
            public void cancel() {
                mailboxes.remove(mailbox);
            }
        };
    }

    @Override
    public CompletableFuture<Snapshot> snapshot() {
        return caughtUp.thenApplyAsync(unused -> withWarnings(pipeline.snapshot(source.now())), this::runNow);
    }

    /** Goes on with the incidents and silences of an earlier run. Call it before {@link #start}. */
    public void resume(SavedAlerts saved) {
        runNow(() -> pipeline.resume(saved, source.now()));
    }

    /** Stops waiting for the rest of the backfill, as after Ctrl+C. */
    public void skipPast() {
        sink.caughtUp();
    }

    /** A recording that begins with the last minutes, so that a replay knows what the console knew. */
    public Recorder recordFromNow(Path file) {
        return Recorder.midway(file, history.orElseThrow(), this::now, () -> stored().join());
    }

    @Override
    public void close() {
        source.close();
        runNow(pipeline::reportIncidents);
        batches.forceTermination();
        worker.stop(GRACE);
        CompletableFuture.allOf(queues.stream().map(EventQueue::finish).toArray(CompletableFuture[]::new))
                .completeOnTimeout(null, GRACE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        history.ifPresent(SiteHistory::close);
    }

    /** It gets the time at which it takes effect, so that a recording holds it at that place. */
    private void restore(SavedBaseline baseline) {
        runSoon(() -> pipeline.accept(new Input.BaselineLoaded(pipeline.latestTime(), baseline)));
    }

    private void raiseAlerts(long now) {
        if (caughtUp.isDone()) {
            pipeline.raiseAlerts(now);
        }
    }

    private CompletableFuture<Void> stored() {
        return CompletableFuture.allOf(queues.stream()
                .filter(EventQueue::stores)
                .map(EventQueue::delivered)
                .toArray(CompletableFuture[]::new));
    }

    private void publish() {
        publish(mailboxes);
    }

    private void publish(List<SnapshotMailbox> wanted) {
        long time = lastTick.orElseGet(source::now);
        List<SnapshotMailbox> due = wanted.stream()
                .filter(mailbox -> mailbox.isDue(time, source.site().interval()))
                .toList();
        if (caughtUp.isDone() && !due.isEmpty()) {
            Snapshot present = withWarnings(pipeline.snapshot(time));
            due.forEach(mailbox -> mailbox.put(
                    mailbox.view.map(view -> pipeline.focused(present, view)).orElse(present)));
        }
    }

    /** About Kvetch itself, such as a full disk. */
    public List<String> warnings() {
        return queues.stream().flatMap(EventQueue::warnings).toList();
    }

    private Snapshot withWarnings(Snapshot snapshot) {
        return snapshot.withWarnings(warnings());
    }

    private void runSoon(Runnable task) {
        if (enqueue(task) == MOST_WAITING / 2) {
            worker.execute(this::runBatch);
        } else if (!batchIsDue.getAndSet(true)) {
            worker.after(BATCH, () -> {
                batchIsDue.set(false);
                runBatch();
            });
        }
    }

    /** After the inputs that wait, as it came after them in time. */
    private void runNow(Runnable task) {
        enqueue(task);
        worker.execute(this::runBatch);
    }

    private int enqueue(Runnable task) {
        tasks.add(task);
        return waiting.incrementAndGet();
    }

    private void runBatch() {
        int done = 0;
        for (Runnable task; (task = tasks.poll()) != null; ) {
            ThreadWorker.attempt(task);
            waiting.decrementAndGet();
            // Under a steady stream a batch never ends, and the subscribers must not wait for that.
            if (++done % MOST_WAITING == 0) {
                queues.forEach(EventQueue::wake);
            }
        }
        queues.forEach(EventQueue::wake);
        batches.arrive();
    }

    private final class Sink implements InputSource.Sink {
        @Override
        public void accept(Input input) {
            runSoon(() -> pipeline.accept(input));
        }

        @Override
        public void warn(String target, List<String> warnings) {
            runSoon(() -> pipeline.remark(target, warnings));
        }

        @Override
        public void tick(long now) {
            runNow(() -> {
                lastTick = OptionalLong.of(now);
                pipeline.tick(now);
                raiseAlerts(now);
            });
        }

        @Override
        public void publish() {
            runNow(Runner.this::publish);
        }

        @Override
        public void caughtUp() {
            runNow(() -> {
                if (caughtUp.complete(null)) {
                    Runner.this.publish(mailboxes.stream()
                            .filter(mailbox -> mailbox.view.isPresent())
                            .toList());
                }
            });
        }

        /** Hundreds of scrapes may wait here. If each polled, they would starve the very thread that they wait for. */
        @Override
        public void awaitQueueSpace() {
            for (int batch = batches.getPhase(); waiting.get() >= MOST_WAITING && !batches.isTerminated(); ) {
                batch = batches.awaitAdvance(batch);
            }
        }

        @Override
        public void awaitSubscribers() {
            awaitQueueSpace();
            while (queues.stream().anyMatch(EventQueue::isFarBehind) && !batches.isTerminated()) {
                LockSupport.parkNanos(PAUSE_NANOS);
            }
        }

        @Override
        public boolean isOnScreen(Scope scope) {
            return mailboxes.stream()
                    .anyMatch(mailbox -> mailbox.view.map(View::scope).equals(Optional.of(scope)));
        }
    }
}

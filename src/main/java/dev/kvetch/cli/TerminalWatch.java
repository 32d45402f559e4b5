package dev.kvetch.cli;

import static java.util.Objects.requireNonNullElse;

import dev.kvetch.config.site.Target;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.TargetStatus;
import dev.kvetch.present.document.SnapshotText;
import dev.kvetch.present.json.Json;
import dev.kvetch.present.json.SnapshotJson;
import dev.kvetch.runtime.feed.Feed;
import dev.kvetch.runtime.run.Runner;
import dev.kvetch.runtime.run.ThreadWorker;
import dev.kvetch.runtime.run.Worker;
import dev.kvetch.service.client.RemoteFeed;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Prints a runner's snapshots until the time is up, the user interrupts, or nobody reads the output any more. */
final class TerminalWatch {
    private static final String REDRAW = "\u001B[H\u001B[2J";

    private final Shell shell;
    private final boolean json;
    private final String mode;
    private final Optional<Duration> duration;
    private final Duration every;
    private final CountDownLatch finished = new CountDownLatch(1);

    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private final Map<String, String> told = new HashMap<>();
    private final Set<String> warned = new HashSet<>();

    TerminalWatch(Shell shell, OutputOptions options, String mode) {
        this.shell = shell;
        this.json = options.json;
        this.mode = mode;
        this.duration = Flags.duration("--for", options.duration);
        this.every = Flags.duration("--every", options.every).orElse(Duration.ZERO);
    }

    /**
     * Closes the runner before the last snapshot is printed, so that all is stored even if nobody reads the output. An
     * incident that only an earlier run saw is left out, or a gate would fail for a fault that has been mended since.
     *
     * @return the last snapshot, which is always printed
     */
    Snapshot run(Runner runner) throws InterruptedException {
        Worker printer = new ThreadWorker("kvetch-print");
        Snapshot last;
        try (runner) {
            // Half a backfill would show only a part of the fleet, as it was a while ago.
            boolean hasPast = runner.site().targets().stream().anyMatch(Target::isPrometheus);
            var unusedStop = stopped.thenRun(runner::skipPast);
            follow(runner, printer, snapshot -> print(snapshot.withoutUnconfirmed()));
            if (!hasPast) {
                runner.skipPast();
            }
            last = runner.snapshot().join().withoutUnconfirmed();
        }
        printer.stop(Duration.ofSeconds(1));
        print(last);
        return last;
    }

    /** @throws IOException when the service is out of reach at the end, so that nothing is known of the present */
    Snapshot run(RemoteFeed service) throws IOException, InterruptedException {
        Worker printer = new ThreadWorker("kvetch-print");
        try (service) {
            ServiceNews news = new ServiceNews(service, shell, every);
            var unusedTimer = printer.every(Duration.ZERO, Duration.ofMillis(500), news::tellLoss);
            follow(service, printer, snapshot -> {
                news.tellAbsence(snapshot);
                print(snapshot);
            });
            printer.stop(Duration.ofSeconds(1));
            Snapshot last = service.latest();
            print(last);
            return last;
        }
    }

    private void follow(Feed feed, Worker printer, Consumer<Snapshot> printing) throws InterruptedException {
        long slack = feed.site().interval().toNanos() / 2;
        long end = System.nanoTime() + duration.map(Duration::toNanos).orElse(Long.MAX_VALUE / 2);
        var unusedView = feed.snapshots(every, printer, snapshot -> {
            // A line just before the last would only repeat it.
            if (end - System.nanoTime() > slack && finished.getCount() > 0) {
                printing.accept(snapshot);
            }
        });
        feed.start();
        var unusedEnd = finished.await(end - System.nanoTime(), TimeUnit.NANOSECONDS);
        finished.countDown();
    }

    void stop() {
        finished.countDown();
        stopped.complete(null);
    }

    /** Says each once. */
    synchronized void warn(List<String> warnings) {
        warnings.stream().filter(warned::add).forEach(shell::warn);
    }

    private synchronized void print(Snapshot snapshot) {
        if (json) {
            shell.say(Json.line(SnapshotJson.of(snapshot)));
            snapshot.targets().forEach(this::tellOnce);
        } else {
            String text = SnapshotText.of(snapshot, mode, shell.times());
            shell.say(shell.interactive() ? REDRAW + text : text + "\n");
        }
        warn(shell.interactive() && !json ? List.of() : snapshot.warnings());
        if (shell.out().checkError()) {
            finished.countDown();
        }
    }

    /** With JSON on stdout, a person still hears on stderr when a target fails or comes back. */
    private void tellOnce(TargetStatus target) {
        String message = target.problem().map(Problem::message).orElse("");
        String before = requireNonNullElse(told.put(target.name(), message), "");
        if (!message.equals(before)) {
            shell.warn(target.name() + ": " + (message.isEmpty() ? "answers again." : message));
        }
    }
}

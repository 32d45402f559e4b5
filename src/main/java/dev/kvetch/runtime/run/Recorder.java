package dev.kvetch.runtime.run;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.site.Site;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.ingest.scrape.Poller;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.metric.Span;
import dev.kvetch.probe.Pause;
import dev.kvetch.runtime.pipeline.Subscriber;
import dev.kvetch.runtime.query.HistoryExport;
import dev.kvetch.runtime.query.SiteHistory;
import dev.kvetch.storage.recording.RecordingWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Writes what enters a pipeline to a recording, on a thread of its own. A failing disk ends the recording and nothing else. */
public final class Recorder implements Subscriber, AutoCloseable {
    private static final long FLUSH_MILLIS = 400;
    private static final int MOST_WAITING = 3000;
    private static final long LEAD_IN = Duration.ofMinutes(5).toMillis();
    private static final long LONGEST_LEAD_IN = Duration.ofHours(1).toMillis();

    private final Path file;
    private final BlockingQueue<Input> waiting = new ArrayBlockingQueue<>(MOST_WAITING);
    private final Thread thread;
    private final Optional<Path> movedAside;
    private volatile boolean closing;
    private volatile String trouble = "";
    private volatile boolean failed;

    /**
     * @param leadIn writes the header, and anything that is to come before the first entry
     * @throws ConfigException when the file cannot be made
     */
    private Recorder(Path file, BiConsumer<Recorder, Consumer<Input>> leadIn) {
        this.file = file;
        try {
            movedAside = moveAside(file);
            RecordingWriter writer = new RecordingWriter(file);
            thread = Poller.daemon("kvetch-record").newThread(() -> write(writer, leadIn));
        } catch (IOException unwritable) {
            throw new ConfigException("cannot write " + file + ": " + ConfigException.reason(unwritable), unwritable);
        }
        thread.start();
    }

    /** For a pipeline that has seen nothing yet. */
    public static Recorder fromTheStart(Path file, Site site, boolean simulated) {
        long now = System.currentTimeMillis();
        return new Recorder(file, (recorder, sink) -> sink.accept(new Input.SiteChanged(now, site, simulated)));
    }

    /** It begins with the last minutes, and any incident that is open, so that a replay knows what the console knew. */
    public static Recorder midway(Path file, SiteHistory archive) {
        return new Recorder(file, (recorder, sink) -> {
            // Frames and scrapes overlap by a round, because a first scrape gives no increases.
            Pause.seconds(Math.min(1.5, 1.2 * archive.site().interval().toMillis() / 1000), () -> recorder.closing);
            long now = System.currentTimeMillis();
            long onset = archive.incidents(new Span(now - 1, now), 100).stream()
                    .mapToLong(Incident::opened)
                    .min()
                    .orElse(now);
            new HistoryExport(archive, new Span(Math.max(now - LONGEST_LEAD_IN, onset - LEAD_IN), now)).write(entry -> {
                recorder.writeScrapesBefore(entry.time(), sink);
                sink.accept(entry);
            });
            recorder.writeScrapesBefore(now + 1, sink);
        });
    }

    /** Whatever else waits from that time is in the lead-in already. */
    private void writeScrapesBefore(long time, Consumer<Input> sink) {
        for (Input next; (next = waiting.peek()) != null && next.time() < time; waiting.remove()) {
            if (next instanceof Scrape) {
                sink.accept(next);
            }
        }
    }

    public Path file() {
        return file;
    }

    /** Where an earlier file of the same name went. */
    public Optional<Path> movedAside() {
        return movedAside;
    }

    public boolean failed() {
        return failed;
    }

    @Override
    public void entered(Input entry) {
        if (!failed && !waiting.offer(entry)) {
            trouble = "The recording " + file + " has gaps: the disk cannot keep up.";
        }
    }

    @Override
    public void catchUp() {
        while (waiting.size() > MOST_WAITING / 10 && !failed && !closing) {
            LockSupport.parkNanos(5_000_000);
        }
    }

    @Override
    public List<String> warnings() {
        return trouble.isEmpty() ? List.of() : List.of(trouble);
    }

    /** Waits until all is written. */
    @Override
    public void close() {
        closing = true;
        try {
            thread.join(30_000);
        } catch (InterruptedException impatient) {
            Thread.currentThread().interrupt();
        }
    }

    private void write(RecordingWriter writer, BiConsumer<Recorder, Consumer<Input>> leadIn) {
        try (writer) {
            leadIn.accept(this, writer::write);
            for (long flushed = 0; !closing || !waiting.isEmpty(); ) {
                Optional.ofNullable(waiting.poll(FLUSH_MILLIS / 4, TimeUnit.MILLISECONDS))
                        .ifPresent(writer::write);
                if (Math.abs(System.nanoTime() - flushed) > FLUSH_MILLIS * 1_000_000) {
                    writer.flush();
                    flushed = System.nanoTime();
                }
            }
        } catch (IOException | UncheckedIOException | InterruptedException stopped) {
            Throwable cause = stopped instanceof UncheckedIOException unchecked ? unchecked.getCause() : stopped;
            trouble = "The recording " + file + " has stopped: "
                    + (cause instanceof IOException io ? ConfigException.reason(io) : "it was interrupted")
                    + ". Monitoring goes on.";
            failed = true;
            waiting.clear();
        }
    }

    /** A command that is run again, as after a crash, must not erase what the first run recorded. */
    private static Optional<Path> moveAside(Path file) throws IOException {
        if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS) || Files.size(file) == 0) {
            return Optional.empty();
        }
        Path free = IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> file.resolveSibling(
                        String.valueOf(file.getFileName()).replaceFirst("(?<=.)(?=\\.)|$", "." + number)))
                .filter(Files::notExists)
                .findFirst()
                .orElseThrow();
        return Optional.of(Files.move(file, free));
    }
}

package dev.kvetch.runtime.run;

import static java.util.Objects.requireNonNull;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.site.Site;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.metric.Span;
import dev.kvetch.runtime.feed.Subscriber;
import dev.kvetch.runtime.pipeline.PipelineEvent;
import dev.kvetch.runtime.query.HistoryExport;
import dev.kvetch.runtime.query.SiteHistory;
import dev.kvetch.storage.recording.RecordingWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** Writes what enters a pipeline to a recording. A failing disk ends the recording and nothing else. */
public final class Recorder implements Subscriber {
    private static final long LEAD_IN = Duration.ofMinutes(5).toMillis();
    private static final long LONGEST_LEAD_IN = Duration.ofHours(1).toMillis();

    /** The minutes from history that a recording begins with. {@code awaitStored} waits until history is up to date. */
    private record LeadIn(SiteHistory history, LongSupplier clock, Runnable awaitStored) {}

    private final Path file;
    private final Optional<Path> movedAside;
    private final RecordingWriter writer;

    /** The inputs that came while the lead-in was still to be written. */
    private final Deque<Input> held = new ArrayDeque<>();

    private Optional<LeadIn> leadIn;
    private volatile Optional<String> failure = Optional.empty();

    private Recorder(Path file, Optional<LeadIn> leadIn) {
        this.file = file;
        this.leadIn = leadIn;
        try {
            movedAside = moveAside(file);
            writer = new RecordingWriter(file);
        } catch (IOException unwritable) {
            throw new ConfigException("cannot write " + file + ": " + ConfigException.reason(unwritable), unwritable);
        }
    }

    /**
     * For a feed that has not started yet.
     *
     * @throws ConfigException when the file cannot be made
     */
    public static Recorder fromTheStart(Path file, Site site, long now) {
        Recorder recorder = new Recorder(file, Optional.empty());
        recorder.accept(new PipelineEvent.Entered(new Input.SiteChanged(now, site, false)));
        return recorder;
    }

    static Recorder midway(Path file, SiteHistory history, LongSupplier clock, Runnable awaitStored) {
        return new Recorder(file, Optional.of(new LeadIn(history, clock, awaitStored)));
    }

    public Path file() {
        return file;
    }

    /** Where an earlier file of the same name went. */
    public Optional<Path> movedAside() {
        return movedAside;
    }

    @Override
    public boolean wants(PipelineEvent event) {
        return event instanceof PipelineEvent.Entered;
    }

    /** Each may hold a scrape's text. */
    @Override
    public int capacity() {
        return 3000;
    }

    @Override
    public String name() {
        return "The recording " + file;
    }

    @Override
    public void accept(PipelineEvent event) {
        Input input = ((PipelineEvent.Entered) event).input();
        attempt(() -> {
            if (leadIn.isPresent() && overlapsByARound(input.time())) {
                writeLeadIn(input.time() - 1);
            }
            if (leadIn.isPresent()) {
                held.add(input);
            } else {
                writer.write(input);
            }
        });
    }

    @Override
    public void afterBatch() {
        attempt(writer::flush);
    }

    @Override
    public List<String> warnings() {
        return failure.stream().toList();
    }

    @Override
    public void finish() {
        attempt(() -> leadIn.ifPresent(pending -> writeLeadIn(pending.clock().getAsLong())));
        try {
            writer.close();
        } catch (IOException unwritable) {
            fail(unwritable);
        }
    }

    /** The lead-in's frames and the scrapes overlap by a round, because a first scrape gives no increases. */
    private boolean overlapsByARound(long time) {
        long round =
                Math.min(1500, leadIn.orElseThrow().history().site().interval().toMillis() * 6 / 5);
        return !held.isEmpty() && time - held.getFirst().time() > round;
    }

    /** It reaches back to before any incident that is open. Of the held inputs, only the scrapes are not in it already. */
    private void writeLeadIn(long end) {
        LeadIn pending = leadIn.orElseThrow();
        leadIn = Optional.empty();
        pending.awaitStored().run();
        long onset = pending.history().incidents(new Span(end - 1, end), 100).stream()
                .mapToLong(Incident::opened)
                .min()
                .orElse(end);
        held.removeIf(input -> !(input instanceof Scrape));
        new HistoryExport(pending.history(), new Span(Math.max(end - LONGEST_LEAD_IN, onset - LEAD_IN), end))
                .write(stored -> {
                    while (!held.isEmpty() && held.getFirst().time() < stored.time()) {
                        writer.write(held.removeFirst());
                    }
                    writer.write(stored);
                });
        held.forEach(writer::write);
        held.clear();
    }

    private interface Write {
        void run() throws IOException;
    }

    private void attempt(Write write) {
        try {
            if (failure.isEmpty()) {
                write.run();
            }
        } catch (IOException unwritable) {
            fail(unwritable);
        } catch (UncheckedIOException unwritable) {
            fail(requireNonNull(unwritable.getCause()));
        }
    }

    private void fail(IOException cause) {
        failure = Optional.of(
                failure.orElse(name() + " has stopped: " + ConfigException.reason(cause) + ". Monitoring continues."));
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

package dev.kvetch.ui.state;

import dev.kvetch.runtime.feed.Feed;
import dev.kvetch.runtime.query.SiteHistory;
import dev.kvetch.runtime.run.Recorder;
import java.nio.file.Path;
import java.util.Optional;

/** What the console is fed from: live targets, a simulated fleet or a recording, with the archive of its past. */
final class Connected implements AutoCloseable {
    final SiteHistory archive;
    final Optional<Feed> monitor;
    private final Runnable onClose;
    private Optional<Recorder> recorder = Optional.empty();
    private Runnable stopListening = () -> {};

    Connected(SiteHistory archive, Optional<Feed> monitor, Runnable onClose) {
        this.archive = archive;
        this.monitor = monitor;
        this.onClose = onClose;
    }

    Optional<Path> recording() {
        return recorder.filter(running -> !running.failed()).map(Recorder::file);
    }

    /** @throws ConfigException when the file cannot be made */
    void record(Path file) {
        stopRecording().ifPresent(Recorder::close);
        Recorder started = Recorder.midway(file, archive);
        recorder = Optional.of(started);
        stopListening = monitor.orElseThrow().add(started);
    }

    /** The caller closes it, which may take a moment. */
    Optional<Recorder> stopRecording() {
        Optional<Recorder> running = recorder;
        stopListening.run();
        recorder = Optional.empty();
        return running;
    }

    @Override
    public void close() {
        monitor.ifPresent(Feed::close);
        stopRecording().ifPresent(Recorder::close);
        archive.close();
        onClose.run();
    }
}

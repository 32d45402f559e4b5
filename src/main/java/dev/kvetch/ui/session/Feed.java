package dev.kvetch.ui.session;

import dev.kvetch.monitor.Archive;
import dev.kvetch.monitor.Recorder;
import dev.kvetch.monitor.Watch;
import java.nio.file.Path;
import java.util.Optional;

/** What the console is fed from: live targets, a simulated fleet or a recording, with the archive of its past. */
final class Feed implements AutoCloseable {
    final Archive archive;
    final Optional<Watch> monitor;
    private final Runnable onClose;
    private Optional<Recorder> recorder = Optional.empty();
    private Runnable stopListening = () -> {};

    Feed(Archive archive, Optional<Watch> monitor, Runnable onClose) {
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
        monitor.ifPresent(Watch::close);
        stopRecording().ifPresent(Recorder::close);
        archive.close();
        onClose.run();
    }
}

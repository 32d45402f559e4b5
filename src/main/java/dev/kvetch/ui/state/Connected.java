package dev.kvetch.ui.state;

import dev.kvetch.runtime.feed.Feed;
import dev.kvetch.runtime.query.HistoryReader;
import dev.kvetch.runtime.run.Recorder;
import dev.kvetch.runtime.run.Replay;
import dev.kvetch.runtime.run.Runner;
import dev.kvetch.training.SimulatedSource;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** What the console is fed from: a running feed with its history, or a recording's history alone. */
final class Connected implements AutoCloseable {
    private record Recording(Recorder recorder, Feed.Subscription subscription) {}

    final HistoryReader history;
    final Optional<Runner> runner;
    final Optional<SimulatedSource> simulator;
    private final Runnable onClose;
    private Optional<Recording> recording = Optional.empty();

    Connected(Runner runner, Optional<SimulatedSource> simulator) {
        this.history = runner.history().orElseThrow();
        this.runner = Optional.of(runner);
        this.simulator = simulator;
        this.onClose = runner::close;
    }

    Connected(Replay replay) {
        this.history = replay.archive();
        this.runner = Optional.empty();
        this.simulator = Optional.empty();
        this.onClose = replay::close;
    }

    Optional<Path> recording() {
        return recording
                .map(Recording::recorder)
                .filter(recorder -> recorder.warnings().isEmpty())
                .map(Recorder::file);
    }

    /** @throws ConfigException when the file cannot be made */
    void record(Path file) {
        stopRecording().ifPresent(CompletableFuture::join);
        Recorder recorder = runner.orElseThrow().recordFromNow(file);
        recording = Optional.of(new Recording(recorder, runner.orElseThrow().events(recorder)));
    }

    /** The result is done once all is written. */
    Optional<CompletableFuture<Recorder>> stopRecording() {
        Optional<Recording> running = recording;
        recording = Optional.empty();
        return running.map(ending -> ending.subscription().cancel().thenApply(done -> ending.recorder()));
    }

    /** The recording ends first, since its lead-in may still need the history. */
    @Override
    public void close() {
        stopRecording().ifPresent(CompletableFuture::join);
        onClose.run();
    }
}

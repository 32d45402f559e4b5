package dev.kvetch.ui.state;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.runtime.feed.Feed;
import dev.kvetch.runtime.run.Recorder;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Starts and stops the recording of a feed. */
public final class RecordingControl {
    private record Running(Recorder recorder, Feed.Subscription subscription) {}

    private final Connection connection;
    private final Notices notices;
    private final Background background;
    private Optional<Running> running = Optional.empty();

    RecordingControl(Connection connection, Notices notices, Background background) {
        this.connection = connection;
        this.notices = notices;
        this.background = background;
        // It must end before its feed does, since its first minutes come from history.
        connection.onLeave(() -> finish().ifPresent(CompletableFuture::join));
    }

    /** The file that is being written. */
    public Optional<Path> file() {
        return running.map(Running::recorder)
                .filter(recorder -> recorder.warnings().isEmpty())
                .map(Recorder::file);
    }

    public void start(Path file) {
        finish().ifPresent(CompletableFuture::join);
        try {
            running = connection.runner().map(runner -> {
                Recorder recorder = runner.recordFromNow(file);
                return new Running(recorder, runner.events(recorder));
            });
        } catch (ConfigException unwritable) {
            notices.showFailure(unwritable.getMessage());
        }
    }

    public void stop() {
        finish().ifPresent(ending -> background.whenDone(
                ending,
                done -> notices.show(done.warnings().stream().findFirst().orElse("Recorded as " + done.file())),
                notices::show));
    }

    private Optional<CompletableFuture<Recorder>> finish() {
        Optional<Running> ending = running;
        running = Optional.empty();
        return ending.map(one -> one.subscription().cancel().thenApply(done -> one.recorder()));
    }
}

package dev.kvetch.runtime.run;

import dev.kvetch.ingest.input.Input;
import dev.kvetch.net.DaemonThreads;
import dev.kvetch.storage.recording.RecordingReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;

/** Reads a recording on a thread of its own, a little ahead of the caller's, since reading it costs as much as judging it. */
final class ReadAhead {
    private static final int AHEAD = 16;

    private ReadAhead() {}

    /** As {@link RecordingReader#read}. The sink is called on the caller's thread. */
    public static List<String> read(Path file, Consumer<Input> sink) throws IOException {
        BlockingQueue<Optional<Input>> queue = new ArrayBlockingQueue<>(AHEAD);
        FutureTask<List<String>> reading = new FutureTask<>(() -> {
            try {
                return RecordingReader.read(file, input -> hand(Optional.of(input), queue));
            } finally {
                hand(Optional.empty(), queue);
            }
        });
        new DaemonThreads("kvetch-read").newThread(reading).start();
        try {
            for (Optional<Input> next = queue.take(); next.isPresent(); next = queue.take()) {
                sink.accept(next.get());
            }
            return reading.get();
        } catch (ExecutionException failed) {
            if (failed.getCause() instanceof IOException unreadable) {
                throw new IOException(unreadable.getMessage(), failed);
            }
            throw new IllegalStateException(failed);
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw new IOException("reading " + file + " was stopped", stopped);
        } finally {
            reading.cancel(true);
        }
    }

    private static void hand(Optional<Input> input, BlockingQueue<Optional<Input>> queue) {
        try {
            queue.put(input);
        } catch (InterruptedException unwanted) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }
}

package dev.kvetch.ingest.prometheus;

import dev.kvetch.net.DaemonThreads;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Runs one survey at a time beside the reading of scrapes. That of a large fleet can take half a minute, in which the
 * replicas that are read in full would go stale.
 */
final class SurveyThread implements AutoCloseable {
    private @Nullable Future<Survey> running;
    private volatile long began;
    private volatile long tookMillis;

    boolean isIdle() {
        return running == null;
    }

    /** How long the last one took, whether or not it succeeded. */
    long tookMillis() {
        return tookMillis;
    }

    /** Zero when none runs. */
    long runningMillis() {
        return isIdle() ? 0 : TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began);
    }

    void start(Callable<Survey> survey) {
        began = System.nanoTime();
        FutureTask<Survey> task = new FutureTask<>(() -> {
            try {
                return survey.call();
            } finally {
                tookMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began);
            }
        });
        running = task;
        new DaemonThreads("kvetch-survey").newThread(task).start();
    }

    /** Empty when none runs, or it does not end in this time. */
    Optional<Survey> await(Duration patience) throws IOException {
        if (running == null) {
            return Optional.empty();
        }
        try {
            Survey survey = running.get(patience.toMillis(), TimeUnit.MILLISECONDS);
            running = null;
            return Optional.of(survey);
        } catch (TimeoutException stillRunning) {
            return Optional.empty();
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } catch (ExecutionException failed) {
            running = null;
            if (failed.getCause() instanceof IOException cause) {
                throw cause;
            }
            throw new IllegalStateException(failed.getCause());
        }
    }

    @Override
    public void close() {
        if (running != null) {
            running.cancel(true);
        }
    }
}

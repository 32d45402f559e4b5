package dev.kvetch.ui.state;

import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javafx.application.Platform;

/**
 * Joins work on other threads to the window's. Tests give it executors that run each task at once.
 *
 * @param window runs a task on the window's thread
 */
public record Background(Executor window, Executor workers) {
    public static Background ofJavaFx() {
        return new Background(Platform::runLater, Executors.newCachedThreadPool(task -> {
            Thread thread = new Thread(task, "kvetch-background");
            thread.setDaemon(true);
            return thread;
        }));
    }

    /** Runs work that blocks, and hands its outcome to the window's thread. */
    public <T> void run(Callable<T> work, Consumer<T> onResult, Consumer<String> onFailure) {
        CompletableFuture<T> result = new CompletableFuture<>();
        whenDone(result, onResult, onFailure);
        workers.execute(() -> {
            try {
                result.complete(work.call());
            } catch (Exception failure) {
                result.completeExceptionally(failure);
            }
        });
    }

    public <T> void whenDone(CompletableFuture<T> work, Consumer<T> onResult, Consumer<String> onFailure) {
        var unused = work.whenComplete((result, failure) -> window.execute(() -> {
            if (failure == null) {
                onResult.accept(result);
            } else {
                onFailure.accept(Objects.requireNonNullElse(failure.getMessage(), failure.toString()));
            }
        }));
    }

    public void after(long millis, Runnable task) {
        CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS, window).execute(task);
    }
}

package dev.kvetch.ui.state;

import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import javafx.application.Platform;

/** Joins work on other threads to the window's. */
public final class Background {
    private static final Executor THREADS = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "kvetch-background");
        thread.setDaemon(true);
        return thread;
    });

    private Background() {}

    /** Hands the outcome to the JavaFX thread. */
    public static <T> void whenDone(CompletableFuture<T> work, Consumer<T> onResult, Consumer<String> onFailure) {
        var unused = work.whenComplete((result, failure) -> Platform.runLater(() -> {
            if (failure == null) {
                onResult.accept(result);
            } else {
                onFailure.accept(Objects.requireNonNullElse(failure.getMessage(), failure.toString()));
            }
        }));
    }

    /** Runs work that blocks, away from the window's thread. */
    public static <T> CompletableFuture<T> run(Callable<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        THREADS.execute(() -> {
            try {
                result.complete(work.call());
            } catch (Exception failure) {
                result.completeExceptionally(failure);
            }
        });
        return result;
    }
}

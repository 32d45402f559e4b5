package dev.kvetch.ui.state;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import javafx.application.Platform;

/** Joins work on other threads to the window's. */
public final class Background {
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
}

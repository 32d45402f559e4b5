package dev.kvetch.cli;

import static java.util.Objects.requireNonNullElse;

import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.ui.shell.Console;
import dev.kvetch.ui.shell.Start;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Opens the console, where there is a desktop to open it on. */
final class Desktop {
    private final Shell shell;
    private final CompletableFuture<Optional<String>> obstacle;

    /** Begins to start the toolkit, which takes about as long as reading the profiles does. */
    Desktop(Shell shell) {
        this.shell = shell;
        this.obstacle = hasNoDisplay()
                ? CompletableFuture.completedFuture(Optional.of("there is no display (DISPLAY is not set)"))
                : CompletableFuture.supplyAsync(() -> Console.startToolkit());
    }

    /** Why there can be no window, if there cannot. */
    Optional<String> obstacle() {
        return obstacle.join();
    }

    /** Blocks until the window is closed. Returns why there can be no window, if there cannot. */
    Optional<String> open(FeedFactory feeds, Start start, Console.Options options) throws InterruptedException {
        return obstacle().isPresent()
                ? obstacle()
                : Console.run(feeds, shell.home(), start, options, shell.faults()::report);
    }

    /** JavaFX reaches Wayland only through X, and asking here saves loading it. */
    private static boolean hasNoDisplay() {
        String system = System.getProperty("os.name", "").toLowerCase(Locale.ROOT);
        return !system.contains("win")
                && !system.contains("mac")
                && requireNonNullElse(System.getenv("DISPLAY"), "").isBlank();
    }
}

package dev.kvetch.cli;

import static java.util.Objects.requireNonNullElse;

import dev.kvetch.monitor.Backend;
import dev.kvetch.ui.shell.Start;
import java.util.Locale;
import java.util.Optional;

/** Opens the console, where there is a desktop to open it on. */
final class Desktop {
    private Desktop() {}

    /** Blocks until the window is closed. Returns why there can be no window, if there cannot. */
    static Optional<String> open(Shell shell, Backend backend, Start start, boolean keepsHistory)
            throws InterruptedException {
        String system = System.getProperty("os.name", "").toLowerCase(Locale.ROOT);
        boolean needsX = !system.contains("win") && !system.contains("mac");
        // JavaFX reaches Wayland only through X, and asking here saves loading it.
        if (needsX && requireNonNullElse(System.getenv("DISPLAY"), "").isBlank()) {
            return Optional.of("there is no display (DISPLAY is not set)");
        }
        return dev.kvetch.ui.shell.Console.run(
                backend, shell.home(), start, keepsHistory, fault -> shell.warn(Main.unexpected(fault)));
    }
}

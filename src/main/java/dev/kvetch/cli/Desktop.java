package dev.kvetch.cli;

import static java.util.Objects.requireNonNullElse;

import dev.kvetch.monitor.Backend;
import dev.kvetch.ui.shell.Console;
import dev.kvetch.ui.shell.Start;
import java.util.Locale;
import java.util.Optional;

/** Opens the console, where there is a desktop to open it on. */
final class Desktop {
    private static final String NO_DISPLAY = "there is no display (DISPLAY is not set)";

    private Desktop() {}

    /** Blocks until the window is closed. Returns why there can be no window, if there cannot. */
    static Optional<String> open(Shell shell, Backend backend, Start start, Console.Options options)
            throws InterruptedException {
        return hasNoDisplay()
                ? Optional.of(NO_DISPLAY)
                : Console.run(backend, shell.home(), start, options, shell.faults()::report);
    }

    /** Starts the toolkit to find out. */
    static Optional<String> obstacle() {
        return hasNoDisplay() ? Optional.of(NO_DISPLAY) : Console.startToolkit();
    }

    private static boolean hasNoDisplay() {
        String system = System.getProperty("os.name", "").toLowerCase(Locale.ROOT);
        boolean needsX = !system.contains("win") && !system.contains("mac");
        // JavaFX reaches Wayland only through X, and asking here saves loading it.
        return needsX && requireNonNullElse(System.getenv("DISPLAY"), "").isBlank();
    }
}

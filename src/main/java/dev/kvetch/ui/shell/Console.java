package dev.kvetch.ui.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Home;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.wording.Times;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.ui.theme.Theme;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import javafx.application.Platform;
import javafx.stage.Stage;

/** Starts JavaFX and runs the window. Nothing loads this class unless a window is wanted. */
public final class Console {
    /** Kept, because the logging system holds loggers only weakly. It warns that JavaFX runs from the class path. */
    private static final java.util.logging.Logger JAVAFX_LOG = java.util.logging.Logger.getLogger("javafx");

    /**
     * @param utc whether to begin in UTC, whatever the preference says
     * @param user signs acknowledgements, silences and notes, in place of the login name
     */
    public record Options(boolean keepsHistory, boolean wall, Times localTimes, boolean utc, Optional<String> user) {
        public Options signedBy(String name) {
            return new Options(keepsHistory, wall, localTimes, utc, Optional.of(name));
        }
    }

    private Console() {}

    /**
     * Blocks until the window is closed; the toolkit must have been started. Returns why there can be no window, if there cannot.
     *
     * @param onFault gives what to tell the user, if anything
     */
    public static Optional<String> run(
            FeedFactory feeds, Home home, Start start, Options options, Function<Throwable, String> onFault)
            throws InterruptedException {

        CompletableFuture<Optional<String>> closed = new CompletableFuture<>();
        Platform.runLater(() -> {
            try {
                nameApplication();
                Stage stage = new Stage();
                ConsoleWindow window = new ConsoleWindow(stage, feeds, home, options.keepsHistory());
                window.console().display().useZone(options.localTimes(), options.utc());
                Thread.setDefaultUncaughtExceptionHandler((thread, fault) -> {
                    String told = onFault.apply(fault);
                    if (!told.isEmpty()) {
                        Platform.runLater(
                                () -> window.console().notices().show("Monitoring continues after an " + told));
                    }
                });
                stage.setOnHidden(event -> {
                    window.close();
                    closed.complete(Optional.empty());
                });
                options.user().ifPresent(window.console().connection().user::set);
                window.open(start);
                window.console().display().wall.set(options.wall());
            } catch (RuntimeException | LinkageError failure) {
                closed.complete(Optional.of(
                        failure instanceof ConfigException
                                ? String.valueOf(failure.getMessage())
                                : "the window could not open (" + rootCause(failure)
                                        + "); it needs GTK 3, pango and a font"));
            }
        });
        try {
            return closed.get();
        } catch (ExecutionException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    /** A toolkit that fails prints its own stack traces, so they are held back while it starts. */
    public static Optional<String> startToolkit() {
        JAVAFX_LOG.setLevel(java.util.logging.Level.SEVERE);
        // Without a GPU, stretching a cached background takes four times as long as drawing it afresh.
        System.getProperties().putIfAbsent("prism.disableRegionCaching", "true");
        PrintStream errors = System.err;
        System.setErr(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
        try {
            Platform.startup(Theme::install);
            return Optional.empty();
        } catch (RuntimeException | LinkageError failure) {
            String cause = rootCause(failure);
            return Optional.of(
                    cause.contains("DISPLAY")
                            ? "the display " + Text.line(String.valueOf(System.getenv("DISPLAY")), 80)
                                    + " cannot be opened"
                            : "a window needs GTK 3 (on Debian: libgtk-3-0 libxtst6 libxxf86vm1 libgl1), and JavaFX says: "
                                    + cause);
        } finally {
            System.setErr(errors);
        }
    }

    /** A desktop matches the window to its menu entry by this name. JavaFX has no public way to set it. */
    private static void nameApplication() {
        try {
            com.sun.glass.ui.Application.GetApplication().setName("Kvetch");
        } catch (LinkageError otherJavaFx) {
            // The window works without it.
        }
    }

    private static String rootCause(Throwable failure) {
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        return Text.line(requireNonNullElse(cause.getMessage(), cause.toString()), 160)
                .replaceFirst("\\.$", "");
    }
}

package dev.kvetch.ui.state;

import dev.kvetch.config.file.AtomicFile;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.wording.Times;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;

/** Asks where a file should go, and writes it away from the window's thread. */
public final class Exports {
    public interface SaveDialog {
        Optional<Path> ask(String name, Optional<Path> folder);
    }

    /** Whether exports give targets, hosts and pods neutral names. */
    public final BooleanProperty hideNames = new SimpleBooleanProperty();

    private final Connection connection;
    private final DisplaySettings display;
    private final Notices notices;
    private final Background background;
    private final SaveDialog dialog;
    private Optional<Path> lastFolder = Optional.empty();

    Exports(Connection connection, DisplaySettings display, Notices notices, Background background, SaveDialog dialog) {
        this.connection = connection;
        this.display = display;
        this.notices = notices;
        this.background = background;
        this.dialog = dialog;
    }

    /** @param name its ending is added if the user leaves it out */
    public Optional<Path> choose(String name) {
        Optional<Path> file = dialog.ask(name, lastFolder)
                .map(chosen -> String.valueOf(chosen.getFileName()).contains(".")
                        ? chosen
                        : Path.of(chosen + name.substring(name.indexOf('.'))));
        lastFolder = file.map(Path::getParent).or(() -> lastFolder);
        return file;
    }

    public Times times() {
        return display.times();
    }

    public void text(String name, Callable<String> content) {
        choose(name)
                .ifPresent(file -> write(file, () -> {
                    AtomicFile.write(file, content.call());
                    return "";
                }));
    }

    /** @param work gives the neutral names that it used, which the user is told */
    public void write(Path file, Callable<String> work) {
        background.run(
                work,
                names -> notices.show("Saved as " + file + (names.isEmpty() ? "" : "\n" + names)),
                notices::showFailure);
    }

    /** @param kind the first word of the file's name */
    public void span(String kind, Span span, String ending) {
        boolean hide = hideNames.get();
        Times times = display.times();
        String name = name(kind, hide ? "" : connection.site().get().name(), span.from()) + "." + ending;
        connection
                .export()
                .ifPresent(export ->
                        choose(name).ifPresent(file -> write(file, () -> export.write(span, file, hide, times))));
    }

    /** Such as {@code capacity-gpu-3-8000-2026-01-01-0900}. */
    public String name(String kind, String subject, long time) {
        return (kind + "-" + Text.line(subject, 40) + "-"
                        + display.times().date(time).substring(0, 16).replace(":", ""))
                .replaceAll("[^\\p{L}\\p{N}]+", "-");
    }
}

package dev.kvetch.ui.widget;

import dev.kvetch.config.file.AtomicFile;
import dev.kvetch.config.file.ConfigException;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.text.Aliases;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.wording.Times;
import dev.kvetch.service.export.Exporter;
import dev.kvetch.ui.state.Background;
import dev.kvetch.ui.state.Session;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import javafx.scene.Node;
import javafx.scene.control.CheckMenuItem;
import javafx.scene.control.MenuItem;
import javafx.stage.FileChooser;

/** Asks where a file should go, and writes it away from the window's thread. */
public final class Exports {
    private Exports() {}

    /** @param name its ending is added if the user leaves it out */
    public static Optional<Path> choose(Session session, Node from, String name) {
        String ending = name.substring(name.indexOf('.'));
        FileChooser chooser = new FileChooser();
        chooser.setTitle("Save as");
        chooser.setInitialFileName(name);
        session.exportFolder.get().map(Path::toFile).filter(File::isDirectory).ifPresent(chooser::setInitialDirectory);
        Optional<Path> file = Optional.ofNullable(
                        chooser.showSaveDialog(from.getScene().getWindow()))
                .map(chosen -> chosen.getName().contains(".") ? chosen.toPath() : Path.of(chosen + ending));
        file.ifPresent(chosen -> session.exportFolder.set(Optional.ofNullable(chosen.getParent())));
        return file;
    }

    public static void text(Session session, Node from, String name, Callable<String> content) {
        choose(session, from, name)
                .ifPresent(file -> write(session, file, () -> {
                    AtomicFile.write(file, content.call());
                    return file;
                }));
    }

    public static void write(Session session, Path file, Callable<?> work) {
        Background.whenDone(
                Background.run(work),
                done -> session.notice.set("Saved as " + file
                        + (done instanceof Aliases names && !names.isEmpty() ? "\n" + names.key() : "")),
                why -> session.notice.set(Text.capitalised(why) + "."));
    }

    /** @param what such as "range" or "incident" */
    public static List<MenuItem> menu(Session session, Node from, String what, Supplier<Span> span) {
        CheckMenuItem hide = new CheckMenuItem("Replace host names");
        hide.selectedProperty().bindBidirectional(session.hideNames);
        BiFunction<String, String, MenuItem> item = (form, ending) -> Ui.item(
                "This " + what + " as " + form + "…",
                () -> span(session, from, what.equals("range") ? "kvetch" : what, span.get(), ending));
        return List.of(
                item.apply("an HTML report", "html"),
                item.apply("Markdown", "md"),
                item.apply("CSV", "csv"),
                item.apply("a recording", "jsonl.gz"),
                hide);
    }

    public static void span(Session session, Node from, String kind, Span span, String ending) {
        boolean hide = session.hideNames.get();
        session.archive()
                .ifPresent(archive -> choose(
                                session,
                                from,
                                name(kind, hide ? "" : session.site().get().name(), span.from(), session.times()) + "."
                                        + ending)
                        .ifPresent(file -> write(session, file, () -> {
                            if (archive.isEmpty(span)) {
                                throw new ConfigException("nothing was recorded from "
                                        + session.times().span(span));
                            }
                            return Exporter.write(archive, span, file, hide, session.times());
                        })));
    }

    /** Such as {@code capacity-gpu-3-8000-2026-01-01-0900}. */
    public static String name(String kind, String subject, long time, Times times) {
        return (kind + "-" + Text.line(subject, 40) + "-"
                        + times.date(time).substring(0, 16).replace(":", ""))
                .replaceAll("[^\\p{L}\\p{N}]+", "-");
    }
}

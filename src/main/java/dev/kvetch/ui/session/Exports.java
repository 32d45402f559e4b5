package dev.kvetch.ui.session;

import dev.kvetch.model.Text;
import dev.kvetch.profile.AtomicFile;
import dev.kvetch.report.IncidentText;
import java.io.File;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import javafx.scene.Node;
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
        Session.whenDone(
                session.backend().later(work),
                done -> session.notice.set("Saved as " + file),
                why -> session.notice.set(Text.capitalised(why) + "."));
    }

    /** Such as {@code capacity-gpu-3-8000-2026-01-01-0900}. */
    public static String name(String kind, String subject, long time) {
        return (kind + "-" + Text.line(subject, 40) + "-"
                        + IncidentText.date(time).substring(0, 16).replace(":", ""))
                .replaceAll("[^\\p{L}\\p{N}]+", "-");
    }
}

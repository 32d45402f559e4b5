package dev.kvetch.ui.screen.training;

import dev.kvetch.config.file.AtomicFile;
import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Home;
import dev.kvetch.model.text.Text;
import dev.kvetch.training.result.PupilRecord;
import dev.kvetch.ui.state.Notices;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.UnaryOperator;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.jspecify.annotations.Nullable;

/** Keeps the pupil's progress on disk. It is read when first needed, so that a console that never trains has none. */
final class PupilStore {
    final ObjectProperty<Optional<PupilRecord>> record = new SimpleObjectProperty<>(Optional.empty());

    private final Path file;
    private final Notices notices;
    private @Nullable PupilRecord known;

    PupilStore(Home home, Notices notices) {
        this.file = home.data().resolve("training").resolve("progress" + PupilRecord.ENDING);
        this.notices = notices;
    }

    PupilRecord get() {
        if (known == null) {
            known = load();
        }
        return known;
    }

    /** A full disk loses nothing while the window is open, and the results can still be handed in. */
    void change(UnaryOperator<PupilRecord> how) {
        known = how.apply(get());
        try {
            AtomicFile.write(file, known.text());
        } catch (ConfigException unwritten) {
            notices.show("Your progress is not saved: " + unwritten.getMessage() + ".");
        }
        record.set(Optional.of(known));
    }

    /** The last pupil's file stays beside the new one. */
    void startOver() {
        setAside();
        change(unused -> PupilRecord.fresh());
    }

    private PupilRecord load() {
        try {
            return Files.exists(file) ? PupilRecord.read(file) : PupilRecord.fresh();
        } catch (ConfigException damaged) {
            notices.show("Your earlier progress cannot be read: "
                    + Text.withoutFullStop(String.valueOf(damaged.getMessage())) + ". " + setAside());
            return PupilRecord.fresh();
        }
    }

    private String setAside() {
        Path aside = file.resolveSibling("earlier-" + System.currentTimeMillis() + PupilRecord.ENDING);
        return file.toFile().renameTo(aside.toFile()) ? "The file is kept as " + aside + "." : "";
    }
}

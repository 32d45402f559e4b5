package dev.kvetch.ui.screen.training;

import dev.kvetch.training.result.ClassTable;
import dev.kvetch.training.result.PupilRecord;
import dev.kvetch.ui.state.ConsoleState;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The pupil's own results, or those of a class. */
final class ResultsViewModel {
    private final ConsoleState console;
    private final PupilStore pupil;
    private Optional<ClassTable> ofClass = Optional.empty();

    ResultsViewModel(TrainingViewModel training) {
        this.console = training.console;
        this.pupil = training.pupil;
    }

    String name() {
        return pupil.get().name();
    }

    boolean showsClass() {
        return ofClass.isPresent();
    }

    ClassTable table() {
        return ofClass.orElseGet(() ->
                ClassTable.of(List.of(new ClassTable.Row(name().isEmpty() ? "You" : name(), pupil.get())), List.of()));
    }

    void handIn(String name) {
        pupil.change(record -> record.named(name));
        PupilRecord record = pupil.get();
        // The id keeps two pupils of one name from overwriting each other on one stick.
        console.exports()
                .text(
                        (record.name() + "-" + record.id().substring(0, 4))
                                        .replaceAll("[^\\p{L}\\p{N}]+", "-")
                                        .replaceFirst("^-", "")
                                + PupilRecord.ENDING,
                        record::text);
    }

    void startOver(Runnable onDone) {
        console.notices()
                .confirm(
                        "Start over for a new pupil?",
                        "The lessons and the drills on this computer count as not done again. The old results are kept in a file.",
                        "Start over",
                        () -> {
                            pupil.startOver();
                            onDone.run();
                        });
    }

    void openClass(Path folder) {
        console.background()
                .run(
                        () -> ClassTable.of(folder),
                        all -> show(Optional.of(all)),
                        why -> console.notices().show(why + "."));
    }

    void closeClass() {
        show(Optional.empty());
    }

    void exportClass() {
        ofClass.ifPresent(all -> console.exports().text("results.csv", all::csv));
    }

    private void show(Optional<ClassTable> all) {
        ofClass = all;
        console.selection().repaint();
    }
}

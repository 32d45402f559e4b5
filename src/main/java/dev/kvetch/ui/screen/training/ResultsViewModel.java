package dev.kvetch.ui.screen.training;

import dev.kvetch.config.file.Quantities;
import dev.kvetch.training.lesson.Lesson;
import dev.kvetch.training.result.Attempt;
import dev.kvetch.training.result.ClassTable;
import dev.kvetch.training.result.PupilRecord;
import dev.kvetch.ui.state.ConsoleState;
import dev.kvetch.ui.widget.Guide;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Optional;

/** The pupil's own results, or those of a class. */
final class ResultsViewModel {
    private static final Guide.Part HANDING_IN = new Guide.Topics(
            "From the pupils to the trainer",
            3,
            List.of(
                    Guide.Topic.of(
                            "1. Each pupil hands in",
                            "\"Hand in…\" saves one file that ends in " + PupilRecord.ENDING
                                    + ". It holds the name, the finished lessons and each attempt's score, and no answer."),
                    Guide.Topic.of(
                            "2. The trainer collects",
                            "The files go into one folder, or into folders under it. Of two files from one pupil, the fuller is taken."),
                    Guide.Topic.of(
                            "3. Open the folder",
                            "\"Open a class's folder…\" gives a row for each pupil and a column for each drill, which can be exported as CSV.")));

    private final ConsoleState console;
    private final List<Lesson> lessons;
    private final PupilStore pupil;
    private Optional<ClassTable> ofClass = Optional.empty();

    ResultsViewModel(TrainingViewModel training) {
        this.console = training.console;
        this.pupil = training.pupil;
        // The first tab tells of a lesson that cannot be read.
        lessons = Lesson.all(training.home, mistake -> {});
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

    /** What stands under the table. */
    List<Guide.Part> details() {
        return ofClass.<List<Guide.Part>>map(all -> List.of(byDrill(all), byLesson(all)))
                .orElseGet(() -> List.of(attempts(), HANDING_IN, byLesson(table())));
    }

    private Guide.Part attempts() {
        List<List<String>> rows = new ArrayList<>();
        for (Attempt one : pupil.get().attempts()) {
            rows.add(
                    0,
                    List.of(
                            one.name(),
                            console.display().times().date(one.time().toEpochMilli()),
                            String.valueOf(one.score()),
                            String.valueOf(one.hints()),
                            Quantities.format(Duration.ofSeconds(one.seconds()))));
        }
        rows.add(0, List.of("Drill", "Answered", "Score", "Hints", "Took"));
        return new Guide.Table("Your attempts, newest first", 2, rows);
    }

    private static Guide.Part byDrill(ClassTable all) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("Drill", "Answered by", "Lowest", "Highest", "Hints taken"));
        for (ClassTable.Column drill : all.drills()) {
            List<Attempt> firsts = all.pupils().stream()
                    .flatMap(row -> row.first(drill).stream())
                    .toList();
            IntSummaryStatistics scores =
                    firsts.stream().mapToInt(Attempt::score).summaryStatistics();
            rows.add(List.of(
                    drill.name(),
                    firsts.size() + " of " + all.pupils().size(),
                    String.valueOf(scores.getMin()),
                    String.valueOf(scores.getMax()),
                    String.valueOf(firsts.stream().mapToInt(Attempt::hints).sum())));
        }
        return new Guide.Table("The first attempts at each drill", 1, rows);
    }

    private Guide.Part byLesson(ClassTable all) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("Lesson", "What it teaches", showsClass() ? "Finished by" : "Finished"));
        for (Lesson lesson : lessons) {
            long done = all.pupils().stream()
                    .filter(row -> row.record().lessons().contains(lesson.id()))
                    .count();
            String own = done > 0 ? "Yes" : "Not yet";
            rows.add(List.of(
                    lessons.indexOf(lesson) + ". " + lesson.title(),
                    lesson.summary(),
                    showsClass() ? done + " of " + all.pupils().size() : own));
        }
        return new Guide.Table("The lessons", 2, rows);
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

package dev.kvetch.ui.screen.training;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.training.lesson.Lesson;
import dev.kvetch.training.result.Attempt;
import dev.kvetch.training.result.PupilRecord;
import dev.kvetch.ui.state.HeadlessConsole;
import dev.kvetch.ui.widget.Guide;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultsViewModelTest {
    private static Attempt attempt(int score, int hints) {
        return new Attempt("13ARR", "13ARR", Instant.EPOCH, score, hints, 60);
    }

    @Test
    void aClassIsSummedUpByFirstAttemptsAndByLessons(@TempDir Path folder) throws IOException {
        Files.writeString(
                folder.resolve("ana.results"),
                PupilRecord.fresh()
                        .named("Ana")
                        .with(attempt(40, 2))
                        .with(attempt(100, 0))
                        .text());
        Files.writeString(
                folder.resolve("ben.results"),
                PupilRecord.fresh().named("Ben").with(attempt(70, 1)).text());
        String first = Lesson.all(Fixtures.NO_HOME, mistake -> {}).get(0).id();
        Files.writeString(
                folder.resolve("cy.results"),
                PupilRecord.fresh().named("Cy").withLesson(first).text());
        try (HeadlessConsole console = new HeadlessConsole(List.of())) {
            ResultsViewModel results = new ResultsViewModel(new TrainingViewModel(console.state, Fixtures.NO_HOME));

            results.openClass(folder);

            List<Guide.Part> details = results.details();
            assertThat(((Guide.Table) details.get(0)).rows().get(1))
                    .containsExactly("13ARR", "2 of 3", "40", "70", "3");
            assertThat(((Guide.Table) details.get(1)).rows().get(1)).endsWith("1 of 3");
        }
    }
}

package dev.kvetch.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kvetch.Fixtures;
import dev.kvetch.config.file.Home;
import dev.kvetch.model.cause.Cause;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DrillTest {
    @TempDir
    Path folder;

    @Test
    void aCodeSurvivesHowPeopleTypeItAndNoSingleSlip() {
        Random random = new Random(1);
        for (String scenario : DrillCode.SCENARIOS) {
            DrillCode code = DrillCode.random(random, scenario::equals);
            assertThat(DrillCode.parse(" "
                            + code.text()
                                    .toLowerCase(Locale.ROOT)
                                    .replace('0', 'o')
                                    .replace('1', 'l')))
                    .isEqualTo(code);
            assertThat(Drill.of(code).name()).doesNotContain(scenario);
            for (int place = 0; place < 5; place++) {
                char[] slip = code.text().toCharArray();
                slip[place] = slip[place] == 'X' ? 'Y' : 'X';
                assertThatThrownBy(() -> DrillCode.parse(new String(slip))).hasMessageContaining("not a drill's code");
            }
        }
    }

    @Test
    void theLessonPlansAnswerKeyIsTrue() {
        List<MatchResult> rows = Pattern.compile("\\| `([0-9A-Z]{5})` \\| `([a-z-]+)`")
                .matcher(Fixtures.text(Path.of("docs/training.md")))
                .results()
                .toList();
        assertThat(rows)
                .isNotEmpty()
                .allSatisfy(row ->
                        assertThat(DrillCode.parse(row.group(1)).scenario()).isEqualTo(row.group(2)));
    }

    @Test
    void aRecordingsAnswerIsReadFromBesideIt() throws IOException {
        Files.writeString(
                folder.resolve("truth.jsonl"),
                "\uFEFF{\"trace\":\"a.jsonl\",\"cause\":\"Stall\",\"note\":\"It hung.\"}\r\n\r\n{\"trace\":\"b.jsonl\",\"cause\":\"stal\"}\r\n");
        assertThat(Drill.of(folder.resolve("a.jsonl"), List.of()).causes()).containsExactly(Cause.STALL);
        assertThatThrownBy(() -> Drill.of(folder.resolve("b.jsonl"), List.of())).hasMessageContaining("truth.jsonl:3");
        assertThat(Drill.of(folder.resolve("c.jsonl"), List.of()).truth()).contains("Kvetch's own verdict");
    }

    @Test
    void aScenarioWithNoAnswerIsNoDrill() {
        assertThatThrownBy(() -> Drill.of("Drill", Home.builtIn("profiles/scenarios/tour.yaml"), 1))
                .hasMessageContaining("a drill needs its answer");
    }

    @Test
    void aMistakeInALessonIsNamedAndCostsNoOtherLesson() throws IOException {
        Files.writeString(
                Files.createDirectories(folder.resolve("profiles/lessons")).resolve("mine.yaml"),
                "title: Mine\nscenario: {}\nsteps:\n  - text: It is {tftt p95}.\n");
        List<String> mistakes = new ArrayList<>();
        assertThat(Lesson.all(new Home(folder), mistakes::add)).hasSize(7);
        assertThat(mistakes).singleElement().asString().contains("mine.yaml:4", "ttft");
    }
}

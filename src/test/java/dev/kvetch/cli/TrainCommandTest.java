package dev.kvetch.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kvetch.Fixtures;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.training.drill.Drill;
import dev.kvetch.training.drill.DrillCheck;
import dev.kvetch.training.drill.DrillFile;
import dev.kvetch.training.drill.HandOut;
import dev.kvetch.training.result.Attempt;
import dev.kvetch.training.result.PupilRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrainCommandTest {
    private static final String STALL =
            "description: It hangs.\nfaults: [{at: 90 s, for: 60 s, settings: {stalled: true}}]\n";

    @TempDir
    Path folder;

    private Run check(String yaml) throws IOException {
        return Run.of(
                "train",
                "--check",
                "--seeds",
                "1",
                Files.writeString(folder.resolve("mine.yaml"), yaml).toString());
    }

    @Test
    void aFairDrillIsNamedWithItsCauseAndItsRemedy() throws IOException {
        Run run = check("\uFEFF"
                + (STALL + "\nbriefing: Nothing comes back.\nhints: [Look at the steps.]\n").replace("\n", "\r\n"));

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.out())
                .contains(
                        "is a fair drill",
                        "Its cause is stall.",
                        "It hurts: ",
                        "“Restart” for vllm-0",
                        "The pupil reads: Nothing comes back.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        causes: load  | rate: 2.4     | it does not hurt. Users are served about as well as with no fault
        causes: load  | stalled: true | its answer is load, but Kvetch calls it stall
        causes: none  | stalled: true | its answer is that nothing is wrong, but first tokens take
        causes: slow-device | clock: 30% | no remedy heals it
        """)
    void anUnfairOneIsRefusedWithTheReason(String answer, String fault, String reason) throws IOException {
        Run run = check(answer + "\nfaults: [{at: 90 s, for: 60 s, settings: {" + fault + "}}]\n");

        assertThat(run.status()).as(run.err()).isEqualTo(1);
        assertThat(run.out()).contains("is not a fair drill: " + reason);
    }

    @Test
    void aHandOutHoldsAScenarioAndACutRecordingWithNoAnswerToRead() throws IOException {
        Files.copy(Fixtures.resource("traces/vllm-03.jsonl.gz"), folder.resolve("overload.jsonl.gz"));
        Path cut = Files.writeString(
                folder.resolve("cut.yaml"),
                "recording: overload.jsonl.gz\nfrom: 5 s\nto: 2 min\ncauses: load\ndebrief: A newsletter went out.\n");
        Path file = folder.resolve("monday.drills");

        Run run = Run.of("train", "--hand-out", file.toString(), "--seeds", "1", "stall", cut.toString());
        Files.delete(folder.resolve("overload.jsonl.gz"));

        assertThat(run.out()).as(run.err()).containsPattern("monday [12] +stall +stall +“Restart”");
        assertThat(new String(Files.readAllBytes(file), ISO_8859_1))
                .doesNotContain("stall", "causes", "newsletter", "overload", ".yaml");
        List<DrillFile> drills = HandOut.read(file).drills();
        assertThat(drills).extracting(DrillFile::name).containsExactly("monday 1", "monday 2");
        DrillFile recorded = drills.stream()
                .filter(drill -> drill.cut().isPresent())
                .findFirst()
                .orElseThrow();
        Drill drill = DrillCheck.of(recorded, 1, Fixtures.PROFILES).runs().get(0);
        assertThat(drill.story()).containsExactly("A newsletter went out.");
        assertThat(drill.evidence().then().openIncidents())
                .extracting(Incident::cause)
                .containsExactly(Cause.LOAD);
        assertThat(Run.of("train", "--check", file.toString()).status())
                .as("a pupil cannot ask for the answers")
                .isEqualTo(2);

        byte[] whole = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(whole, whole.length - 9));
        assertThatThrownBy(() -> HandOut.read(file)).hasMessageContaining("is damaged");
    }

    private static Attempt attempt(int drill, int score) {
        return new Attempt(
                "set-" + drill,
                "monday " + drill,
                Instant.parse("2026-01-05T10:00:00Z").minusSeconds(drill),
                score,
                0,
                60);
    }

    @Test
    void threePupilsFilesMakeOneTableInWhichOnlyFirstAttemptsCount() throws IOException {
        PupilRecord formula = PupilRecord.fresh()
                .named("=1+1")
                .with(attempt(1, 100))
                .with(attempt(2, 70))
                .withLesson("0-first-words");
        PupilRecord early = PupilRecord.fresh().named("Pupil\u00A0B, \"B\"").with(attempt(2, 40));
        String damaged =
                PupilRecord.fresh().named("Pupil C").with(attempt(1, 90)).text();
        Files.writeString(folder.resolve("a.results"), "\uFEFF" + formula.text().replace("\n", "\r\n"));
        Files.writeString(folder.resolve("b-early.results"), early.text());
        Files.writeString(
                Files.createDirectory(folder.resolve("stick")).resolve("B.RESULTS.txt"),
                early.with(attempt(2, 100)).text());
        Files.writeString(folder.resolve("c.results"), damaged.substring(0, damaged.indexOf("check")));
        Files.writeString(folder.resolve("edited.results"), damaged.replace("score: 90", "score: 99"));
        Path csv = folder.resolve("class.csv");

        Run run = Run.of("train", "--results", folder.toString(), "-o", csv.toString());

        assertThat(run.out().lines().limit(4).map(line -> line.replaceAll(" {2,}", " | ")))
                .as(run.err())
                .containsExactly(
                        "Pupil | monday 1 | monday 2 | Total | Lessons",
                        "=1+1 | 100 | 70 | 170 | 1",
                        "Pupil B, \"B\" | – | 40 (again: 100) | 40 | 0",
                        "Average | 100 | 55 | 105");
        assertThat(run.err()).contains("c.results is cut off", "edited.results");
        assertThat(Files.readAllLines(csv))
                .containsExactly(
                        "pupil,monday 1,monday 1 attempts,monday 1 latest,monday 2,monday 2 attempts,monday 2 latest,total,lessons",
                        "'=1+1,100,1,,70,1,,170,1",
                        "\"Pupil B, \"\"B\"\"\",,0,,40,2,100,40,0");
    }

    @Test
    void resultsOfTheFirstVersionOpenAndAnyNameSurvives() throws IOException {
        assertThat(PupilRecord.read(Fixtures.resource("formats/pupil-v1.results"))
                        .attempts())
                .containsExactly(attempt(1, 80));
        for (String name : List.of("null", "007", "a: b # c", "李 'x'", "~")) {
            PupilRecord written = PupilRecord.fresh()
                    .named(name)
                    .withHint("00123")
                    .with(new Attempt("1e5", "00123", Instant.EPOCH, 0, 1, 0));

            assertThat(PupilRecord.read(Files.writeString(folder.resolve("any.results"), written.text())))
                    .isEqualTo(written);
        }
    }
}

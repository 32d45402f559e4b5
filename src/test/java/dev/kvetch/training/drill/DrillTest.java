package dev.kvetch.training.drill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kvetch.Fixtures;
import dev.kvetch.config.file.Home;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.sim.Remedy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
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
            assertThat(DrillFile.of(code).name()).doesNotContain(scenario);
            for (int place = 0; place < 5; place++) {
                char[] slip = code.text().toCharArray();
                slip[place] = slip[place] == 'X' ? 'Y' : 'X';
                assertThatThrownBy(() -> DrillCode.parse(new String(slip))).hasMessageContaining("not a drill's code");
            }
        }
    }

    @Test
    void aCodeKeepsItsMeaning() {
        assertThat(Stream.of("YFA6V", "9Q938", "T9YP1")
                        .map(code -> DrillCode.parse(code).scenario()))
                .containsExactly("load", "kv-pressure", "long-prompts-and-host-bound");
    }

    @Test
    void aRecordingsAnswerIsReadFromBesideIt() throws IOException {
        Files.writeString(
                folder.resolve("truth.jsonl"),
                "\uFEFF{\"trace\":\"a.jsonl\",\"cause\":\"Stall\",\"note\":\"It hung.\"}\r\n\r\n{\"trace\":\"b.jsonl\",\"cause\":\"stal\"}\r\n");
        for (String name : List.of("a", "b", "c")) {
            Files.writeString(folder.resolve(name + ".jsonl"), name);
        }

        assertThat(DrillFile.of(folder.resolve("a.jsonl")).causes()).contains(Set.of(Cause.STALL));
        assertThatThrownBy(() -> DrillFile.of(folder.resolve("b.jsonl"))).hasMessageContaining("truth.jsonl:3");
        assertThat(DrillFile.of(folder.resolve("c.jsonl")).causes()).isEmpty();
    }

    private static Drill drill(String scenario) {
        return Drill.simulated(
                DrillFile.of(Home.builtIn("profiles/scenarios/" + scenario + ".yaml")), Fixtures.PROFILES);
    }

    private static Score score(Drill drill, Set<Cause> causes, Set<Remedy> remedies, int minutes, int hints) {
        return Score.of(drill, new Score.Answer(causes, remedies, 0, Duration.ofMinutes(minutes), hints));
    }

    @Test
    void theScoreIsForTheCauseTheRemedyAndTheTimeLessTheHints() {
        Drill drill = drill("host-bound");
        Score hedged =
                score(drill, Set.of(Cause.HOST_BOUND, Cause.LOAD), Set.of(Remedy.MORE_CPU, Remedy.MORE_KV), 9, 0);

        assertThat(score(drill, Set.of(Cause.HOST_BOUND), Set.of(Remedy.MORE_CPU), 1, 0)
                        .total())
                .isEqualTo(100);
        assertThat(score(drill, Set.of(Cause.HOST_BOUND), Set.of(Remedy.MORE_CPU), 1, 2)
                        .total())
                .isEqualTo(80);
        assertThat(score(drill, Set.of(Cause.SLOW_DEVICE), Set.of(Remedy.MORE_KV), 1, 1)
                        .total())
                .isZero();
        assertThat(List.of(
                        hedged.cause().points(),
                        hedged.remedy().points(),
                        hedged.speed().points()))
                .containsExactly(30, 15, 0);
        assertThat(drill.briefing()).contains("word by word");
        assertThat(drill.hints().get(0)).contains("vllm-1");
    }

    @Test
    void aWrongAnswerIsMetWithTheEvidence() {
        Drill lost = drill("lost-replica");
        Drill busy = drill("busy-but-healthy");
        BiFunction<Drill, Set<Cause>, String> why =
                (drill, named) -> score(drill, named, Set.of(), 1, 0).cause().why();

        assertThat(why.apply(lost, Set.of(Cause.LOAD)))
                .contains("is real on vllm-0, but it follows from “Unreachable” on vllm-1");
        assertThat(why.apply(lost, Set.of(Cause.LONG_PROMPTS))).containsPattern("“Prompt length” went from \\d+ tok");
        assertThat(why.apply(lost, Set.of())).contains("of the requests fail");
        assertThat(lost.signs()).allMatch(sign -> sign.startsWith("vllm-0: "));
        assertThat(why.apply(busy, Set.of(Cause.LOAD))).contains("is a fair guess", "did no harm");
        assertThat(why.apply(busy, Set.of(Cause.KV_PRESSURE)))
                .contains("near 100%")
                .doesNotContain("fair guess");
        assertThat(busy.hints()).hasSameSizeAs(lost.hints());
    }

    @Test
    void theTruthNamesJustTheRemediesThatTheScoreCallsEnough() {
        Drill drill = drill("kv-pressure");

        assertThat(score(drill, Set.of(Cause.LONG_ANSWERS), Set.of(), 1, 0).cause())
                .matches(part -> part.points() == 30 && part.why().contains("Answers did grow"));
        assertThat(drill.signs()).anyMatch(sign -> sign.matches("KV cache rose from \\d+% to (9\\d|100).*"));
        assertThat(List.of(Remedy.MORE_KV, Remedy.QUANTISE_KV, Remedy.ADD_REPLICA, Remedy.CAP_ANSWERS))
                .allSatisfy(remedy -> assertThat(drill.remedies().contains(remedy.label()))
                        .as(remedy.label())
                        .isEqualTo(score(drill, Set.of(), Set.of(remedy), 1, 0)
                                        .remedy()
                                        .points()
                                == 30));
        assertThat(drill.remedies()).contains(Remedy.MORE_KV.label()).doesNotContain(Remedy.QUANTISE_KV.label());
    }

    @Test
    void aHandOutOfTheFirstVersionOpens() {
        HandOut read = HandOut.read(Fixtures.resource("formats/hand-out-v1.drills"));

        assertThat(read.drills()).singleElement().satisfies(drill -> {
            assertThat(drill.name()).isEqualTo("hand-out-v1 1");
            assertThat(drill.causes()).contains(Set.of(Cause.STALL));
        });
    }
}

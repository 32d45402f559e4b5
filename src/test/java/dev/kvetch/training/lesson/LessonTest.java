package dev.kvetch.training.lesson;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.config.file.Home;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.training.fleet.VirtualWatch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LessonTest {
    private static final List<Lesson> LESSONS =
            Lesson.all(Fixtures.NO_HOME, mistake -> assertThat(mistake).isEmpty());
    /** How long the pupil stays on a step that runs on. */
    private static final int DWELL_SECONDS = Integer.getInteger("kvetch.dwell", 30);

    /** What must hold for a step's words to be true: the lesson, the step from 1, and a figure with its bounds, or words. */
    private static final String CLAIMS = """
        0 | 6 | waiting 0 1
        0 | 7 | waiting 15 999 | running 7 8
        1 | 4 | decode_time 1.5 3 | prefill_time 0.3 0.5
        1 | 5 | decode_time 1.5 3 | prefill_time 0.05 0.15
        1 | 6 | decode_time 6 11 | prefill_time 0.05 0.15
        2 | 2 | tpot 0.026 0.03 | itl 0.026 0.03
        2 | 3 | ttft 1 99 | tpot 0.025 0.03
        2 | 4 | tpot 0.025 0.04 | itl.max 0.75 9
        3 | 2 | ttft.p99 0 0.3
        3 | 3 | ttft.p50 0 0.08 | ttft.p99 1 9 | ttft 0 0.3
        4 | 2 | output_tokens 500 800 | tpot 0.025 0.035
        4 | 4 | output_tokens 900 1050 | waiting 30 999
        4 | 5 | output_tokens 900 1050 | ttft.p95 5 999
        4 | 6 | waiting 0 5 | tpot 0.036 0.06
        5 | 1 | gpu_util 0.8 1 | output_tokens 100 200
        5 | 2 | gpu_util 0.8 1 | output_tokens 1000 1600 | waiting 0 5
        5 | 5 | gpu_util 0.99 1 | output_tokens 0 0
        6 | 2 | kv_usage 0.9 1 | running 0 64
        6 | 5 | KV cache pressure on vllm-0
        6 | 6 | waiting 0 3 | ttft.p95 0 0.5
        7 | 3 | itl.p99 0 0.1 | itl.max 1 9
        8 | 3 | prefix_hit_rate 0 0.01 | prefill_time 0.2 9
        8 | 4 | Prefix cache misses on vllm-0
        8 | 5 | prefix_hit_rate 0.85 1
        9 | 2 | tpot 0.055 1 | gpu_temperature 85 110
        9 | 3 | tpot.p50 0 0.032 | tpot.p99 0.05 1
        9 | 4 | tpot.p99 0.05 1
        9 | 6 | tpot.p99 0 0.045
        10 | 3 | Uneven routing on vllm-2
        10 | 4 | waiting 0 3
        10 | 5 | waiting 10 999 | kv_usage 0.85 1
        10 | 6 | --gpu-memory-utilization changed from 0.9 to 0.4 | Roll this change back
        10 | 7 | waiting 0 3 | ttft.p95 0 0.5
        11 | 3 | itl.max 0 0.3
        11 | 4 | ttft.p95 2 999 | tpot 0 0.035
        11 | 5 | Slow KV transfer
        11 | 6 | ttft.p95 0 0.5
        12 | 2 | Room for about
        12 | 3 | ttft.p95 1.5 999
        tour | 3 | Room for about
        tour | 5 | Changed setting on
        tour | 7 | --gpu-memory-utilization changed from 0.9 to 0.4
        tour | 8 | missed the SLO | cost_per_good_request 0.00013 1
        tour | 9 | Roll this change back
        tour | 10 | ttft.p95 0 0.5 | waiting 0 3 | cost_per_good_request 0 0.00011
        tour | 11 | No incident is hurting
        """;

    static Stream<Named<Lesson>> lessons() {
        return Stream.concat(LESSONS.stream(), Stream.of(Lesson.tour())).map(lesson -> Named.of(lesson.id(), lesson));
    }

    @ParameterizedTest
    @MethodSource("lessons")
    void eachFigureIsKnownAndBearsTheWordsOut(Lesson lesson) {
        VirtualWatch watch = new VirtualWatch(lesson.setup(), Fixtures.PROFILES);
        double time = lesson.setup().joinAt();
        SoftAssertions all = new SoftAssertions();
        for (Step step : lesson.steps()) {
            step.change().applyTo(watch.until(time).fleet);
            time += step.change().skip() + Math.min(step.runs(), DWELL_SECONDS);
            Snapshot seen = watch.until(time).snapshot(step.scope(lesson.scenario()));
            String place = lesson.id().replaceFirst("-.*", "") + " | "
                    + (lesson.steps().indexOf(step) + 1) + " | ";
            step.quotes()
                    .forEach(quote ->
                            all.assertThat(quote.in(seen)).as(place + quote).isNotEqualTo("–"));
            CLAIMS.lines()
                    .filter(line -> line.startsWith(place))
                    .flatMap(line -> Stream.of(line.substring(place.length()).split(" \\| ", -1)))
                    .forEach(claim -> check(all, place, claim, step, seen));
        }
        all.assertAll();
    }

    private static void check(SoftAssertions all, String place, String claim, Step step, Snapshot seen) {
        if (!claim.matches("[\\w.]+ [\\d.]+ [\\d.]+")) {
            all.assertThat(step.say(seen)).as(place).contains(claim);
            return;
        }
        String[] words = claim.split(" ", -1);
        Quote.Figure figure = (Quote.Figure) Quote.of(Quote.IN_TEXT
                .matcher("{" + words[0].replace('.', ' ') + "}")
                .results()
                .findFirst()
                .orElseThrow());
        all.assertThat(seen.focus().orElseThrow().now().get(figure.kpi()).figure(figure.stat()))
                .as(place + claim)
                .isBetween(Double.valueOf(words[1]), Double.valueOf(words[2]));
    }

    @Test
    void theFirstFourLessonsUseNoTermBeforeTheyExplainIt() {
        Set<Term> explained = new HashSet<>();
        List<String> early = new ArrayList<>();
        Consumer<String> read = text -> Term.split(text)
                .forEach(piece -> piece.term()
                        .filter(term -> !explained.contains(term))
                        .ifPresent(term -> early.add(term.name() + " in: " + text)));
        for (Lesson lesson : LESSONS.subList(0, 4)) {
            read.accept(lesson.title() + ". " + lesson.summary());
            for (Step step : lesson.steps()) {
                step.question()
                        .ifPresent(
                                question -> read.accept(question.text() + " " + String.join(", ", question.choices())));
                Term.split(step.text()).stream()
                        .filter(Term.Piece::explained)
                        .forEach(piece -> piece.term().ifPresent(explained::add));
                read.accept(Quote.IN_TEXT.matcher(step.text()).replaceAll(""));
                step.picture().diagram().forEach(row -> read.accept(String.join(", ", row)));
            }
        }

        assertThat(early).isEmpty();
        assertThat(explained).extracting(Term::name).contains("Token", "Weights", "Replica", "KV", "TTFT", "SLO");
    }

    @Test
    void aTextIsSplitAtItsTermsAndLosesOnlyItsMarks() {
        List<Term.Piece> pieces = Term.split("The *KV pool* holds tokens, and 2 * 3 is no capital.");

        assertThat(pieces.stream().map(Term.Piece::text).collect(joining()))
                .isEqualTo("The KV pool holds tokens, and 2 * 3 is no capital.");
        assertThat(pieces.stream()
                        .flatMap(piece -> piece.term().map(term -> term.name() + " " + piece.explained()).stream()))
                .containsExactly("KV pool true", "Token false");
    }

    @Test
    void aLessonInTheFirstFormatIsReadAndAMistakeCostsNoOtherLesson(@TempDir Path folder) throws IOException {
        Path own = Files.createDirectories(folder.resolve("profiles/lessons"));
        Files.copy(Fixtures.resource("formats/lesson-v1.yaml"), own.resolve("older.yaml"));
        Files.writeString(own.resolve("mine.yaml"), "title: Mine\nscenario: {}\nsteps:\n  - text: It is {tftt p95}.\n");
        List<String> mistakes = new ArrayList<>();

        assertThat(Lesson.all(new Home(folder), mistakes::add))
                .extracting(Lesson::id)
                .hasSize(LESSONS.size() + 1)
                .containsSubsequence("2-ttft-tpot-itl", "10-routers-and-rollouts", "older");
        assertThat(mistakes).singleElement().asString().contains("mine.yaml:4", "ttft");
    }
}

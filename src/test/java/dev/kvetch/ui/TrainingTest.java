package dev.kvetch.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.kvetch.Fixtures;
import dev.kvetch.TestServer;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.training.drill.DrillCode;
import dev.kvetch.training.lesson.Lesson;
import dev.kvetch.training.lesson.Step;
import dev.kvetch.training.result.Attempt;
import dev.kvetch.training.result.PupilRecord;
import dev.kvetch.ui.shell.Start;
import dev.kvetch.ui.state.Navigation;
import dev.kvetch.ui.state.Page;
import dev.kvetch.ui.widget.TimePlot;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;

class TrainingTest extends InWindow {
    private void train(String tab) {
        clickOn("#welcome-train");
        await("#lesson-go", "Begin with lesson 0");
        clickOn("#tab-" + tab);
    }

    private String caption() {
        return onFx(() -> lookup("#lesson-text").query().getAccessibleText());
    }

    /** Turns the page as a presenter's remote does, once the step has settled. */
    private void turn(KeyCode key, String title) {
        eventually(() -> assertThat(onFx(() -> lookup("#lesson-next").query().isDisabled()))
                .isFalse());
        push(key);
        await("#lesson-title", title);
    }

    @Test
    void aWholeDrillIsPlayedWithTheVerdictHidden() {
        train("drills");
        type("#drill-code", "nope");
        clickOn("#drill-start");
        assertThat(text("#drill-complaint")).contains("not a drill's code");
        type(
                "#drill-code",
                DrillCode.random(new Random(1), "kv-pressure"::equals).text());
        clickOn("#drill-start");
        await("#coach-text", "A user writes");
        await("#gauge-kv_usage", "%");
        for (String page : List.of("overview", "metrics", "fleet", "gpus", "probe")) {
            clickOn("#nav-" + page);
            assertThat(text(".root")).as(page).doesNotContain(Cause.KV_PRESSURE.label(), "kv-pressure");
        }
        assertThat(lookup("#nav-incidents").query().isDisabled()).isTrue();
        assertThat(lookup("#export").query().isVisible()).isFalse();
        clickOn("#drill-hint");
        await("#coach-text", "Hint 1");
        clickOn("#drill-answer")
                .clickOn("#cause-kv-pressure")
                .clickOn("#answer-more-kv")
                .clickOn("#drill-submit");
        await("#drill-score", " of 100");
        assertThat(text(".root")).contains("60 of 60", "30 of 30", "heals it", "You took 1 hint");
        assertThat(text("#drill-truth")).contains(Cause.KV_PRESSURE.label(), "five times as long");
        clickOn("#nav-incidents");
        await(".card", Cause.KV_PRESSURE.label());

        clickOn("#sim-reset");
        await("#coach-title", "ATTEMPT 2, WHICH DOES NOT COUNT");
        assertThat(PupilRecord.read(home.resolve("training/progress.results")).attempts())
                .singleElement()
                .extracting(Attempt::hints)
                .isEqualTo(1);
    }

    @Test
    void aRealRecordingIsADrill() {
        interact(() -> window.open(
                new Start.Train(Fixtures.resource("traces/vllm-03.jsonl.gz").toString())));
        await("#coach-text", "before anything appears");
        eventually(() -> assertThat(onFx(() -> window.console()
                        .selection()
                        .shown()
                        .flatMap(Snapshot::focus)
                        .map(focus -> focus.now().get(Kpi.WAITING).figure())
                        .orElse(Double.NaN)))
                .as("the queue, which has gone at the end")
                .isNotNaN()
                .isPositive());
        assertThat(text(".root")).doesNotContain(Cause.LOAD.label());
        clickOn("#drill-answer")
                .clickOn("#cause-stall")
                .clickOn("#answer-restart")
                .clickOn("#drill-submit");
        await("#drill-truth", Cause.LOAD.label());
        assertThat(text("#drill-score")).isEqualTo("0 of 100");
    }

    @Test
    void aFaultIsInjectedAndMended() {
        train("simulator");
        await("#sim-facts", "3 replicas");
        interact(() ->
                window.console().connection().simulator().orElseThrow().pace().run(10, 0));
        clickOn("#fault-hang");
        await("#training-verdict", Cause.STALL.label());
        clickOn("#remedy-restart");
        await("#training-verdict", "No open incident");
    }

    @Test
    void aLessonAsksFirstHoldsItsFiguresGoesBackToThemAndIsRemembered() throws IOException {
        Files.writeString(
                Files.createDirectories(home.resolve("profiles/lessons")).resolve("0-first-words.yaml"), """
 title: Own
 scenario: {settings: {max-batch: 4}}
 steps:
   - {screen: charts, text: "TTFT is {ttft p95}."}
   - {ask: "More?", choices: [Less, More], answer: 2, screen: charts, settings: {rate: 9}, skip: 10 s, text: "Now {ttft p95}."}
   - {screen: metrics, point-at: chart-time-to-first-token, text: Look.}
 """);
        train("start");
        clickOn("#lesson-go");
        await("#figure-ttft", "p95");
        eventually(() -> assertThat(caption())
                .isEqualTo("TTFT is " + text("#figure-ttft").replace("p95 ", "") + "."));
        String first = caption();
        assertThat(text("#sim-pause")).isEqualTo("Resume");
        assertThat(lookup(".sidebar").queryAll()).isEmpty();

        turn(KeyCode.PAGE_DOWN, "WHAT DO YOU EXPECT");
        push(KeyCode.DIGIT1);
        eventually(() -> assertThat(caption())
                .isEqualTo("Not quite: the answer is “More”. Now "
                        + text("#figure-ttft").replace("p95 ", "") + "."));
        assertThat(first).doesNotContain(text("#figure-ttft").replace("p95 ", ""));
        turn(KeyCode.LEFT, "1 OF 3");
        assertThat(caption()).isEqualTo(first).contains(text("#figure-ttft").replace("p95 ", ""));

        turn(KeyCode.RIGHT, "2 OF 3");
        turn(KeyCode.RIGHT, "3 OF 3");
        assertThat(onFx(() -> lookup((Node node) -> node instanceof TimePlot).queryAll().stream()
                        .map(node -> node.getStyleClass().contains("pointed-at"))
                        .toList()))
                .containsExactly(true);
        eventually(() -> assertThat(onFx(() -> lookup("#lesson-next").query().isDisabled()))
                .isFalse());
        push(KeyCode.PAGE_DOWN);
        await("#lesson-go", "Go on with lesson 1");
        assertThat(PupilRecord.read(home.resolve("training/progress.results")).lessons())
                .containsExactly("0-first-words");
    }

    @Test
    void whatTheBuiltInLessonsPointAtIsOnItsScreen() {
        train("start");
        Stream.concat(Lesson.all(Fixtures.NO_HOME, mistake -> {}).stream(), Stream.of(Lesson.tour()))
                .flatMap(lesson -> lesson.steps().stream().map(Step::picture))
                .filter(picture -> !picture.pointAt().isEmpty())
                .distinct()
                .forEach(picture -> {
                    interact(() -> {
                        Navigation navigation = window.console().navigation();
                        switch (picture.screen()) {
                            case SWEEP -> navigation.showSweep();
                            case CAPACITY -> navigation.showHeadroom(Scope.FLEET);
                            default ->
                                navigation.page.set(
                                        Page.valueOf(picture.screen().name()));
                        }
                    });
                    eventually(() -> assertThat(
                                    onFx(() -> lookup("#" + picture.pointAt()).queryAll()))
                            .as(picture.pointAt())
                            .hasSize(1));
                });
    }

    @Test
    void trainingStopsAllContactWithRealTargets() throws IOException {
        try (TestServer real = new TestServer()
                .on("/metrics", TestServer.metrics(Fixtures.bodies("vllm-03").get(5)))) {
            connect("real=" + real.address());
            await("#mode", "LIVE");
            awaitFigure("#gauge-running");
            clickOn("#nav-training")
                    .clickOn("#tab-simulator")
                    .clickOn("#training-start")
                    .clickOn("#confirm");
            await("#sim-facts", "3 replicas");
            int contacts = real.seen.size();
            interact(() -> window.console()
                    .connection()
                    .configure(window.console()
                            .connection()
                            .site()
                            .get()
                            .withTargets(List.of(Target.parse("real=" + real.address())))));
            // Three more rounds of the simulator are time enough for a scrape that should not happen.
            long configured = onFx(() -> window.console().connection().now());
            eventually(() -> assertThat(onFx(() ->
                            window.console().connection().newest().orElseThrow().time()))
                    .isGreaterThan(configured + 3000));
            assertThat(onFx(() -> window.console().connection().target("real"))).isEmpty();
            assertThat(real.seen).hasSize(contacts);
        }
    }
}

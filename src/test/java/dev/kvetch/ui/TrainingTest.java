package dev.kvetch.ui;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.kvetch.Fixtures;
import dev.kvetch.TestServer;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.training.DrillCode;
import dev.kvetch.training.Lesson;
import dev.kvetch.ui.shell.Start;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import javafx.scene.Node;
import org.junit.jupiter.api.Test;

class TrainingTest extends InWindow {
    private void train(String tab) {
        clickOn("#welcome-train");
        await("#sim-facts", "3 replicas");
        clickOn("#tab-" + tab);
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
        await("#coach-text", "something is wrong");
        await("#gauge-kv_usage", "%");
        for (String page : List.of("overview", "metrics", "fleet", "gpus", "probe")) {
            clickOn("#nav-" + page);
            assertThat(text(".root")).as(page).doesNotContain(Cause.KV_PRESSURE.label(), "kv-pressure");
        }
        assertThat(lookup("#nav-incidents").query().isDisabled()).isTrue();
        assertThat(lookup("#export").query().isVisible()).isFalse();
        clickOn("#drill-answer")
                .clickOn("#cause-kv-pressure")
                .clickOn("#answer-more-kv")
                .clickOn("#drill-submit");
        await("#drill-score", " of 100");
        assertThat(text(".root")).contains("60 of 60", "30 of 30", "heals it");
        assertThat(text("#drill-truth")).contains(Cause.KV_PRESSURE.label(), "five times as long");
        clickOn("#nav-incidents");
        await(".card", Cause.KV_PRESSURE.label());
    }

    @Test
    void aRealRecordingIsADrill() {
        interact(() -> window.open(
                new Start.Train(Fixtures.resource("traces/vllm-03.jsonl.gz").toString())));
        await("#coach-text", "this recording");
        awaitFigure("#gauge-running");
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
        interact(() ->
                window.console().connection().simulator().orElseThrow().pace().run(10, 0));
        clickOn("#fault-hang");
        await("#training-verdict", Cause.STALL.label());
        clickOn("#remedy-restart");
        await("#training-verdict", "No open incident");
    }

    @Test
    void everyStepOfEveryLessonPointsAtSomethingOnItsScreen() {
        train("lessons");
        List<Lesson> lessons =
                Lesson.all(Fixtures.NO_HOME, mistake -> assertThat(mistake).isEmpty());
        for (Lesson lesson : lessons) {
            clickOn("#lesson-" + (lessons.indexOf(lesson) + 1));
            for (int step = 0; step < lesson.steps().size(); step++) {
                await("#coach-title", (lesson.title() + " · " + (step + 1)).toUpperCase(Locale.ROOT));
                await(
                        "#coach-text",
                        lesson.steps()
                                .get(step)
                                .text()
                                .replaceFirst("(?s)\\{.*", "")
                                .strip());
                String id = lesson.steps().get(step).pointAt();
                assertThat(onFx(() -> lookup(".pointed-at").queryAll().stream()
                                .map(Node::getId)
                                .collect(joining())))
                        .as(lesson.id())
                        .isEqualTo(id);
                fire("#lesson-next");
            }
        }
    }

    @Test
    void trainingStopsAllContactWithRealTargets() throws IOException {
        try (TestServer real = new TestServer()
                .on("/metrics", TestServer.metrics(Fixtures.bodies("vllm-03").get(5)))) {
            connect("real=" + real.address());
            await("#mode", "LIVE");
            awaitFigure("#gauge-running");
            clickOn("#nav-training").clickOn("#training-start").clickOn("#confirm");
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

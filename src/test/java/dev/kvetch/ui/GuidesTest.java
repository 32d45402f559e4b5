package dev.kvetch.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.kvetch.TestServer;
import dev.kvetch.config.file.AtomicFile;
import dev.kvetch.config.file.Home;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.service.server.RunningService;
import dev.kvetch.training.drill.DrillCode;
import dev.kvetch.training.result.Attempt;
import dev.kvetch.training.result.PupilRecord;
import dev.kvetch.ui.state.Page;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.scene.control.Label;
import javafx.scene.layout.Region;
import javafx.scene.paint.Color;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What stands in for figures that are not there, and what is shown first. */
class GuidesTest extends InWindow {
    private void open(Page page) {
        interact(() -> window.console().navigation().page.set(page));
    }

    @Test
    void withNoDataEachScreenSaysWhichTargetFailsAndLeadsOn() throws IOException {
        String dead = TestServer.deadAddress();
        connect(IntStream.range(0, 3)
                .mapToObj(i -> "east-" + i + "=" + dead + "/" + i)
                .collect(Collectors.joining("\n")));
        await("#verdict", "Cannot scrape 3");
        await("#overview-no-data", "east-0 to east-2.");
        open(Page.INCIDENTS);
        await("#incident-no-data", "east-0 to east-2.");

        Map.of(Page.METRICS, "#no-data", Page.CAPACITY, "#plan-guide", Page.REVIEW, "#review-guide")
                .forEach((page, guide) -> {
                    open(page);
                    await(guide, "An incident has been open since");
                    assertThat(text(guide))
                            .contains(
                                    "east-0 to east-2.\n",
                                    "WITHOUT METRICS: 3 OF 3",
                                    page == Page.METRICS ? Kpi.TTFT.meaning() : "WHAT IT NEEDS");
                    fire("#no-data-incident");
                    assertThat(onFx(window.console().navigation().page::get)).isEqualTo(Page.INCIDENTS);
                });

        open(Page.REVIEW);
        fire("#no-data-targets");
        await("#settings-targets", "connection refused");
        open(Page.GPUS);
        assertThat(text("#gpu-guide")).contains(Kpi.GPU_UTIL.meaning());
        interact(() -> window.console().navigation().showSweep());
        await("#sweep-guide", "Connection refused");
    }

    @Test
    void trainingListsDrillsWithTheirScoresAndNoCause() throws IOException {
        String code =
                DrillCode.random(new Random("load".hashCode()), "load"::equals).text();
        AtomicFile.write(
                new Home(home).data().resolve("training/progress" + PupilRecord.ENDING),
                PupilRecord.fresh()
                        .with(new Attempt(code, code, Instant.EPOCH, 72, 1, 95))
                        .text());
        fire("#welcome-train");
        await("#lesson-0", "New words: model, prompt");

        clickOn("#tab-drills");
        await("#practice", "1 OF 19 ANSWERED");
        assertThat(text("#practice")).contains(code, "72 of 100").doesNotContain(DrillCode.SCENARIOS);

        clickOn("#tab-results");
        await("#results-guide", "YOUR ATTEMPTS");
        assertThat(text("#results-guide")).contains(code, "72", PupilRecord.ENDING, "0. How an AI chat service works");
    }

    @Test
    void anAttachedConsoleShowsItsSettingsAsTextAndItsTargetsWithNoAddress(@TempDir Path folder) throws IOException {
        try (RunningService service = new RunningService(folder)) {
            fire("#welcome-attach");
            type("#attach-address", service.url());
            fire("#attach");
            await("#mode", "ATTACHED");
            open(Page.SETTINGS);

            await("#settings-targets", "gpu");
            assertThat(text("#settings-targets")).doesNotContain("127.0.0.1");
            eventually(() -> assertThat(onFx(() -> Stream.of("#settings-window", "#limit-ttft")
                            .flatMap(id -> lookup(id).<Region>query().getBackground().getFills().stream())
                            .toList()))
                    .isNotEmpty()
                    .allMatch(fill -> fill.getFill().equals(Color.TRANSPARENT)));
            assertThat(text("#settings")).contains(Kpi.TPOT.meaning());
            assertThat(top("#settings-outcome")).isLessThan(top("#limit-ttft"));
        }
    }

    @Test
    void whatChangedComesBeforeTheLimitsThatWereChecked() {
        fire("#welcome-demo");
        await("#evidence", "CHECKED AGAINST");

        assertThat(onFx(() -> lookup("#evidence .heading").queryAllAs(Label.class).stream()
                        .map(Label::getText)
                        .collect(Collectors.joining("\n"))))
                .containsSubsequence("WHAT CHANGED", "CHECKED AGAINST");
    }

    private double top(String query) {
        return onFx(() -> lookup(query).query().localToScene(0, 0).getY());
    }
}

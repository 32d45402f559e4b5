package dev.kvetch.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.kvetch.Fixtures;
import dev.kvetch.TestServer;
import dev.kvetch.runtime.run.ReplaySource;
import dev.kvetch.ui.state.Page;
import dev.kvetch.ui.widget.TimePlot;
import java.io.IOException;
import java.util.EnumSet;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javafx.geometry.Bounds;
import javafx.scene.Node;
import javafx.scene.control.Labeled;
import javafx.scene.control.ScrollPane;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;

/** What an operator needs on any screen during an incident. */
class OnCallTest extends InWindow {
    private void play(String recording) {
        interact(() -> window.console()
                .opener()
                .play(ReplaySource.of(Fixtures.resource(recording)), UnaryOperator.identity()));
    }

    @Test
    void anIncidentIsReachedAndAcknowledgedByKeyAndStaysOnEveryScreen() throws IOException {
        connect("east=" + TestServer.deadAddress());
        await("#verdict", "Cannot scrape east");
        push(KeyCode.CONTROL, KeyCode.DIGIT3).push(KeyCode.CONTROL, KeyCode.J);
        assertThat(onFx(() -> window.console().navigation().page.get())).isEqualTo(Page.INCIDENTS);
        push(KeyCode.CONTROL, KeyCode.SHIFT, KeyCode.A);
        await("#open-incident-card", "acknowledged by");
        for (Page page : EnumSet.complementOf(EnumSet.of(Page.TRAINING))) {
            interact(() -> window.console().navigation().page.set(page));
            assertThat(lookup("#open-incident-card").query().isVisible())
                    .as(page.name())
                    .isTrue();
            assertThat(text(".root")).as(page.name()).doesNotContainPattern("(?im)^rest$|set now|spoilt|three ways");
        }
    }

    @Test
    void theActionIsInViewInTheSmallestWindow() {
        interact(() -> {
            stage.setWidth(1280);
            stage.setHeight(720);
        });
        play("cases/scaled-in.jsonl.gz");
        await("#evidence", "Bring vllm-b back");
        eventually(() -> assertThat(onFx(() -> {
                    Labeled action = lookup("#evidence .label")
                            .match((Labeled line) -> line.getText().startsWith("Bring"))
                            .query();
                    Node pane = Stream.iterate((Node) action, Node::getParent)
                            .filter(ScrollPane.class::isInstance)
                            .findFirst()
                            .orElseThrow();
                    Bounds place = action.localToScene(action.getLayoutBounds());
                    return pane.localToScene(pane.getLayoutBounds()).contains(place) && place.getMaxY() < 720;
                }))
                .isTrue());
    }

    @Test
    void marksHaveALegendAndAListAndAChartIsEnlargedByItsTitle() {
        play("traces/vllm-01.jsonl.gz");
        await("#verdict", "vllm-0");
        clickOn("#nav-metrics").clickOn("#list-marks");
        await("#marks", "R restart");
        assertThat(text("#marks")).contains("vllm-0: ");
        Supplier<Integer> charts = () -> onFx(
                () -> lookup((Node node) -> node instanceof TimePlot).queryAll().size());
        assertThat(charts.get()).isGreaterThan(1);
        clickOn("#chart-time-to-first-token .plot-link");
        assertThat(charts.get()).isOne();
    }
}

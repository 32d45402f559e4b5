package dev.kvetch.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.kvetch.Fixtures;
import dev.kvetch.runtime.run.ReplaySource;
import dev.kvetch.ui.shell.Start;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class CapacityScreensTest extends InWindow {
    @Test
    void aRecordingHasItsWhatIfAndItsReviewWhichLeadsToTheIncident() {
        interact(() -> window.open(new Start.Play(
                ReplaySource.of(Fixtures.resource("traces/vllm-03.jsonl.gz")), UnaryOperator.identity())));
        await("#mode", "REPLAY");
        clickOn("#nav-review");
        await("#review-verdict", "standin-8b missed its SLO");
        assertThat(text("#review-objectives")).contains("the engine reports only its mean");
        clickOn("Overload on vllm-0");
        await("#verdict", "Overload on vllm-0");

        clickOn("#nav-capacity");
        await("#plan-verdict", "This load");
        assertThat(lookup("#tab-sweep").query().isDisabled()).isTrue();
        type("#plan-rate", "1");
        await("#plan-verdict", "This load fits inside the Chat SLO");
        type("#plan-rate", "40");
        await("#plan-verdict", "more than can be served");
    }

    @Test
    void aSweepThatHasNotRunExplainsItselfAndItsFormHasRoomForTheModel() {
        clickOn("#welcome-demo");
        await("#gauge-ttft", " ms");
        clickOn("#nav-capacity").clickOn("#tab-sweep");
        await("#sweep-guide", "PREDICTED FROM ORDINARY TRAFFIC");
        assertThat(onFx(() -> lookup("#sweep-model").query().getLayoutBounds().getWidth()))
                .isGreaterThan(250);
    }
}

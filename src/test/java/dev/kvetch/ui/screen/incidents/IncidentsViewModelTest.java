package dev.kvetch.ui.screen.incidents;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.model.incident.Response;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.ui.screen.incidents.IncidentsViewModel.Action;
import dev.kvetch.ui.state.HeadlessConsole;
import java.io.IOException;
import java.time.Duration;
import java.util.OptionalLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** On a real vLLM's overload. */
class IncidentsViewModelTest {
    private final HeadlessConsole console = new HeadlessConsole("vllm-03");
    private final IncidentsViewModel model = new IncidentsViewModel(
            console.state.connection(), console.state.selection(), console.state.navigation(), console.state.exports());

    IncidentsViewModelTest() throws IOException {
        model.select(model.update(console.play(88)).get(0));
        console.state
                .selection()
                .onRepaint(() -> console.state.selection().shown().ifPresent(model::update));
    }

    @AfterEach
    void close() {
        console.close();
    }

    private IncidentsViewModel.Detail detail() {
        return model.detail().orElseThrow();
    }

    @Test
    void anAcknowledgementShowsEvenWhileThePictureIsPaused() {
        console.state.selection().paused.set(true);
        console.state.connection().user.set("ana");
        assertThat(detail().actions()).contains(Action.ACKNOWLEDGE);

        model.respond(Response.Kind.ACKNOWLEDGED, "");

        assertThat(detail().state()).contains("acknowledged by ana");
        assertThat(detail().actions()).contains(Action.HAND_BACK).doesNotContain(Action.ACKNOWLEDGE);
    }

    @Test
    void aSilenceCanBeEnded() {
        model.silence(Duration.ofHours(1));
        assertThat(detail().actions()).contains(Action.END_SILENCE).doesNotContain(Action.SILENCE);
        assertThat(detail().state()).contains("silenced until");

        model.endSilence();
        assertThat(detail().actions()).contains(Action.SILENCE);
    }

    @Test
    void aBrokenSloCannotBeAcceptedAsNormal() {
        assertThat(detail().health()).isEqualTo(Health.CRITICAL);
        assertThat(detail().actions())
                .containsExactlyInAnyOrder(Action.ACKNOWLEDGE, Action.PROBE, Action.SILENCE, Action.NOTE);
    }

    @Test
    void nothingCanBeDoneInThePast() {
        console.state
                .selection()
                .time
                .end
                .set(OptionalLong.of(console.state.connection().now() - 2000));

        assertThat(detail().actions()).isEmpty();
    }
}

package dev.kvetch.ui.screen.overview;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.ui.state.HeadlessConsole;
import dev.kvetch.ui.state.Page;
import dev.kvetch.ui.state.ProbeRequest;
import java.io.IOException;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class OverviewViewModelTest {
    @Test
    void anIncidentOffersAProbeAndAnAcknowledgementUntilItHasOne() throws IOException {
        try (HeadlessConsole console = new HeadlessConsole("vllm-03")) {
            OverviewViewModel model = new OverviewViewModel(
                    console.state.connection(), console.state.selection(), console.state.navigation());
            assertThat(model.update(console.play(30)))
                    .matches(healthy -> !healthy.offersProbe() && !healthy.offersAcknowledgement());
            assertThat(model.update(console.play(58)))
                    .matches(overload -> overload.offersProbe() && overload.offersAcknowledgement());

            model.acknowledge();
            model.probe();

            assertThat(model.update(console.play(1)).offersAcknowledgement()).isFalse();
            assertThat(console.state.navigation().page.get()).isEqualTo(Page.PROBE);
            assertThat(console.state.navigation().takeProbeRequest())
                    .contains(new ProbeRequest("vllm-0", Optional.of(Cause.LOAD)));
        }
    }
}

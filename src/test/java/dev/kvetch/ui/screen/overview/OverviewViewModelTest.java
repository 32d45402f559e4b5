package dev.kvetch.ui.screen.overview;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Response;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.status.Focus;
import dev.kvetch.ui.state.HeadlessConsole;
import dev.kvetch.ui.state.Page;
import dev.kvetch.ui.state.ProbeRequest;
import dev.kvetch.ui.widget.Notes;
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
                    .matches(healthy ->
                            !healthy.offersProbe() && healthy.response().isEmpty());
            assertThat(model.update(console.play(58)))
                    .matches(overload ->
                            overload.offersProbe() && overload.response().get() == Response.Kind.ACKNOWLEDGED);

            model.acknowledgeOrHandBack();
            model.probe();

            assertThat(model.update(console.play(1)).response()).contains(Response.Kind.HANDED_BACK);
            assertThat(console.state.navigation().page.get()).isEqualTo(Page.PROBE);
            assertThat(console.state.navigation().takeProbeRequest())
                    .contains(new ProbeRequest("vllm-0", Optional.of(Cause.LOAD)));
        }
    }

    private static OverviewViewModel on(HeadlessConsole console) {
        return new OverviewViewModel(console.state.connection(), console.state.selection(), console.state.navigation());
    }

    @Test
    void severalModelsGetARowEachAndNoLatencyTogether() {
        try (HeadlessConsole console = HeadlessConsole.ofTwoModels()) {
            OverviewViewModel.Content healthy = on(console).update(console.play(8 * 60));
            assertThat(healthy.subject()).isEmpty();
            assertThat(healthy.verdict().detail() + healthy.notes()).doesNotContain("TTFT");
            assertThat(healthy.models())
                    .extracting(row -> row.name() + ", " + row.size() + ", "
                            + Math.round(row.focus().now().get(Kpi.REQUEST_RATE).figure()))
                    .containsExactly("large, 1 replica · Chat SLO, 30", "small, 7 replicas · Chat SLO, 21");
        }
    }

    @Test
    void inAnIncidentTheGaugesShowItsRootAndTheActionComesFirst() {
        try (HeadlessConsole console = HeadlessConsole.ofTwoModels()) {
            OverviewViewModel.Content content = on(console).update(console.play(8 * 150));
            OverviewViewModel.Subject subject = content.subject().orElseThrow();
            Focus root = subject.snapshot().focus().orElseThrow();
            assertThat(subject.name() + " · " + subject.about())
                    .isEqualTo("s3 · small · Chat SLO · the incident's root");
            assertThat(Gauges.face(Kpi.TTFT, root, Fixtures.SITE.slo()).health())
                    .isEqualTo(Health.CRITICAL);
            assertThat(Gauges.face(Kpi.WAITING, root, Fixtures.SITE.slo()).caption())
                    .startsWith("oldest ≈");
            assertThat(content.models()).extracting(ModelRow::health).containsExactly(Health.CRITICAL, Health.FINE);
            assertThat(content.notes())
                    .filteredOn(section -> !section.lines().isEmpty())
                    .first()
                    .extracting(Notes.Section::heading)
                    .isEqualTo("Do this");
        }
    }

    @Test
    void aHeadroomThatIsNotKnownIsNotSaidToBeInsideTheSlo() {
        try (HeadlessConsole console = HeadlessConsole.ofTwoModels()) {
            assertThat(on(console).update(console.play(8 * 3)).models())
                    .isNotEmpty()
                    .extracting(row -> row.headroom().caption())
                    .contains("not known")
                    .doesNotContain("inside the SLO");
        }
    }
}

package dev.kvetch.ui.screen.incidents;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Response;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.ui.screen.incidents.IncidentsViewModel.Action;
import dev.kvetch.ui.state.HeadlessConsole;
import dev.kvetch.ui.widget.Notes;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** On a real vLLM's overload. */
class IncidentsViewModelTest {
    private final HeadlessConsole console = new HeadlessConsole("vllm-03");
    private final IncidentsViewModel model = new IncidentsViewModel(
            console.state.connection(),
            console.state.selection(),
            console.state.navigation(),
            console.state.exports(),
            console.state.incidentPast());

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

    @Test
    void theTimelineHoldsOnsetsVerdictsAndNotesInOrderAndTheSearchFindsANote() {
        console.play(2);
        model.respond(Response.Kind.NOTE, "paged the platform team");
        assertThat(detail().notes())
                .extracting(Notes.Section::heading)
                .startsWith("What happened", "Do this", "Harm done", "Timeline");
        List<Notes.Line> timeline = detail().notes().get(3).lines();
        assertThat(timeline).extracting(Notes.Line::lead).isSorted();
        assertThat(timeline.stream().map(Notes.Line::text).collect(Collectors.joining("\n")))
                .containsSubsequence("began to move", "Verdict: Overload", "paged the platform team");
        int id = detail().incident().id();
        assertThat(model.words(id)).contains("platform team", "vllm-0");
        assertThat(Stream.of(IncidentsViewModel.Filter.values()).filter(filter -> !model.passes(id, filter)))
                .containsExactly(IncidentsViewModel.Filter.RESOLVED);
    }

    @Test
    void eachLinkHasAChartThatBeginsBeforeItsOnset() {
        Incident incident = detail().incident();
        assertThat(IncidentCharts.links(incident, List.of()))
                .hasSameSizeAs(incident.explanation().chain())
                .anyMatch(link -> link.kpi() == Kpi.WAITING && link.baseline() == 0);
        assertThat(model.past()
                        .orElseThrow()
                        .focus()
                        .orElseThrow()
                        .trend()
                        .get(0)
                        .time())
                .isLessThan(incident.explanation().byOnset().get(0).since());
    }
}

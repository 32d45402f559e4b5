package dev.kvetch.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Script;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.incident.Alert;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Silence;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.metric.Span;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.alert.Alerts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IncidentsTest {
    private static final String UP = "vllm:num_requests_running 0\nvllm:num_requests_waiting 0\n";

    private final Script script = new Script();

    private void outage(int seconds, String... sources) {
        for (int second = 0; second < seconds; second++) {
            script.after(1);
            Arrays.stream(sources).forEach(script::fail);
        }
    }

    @Test
    void oneLostScrapeIsNoIncidentAndAnOutageClosesWhenItEnds() {
        script.scrape(UP).after(1).fail("a").after(1).scrape(UP);
        assertThat(script.snapshot().incidents()).isEmpty();
        outage(4, "a");
        assertThat(script.snapshot().openIncidents())
                .extracting(IncidentWording::headline)
                .containsExactly("Cannot scrape a: connection refused");
        assertThat(script.after(1).scrape(UP).snapshot().openIncidents())
                .extracting(IncidentWording::headline)
                .containsExactly("Outage of a: it answers again");
        assertThat(script.after(90).scrape(UP).snapshot().incidents())
                .singleElement()
                .matches(incident -> !incident.open());
    }

    @Test
    void aWholeModelThatIsDownIsNamed() {
        Stream.of("a", "b", "c").forEach(source -> script.scrape(source, UP.replace(" 0", "{model_name=\"llama\"} 0")));
        script.scrape("d", UP);
        outage(4, "a", "b", "c");

        assertThat(script.snapshot().openIncidents())
                .extracting(IncidentWording::headline)
                .containsExactly("llama: 0 of 3 up, connection refused");
    }

    @Test
    void aModelsOutageIsOneIncidentThoughSomeOfItsReplicasFailLikeAnUnknownTarget() {
        List<String> answering = new ArrayList<>(List.of("a", "b", "c", "d", "e", "f"));
        for (int second = 0; second < 30; second++) {
            script.after(1).fail("unknown", "it timed out");
            if (second >= 10) {
                answering.removeAll(List.of("a", "b"));
                script.fail("a").fail("b");
            }
            if (second >= 20) {
                answering.removeAll(List.of("c", "d", "e"));
                Stream.of("c", "d", "e").forEach(source -> script.fail(source, "it timed out"));
            }
            answering.forEach(source -> script.scrape(source, UP.replace(" 0", "{model_name=\"llama\"} 0")));
        }

        assertThat(script.snapshot().openIncidents())
                .extracting(IncidentWording::headline)
                .containsExactly(
                        "Cannot scrape unknown: it timed out",
                        "llama: 1 of 6 up, connection refused, among other errors");
    }

    @Test
    void aReplicaThatHasOnlyJustStoppedAnsweringIsNotCountedAsUp() {
        String llama = UP.replace(" 0", "{model_name=\"llama\"} 0");
        Stream.of("a", "b", "c", "d").forEach(source -> script.scrape(source, llama));
        outage(4, "a", "b");
        outage(1, "a", "b", "c");

        assertThat(script.snapshot().openIncidents())
                .extracting(IncidentWording::headline)
                .containsExactly("llama: 1 of 4 up, connection refused");
        assertThat(script.after(1).scrape("c", llama).snapshot().openIncidents())
                .extracting(IncidentWording::headline)
                .containsExactly("llama: 2 of 4 up, connection refused");
    }

    @Test
    void aNewTargetThatIsStillStartingIsANoteUntilItHasTakenTooLong() {
        script.scrape(UP).after(1).scrape(UP).after(30).scrape(UP);
        outage(4, "new");
        assertThat(script.snapshot().openIncidents())
                .extracting(Incident::severity)
                .containsExactly(Severity.INFO);

        script.after(600).scrape(UP).fail("new");
        assertThat(script.snapshot().openIncidents())
                .extracting(Incident::severity)
                .containsExactly(Severity.CRITICAL);
    }

    @Test
    void whenEveryTargetFailsAlikeItIsOneIncident() {
        script.scrape("a", UP).scrape("b", UP).scrape("c", UP);
        outage(4, "a", "b", "c");
        assertThat(script.snapshot().openIncidents())
                .singleElement()
                .extracting(IncidentWording::headline)
                .isEqualTo("Cannot scrape 3 targets: connection refused");
    }

    @Test
    void harmThatNoChainFitsIsUnexplainedAndSaysWhatWasNotChecked() {
        for (int second = 0; second < 30; second++) {
            script.after(1)
                    .scrape(Script.histogram(
                            "vllm:time_to_first_token_seconds",
                            "model_name=\"m\"",
                            12.0 * second,
                            2.5,
                            0,
                            5,
                            3 * second,
                            3 * second));
        }
        assertThat(script.snapshot().openIncidents()).singleElement().satisfies(incident -> {
            assertThat(incident.cause()).isEqualTo(Cause.UNEXPLAINED);
            assertThat(incident.severity()).isEqualTo(Severity.CRITICAL);
            assertThat(incident.explanation().notChecked())
                    .extracting(Explanation.Note::cause)
                    .contains(Cause.KV_PRESSURE, Cause.LOAD);
            assertThat(IncidentWording.story(incident.explanation()))
                    .endsWith(
                            "Overload could explain it, but the engine does not count requests. KV cache pressure could explain it, but the engine does not report KV cache use.");
        });
    }

    @Test
    void anIncidentIsAnnouncedOnceAndASilenceCoversItsReturnUntilItRunsOut() {
        Alerts alerts = new Alerts();
        Supplier<List<Alert>> due = () -> alerts.raise(
                script.pipeline.incidents(), Map::of, script.snapshot().time());
        outage(4, "a");
        Incident first = due.get().get(0).incident();
        assertThat(due.get()).isEmpty();
        alerts.add(Silence.of(first, "ana", "", new Span(Script.START, Script.START + 110_000)));
        script.after(1).scrape(UP).after(90).scrape(UP);
        outage(4, "a");
        assertThat(due.get()).extracting(Alert::kind).containsExactly(Alert.Kind.RESOLVED);
        outage(15, "a");
        assertThat(due.get())
                .singleElement()
                .matches(alert ->
                        alert.kind() == Alert.Kind.OPENED && alert.incident().id() != first.id());
    }
}

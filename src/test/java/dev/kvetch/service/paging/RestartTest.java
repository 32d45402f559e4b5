package dev.kvetch.service.paging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Response;
import dev.kvetch.model.incident.Silence;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.metric.Span;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.feed.Command;
import dev.kvetch.storage.recording.RecordingReader;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What becomes of an open incident when Kvetch is started again. */
class RestartTest {
    private final AtomicReference<String> disk = new AtomicReference<>();
    private final List<JsonNode> pages = new ArrayList<>();

    private PagedSite start(long time) {
        return PagedSite.withWebhook(disk, pages, time);
    }

    private List<String> events() {
        return pages.stream().map(page -> page.path("event").asString()).toList();
    }

    /** The restart comes so many scrapes after the first critical verdict, and takes three. */
    @ParameterizedTest
    @CsvSource({"vllm-03, 2", "vllm-03, 12", "vllm-07, 2", "vllm-07, 12"})
    void aRealIncidentKeepsItsIdItsOnsetAndItsAcknowledgement(String trace, int delay) throws IOException {
        List<Input> inputs = new ArrayList<>();
        RecordingReader.read(Fixtures.resource("traces/" + trace + ".jsonl.gz"), inputs::add);
        Iterator<Input> rest = inputs.iterator();
        PagedSite first = start(inputs.get(0).time());
        for (int after = 0;
                after < delay;
                after += first.incidents().stream().anyMatch(one -> one.severity() == Severity.CRITICAL) ? 1 : 0) {
            first.feed.give(rest.next());
            first.feed.endRound();
        }
        Incident before = first.respond(Response.Kind.ACKNOWLEDGED).incident();
        pages.clear();
        IntStream.range(0, 2).forEach(missed -> rest.next());

        PagedSite second = start(rest.next().time());
        rest.forEachRemaining(input -> {
            second.feed.give(input);
            second.feed.endRound();
            assertThat(second.incidents())
                    .filteredOn(incident -> incident.severity() != Severity.INFO)
                    .singleElement()
                    .satisfies(now -> {
                        assertThat(List.of(now.key(), now.opened(), now.acknowledgement()))
                                .isEqualTo(List.of(before.key(), before.opened(), before.acknowledgement()));
                        assertThat(now.verdicts()).startsWith(before.verdicts().toArray(Incident.Verdict[]::new));
                        now.explanation()
                                .chain()
                                .forEach(link -> assertThat(before.explanation().chain())
                                        .noneMatch(old -> old.kpi() == link.kpi() && old.since() < link.since()));
                    });
        });

        assertThat(events()).isSubsetOf("resolved");
    }

    @Test
    void untilItIsSeenAgainItSaysThatItIsBeingCheckedAndItsReplicaIsNotFine() {
        PagedSite first = start(Script.START).up(5).queueing(80, 40);

        PagedSite second = start(first.now + 5000).up(60);

        assertThat(IncidentWording.headline(second.incident()))
                .endsWith("Kvetch has restarted, and is checking whether this goes on");
        assertThat(second.feed.pipeline.snapshot(second.now).replicas().get(0).health())
                .isEqualTo(Health.UNKNOWN);
        assertThat(second.feed
                        .pipeline
                        .snapshot(second.now)
                        .withoutUnconfirmed()
                        .incidents())
                .isEmpty();
    }

    @Test
    void oneThatEndedMeanwhileIsResolvedAndSaysThatItsEndWasNotSeen() {
        PagedSite first = start(Script.START).up(5).down(10);

        PagedSite second = start(first.now + 60_000).up(20);

        assertThat(events()).containsExactly("opened", "resolved");
        assertThat(pages.get(1).at("/incident/id").asString())
                .isEqualTo(first.incident().key());
        assertThat(pages.get(1).at("/incident/caveat").asString()).contains("has not seen this trouble since");
        assertThat(second.incident().closed().orElseThrow())
                .as("when it was last seen")
                .isLessThan(first.now);
    }

    @Test
    void troubleThatComesLongAfterARecoveryIsNewAndPages() {
        PagedSite first = start(Script.START).up(5).down(10).up(40);
        assertThat(first.incident().currentSeverity()).isEqualTo(Severity.INFO);

        start(first.now + 600_000).down(10);

        assertThat(events()).endsWith("resolved", "opened");
    }

    @Test
    void oneWhoseReplicaIsOutOfSightIsNotResolved() {
        PagedSite first = start(Script.START).up(5).queueing(80, 40);

        PagedSite second = start(first.now + 5000);
        second.rounds(300, () -> second.fails("prometheus"));

        assertThat(events()).doesNotContain("resolved");
    }

    @Test
    void oneThatGrowsWorseThanItWasAcknowledgedAtPagesAgain() {
        PagedSite first = start(Script.START).up(5).queueing(20, 40).respond(Response.Kind.ACKNOWLEDGED);

        start(first.now + 5000).queueing(80, 40);

        assertThat(events()).containsExactly("opened", "acknowledged", "changed");
        assertThat(pages)
                .map(page -> page.at("/incident/id").asString())
                .containsOnly(first.incident().key());
    }

    @Test
    void afterHoursItIsClosedAndTheSameTroubleIsANewIncidentWhichItsSilenceStillCovers() {
        PagedSite first = start(Script.START).up(5).down(10);
        first.send(new Command.AddSilence(Silence.of(
                first.incident(),
                "ana",
                "",
                new Span(first.now - 1000, first.now + Duration.ofHours(8).toMillis()))));

        PagedSite second = start(first.now + Duration.ofHours(2).toMillis()).down(10);

        assertThat(events()).containsExactly("opened", "resolved");
        assertThat(pages.get(1).path("text").asString()).startsWith("Closed, since Kvetch was not watching");
        assertThat(second.incident())
                .matches(incident -> incident.open()
                        && !incident.key().equals(first.incident().key()));
    }
}

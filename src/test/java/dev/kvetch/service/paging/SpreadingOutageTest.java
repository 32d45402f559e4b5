package dev.kvetch.service.paging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Script;
import dev.kvetch.model.incident.Response;
import dev.kvetch.model.incident.Silence;
import dev.kvetch.model.metric.Span;
import dev.kvetch.runtime.feed.Command;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Outages that grow, merge and mend in part. The replicas a and c serve the model "llama", and b, d and e serve "qwen". */
class SpreadingOutageTest {
    private final AtomicReference<String> disk = new AtomicReference<>();
    private final List<JsonNode> pages = new ArrayList<>();
    private PagedSite site = start(Script.START);

    private PagedSite start(long time) {
        return PagedSite.withWebhook(disk, pages, time);
    }

    /** The first line of each page that is sent while these replicas are down. */
    private List<String> whileDown(String replicas, int seconds) {
        pages.clear();
        site.rounds(
                seconds,
                () -> List.of("a", "b", "c", "d", "e").forEach(name -> {
                    if (replicas.contains(name)) {
                        site.fails(name);
                    } else {
                        site.answers(name, "ac".contains(name) ? "llama" : "qwen", 0);
                    }
                }));
        return pages.stream()
                .map(page -> page.path("text").asString().lines().findFirst().orElseThrow())
                .toList();
    }

    private void silence(int seconds) {
        site.send(new Command.AddSilence(
                Silence.of(site.incident(), "ana", "", new Span(site.now - 1000, site.now + 1000L * seconds))));
    }

    @BeforeEach
    void allAreUp() {
        whileDown("", 10);
    }

    @Test
    void replicasThatStopOneAfterAnotherAreOneFurtherPage() {
        whileDown("b", 10);

        assertThat(whileDown("bd", 8)).isEmpty();
        assertThat(whileDown("bde", 90))
                .singleElement()
                .asString()
                .startsWith("CRITICAL")
                .contains("0 of 3 up");
    }

    @Test
    void anAcknowledgementDoesNotCoverAFurtherReplica() {
        whileDown("a", 10);
        site.respond(Response.Kind.ACKNOWLEDGED);

        assertThat(whileDown("ac", 10)).singleElement().asString().startsWith("CRITICAL");
        assertThat(site.incident().acknowledgement()).isEmpty();
    }

    @Test
    void aSilenceDoesNotCoverAFurtherReplica() {
        whileDown("a", 10);
        silence(3600);

        assertThat(whileDown("a", 60)).isEmpty();
        assertThat(whileDown("ac", 10)).singleElement().asString().startsWith("CRITICAL");
    }

    @Test
    void oneThatHadPagedPagesAgainWhenItsSilenceEnds() {
        whileDown("a", 10);
        silence(20);

        assertThat(whileDown("a", 90)).singleElement().asString().startsWith("No longer silenced, and still critical");
    }

    @Test
    void oneThatJoinsAnotherIsNotCalledResolved() {
        whileDown("a", 10);
        whileDown("ab", 10);

        assertThat(whileDown("abcde", 60))
                .noneMatch(page -> page.startsWith("Resolved"))
                .anyMatch(page -> page.startsWith("Not mended, but merged into incident"))
                .anyMatch(page -> page.startsWith("CRITICAL"));
    }

    @Test
    void whatStaysDownWhenOthersReturnStaysAcknowledged() {
        whileDown("abcde", 10);
        site.respond(Response.Kind.ACKNOWLEDGED);
        site = start(site.now + 5000);

        assertThat(whileDown("abcde", 60)).isEmpty();
        assertThat(whileDown("cd", 60)).isEmpty();
    }

    @Test
    void anOutageThatGrowsDuringARestartPagesAndNothingIsCalledResolved() {
        whileDown("c", 10);
        silence(3600);
        whileDown("cd", 10);
        site = start(site.now + 5000);

        assertThat(whileDown("abcde", 120))
                .noneMatch(page -> page.startsWith("Resolved"))
                .anyMatch(page -> page.startsWith("CRITICAL"));
    }

    @Test
    void theSilenceOfAModelCoversAReplicaThatStoppedDuringARestart() {
        site.send(new Command.AddSilence(Silence.planned(
                Set.of(), Set.of("llama"), "ana", "", new Span(site.now - 1000, site.now + 3_600_000))));
        site = start(site.now + 5000);

        assertThat(whileDown("a", 30)).isEmpty();
    }
}

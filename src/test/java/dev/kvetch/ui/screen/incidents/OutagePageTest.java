package dev.kvetch.ui.screen.incidents;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Script;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.ui.screen.Replays;
import dev.kvetch.ui.state.ConsoleState;
import dev.kvetch.ui.state.HeadlessConsole;
import dev.kvetch.ui.widget.Notes;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the log and an incident's page say of replicas that stop answering. */
class OutagePageTest {
    /** Two healthy replicas, a second a round. From the 100th second on, those that are lost refuse, and the others may queue. */
    private static HeadlessConsole console(boolean queues, IntFunction<Set<String>> lost) {
        List<Input> scrapes = new ArrayList<>();
        for (int second = 0; second < 220; second++) {
            long time = Script.START + 1000L * second;
            int slow = queues ? 3 * Math.max(0, second - 100) : 0;
            for (String name : List.of("a", "b")) {
                scrapes.add(
                        lost.apply(second).contains(name)
                                ? new Scrape.Failure(
                                        time,
                                        name,
                                        0,
                                        new Problem(Problem.Kind.UNREACHABLE, "connection refused", ""),
                                        "")
                                : new Scrape.Body(
                                        time,
                                        name,
                                        0,
                                        (Replays.body(3 * second, slow, slow > 0 ? 12 : 0) + "\n").getBytes(UTF_8)));
            }
        }
        return new HeadlessConsole(scrapes);
    }

    private static IncidentsViewModel page(HeadlessConsole console, int seconds) {
        ConsoleState state = console.state;
        IncidentsViewModel model = new IncidentsViewModel(
                state.connection(), state.selection(), state.navigation(), state.exports(), state.incidentPast());
        model.select(model.update(console.play(2 * seconds)).get(0));
        return model;
    }

    private static String words(IncidentsViewModel model, String heading) {
        return model.detail().orElseThrow().notes().stream()
                .filter(section -> section.heading().startsWith(heading))
                .flatMap(section -> section.lines().stream())
                .map(Notes.Line::text)
                .collect(Collectors.joining("\n"));
    }

    @Test
    void anOutageShowsWhatItDoesToAPeerUnderThatPeersName() {
        try (HeadlessConsole console = console(true, second -> second >= 100 ? Set.of("b") : Set.of())) {
            IncidentsViewModel model = page(console, 150);
            Incident outage = model.detail().orElseThrow().incident();

            assertThat(outage.cause()).isEqualTo(Cause.UNREACHABLE);
            assertThat(words(model, "Timeline")).contains("Waiting began to move on a");
            assertThat(words(model, "Why"))
                    .contains("On a: Waiting rose from 0 to 12")
                    .doesNotContain("of b alone");
            assertThat(model.past().flatMap(Snapshot::focus).map(Focus::scope)).contains(Scope.replica("a"));
        }
    }

    @Test
    void anOutageThatNobodyFeelsHasTheLevelsFromBeforeIt() {
        try (HeadlessConsole console = console(false, second -> second >= 100 ? Set.of("b") : Set.of())) {
            IncidentsViewModel model = page(console, 170);
            List<Readings> trend =
                    model.past().flatMap(Snapshot::focus).orElseThrow().trend();

            assertThat(IncidentCharts.links(model.detail().orElseThrow().incident(), trend))
                    .filteredOn(link -> link.kpi() == Kpi.WAITING || link.kpi() == Kpi.TTFT)
                    .hasSize(2)
                    .allMatch(link -> Double.isFinite(link.baseline()));
        }
    }

    @Test
    void troubleThatReturnsIsNoHarmDone() {
        try (HeadlessConsole console = console(
                false, second -> (second >= 100 && second < 125) || second >= 160 ? Set.of("a", "b") : Set.of())) {
            IncidentsViewModel model = page(console, 190);

            assertThat(words(model, "Why")).contains("returned once");
            assertThat(words(model, "Harm done")).isEmpty();
        }
    }

    @Test
    void anIncidentWhoseReplicaJoinedAnotherIsMergedAndNotResolved() {
        try (HeadlessConsole console = console(false, second -> second >= 100 ? Set.of("a", "b") : Set.of())) {
            IncidentsViewModel model = page(console, 130);
            Snapshot now = console.play(2);
            Incident heir = now.incidents().get(0);
            Incident merged = heir.as(heir.id() + 1, OptionalLong.of(now.time()));
            model.update(now.with(List.of(heir, merged), List.of(), now.focus().orElseThrow()));
            model.select(merged.id());

            assertThat(model.row(merged.id()).orElseThrow().state())
                    .startsWith("Merged into “" + IncidentWording.title(heir));
            assertThat(words(model, "Timeline")).contains("Merged into").doesNotContain("Resolved");
            model.update(now.with(List.of(merged), List.of(), now.focus().orElseThrow()));
            assertThat(model.row(merged.id()).orElseThrow().state()).startsWith("Resolved");
        }
    }

    @Test
    void chartsOfTargetsThatNeverAnsweredSayWhy() {
        try (HeadlessConsole console = console(false, second -> Set.of("a", "b"))) {
            assertThat(page(console, 40)
                            .past()
                            .flatMap(Snapshot::focus)
                            .orElseThrow()
                            .now()
                            .get(Kpi.TTFT))
                    .isInstanceOfSatisfying(
                            Reading.Missing.class,
                            why -> assertThat(why.reason()).isEqualTo(Reading.Reason.UNREACHABLE));
        }
    }

    @Test
    void manyRootsAreSortedAndJoined() {
        assertThat(IncidentWording.ranges(
                        List.of("chat-10", "b", "chat-9", "chat-12", "chat-8", "code-13", "a-1", "a-0")))
                .isEqualTo("a-0, a-1, b, chat-8 to chat-10, chat-12, code-13");
        assertThat(IncidentWording.ranges(
                        IntStream.range(0, 20).mapToObj(i -> "p" + 2 * i).toList()))
                .endsWith("p14 and 12 more");
    }

    @Test
    void anEmptyLogSaysWhatIsWatchedSinceWhenAndByWhichLimits() {
        try (HeadlessConsole console = console(false, second -> Set.of())) {
            ConsoleState state = console.state;
            Snapshot calm = console.play(60);
            Watch watch = new IncidentsViewModel(
                            state.connection(),
                            state.selection(),
                            state.navigation(),
                            state.exports(),
                            state.incidentPast())
                    .watch(calm);
            assertThat(watch.detail())
                    .isEqualTo("This console has watched since "
                            + state.selection().times().date(Script.START) + ". It has 2 replicas in view.");
            assertThat(watch.limits().get(0).text().lines())
                    .contains("For m.", "TTFT p95: a warning over 1 s, critical over 2 s");
        }
    }
}

package dev.kvetch.runtime.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Response;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.View;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.runtime.feed.Command;
import dev.kvetch.runtime.feed.Subscriber;
import dev.kvetch.runtime.pipeline.PipelineEvent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RunnerTest {
    private static final Problem REFUSED = new Problem(Problem.Kind.UNREACHABLE, "connection refused", "");

    private final VirtualFeed feed = new VirtualFeed(Fixtures.SITE, null);
    private final List<Incident> alerts = new ArrayList<>();
    private final List<Snapshot> snapshots = new ArrayList<>();
    private long time = Script.START;

    @BeforeEach
    void subscribe() {
        feed.runner.events(Subscriber.ofAlerts(alert -> alerts.add(alert.incident())));
        feed.runner.snapshots(Duration.ZERO, Runnable::run, snapshots::add);
    }

    /** In each round "up" answers and "down" does not. */
    private void rounds(int count) {
        for (int round = 0; round < count; round++, time += 1000) {
            feed.give(
                    new Scrape.Body(time, "up", 0, "vllm:num_requests_running{model_name=\"m\"} 3\n".getBytes(UTF_8)));
            feed.give(new Scrape.Failure(time + 200, "down", 0, REFUSED, ""));
            feed.endRound();
        }
    }

    private Snapshot newest() {
        return snapshots.get(snapshots.size() - 1);
    }

    @Test
    void thePastRaisesNoAlertAndIsNotPublished() {
        rounds(5);
        assertThat(feed.pipeline.incidents()).hasSize(1);
        assertThat(alerts).isEmpty();
        assertThat(snapshots).isEmpty();

        feed.sink().caughtUp();
        rounds(3);

        assertThat(alerts).singleElement().extracting(Incident::sources).isEqualTo(List.of("down"));
        assertThat(snapshots).hasSize(3);
    }

    @Test
    void aBlockedSubscriberLosesFramesButNoAlertAndHoldsUpNobody() {
        List<PipelineEvent> received = new ArrayList<>();
        Runnable unblock = feed.subscribeBlocked(new Subscriber() {
            @Override
            public boolean wants(PipelineEvent event) {
                return true;
            }

            @Override
            public int capacity() {
                return 2;
            }

            @Override
            public String name() {
                return "The test";
            }

            @Override
            public void accept(PipelineEvent event) {
                received.add(event);
            }
        });
        feed.sink().caughtUp();

        rounds(10);

        assertThat(alerts).hasSize(1);
        assertThat(newest().scrapes()).isEqualTo(20);
        assertThat(newest().warnings()).singleElement().asString().startsWith("The test has gaps");
        unblock.run();
        assertThat(received).hasSize(3).last().isInstanceOf(PipelineEvent.Alerted.class);
    }

    @Test
    void aBusyConsumerGetsOnlyTheNewestSnapshotAndAlertsDoNotDependOnIt() {
        List<Runnable> pending = new ArrayList<>();
        List<Snapshot> seen = new ArrayList<>();
        feed.runner.snapshots(Duration.ZERO, pending::add, seen::add);
        feed.sink().caughtUp();

        rounds(6);

        assertThat(alerts).hasSize(1);
        assertThat(pending).hasSize(1);
        pending.get(0).run();
        assertThat(seen).singleElement().extracting(Snapshot::scrapes).isEqualTo(12L);
    }

    @Test
    void eachClientHasItsOwnViewAndPace() {
        List<Snapshot> slow = new ArrayList<>();
        List<Snapshot> other = new ArrayList<>();
        feed.runner
                .snapshots(Duration.ofSeconds(5), Runnable::run, slow::add)
                .look(new View(Scope.FLEET, Duration.ofMinutes(2)));
        feed.runner
                .snapshots(Duration.ZERO, Runnable::run, other::add)
                .look(new View(Scope.replica("up"), Duration.ofHours(1)));
        rounds(1);
        feed.sink().caughtUp();

        rounds(10);

        assertThat(slow)
                .hasSize(3)
                .allMatch(snapshot -> snapshot.focus().orElseThrow().members().size() == 2);
        assertThat(other)
                .hasSize(11)
                .allMatch(snapshot ->
                        snapshot.focus().orElseThrow().span().length().toHours() == 1);
        assertThat(newest().focus()).isEmpty();
    }

    @Test
    void anAcknowledgementShowsInEverySnapshotAtOnce() {
        feed.sink().caughtUp();
        rounds(5);
        assertThat(newest().alerts().needsAttention(newest().incidents().get(0)))
                .isTrue();

        assertThat(feed.runner.send(Command.Respond.acknowledge(alerts.get(0), "ana")))
                .isCompleted();

        assertThat(newest().alerts().needsAttention(newest().incidents().get(0)))
                .isFalse();
        assertThat(newest().incidents().get(0).acknowledgement())
                .map(Response::by)
                .hasValue("ana");
    }

    @Test
    void loadThatIsMeantRaisesNoAlertUntilItEnds() {
        feed.sink().caughtUp();
        assertThat(feed.runner.send(new Command.ExpectLoad(Set.of("down")))).isCompleted();
        rounds(5);
        assertThat(alerts).isEmpty();

        assertThat(feed.runner.send(new Command.ExpectLoad(Set.of()))).isCompleted();
        rounds(1);

        assertThat(alerts).hasSize(1);
    }
}

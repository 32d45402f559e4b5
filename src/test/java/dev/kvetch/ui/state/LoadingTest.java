package dev.kvetch.ui.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Scope;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.Test;

/** While history has not answered, a chart knows that it waits. */
class LoadingTest {
    private final Deque<Runnable> reads = new ArrayDeque<>();
    private final Background slow = new Background(Runnable::run, reads::add);

    @Test
    void anotherScopesTrendIsLoadingUntilHistoryAnswers() {
        try (HeadlessConsole console = HeadlessConsole.ofTwoModels()) {
            Snapshot now = console.play(8 * 40);
            ScopeTrends trends = new ScopeTrends(console.state.connection(), slow, () -> {}, List.of(Kpi.WAITING));

            assertThat(trends.of(now, Scope.replica("s3")).loading()).isTrue();
            reads.remove().run();
            assertThat(trends.of(now, Scope.replica("s3")))
                    .matches(read -> !read.loading() && read.trend().size() > 10);
        }
    }

    @Test
    void anIncidentIsNotShownWithThePastOfItsEarlierRoot() {
        try (HeadlessConsole console = HeadlessConsole.ofTwoModels()) {
            ConsoleState state = console.state;
            Incident first = console.play(8 * 120).incidents().get(0);
            Incident moved = new Incident(
                    first.id(),
                    List.of("s4"),
                    first.opened(),
                    first.closed(),
                    first.verdicts(),
                    first.explanation(),
                    first.probes(),
                    first.rolloutOf(),
                    first.details());
            IncidentPast past =
                    new IncidentPast(state.connection(), state.selection(), state.navigation(), slow, state.notices());

            assertThat(past.of(first)).isEmpty();
            reads.remove().run();
            assertThat(past.of(first)).isPresent();
            assertThat(past.of(moved)).isEmpty();
            reads.remove().run();
            assertThat(past.of(moved).flatMap(Snapshot::focus).map(Focus::scope))
                    .contains(Scope.replica("s4"));
        }
    }
}

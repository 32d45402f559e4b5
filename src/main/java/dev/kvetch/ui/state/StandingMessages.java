package dev.kvetch.ui.state;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.wording.AbsenceWording;
import dev.kvetch.runtime.feed.Feed;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What stays on every screen until it is over or dismissed: a lost service, what happened meanwhile, and Kvetch's own warnings. */
public final class StandingMessages {
    public record Message(Health health, String text, boolean dismissible) {}

    private final Connection connection;
    private final Selection selection;
    private final Set<String> dismissed = new HashSet<>();
    private Optional<String> meanwhile = Optional.empty();
    private boolean wasLost;

    StandingMessages(Connection connection, Selection selection, Background background) {
        this.connection = connection;
        this.selection = selection;
        connection.listen(new Connection.Listener() {
            @Override
            public void received(Snapshot snapshot, Optional<Snapshot> previous) {
                boolean real = connection.is(Connection.Mode.LIVE) || connection.is(Connection.Mode.ATTACHED);
                previous.filter(before -> real
                                && (wasLost
                                        || AbsenceWording.isGap(
                                                before,
                                                snapshot,
                                                connection.site().get().interval())))
                        .ifPresent(before -> tellAbsence(before, snapshot, background));
                wasLost = false;
                // One that ends and comes again is shown again.
                dismissed.retainAll(snapshot.warnings());
            }

            @Override
            public void left() {
                meanwhile = Optional.empty();
                wasLost = false;
                dismissed.clear();
            }
        });
    }

    /** The window asks once a second, and at each snapshot. */
    public List<Message> shown() {
        Optional<String> lost = connection.feed().flatMap(Feed::lost);
        wasLost |= lost.isPresent();
        if (lost.isPresent()) {
            String age = connection
                    .newest()
                    .map(last -> " What you see is from " + selection.times().moment(last.time()) + ".")
                    .orElse("");
            return List.of(new Message(
                    Health.CRITICAL, Text.sentence(lost.get()) + age + " The console keeps trying.", false));
        }
        return Stream.concat(
                        meanwhile.stream().map(text -> new Message(Health.UNKNOWN, text, true)),
                        warnings().stream()
                                .filter(text -> !dismissed.contains(text))
                                .map(text -> new Message(Health.WARNING, text, true)))
                .toList();
    }

    public boolean hidesAny() {
        return !dismissed.isEmpty();
    }

    public void dismiss(Message message) {
        meanwhile = meanwhile.filter(text -> !text.equals(message.text()));
        if (warnings().contains(message.text())) {
            dismissed.add(message.text());
        }
        selection.repaint();
    }

    public void showAll() {
        dismissed.clear();
        selection.repaint();
    }

    private List<String> warnings() {
        return connection.newest().map(Snapshot::warnings).orElse(List.of());
    }

    private void tellAbsence(Snapshot before, Snapshot after, Background background) {
        BooleanSupplier current = connection.unchanged();
        boolean attached = connection.is(Connection.Mode.ATTACHED);
        Consumer<List<Incident>> tell = incidents -> {
            if (current.getAsBoolean()) {
                meanwhile = Optional.of(
                        attached
                                ? AbsenceWording.ofService(before, after, incidents, selection.times())
                                : AbsenceWording.ofSleep(before, after, incidents, selection.times()));
                selection.time.ask();
                selection.repaint();
            }
        };
        // If history fails too, the service has been lost again, and the next return tells of it.
        connection
                .history()
                .ifPresent(history -> background.run(
                        () -> history.incidents(new Span(before.time(), after.time()), 100), tell, why -> {}));
    }
}

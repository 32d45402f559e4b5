package dev.kvetch.ui.state;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.View;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.wording.Times;
import dev.kvetch.runtime.feed.Command;
import dev.kvetch.runtime.query.HistoryReader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;

/** The scope and the time that the screens look at, and the snapshot that shows them. */
public final class Selection {
    private static final long LEAD_MILLIS = 60_000;

    public final TimeSelection time;
    public final ObjectProperty<Scope> scope;
    public final BooleanProperty paused = new SimpleBooleanProperty();

    private final Connection connection;
    private final DisplaySettings display;
    private final Notices notices;
    private final Background background;
    private final List<Runnable> repaints = new ArrayList<>();
    private final ReadyPools pools;
    private Optional<Snapshot> live = Optional.empty();
    private Optional<Snapshot> shown = Optional.empty();
    private OptionalLong since = OptionalLong.empty();

    Selection(Connection connection, DisplaySettings display, Notices notices, Background background) {
        this.connection = connection;
        this.display = display;
        this.notices = notices;
        this.background = background;
        time = new TimeSelection(background, connection::now, display::times, this::compose, notices::show);
        scope = time.scope;
        pools = new ReadyPools(background, notices, () -> {
            if (!inThePast()) {
                compose();
            }
        });
        // A paused snapshot holds one scope and span, so choosing another resumes.
        Stream.of(scope, time.range, time.end, connection.site())
                .forEach(choice -> choice.addListener((unused, before, now) -> paused.set(false)));
        Stream.of(scope, time.range).forEach(choice -> choice.addListener((unused, before, now) -> look()));
        Stream.of(paused, connection.blind).forEach(state -> state.addListener((unused, before, now) -> compose()));
        connection.listen(new Follower());
    }

    /** The present, the moment of a pause, or the past. Empty until there is something. */
    public Optional<Snapshot> shown() {
        return shown;
    }

    /** Whether the screens show a time at which nothing can be done any more. */
    public boolean inThePast() {
        return time.end.get().isPresent();
    }

    /** In the zone that this window shows. */
    public Times times() {
        return display.times();
    }

    public void goLive() {
        time.end.set(OptionalLong.empty());
        paused.set(false);
    }

    /** Shows a picture that was kept, as a pause does. */
    public void hold(Snapshot picture) {
        paused.set(true);
        shown = Optional.of(picture);
        repaint();
    }

    public void onRepaint(Runnable repaint) {
        repaints.add(repaint);
    }

    /** When this console first had a picture with a scrape in it. */
    public OptionalLong since() {
        return since;
    }

    /** Has the screen in view drawn again, after something other than the snapshot has changed. */
    public void repaint() {
        repaints.forEach(Runnable::run);
    }

    /** For a screen that draws these KPIs of other scopes too. */
    public ScopeTrends trends(Collection<Kpi> kpis) {
        return new ScopeTrends(connection, background, this::repaint, kpis);
    }

    /** A snapshot whose charts reach back to before the incident, whatever range is chosen. */
    public void around(Optional<Incident> incident, Scope wanted, Consumer<Snapshot> onSnapshot) {
        long now = shown.map(Snapshot::time).orElseGet(connection::now);
        long end = incident.map(Incident::closed)
                .filter(OptionalLong::isPresent)
                .map(closed -> Math.min(now, closed.getAsLong() + LEAD_MILLIS / 2))
                .orElse(now);
        Span span = new Span(
                Math.min(end - 2 * LEAD_MILLIS, incident.map(Incident::opened).orElse(end) - LEAD_MILLIS), end);
        connection
                .history()
                .ifPresent(history -> background.run(
                        () -> history.at(wanted, span, end < now),
                        // Without history, as on a full disk, what is on the screen has to do.
                        stored -> onSnapshot.accept(shown.filter(any ->
                                        stored.focus().orElseThrow().trend().isEmpty())
                                .orElseGet(() -> connection.forUser(stored))),
                        notices::show));
    }

    private void look() {
        connection.look(new View(scope.get(), time.range.get()));
    }

    private void compose() {
        if (!paused.get()) {
            shown = time.compose(live.map(pools::in)).map(connection::forUser);
            repaint();
        }
    }

    private final class Follower implements Connection.Listener {
        @Override
        public void expected() {
            repaint();
        }

        @Override
        public void opened(HistoryReader history, Optional<OpenRecording> recording) {
            time.use(Optional.of(history), recording.map(OpenRecording::span));
            look();
        }

        @Override
        public void received(Snapshot snapshot, Optional<Snapshot> previous) {
            // By now any backfill from a Prometheus has arrived.
            if (previous.isEmpty()) {
                time.ask();
            }
            live = Optional.of(snapshot);
            if (since.isEmpty() && snapshot.scrapes() > 0) {
                since = OptionalLong.of(snapshot.time());
            }
            pools.take(snapshot.pools());
            if (!inThePast()) {
                snapshot.replicas().stream()
                        .mapToDouble(replica -> replica.sources().latest().seconds())
                        .filter(seconds -> seconds > 0)
                        .min()
                        .ifPresent(time::suit);
            }
            if (!inThePast() && snapshot.replicas().stream().noneMatch(replica -> replica.isIn(scope.get()))) {
                scope.set(Scope.FLEET);
            }
            if (!inThePast() && !paused.get()) {
                compose();
            } else if (previous.filter(before -> before.handledAsIn(snapshot).equals(before))
                    .isEmpty()) {
                shown = shown.map(picture -> inThePast() ? picture : picture.handledAsIn(snapshot));
                repaint();
            }
        }

        @Override
        public void done(Command command) {
            if (command instanceof Command.Configure || (command instanceof Command.Mark && inThePast())) {
                time.ask();
            }
        }

        @Override
        public void left() {
            live = Optional.empty();
            pools.take(List.of());
            since = OptionalLong.empty();
            shown = Optional.empty();
            paused.set(false);
            time.use(Optional.empty(), Optional.empty());
        }
    }
}

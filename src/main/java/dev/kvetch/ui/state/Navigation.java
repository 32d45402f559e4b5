package dev.kvetch.ui.state;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.runtime.query.HistoryReader;
import dev.kvetch.ui.widget.WhyNoData;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;

/** Which screen is in view, and the ways from one screen to another. */
public final class Navigation {
    private static final long CHART_LEAD_MILLIS = 60_000;
    private static final long RECOVERY_MILLIS = 30_000;
    private static final int MOST_VISITED = 50;

    public final ObjectProperty<Page> page = new SimpleObjectProperty<>(Page.OVERVIEW);

    /** The id of the one that the Overview or the Incidents screen shows, for the keys. */
    public final ObjectProperty<Optional<Integer>> incidentInView = new SimpleObjectProperty<>(Optional.empty());

    private final Connection connection;
    private final Selection selection;
    private final DisplaySettings display;
    private Optional<ProbeRequest> probeRequest = Optional.empty();
    private Optional<Scope> headroomOf = Optional.empty();
    private Optional<Kpi> chartOf = Optional.empty();
    private Optional<Integer> incidentPage = Optional.empty();
    private boolean marksWanted;
    private boolean sweepWanted;
    private final Deque<Place> visited = new ArrayDeque<>();
    private boolean moving;

    private record Place(Page page, Scope scope, Duration range, OptionalLong end) {}

    Navigation(Connection connection, Selection selection, DisplaySettings display) {
        this.connection = connection;
        this.selection = selection;
        this.display = display;
        page.addListener((unused, before, now) -> remember(before, selection.scope.get()));
        selection.scope.addListener((unused, before, now) -> remember(page.get(), before));
        connection.listen(new Connection.Listener() {
            @Override
            public void opened(HistoryReader history, Optional<OpenRecording> recording) {
                visited.clear();
            }

            @Override
            public void expected() {
                if (connection.is(Connection.Mode.REPLAY)) {
                    page.set(Page.OVERVIEW);
                } else if (!offers(page.get()) && !display.wall.get()) {
                    page.set(connection.training() ? Page.TRAINING : Page.OVERVIEW);
                }
            }
        });
    }

    /** A recording was judged by the settings that it holds, and a drill must not be given away. */
    public boolean offers(Page wanted) {
        return !display.wall.get()
                && switch (wanted) {
                    case SETTINGS -> !connection.is(Connection.Mode.REPLAY);
                    case INCIDENTS, CAPACITY, REVIEW -> !connection.blind.get();
                    default -> true;
                };
    }

    public void showOverview(Scope scope) {
        show(Page.OVERVIEW, scope);
    }

    /** Opens the Metrics screen, which enlarges the chart. */
    public void showChart(Scope scope, Kpi kpi) {
        chartOf = Optional.of(kpi);
        show(Page.METRICS, scope);
        selection.repaint();
    }

    public Optional<Kpi> takeChartRequest() {
        Optional<Kpi> taken = chartOf;
        chartOf = Optional.empty();
        return taken;
    }

    /** Opens the Metrics screen, which lists the marks of the whole fleet. */
    public void showChanges() {
        marksWanted = true;
        show(Page.METRICS, Scope.FLEET);
        selection.repaint();
    }

    public boolean takeMarksRequest() {
        boolean taken = marksWanted;
        marksWanted = false;
        return taken;
    }

    /** Opens the Incidents screen, which turns to the incident. */
    public void showPageOf(Incident incident) {
        incidentPage = Optional.of(incident.id());
        page.set(Page.INCIDENTS);
        selection.repaint();
    }

    public Optional<Integer> takeIncidentRequest() {
        Optional<Integer> taken = incidentPage;
        incidentPage = Optional.empty();
        return taken;
    }

    public boolean canGoBack() {
        return visited.stream().anyMatch(place -> offers(place.page()));
    }

    /** To the screen, the scope and the time before. A recording stays where it is. */
    public void back() {
        visited.removeIf(place -> !offers(place.page()));
        Optional.ofNullable(visited.pollLast())
                .ifPresent(place -> quietly(() -> {
                    if (connection.recording().get().isEmpty()) {
                        selection.time.range.set(place.range());
                        selection.time.end.set(place.end());
                    }
                    selection.scope.set(place.scope());
                    page.set(place.page());
                }));
    }

    private void show(Page wanted, Scope scope) {
        move(() -> {
            selection.scope.set(scope);
            page.set(wanted);
        });
    }

    /** However much it changes, it is one step for {@link #back}. */
    private void move(Runnable changes) {
        remember(page.get(), selection.scope.get());
        quietly(changes);
    }

    private void quietly(Runnable changes) {
        boolean before = moving;
        moving = true;
        try {
            changes.run();
        } finally {
            moving = before;
        }
    }

    private void remember(Page left, Scope scope) {
        if (!moving) {
            visited.addLast(new Place(left, scope, selection.time.range.get(), selection.time.end.get()));
            if (visited.size() > MOST_VISITED) {
                visited.removeFirst();
            }
        }
    }

    /** Opens the Capacity screen, which turns to the pool of the scope. */
    public void showHeadroom(Scope scope) {
        headroomOf = Optional.of(scope);
        page.set(Page.CAPACITY);
    }

    public void showSweep() {
        sweepWanted = true;
        page.set(Page.CAPACITY);
        selection.repaint();
    }

    public boolean takeSweepRequest() {
        boolean taken = sweepWanted;
        sweepWanted = false;
        return taken;
    }

    public Optional<Scope> takeHeadroomRequest() {
        Optional<Scope> taken = headroomOf;
        headroomOf = Optional.empty();
        return taken;
    }

    /** Goes to the height of an incident. One that is still open is shown as it is. */
    public void showIncident(Incident incident) {
        move(() -> goTo(incident));
    }

    private void goTo(Incident incident) {
        if (connection.recording().get().isPresent()) {
            selection.time.end.set(OptionalLong.of(incident.as(
                            0, OptionalLong.of(around(incident, 0).to() - 1))
                    .height()));
        } else if (!incident.open()) {
            selection.time.show(around(incident, CHART_LEAD_MILLIS), incident.height());
        }
        showOverview(
                incident.affected().size() == 1 && incident.cause() != Cause.UNREACHABLE
                        ? Scope.replica(incident.source())
                        : Scope.FLEET);
    }

    /** From so long before it opened until it had recovered, as far as there is data. */
    public Span around(Incident incident, long lead) {
        long last = connection
                .recording()
                .get()
                .map(recording -> recording.span().to())
                .or(() ->
                        selection.shown().filter(any -> selection.paused.get()).map(Snapshot::time))
                .orElseGet(connection::now);
        return new Span(
                incident.opened() - lead, Math.min(last, incident.closed().orElse(last) + RECOVERY_MILLIS));
    }

    public void showReplica(String replica) {
        showOverview(Scope.replica(replica));
    }

    /** Goes to the present and to the Probe screen, which takes the request. */
    public void showProbe(ProbeRequest request) {
        probeRequest = Optional.of(request);
        selection.goLive();
        page.set(Page.PROBE);
    }

    public Optional<ProbeRequest> takeProbeRequest() {
        Optional<ProbeRequest> taken = probeRequest;
        probeRequest = Optional.empty();
        return taken;
    }

    /** For a screen that has no figures, with the ways on from it that this window offers. */
    public WhyNoData whyNoData() {
        return new WhyNoData(
                Optional.<Consumer<Incident>>of(this::showPageOf).filter(any -> offers(Page.INCIDENTS)),
                Optional.<Runnable>of(() -> page.set(Page.SETTINGS)).filter(any -> connection.is(Connection.Mode.LIVE)),
                () -> page.set(Page.FLEET));
    }
}

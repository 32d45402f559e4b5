package dev.kvetch.ui.state;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.topology.Scope;
import java.util.Optional;
import java.util.OptionalLong;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;

/** Which screen is in view, and the ways from one screen to another. */
public final class Navigation {
    private static final long CHART_LEAD_MILLIS = 60_000;
    private static final long RECOVERY_MILLIS = 30_000;

    public final ObjectProperty<Page> page = new SimpleObjectProperty<>(Page.OVERVIEW);

    private final Connection connection;
    private final Selection selection;
    private final DisplaySettings display;
    private Optional<ProbeRequest> probeRequest = Optional.empty();
    private Optional<Scope> headroomOf = Optional.empty();

    Navigation(Connection connection, Selection selection, DisplaySettings display) {
        this.connection = connection;
        this.selection = selection;
        this.display = display;
        connection.listen(new Connection.Listener() {
            @Override
            public void expected() {
                if (connection.is(Connection.Mode.REPLAY)) {
                    page.set(Page.OVERVIEW);
                } else if (!offers(page.get())) {
                    page.set(connection.training() ? Page.TRAINING : Page.OVERVIEW);
                }
            }
        });
    }

    /** A recording was judged by the settings that it holds, and a drill must not be given away. */
    public boolean offers(Page wanted) {
        return (!display.wall.get() || wanted.showsOnWall())
                && switch (wanted) {
                    case SETTINGS -> !connection.is(Connection.Mode.REPLAY);
                    case INCIDENTS, CAPACITY, REVIEW -> !connection.blind.get();
                    default -> true;
                };
    }

    public void showOverview(Scope scope) {
        selection.scope.set(scope);
        page.set(Page.OVERVIEW);
    }

    /** Opens the Capacity screen, which turns to the pool of the scope. */
    public void showHeadroom(Scope scope) {
        headroomOf = Optional.of(scope);
        page.set(Page.CAPACITY);
    }

    public Optional<Scope> takeHeadroomRequest() {
        Optional<Scope> taken = headroomOf;
        headroomOf = Optional.empty();
        return taken;
    }

    /** Goes to the height of an incident. One that is still open is shown as it is. */
    public void showIncident(Incident incident) {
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
}

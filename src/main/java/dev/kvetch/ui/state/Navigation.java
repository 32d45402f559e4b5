package dev.kvetch.ui.state;

import dev.kvetch.model.topology.Scope;
import java.util.Optional;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;

/** Which screen is in view, and the ways from one screen to another. */
public final class Navigation {
    public final ObjectProperty<Page> page = new SimpleObjectProperty<>(Page.OVERVIEW);

    private final Connection connection;
    private final Selection selection;
    private final DisplaySettings display;
    private Optional<ProbeRequest> probeRequest = Optional.empty();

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

    /** A recording takes no load, and was judged by the settings that it holds. A sweep needs a clock that keeps real time. */
    public boolean offers(Page wanted) {
        return (!display.wall.get() || wanted.showsOnWall())
                && switch (wanted) {
                    case CAPACITY -> !connection.is(Connection.Mode.REPLAY) && !connection.training();
                    case SETTINGS -> !connection.is(Connection.Mode.REPLAY);
                    case INCIDENTS -> !connection.blind.get();
                    default -> true;
                };
    }

    public void showOverview(Scope scope) {
        selection.scope.set(scope);
        page.set(Page.OVERVIEW);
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

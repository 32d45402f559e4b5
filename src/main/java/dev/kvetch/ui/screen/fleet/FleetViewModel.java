package dev.kvetch.ui.screen.fleet;

import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.ui.state.Background;
import dev.kvetch.ui.state.Connection;
import dev.kvetch.ui.state.LatestJob;
import dev.kvetch.ui.state.Navigation;
import dev.kvetch.ui.state.Notices;
import java.util.List;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;

/** The rows of the Fleet table, worked out away from the window's thread when there are many. */
public final class FleetViewModel {
    /** The rows of more than these take longer than a frame to work out. */
    private static final int MANY = 100;

    final ObjectProperty<List<FleetRows.Group>> groups = new SimpleObjectProperty<>(List.of());

    private final Connection connection;
    private final Navigation navigation;
    private final LatestJob<List<FleetRows.Group>> job;

    public FleetViewModel(Connection connection, Navigation navigation, Notices notices, Background background) {
        this.connection = connection;
        this.navigation = navigation;
        this.job = new LatestJob<>(background, groups::set, notices::show);
    }

    /** @param atOnce for when the screen has just been opened, since rows from an earlier visit must not pass for the present */
    void update(Snapshot snapshot, boolean atOnce) {
        boolean blind = connection.blind.get();
        if (atOnce || snapshot.replicas().size() <= MANY) {
            job.drop();
            groups.set(FleetRows.of(snapshot, blind));
        } else {
            job.start(() -> FleetRows.of(snapshot, blind));
        }
    }

    void openHeadroom(FleetRows.Row row) {
        navigation.showHeadroom(row.replica().isPresent() ? Scope.replica(row.name()) : Scope.model(row.name()));
    }

    void open(String replica) {
        navigation.showReplica(replica);
    }
}

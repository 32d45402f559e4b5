package dev.kvetch.ui.screen.fleet;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.ui.map.DeploymentMap;
import dev.kvetch.ui.map.ReplicaStanding;
import dev.kvetch.ui.state.Background;
import dev.kvetch.ui.state.Connection;
import dev.kvetch.ui.state.LatestJob;
import dev.kvetch.ui.state.Navigation;
import dev.kvetch.ui.state.Notices;
import dev.kvetch.ui.state.ScopeTrends;
import dev.kvetch.ui.state.Selection;
import dev.kvetch.ui.state.SplitBy;
import dev.kvetch.ui.widget.Sparkline;
import dev.kvetch.ui.widget.SplitChart;
import dev.kvetch.ui.widget.Trace;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;

/** The map and the rows of the Fleet screen, worked out away from the window's thread when there are many. */
public final class FleetViewModel {
    /** The rows of more than these take longer than a frame to work out. */
    private static final int MANY = 100;

    /** For a small fleet, which leaves room for charts. */
    static final List<Kpi> CHARTED = List.of(Kpi.TTFT, Kpi.ARRIVAL_RATE, Kpi.WAITING);

    private static final Duration TREND = Duration.ofMinutes(15);
    private static final int TREND_STEPS = 45;

    /** @param labels those by which the replicas differ */
    record Content(DeploymentMap map, List<FleetRows.Group> groups, List<String> labels) {
        static Content of(Snapshot snapshot, boolean blind) {
            Map<String, ReplicaStanding> states = ReplicaStanding.of(snapshot, blind);
            return new Content(
                    DeploymentMap.of(snapshot, states),
                    FleetRows.of(snapshot, states),
                    Placement.distinguishing(snapshot.replicas().stream()
                            .map(ReplicaStatus::placement)
                            .toList()));
        }
    }

    final ObjectProperty<Content> content = new SimpleObjectProperty<>(
            new Content(new DeploymentMap(Optional.empty(), List.of()), List.of(), List.of()));

    private final Connection connection;
    private final Selection selection;
    private final Navigation navigation;
    private final ScopeTrends trends;
    private final ScopeTrends charted;
    private final LatestJob<Content> job;
    private boolean scrolling;

    public FleetViewModel(
            Connection connection, Selection selection, Navigation navigation, Notices notices, Background background) {
        this.connection = connection;
        this.selection = selection;
        this.navigation = navigation;
        trends = selection.trends(List.of(Kpi.TTFT));
        charted = selection.trends(CHARTED);
        job = new LatestJob<>(background, content::set, notices::show);
    }

    /** @param atOnce for when the screen has just been opened, since rows from an earlier visit must not pass for the present */
    void update(Snapshot snapshot, boolean atOnce) {
        boolean blind = connection.blind.get();
        if (atOnce || snapshot.replicas().size() <= MANY) {
            job.drop();
            content.set(Content.of(snapshot, blind));
        } else {
            job.start(() -> Content.of(snapshot, blind));
        }
    }

    /** While the table moves, history is not read for the rows that only pass by. */
    void scrolling(boolean moves) {
        scrolling = moves;
        if (!moves) {
            selection.repaint();
        }
    }

    /** Of TTFT, over the last quarter of an hour or as much of it as is known. Only the rows on the screen ask. */
    double[] trend(Scope scope) {
        return selection
                .shown()
                .filter(any -> !scrolling || trends.follows(scope))
                .map(snapshot -> {
                    Focus focus = trends.of(snapshot, scope, Span.ending(snapshot.time(), TREND));
                    return Sparkline.steps(
                            focus.trend(),
                            focus.span(),
                            TREND_STEPS,
                            Trace.main(Kpi.TTFT).value());
                })
                .orElse(new double[0]);
    }

    /** This screen shows the whole fleet, whatever scope the others have. */
    Optional<Snapshot> shown() {
        return selection.shown().map(snapshot -> snapshot.withFocus(snapshot.focusOn(Scope.FLEET)));
    }

    SplitChart.Split split(Snapshot snapshot, Kpi kpi) {
        return SplitBy.REPLICA.of(snapshot, kpi, charted);
    }

    Optional<Focus> focus(Scope scope) {
        return selection.shown().map(snapshot -> snapshot.focusOn(scope));
    }

    void openHeadroom(FleetRows.Row row) {
        row.scope().ifPresent(navigation::showHeadroom);
    }

    void open(Scope scope) {
        navigation.showOverview(scope);
    }

    void openChart(Scope scope) {
        navigation.showChart(scope, Kpi.TTFT);
    }
}

package dev.kvetch.ui.screen.gpus;

import dev.kvetch.config.site.Target;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.status.GpuTrends;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.ui.state.Connection;
import dev.kvetch.ui.state.ConsoleState;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.state.LatestJob;
import dev.kvetch.ui.state.Navigation;
import dev.kvetch.ui.state.StoredPast;
import dev.kvetch.ui.widget.Notes;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;

/** The GPUs, the order of their rows, the one that is chosen, their trends and the list of their faults. */
public final class GpusViewModel {
    private static final int MOST_LINES = 40;
    private static final Duration TRENDS_OVER = Duration.ofMinutes(15);

    /** Trends are read again after this long for each 50 GPUs, up to a minute. */
    private static final long TRENDS_KEPT_MILLIS = 5_000;

    final ObjectProperty<GpuTrends> trends = new SimpleObjectProperty<>(GpuTrends.NONE);
    final DisplaySettings display;

    private final Connection connection;
    private final Navigation navigation;
    private final LatestJob<GpuTrends> reader;
    private List<GpuState> states = List.of();
    private List<String> rowIds = List.of();
    private String chosen = "";
    private long trendsAt;

    public GpusViewModel(ConsoleState console) {
        connection = console.connection();
        display = console.display();
        navigation = console.navigation();
        // The figures are of use without trends, and the window says already when history cannot be read.
        reader = new LatestJob<>(console.background(), trends::set, why -> trends.set(GpuTrends.NONE));
        connection.onLeave(() -> {
            reader.drop();
            trendsAt = 0;
            trends.set(GpuTrends.NONE);
        });
    }

    /** @return the active faults, and the events */
    List<Notes.Section> update(Snapshot snapshot) {
        states = GpuState.of(snapshot);
        readTrends(snapshot.time());
        Map<String, String> names = new HashMap<>();
        snapshot.gpus().forEach(gpu -> names.put(gpu.device().id(), gpu.name()));
        List<Notes.Line> events = snapshot.events().stream()
                .filter(event -> names.containsKey(event.source()))
                .sorted(Comparator.comparingLong(Event::time).reversed())
                .limit(MOST_LINES)
                .map(event -> Notes.Line.of(
                        display.times().clock(event.time()) + "  " + names.get(event.source()) + "\n" + event.text()))
                .toList();
        List<Notes.Line> standing = states.stream()
                .sorted(GpuState.FAULTS_FIRST)
                .flatMap(state -> state.standingFaults()
                        .map(fault -> Notes.Line.of(state.gpu().name() + "\n" + fault)))
                .limit(MOST_LINES)
                .toList();
        return List.of(
                new Notes.Section("Active faults", standing),
                new Notes.Section(
                        "Throttling and XID events",
                        events.isEmpty() ? List.of(Notes.Line.muted("No change since watching began.")) : events));
    }

    /** In order of host and index. */
    List<GpuState> gpus() {
        return states;
    }

    /** @param held whether the rows must keep their places, as they must under the pointer */
    List<GpuState> rows(Predicate<GpuState> matches, Comparator<GpuState> order, boolean held) {
        Map<String, Integer> places = new HashMap<>();
        if (held) {
            rowIds.forEach(id -> places.put(id, places.size()));
        }
        List<GpuState> rows = states.stream()
                .filter(matches)
                .sorted(Comparator.<GpuState>comparingInt(state -> places.getOrDefault(state.id(), Integer.MAX_VALUE))
                        .thenComparing(order))
                .toList();
        rowIds = rows.stream().map(GpuState::id).toList();
        return rows;
    }

    void choose(GpuState state) {
        chosen = state.id();
    }

    /** Until the operator chooses one, the worst that matches. */
    Optional<GpuState> chosen(Predicate<GpuState> matches) {
        return states.stream()
                .filter(state -> state.id().equals(chosen))
                .findFirst()
                .or(() -> states.stream()
                        .min(Comparator.<GpuState, Boolean>comparing(state -> !matches.test(state))
                                .thenComparing(GpuState.FAULTS_FIRST)));
    }

    /** The host of a target that is read directly, as an example of an address. */
    String someHost() {
        return connection.site().get().targets().stream()
                .filter(target ->
                        target.address().isPresent() && target.discovery().isEmpty())
                .map(Target::host)
                .map(host -> host.contains(":") ? "[" + host + "]" : host)
                .findFirst()
                .orElse("HOST");
    }

    boolean hasOwnTargets() {
        return connection.is(Connection.Mode.LIVE);
    }

    void open(String replica) {
        navigation.showReplica(replica);
    }

    private void readTrends(long now) {
        long kept = Math.min(60_000, TRENDS_KEPT_MILLIS * (1 + states.size() / 50));
        if (!states.isEmpty() && (now < trendsAt || now - trendsAt >= kept)) {
            trendsAt = now;
            StoredPast.of(connection)
                    .ifPresent(past -> reader.start(() -> past.gpuTrends(Span.ending(now, TRENDS_OVER))));
        }
    }
}

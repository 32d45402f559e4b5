package dev.kvetch.ui.screen.gpus;

import dev.kvetch.model.observation.Event;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.state.Navigation;
import dev.kvetch.ui.widget.Notes;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The GPUs in the order in which they are shown, and the list of their faults. */
public final class GpusViewModel {
    private static final int MOST_LINES = 40;

    private final Navigation navigation;
    private final DisplaySettings display;
    private List<GpuState> states = List.of();

    public GpusViewModel(Navigation navigation, DisplaySettings display) {
        this.display = display;
        this.navigation = navigation;
    }

    /** @return the active faults, and the events */
    List<Notes.Section> update(Snapshot snapshot) {
        states = snapshot.gpus().stream().map(GpuState::of).toList();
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

    /** While all fit on a page, each keeps its place. Past that, a fault must not lie on a page that nobody looks at. */
    List<GpuState> gpus(int pageSize) {
        return states.size() > pageSize
                ? states.stream().sorted(GpuState.FAULTS_FIRST).toList()
                : states;
    }

    void open(String replica) {
        navigation.showReplica(replica);
    }
}

package dev.kvetch.ui.shell;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.Standing;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.ui.state.ConsoleState;
import dev.kvetch.ui.state.Navigation;
import dev.kvetch.ui.widget.Trace;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All that the command palette can find. */
final class PaletteEntries {
    private static final int MOST_FOUND = 50;

    /** @param about says what it is, and is searched too */
    record Entry(String name, String about, Runnable action) {}

    private PaletteEntries() {}

    /** The changes, incidents, models, replicas and KPIs. */
    static Stream<Entry> of(ConsoleState console, Snapshot snapshot) {
        Navigation navigation = console.navigation();
        return Stream.of(
                        Stream.of(new Entry(
                                "What changed",
                                "Restarts, rollouts, settings and scaling in this range",
                                navigation::showChanges)),
                        snapshot.incidents().stream()
                                .sorted(Comparator.comparing(Incident::open)
                                        .thenComparingLong(Incident::opened)
                                        .reversed())
                                .map(incident -> new Entry(
                                        IncidentWording.title(incident),
                                        "Incident · " + Standing.of(incident).word() + " · "
                                                + console.display().times().moment(incident.opened()),
                                        () -> navigation.showPageOf(incident))),
                        Focus.modelsOf(snapshot.replicas()).stream()
                                .map(model ->
                                        new Entry(model, "Model", () -> navigation.showOverview(Scope.model(model)))),
                        snapshot.replicas().stream()
                                .sorted(Comparator.comparing(ReplicaStatus::name, Text.NAME_ORDER))
                                .map(replica -> new Entry(
                                        replica.name(),
                                        Stream.concat(
                                                        Stream.of("Replica", replica.model()),
                                                        Stream.of(Placement.POOL, Placement.HOST, Placement.ZONE)
                                                                .flatMap(label ->
                                                                        replica.placement().label(label).stream()))
                                                .filter(word -> !word.isEmpty())
                                                .collect(Collectors.joining(" · ")),
                                        () -> navigation.showReplica(replica.name()))),
                        Stream.of(Kpi.values())
                                .filter(Trace::hasChart)
                                .map(kpi -> new Entry(
                                        kpi.label(),
                                        "Chart · " + kpi.id(),
                                        () -> navigation.showChart(
                                                console.selection().scope.get(), kpi))))
                .flatMap(Function.identity());
    }

    /** Those that hold every word typed. A name that is just what was typed comes first, and then those that hold the words in their name. */
    static List<Entry> matching(List<Entry> all, String typed) {
        String wanted = typed.strip().toLowerCase(Locale.ROOT);
        List<String> words = List.of(wanted.split("\\s+", -1));
        return all.stream()
                .filter(entry -> words.stream()
                        .allMatch((entry.name() + " " + entry.about()).toLowerCase(Locale.ROOT)::contains))
                .sorted(Comparator.comparing((Entry entry) -> !entry.name().equalsIgnoreCase(wanted)
                                && !entry.about().endsWith(" " + wanted))
                        .thenComparing(
                                entry -> !words.stream().allMatch(entry.name().toLowerCase(Locale.ROOT)::contains)))
                .limit(MOST_FOUND)
                .toList();
    }
}

package dev.kvetch.ui.screen.incidents;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Root;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.status.Standing;
import dev.kvetch.present.view.IncidentView;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.present.wording.Times;
import dev.kvetch.ui.widget.Notes;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** What happened in an incident, in order of time. */
final class IncidentTimeline {
    /** A replica that flaps for days has thousands, and each would be a row of the page. */
    private static final int LATEST_VERDICTS = 24;

    private record Entry(long time, String text, boolean muted, Optional<Kpi> kpi) {}

    private IncidentTimeline() {}

    /** It begins with the changes that came before. */
    static Notes.Section of(Incident incident, Optional<Incident> mergedInto, Times times) {
        IncidentView view = IncidentView.of(incident, IncidentWording.Tense.PAST);
        Stream<Entry> told = Stream.of(view.timeline(), view.probes(), view.responses())
                .flatMap(List::stream)
                .map(line -> new Entry(line.time(), line.text(), false, Optional.empty()));
        String where =
                incident.affected().size() > 1 && incident.details().root().kind() != Root.Kind.RANK
                        ? " on " + incident.chainSource()
                        : "";
        Stream<Entry> onsets = incident.explanation().byOnset().stream()
                .map(link -> new Entry(
                        link.since(), link.kpi().label() + " began to move" + where, true, Optional.of(link.kpi())));
        Stream<Entry> end = incident.closed().stream()
                .mapToObj(at -> new Entry(
                        at,
                        incident.isUnconfirmed()
                                ? "Last seen open"
                                : mergedInto.map(IncidentWording::merged).orElse("Resolved"),
                        false,
                        Optional.empty()));
        return new Notes.Section(
                "Timeline",
                Stream.concat(
                                Stream.of(Notes.NO_CHANGE)
                                        .filter(none -> view.timeline().isEmpty()),
                                Stream.of(told, onsets, verdicts(incident), end)
                                        .flatMap(Function.identity())
                                        .sorted(Comparator.comparingLong(Entry::time))
                                        .map(entry -> new Notes.Line(
                                                times.clock(entry.time()), entry.text(), entry.muted(), entry.kpi())))
                        .toList());
    }

    private static Stream<Entry> verdicts(Incident incident) {
        List<Incident.Verdict> all = incident.verdicts();
        Function<Incident.Verdict, Entry> entry = verdict ->
                new Entry(verdict.at(), "Verdict: " + Standing.describe(incident, verdict), false, Optional.empty());
        int unlisted = all.size() - 1 - LATEST_VERDICTS;
        if (unlisted < 2) {
            return all.stream().map(entry);
        }
        return Stream.concat(
                Stream.of(
                        entry.apply(all.get(0)),
                        new Entry(
                                all.get(1).at(),
                                unlisted + " changes of verdict are not listed",
                                true,
                                Optional.empty())),
                all.stream().skip(1L + unlisted).map(entry));
    }
}

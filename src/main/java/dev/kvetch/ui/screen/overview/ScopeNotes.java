package dev.kvetch.ui.screen.overview;

import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.present.wording.Times;
import dev.kvetch.ui.widget.Notes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What stands beside a verdict: how far it can be trusted, what was checked, and what came before. */
final class ScopeNotes {
    private static final List<Kpi> WATCHED =
            List.of(Kpi.TTFT, Kpi.ITL, Kpi.WAITING, Kpi.KV_USAGE, Kpi.PREFIX_HIT_RATE, Kpi.GPU_BANDWIDTH);
    private static final int MOST_NOTICES = 8;

    private ScopeNotes() {}

    static Notes.Section notices(Snapshot snapshot, Predicate<String> inScope, List<String> told) {
        return new Notes.Section(
                "Targets",
                snapshot.targets().stream()
                        .filter(target -> inScope.test(target.name()) && !told.contains(target.name()))
                        .flatMap(target -> Stream.concat(
                                        target.problem().map(Problem::message).stream(), target.warnings().stream())
                                .map(text -> Notes.Line.of(target.name() + ": " + text)))
                        .limit(MOST_NOTICES)
                        .toList());
    }

    static Notes.Section limits(Slo slo, Readings now) {
        List<Notes.Line> lines = new ArrayList<>();
        for (Slo.Limit limit : slo.limits()) {
            Kpi kpi = limit.kpi();
            if (!(now.get(kpi) instanceof Reading.Missing)) {
                String name = kpi.shortLabel();
                if (now.get(kpi) instanceof Reading.Spread) {
                    name += " " + limit.percentileLabel();
                } else if (now.get(kpi) instanceof Reading.Mean) {
                    name += " mean";
                }
                String level = kpi.unit().format(limit.first());
                lines.add(new Notes.Line(
                        "",
                        name + " is " + kpi.unit().format(limit.figure(now.get(kpi)))
                                + (limit.warning() == 0 ? "; any that lasts is a warning" : "; the limit is " + level),
                        false,
                        Optional.of(kpi)));
            }
        }
        return new Notes.Section("Checked against the " + slo.name() + " SLO", lines, true);
    }

    static Notes.Section remarks(Focus focus) {
        return new Notes.Section(
                "Worth knowing",
                focus.remarks().stream()
                        .map(remark -> new Notes.Line("", remark.text(), false, Optional.of(remark.kpi())))
                        .toList());
    }

    static Notes.Section unchecked(Focus focus) {
        Map<String, List<String>> byHint = new LinkedHashMap<>();
        for (Kpi kpi : WATCHED) {
            if (focus.now().get(kpi) instanceof Reading.Missing missing
                    && missing.reason() == Reading.Reason.NOT_EXPOSED
                    && focus.members().stream()
                            .anyMatch(member -> member.problem().isEmpty())) {
                byHint.computeIfAbsent(missing.hint(), unused -> new ArrayList<>())
                        .add(kpi.shortLabel());
            }
        }
        return new Notes.Section(
                "Not checked",
                byHint.entrySet().stream()
                        .map(entry ->
                                Notes.Line.muted(String.join(", ", entry.getValue()) + ": " + entry.getKey() + "."))
                        .toList(),
                true);
    }

    static Notes.Section recent(Snapshot snapshot, Predicate<String> inScope, Times times) {
        return new Notes.Section(
                "Earlier",
                snapshot.incidents().stream()
                        .filter(incident -> !incident.open()
                                && incident.opened() <= snapshot.time()
                                && incident.affected().stream().anyMatch(inScope))
                        .sorted(Comparator.comparingLong(Incident::opened).reversed())
                        .limit(3)
                        .map(incident -> new Notes.Line(
                                times.moment(incident.opened()),
                                IncidentWording.headline(incident),
                                true,
                                Optional.empty()))
                        .toList());
    }

    /** The newest in the span of the charts. */
    static Notes.Section changes(Snapshot snapshot, Predicate<String> inScope, Times times) {
        Span span = snapshot.focus().map(Focus::span).orElse(new Span(0, snapshot.time()));
        List<Notes.Line> lines = snapshot.events().stream()
                .filter(event -> event.kind() != Event.Kind.PROBE
                        && span.holds(event.time())
                        && (event.source().isEmpty() || inScope.test(event.source())))
                .sorted(Comparator.comparingLong(Event::time).reversed())
                .limit(MOST_NOTICES)
                .map(event -> new Notes.Line(times.moment(event.time()), event.placed(), false, Optional.empty()))
                .toList();
        boolean none =
                lines.isEmpty() && snapshot.focus().filter(Focus::loading).isEmpty();
        return new Notes.Section(
                "What changed",
                none
                        ? List.of(Notes.Line.muted(
                                "No restart, rollout or changed setting is on record in the charts' range."))
                        : lines);
    }
}

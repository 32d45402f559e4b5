package dev.kvetch.service.api;

import static dev.kvetch.storage.format.FormatJson.each;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.TargetStatus;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.storage.format.AlertStateV1;
import dev.kvetch.storage.format.EventV1;
import dev.kvetch.storage.format.IdMapper;
import dev.kvetch.storage.format.IncidentV1;
import dev.kvetch.storage.format.LineV1;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A snapshot without its view, as it differs from the one that the console has. All consoles that keep up get the same.
 *
 * @param targets absent when they are as before, but for their scrape times
 * @param pools absent when they are as before
 * @param incidents each either whole, or as the number of one that is as before
 */
public record FleetV1(
        @JsonProperty("time") long time,
        @JsonProperty("scrapes") long scrapes,
        @JsonProperty("failed_scrapes") long failedScrapes,
        @JsonProperty("targets") Optional<List<TargetV1>> targets,
        @JsonProperty("scrape_seconds") List<Float> scrapeSeconds,
        @JsonProperty("replicas") List<ReplicaV1> replicas,
        @JsonProperty("gpus") List<GpuV1> gpus,
        @JsonProperty("incidents") List<ListedIncidentV1> incidents,
        @JsonProperty("alerts") AlertStateV1 alerts,
        @JsonProperty("kept_events") Overlap keptEvents,
        @JsonProperty("added_events") List<EventV1> addedEvents,
        @JsonProperty("warnings") List<String> warnings,
        @JsonProperty("pools") Optional<List<PoolV1>> pools,
        @JsonProperty("tables") TablesV1 tables) {
    record TargetV1(
            @JsonProperty("name") String name,
            @JsonProperty("kind") String kind,
            @JsonProperty("problem") Optional<LineV1.ProblemV1> problem,
            @JsonProperty("warnings") List<String> warnings,
            @JsonProperty("malformed_lines") long malformedLines) {
        static TargetV1 from(TargetStatus target, IdMapper ids) {
            return new TargetV1(
                    target.name(),
                    target.kind(),
                    target.problem().map(problem -> LineV1.ProblemV1.from(problem, ids)),
                    target.warnings(),
                    target.malformedLines());
        }

        TargetStatus toModel(double seconds, IdMapper ids) {
            return new TargetStatus(
                    name, kind, problem.map(why -> why.toModel(ids)), warnings, malformedLines, seconds);
        }
    }

    record ListedIncidentV1(
            @JsonProperty("number") int number,
            @JsonProperty("whole") Optional<IncidentV1> whole) {}

    public static FleetV1 from(Snapshot now, Optional<Snapshot> before) {
        TablesV1.Writer tables = new TablesV1.Writer();
        IdMapper ids = tables.ids;
        List<TargetV1> targets = targets(Optional.of(now), ids);
        Map<Integer, Incident> known = byNumber(before);
        Overlap events = Overlap.of(part(before, Snapshot::events), now.events());
        List<ReplicaV1> replicas = ReplicaV1.from(now.replicas(), part(before, Snapshot::replicas), tables);
        List<GpuV1> gpus = GpuV1.from(now.gpus(), part(before, Snapshot::gpus), tables);
        return new FleetV1(
                now.time(),
                now.scrapes(),
                now.failedScrapes(),
                Optional.of(targets).filter(changed -> !changed.equals(targets(before, ids))),
                each(now.targets(), target -> (float) target.scrapeSeconds()),
                replicas,
                gpus,
                each(
                        now.incidents(),
                        incident -> new ListedIncidentV1(
                                incident.id(),
                                Optional.of(incident)
                                        .filter(changed -> !changed.equals(known.get(changed.id())))
                                        .map(changed -> IncidentV1.from(changed, IncidentWording::sentences, ids)))),
                AlertStateV1.from(now.alerts(), ids),
                events,
                each(events.added(now.events()), event -> EventV1.from(event, ids)),
                now.warnings(),
                Optional.of(now.pools())
                        .filter(changed -> !changed.equals(part(before, Snapshot::pools)))
                        .map(changed -> PoolV1.from(changed, part(before, Snapshot::pools), ids)),
                tables.done());
    }

    public Snapshot toModel(Optional<Snapshot> before, Slo slo) {
        TablesV1.Read read = tables.read();
        IdMapper ids = read.ids();
        List<TargetV1> listed = targets.orElseGet(() -> targets(before, ids));
        Map<Integer, Incident> known = byNumber(before);
        return new Snapshot(
                time,
                scrapes,
                failedScrapes,
                IntStream.range(0, listed.size())
                        .mapToObj(place -> listed.get(place).toModel(scrapeSeconds.get(place), ids))
                        .toList(),
                ReplicaV1.toModel(replicas, part(before, Snapshot::replicas), read),
                GpuV1.toModel(gpus, part(before, Snapshot::gpus), read),
                each(
                        incidents,
                        incident -> incident.whole()
                                .map(whole -> whole.toModel(ids))
                                .orElseGet(() -> requireNonNull(known.get(incident.number())))),
                alerts.toModel(ids),
                keptEvents.applied(part(before, Snapshot::events), each(addedEvents, event -> event.toModel(ids))),
                slo,
                pools.map(changed -> each(changed, pool -> pool.toModel(part(before, Snapshot::pools), slo, ids)))
                        .orElse(part(before, Snapshot::pools)),
                Optional.empty(),
                warnings);
    }

    private static List<TargetV1> targets(Optional<Snapshot> snapshot, IdMapper ids) {
        return each(part(snapshot, Snapshot::targets), target -> TargetV1.from(target, ids));
    }

    private static Map<Integer, Incident> byNumber(Optional<Snapshot> snapshot) {
        return part(snapshot, Snapshot::incidents).stream()
                .collect(Collectors.toMap(Incident::id, incident -> incident, (one, other) -> one));
    }

    private static <T> List<T> part(Optional<Snapshot> snapshot, Function<Snapshot, List<T>> list) {
        return snapshot.map(list).orElse(List.of());
    }
}

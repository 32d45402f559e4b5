package dev.kvetch.ui.widget;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.present.wording.Times;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Fills a {@link Guide} for a screen that has no figures: which replicas give none, how they fail and since when. It speaks only of the
 * snapshot's moment, so that it holds in a replay and in an attached console too.
 *
 * @param openIncident empty where incidents are hidden
 * @param openTargets empty where the targets are not this window's to edit
 */
public record WhyNoData(Optional<Consumer<Incident>> openIncident, Optional<Runnable> openTargets, Runnable openFleet) {
    private static final int MOST_REASONS = 4;
    private static final int MOST_ROWS = 8;

    /** @param own what the screen needs, and what it will answer */
    public void fill(
            Guide guide,
            String headline,
            String detail,
            Snapshot snapshot,
            List<ReplicaStatus> members,
            Times times,
            List<? extends Guide.Part> own) {
        List<Guide.Action> actions = new ArrayList<>();
        outage(snapshot, members)
                .ifPresent(open -> openIncident.ifPresent(show -> actions.add(
                        new Guide.Action("no-data-incident", "Open the incident", () -> show.accept(open)))));
        actions.add(openTargets
                .filter(any -> members.isEmpty() || members.stream().anyMatch(WhyNoData::fails))
                .map(show -> new Guide.Action("no-data-targets", "Check the targets", show))
                .orElse(new Guide.Action("no-data-fleet", "See the fleet", openFleet)));
        guide.say(headline, detail, actions);
        List<Guide.Part> parts = new ArrayList<>();
        parts.add(failures(snapshot, members, times));
        parts.addAll(own);
        parts.add(replicas(
                "The replicas at " + times.clock(snapshot.time()),
                members.stream()
                        .sorted(Comparator.comparing(member -> !fails(member)))
                        .toList()));
        guide.show(parts);
    }

    /** For replicas that all fail, and gave nothing in the range of the charts. Empty while there is anything to draw. */
    public static List<Guide.Part> inPlaceOfCharts(
            Snapshot snapshot, List<ReplicaStatus> members, int rows, Times times) {
        boolean drawn = snapshot.focus().stream()
                .anyMatch(focus -> focus.loading()
                        || focus.trend().stream()
                                .anyMatch(point -> Stream.of(Kpi.TTFT, Kpi.RUNNING, Kpi.GPU_UTIL)
                                        .anyMatch(kpi -> !(point.get(kpi) instanceof Reading.Missing))));
        return drawn || members.isEmpty() || !members.stream().allMatch(WhyNoData::fails)
                ? List.of()
                : List.of(
                        failures(snapshot, members, times),
                        replicas(
                                "The replicas at " + times.clock(snapshot.time()),
                                members.stream()
                                        .sorted(Comparator.comparing(ReplicaStatus::name, Text.NAME_ORDER))
                                        .toList(),
                                rows));
    }

    /** The first few, with their state and their load. */
    public static Guide.Table replicas(String heading, List<ReplicaStatus> all) {
        return replicas(heading, all, MOST_ROWS);
    }

    private static Guide.Table replicas(String heading, List<ReplicaStatus> all, int most) {

        List<Kpi> load = List.of(Kpi.ARRIVAL_RATE, Kpi.RUNNING, Kpi.WAITING);
        List<List<String>> rows = new ArrayList<>();
        rows.add(Stream.concat(
                        Stream.of("Replica", "Model", "State"), load.stream().map(Kpi::shortLabel))
                .toList());
        all.stream()
                .limit(most)
                .forEach(one -> rows.add(Stream.concat(
                                Stream.of(
                                        one.name(),
                                        one.model().isEmpty() ? "–" : one.model(),
                                        one.problem()
                                                .map(problem -> Text.capitalised(problem.summary()))
                                                .orElse(one.state())),
                                load.stream().map(kpi -> figure(one, kpi)))
                        .toList()));
        return new Guide.Table(heading + (all.size() > most ? " · " + most + " of " + all.size() : ""), 3, rows);
    }

    /** The state beside it says why one that fails has none. */
    private static String figure(ReplicaStatus one, Kpi kpi) {
        return fails(one) ? "–" : Ui.figure(one.readings(), kpi, Stat.MEAN);
    }

    private static Guide.Topics failures(Snapshot snapshot, List<ReplicaStatus> members, Times times) {
        List<ReplicaStatus> failing = members.stream().filter(WhyNoData::fails).toList();
        Map<String, List<ReplicaStatus>> alike = failing.stream()
                .collect(Collectors.groupingBy(
                        one -> one.problem()
                                .map(problem -> problem.summary() + problem.advice())
                                .orElseThrow(),
                        LinkedHashMap::new,
                        Collectors.toList()));
        return new Guide.Topics(
                "Without metrics: " + failing.size() + " of " + members.size(),
                2,
                alike.values().stream()
                        .sorted(Comparator.comparingInt(same -> -same.size()))
                        .limit(MOST_REASONS)
                        .map(same -> failure(snapshot, same, times))
                        .toList());
    }

    private static Guide.Topic failure(Snapshot snapshot, List<ReplicaStatus> same, Times times) {
        Problem problem = same.get(0).problem().orElseThrow();
        String since = outage(snapshot, same)
                .map(open -> "An incident has been open since " + times.moment(open.opened()) + ". ")
                .orElse("");
        return Guide.Topic.of(
                Text.capitalised(problem.summary()),
                (IncidentWording.ranges(same.stream().map(ReplicaStatus::name).toList()) + ".\n" + since
                                + problem.advice())
                        .strip());
    }

    private static Optional<Incident> outage(Snapshot snapshot, List<ReplicaStatus> members) {
        Set<String> failing = members.stream()
                .filter(WhyNoData::fails)
                .map(ReplicaStatus::name)
                .collect(Collectors.toSet());
        return snapshot.openIncidents().stream()
                .filter(open -> open.cause() == Cause.UNREACHABLE
                        && open.sources().stream().anyMatch(failing::contains))
                .findFirst();
    }

    private static boolean fails(ReplicaStatus one) {
        return one.problem().isPresent();
    }
}

package dev.kvetch.runtime.series;

import dev.kvetch.config.profile.Profile;
import dev.kvetch.config.site.Site;
import dev.kvetch.diagnosis.triage.Remarks;
import dev.kvetch.diagnosis.triage.SummaryJudge;
import dev.kvetch.ingest.frames.FleetTracker;
import dev.kvetch.ingest.frames.GpuTracker;
import dev.kvetch.ingest.frames.ReplicaTracker;
import dev.kvetch.ingest.frames.TargetTracker;
import dev.kvetch.model.kpi.Exposure;
import dev.kvetch.model.kpi.Formula;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.KpiReader;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.kpi.Sources;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.GpuStatus;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.TargetStatus;
import dev.kvetch.model.status.View;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.model.topology.Share;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a fleet's present state into the immutable form that screens and commands take. Same thread as the fleet. */
public final class LiveReadings {
    private static final Reading.Missing NO_ENGINE =
            new Reading.Missing(Reading.Reason.NOT_EXPOSED, "add an engine's address as a target");

    private static final List<Kpi> RATES = Stream.of(Kpi.values())
            .filter(kpi -> kpi.group() != Kpi.Group.GPU && kpi.usualFormula().shape() == Formula.Shape.COUNTED)
            .toList();

    /** A view that no client has had for this long loses its trend. */
    private static final long TREND_KEPT_MILLIS = 60_000;
    /** More than a service has consoles. */
    private static final int MOST_TRENDS = 24;

    private final FleetTracker fleet;

    private final RecentFrames frames;

    /** One for each view that a client has had lately, the least lately used first. */
    private final Map<View, Trend> trends = new LinkedHashMap<>(MOST_TRENDS, 1, true);

    private @Nullable Site trendSite;

    public LiveReadings(FleetTracker fleet, RecentFrames frames) {
        this.frames = frames;
        this.fleet = fleet;
    }

    public List<TargetStatus> targets() {
        return fleet.targets().stream().map(TargetTracker::status).toList();
    }

    /** @param health says how a replica that answers stands, by its name */
    public List<ReplicaStatus> replicas(long now, Function<String, Health> health) {
        return replicas(
                now,
                health,
                (replica, reader) -> frames.of(replica).read(reader, replica.latest(), fleet.site(), false));
    }

    /**
     * Counters as totals. They cover the span between the last two scrapes, or the server's whole life when there was
     * only one, or when it restarted in between.
     */
    public List<ReplicaStatus> totals(long now) {
        return replicas(
                now,
                name -> Health.UNKNOWN,
                (replica, reader) ->
                        reader.totals(replica.latest().seconds() > 0 ? replica.latest() : replica.lifetime()));
    }

    public List<GpuStatus> gpus(long now) {
        Map<GpuTracker, List<String>> users = new HashMap<>();
        fleet.replicas()
                .forEach(replica -> fleet.gpusOf(replica)
                        .gpus()
                        .forEach(gpu -> users.computeIfAbsent(gpu, unused -> new ArrayList<>())
                                .add(replica.name)));
        return fleet.gpus().stream()
                .map(gpu -> {
                    Frame latest = gpu.latest();
                    KpiReader reader = new KpiReader(
                            gpu.exposure(),
                            fleet.site().readingOptions(fleet.site().gpuPrice(), List.of()),
                            "");
                    Readings readings = gpu.whyNoValues()
                            .map(why -> Readings.missing(now, why))
                            .orElseGet(() -> reader.readGpu(latest));
                    return new GpuStatus(
                            gpu.device(),
                            gpu.target.name,
                            List.copyOf(users.getOrDefault(gpu, List.of())),
                            readings,
                            reader.sources(latest),
                            level(latest, Signal.GPU_AGE),
                            level(latest, Signal.GPU_POWER_LIMIT));
                })
                .toList();
    }

    public Focus focus(long now, View view, List<ReplicaStatus> replicas) {
        Focus focus = figures(now, view, replicas);
        Map<String, Readings> models = new HashMap<>();
        Focus.modelsOf(replicas)
                .forEach(model -> models.put(
                        model,
                        figures(now, new View(Scope.model(model), Duration.ZERO), replicas)
                                .now()));
        return focus.withRemarks(Remarks.on(focus.now())).withModels(Map.copyOf(models));
    }

    private Focus figures(long now, View view, List<ReplicaStatus> replicas) {
        Scope scope = view.scope();
        Duration range = view.range();
        List<ReplicaStatus> members =
                replicas.stream().filter(replica -> replica.isIn(scope)).toList();
        // A fleet of one is that replica, to the digit.
        Optional<ReplicaTracker> single = members.size() == 1
                ? fleet.replicas().stream()
                        .filter(replica -> replica.name.equals(members.get(0).name()))
                        .findFirst()
                : Optional.empty();
        if (single.isPresent()
                && (scope.kind() == Scope.Kind.REPLICA
                        || !fleet.gpusOf(single.get()).gpus().isEmpty()
                        || fleet.gpus().isEmpty())) {
            ReplicaTracker replica = single.get();
            return new Focus(
                    scope,
                    Span.ending(now, range),
                    members.get(0).readings(),
                    trend(
                            now,
                            frames.of(replica),
                            view,
                            reader(replica),
                            replica.target.cadence(fleet.site().interval())),
                    members,
                    level(replica.latest(), Signal.GPU_AGE));
        }
        GroupSeries group = frames.group(scope).orElse(null);
        if (group == null) {
            return new Focus(
                    scope,
                    Span.ending(now, range),
                    Readings.missing(now, whyNoTotals(members)),
                    List.of(),
                    members,
                    OptionalDouble.empty());
        }
        Set<String> silent =
                frames.silent(scope).stream().map(replica -> replica.name).collect(Collectors.toSet());
        OptionalDouble price =
                fleet.site().prices().of(members, ReplicaStatus::placement, member -> cards(member, silent));
        KpiReader reader = new KpiReader(
                group.exposure(), fleet.site().readingOptions(price, Focus.modelsOf(members)), "the engine");
        Frame latest = group.timeline.latest().orElseThrow();
        boolean current = now - latest.time() < fleet.site().interval().toMillis() * 0.9;
        boolean hasGrown = now - group.grewAt() < fleet.site().window().toMillis();
        Readings totals = group.timeline.read(reader, latest, fleet.site(), !frames.anyEngine());
        if (!current || hasGrown || !frames.anyEngine()) {
            Map<Kpi, Reading> readings =
                    new EnumMap<>(Readings.missing(now, whyNoTotals(members)).byKpi());
            if (current) {
                readings.putAll(totals.byKpi());
            }
            if (current && hasGrown) {
                addUpMembers(scope, members, readings);
            }
            totals = new Readings(now, totals.seconds(), Collections.unmodifiableMap(readings));
        }
        return new Focus(
                scope,
                Span.ending(now, range),
                totals,
                trend(now, group.timeline, view, reader, fleet.site().interval().toMillis()),
                members,
                level(latest, Signal.GPU_AGE));
    }

    private static Reading.Missing whyNoTotals(List<ReplicaStatus> members) {
        List<Reading.Missing> reasons = members.stream()
                .flatMap(member -> member.readings().get(Kpi.RUNNING) instanceof Reading.Missing why
                        ? Stream.of(why)
                        : Stream.empty())
                .toList();
        return reasons.size() < members.size()
                ? new Reading.Missing(Reading.Reason.WARMING_UP, "waiting for the other replicas' scrapes")
                : reasons.stream().findFirst().orElse(NO_ENGINE);
    }

    /** The group's own window holds seconds in which some members did not answer, and would read low for those that count now. */
    private void addUpMembers(Scope scope, List<ReplicaStatus> members, Map<Kpi, Reading> readings) {
        Map<String, Share> shares = new HashMap<>();
        frames.counted(scope).forEach((member, share) -> shares.put(member.name, share));
        for (Kpi kpi : RATES) {
            Signal counter = kpi.usualFormula().inputs().get(0);
            double sum = members.stream()
                    .filter(member ->
                            shares.getOrDefault(member.name(), Share.NONE).counts(counter))
                    .mapToDouble(member -> member.readings().get(kpi).figure())
                    .filter(Double::isFinite)
                    .sum();
            if (readings.get(kpi) instanceof Reading.Value own && own.figure() != sum) {
                readings.put(kpi, new Reading.Value(sum, true));
            }
        }
    }

    private List<Readings> trend(long now, Timeline timeline, View view, KpiReader reader, long cadence) {
        if (view.range().isZero()) {
            return List.of();
        }
        if (!fleet.site().equals(trendSite)) {
            trends.clear();
            trendSite = fleet.site();
        }
        trends.values().removeIf(old -> Math.abs(now - old.updated()) > Math.max(TREND_KEPT_MILLIS, 2 * cadence));
        Trend known = trends.get(view);
        Trend trend = known != null && known.follows(timeline) ? known : new Trend(timeline, view.range());
        trends.put(view, trend);
        if (trends.size() > MOST_TRENDS) {
            trends.remove(trends.keySet().iterator().next());
        }
        return trend.update(now, reader, fleet.site(), cadence);
    }

    private List<ReplicaStatus> replicas(
            long now, Function<String, Health> health, BiFunction<ReplicaTracker, KpiReader, Readings> read) {
        List<ReplicaStatus> replicas = new ArrayList<>();
        for (TargetTracker target : fleet.targets()) {
            if (target.replicas().isEmpty() && target.gpus().isEmpty() && !target.isWorkingDiscovery()) {
                replicas.add(new ReplicaStatus(
                        target.name,
                        target.name,
                        target.recognised().map(Profile::engine).orElse(ReplicaStatus.UNKNOWN_ENGINE),
                        target.recognised().map(Profile::name).orElse(""),
                        "",
                        silent(health.apply(target.name)),
                        Readings.missing(now, target.whyNoValues().orElse(NO_ENGINE)),
                        Sources.NONE,
                        List.of(),
                        target.problem(),
                        List.of(),
                        false,
                        Optional.empty(),
                        Optional.empty(),
                        List.of()));
            }
            target.replicas().forEach(replica -> replicas.add(status(replica, now, health, read)));
        }
        return List.copyOf(replicas);
    }

    private ReplicaStatus status(
            ReplicaTracker replica,
            long now,
            Function<String, Health> health,
            BiFunction<ReplicaTracker, KpiReader, Readings> read) {
        KpiReader reader = reader(replica);
        Optional<Reading.Missing> silent = replica.whyNoValues();
        Readings readings = silent.map(why -> Readings.missing(now, why)).orElseGet(() -> read.apply(replica, reader));
        Health judged = health.apply(replica.name);
        Health shown = silent.isPresent() ? silent(judged) : judged;
        return new ReplicaStatus(
                replica.name,
                replica.target.name,
                replica.profile().engine(),
                replica.profile().name(),
                replica.model(),
                shown,
                readings,
                reader.sources(replica.latest()).under(replica.target.stored()),
                fleet.gpusOf(replica).gpus().stream()
                        .map(gpu -> gpu.device().id())
                        .toList(),
                replica.target.problem(),
                List.copyOf(replica.warnings()),
                replica.isSummarised(),
                replica.isSummarised() ? SummaryJudge.suspicion(readings) : Optional.empty(),
                Optional.of(replica.subject().replica()),
                replica.ranks().stream()
                        .map(rank -> status(rank, now, health, read))
                        .toList());
    }

    private static Health silent(Health judged) {
        return judged.abnormal() ? judged : Health.UNKNOWN;
    }

    private KpiReader reader(ReplicaTracker replica) {
        return new KpiReader(
                fleet.gpusOf(replica).gpus().isEmpty()
                        ? replica.subject().exposure()
                        : Exposure.union(List.of(
                                replica.exposure(), fleet.gpusOf(replica).exposure())),
                fleet.site()
                        .readingOptions(
                                fleet.site().prices().of(replica.subject().placement()), List.of(replica.model())),
                replica.profile().name());
    }

    private static double cards(ReplicaStatus replica, Set<String> silent) {
        return (replica.problem().isPresent() || replica.isStale()) && !silent.contains(replica.name())
                ? 0
                : replica.sources().latest().value(Signal.GPU_COUNT);
    }

    static OptionalDouble level(Frame frame, Signal signal) {
        return frame.has(signal) ? OptionalDouble.of(frame.value(signal)) : OptionalDouble.empty();
    }
}

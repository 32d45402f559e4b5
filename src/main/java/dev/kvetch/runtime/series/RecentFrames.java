package dev.kvetch.runtime.series;

import dev.kvetch.config.site.Site;
import dev.kvetch.ingest.deployment.DeploymentBuilder;
import dev.kvetch.ingest.frames.FleetTracker;
import dev.kvetch.ingest.frames.GpuTracker;
import dev.kvetch.ingest.frames.ReplicaTracker;
import dev.kvetch.model.kpi.Exposure;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.model.topology.Share;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.WeakHashMap;
import java.util.stream.Collectors;

/** The frames in memory of each replica, of each model and of the whole fleet. Same thread as the fleet's tracker. */
public final class RecentFrames {
    private static final long GATHERING_MILLIS = 10_000;

    /** Enough for the shortest chart. */
    private static final Duration KEPT = Duration.ofSeconds(125);

    /** No more than diagnosis holds anyway. */
    private static final Duration KEPT_IN_A_LARGE_FLEET = Duration.ofSeconds(35);

    private final FleetTracker fleet;
    private final boolean forCharts;
    private final Map<ReplicaTracker, Timeline> timelines = new WeakHashMap<>();
    private final Map<Scope, GroupSeries> groups = new HashMap<>();
    private OptionalLong firstTick = OptionalLong.empty();
    private long lastTick;
    private Optional<Scope> soleModel = Optional.empty();
    private boolean anyEngine;

    /** @param forCharts whether to keep more than the window, and to add up the fleet's frames at each tick */
    public RecentFrames(FleetTracker fleet, boolean forCharts) {
        this.fleet = fleet;
        this.forCharts = forCharts;
    }

    /** Takes the frames that the target's scrape has just given. */
    public void scraped(String source) {
        for (ReplicaTracker replica : fleet.currentAt(source)) {
            of(replica).add(replica.latest());
            replica.ranks().forEach(rank -> of(rank).add(rank.latest()));
        }
        if (forCharts) {
            fleet.currentAt(source).stream()
                    .filter(replica -> replica.target.stored().isPresent())
                    .findFirst()
                    .ifPresent(replica -> catchUp(replica.latest()));
        }
    }

    /**
     * While a Prometheus is out of reach the totals get no frame. The gap's scrapes then come in time order, and each
     * brings the ticks that were missed. Summaries of the gap do not come, and a total without them would read low.
     */
    private void catchUp(Frame late) {
        long step = fleet.site().interval().toMillis();
        long reached = group(Scope.FLEET)
                .flatMap(group -> group.timeline.latest())
                .map(Frame::time)
                .orElse(lastTick);
        long end = Math.min(late.time(), lastTick);
        if (reached + step > end || fleet.replicas().stream().anyMatch(ReplicaTracker::isSummarised)) {
            return;
        }
        for (long time = Math.max(reached + step, late.time() - Math.round(late.seconds() * 1000));
                time <= end;
                time += step) {
            long then = time;
            addAll(
                    then,
                    fleet.replicas().stream()
                            .filter(replica -> replica.target.problem().isEmpty()
                                    && Math.abs(replica.latest().time() - then)
                                            <= 2
                                                    * replica.target.cadence(
                                                            fleet.site().interval()))
                            .toList());
        }
    }

    /** For when none of the targets that they were made of is left. */
    public void forgetTotals() {
        groups.clear();
    }

    /** Adds a frame to the fleet's and to each model's totals. */
    public void tick(long now) {
        if (!forCharts || isGathering(now)) {
            return;
        }
        lastTick = now;
        addAll(now, answering());
    }

    private void addAll(long now, List<ReplicaTracker> answering) {
        Map<ReplicaTracker, Share> all = shares(answering, Scope.FLEET);
        add(now, Scope.FLEET, all);
        Map<String, List<ReplicaTracker>> byModel = answering.stream()
                .filter(replica -> !replica.model().isEmpty())
                .collect(Collectors.groupingBy(ReplicaTracker::model));
        // While the fleet is one model, that one's totals are the fleet's, and adding them up twice would double the
        // cost.
        soleModel = byModel.keySet().stream()
                .findFirst()
                .map(Scope::model)
                .filter(scope -> byModel.size() == 1
                        && !groups.containsKey(scope)
                        && fleet.replicas().stream()
                                .allMatch(replica -> replica.model().equals(scope.name()))
                        && (fleet.gpus().isEmpty()
                                || !fleet.gpusOf(answering.get(0)).gpus().isEmpty()));
        if (soleModel.isEmpty()) {
            byModel.forEach((model, members) -> add(now, Scope.model(model), shares(members, Scope.model(model))));
        }
        anyEngine = !all.isEmpty();
    }

    /** Whether any replica added to the fleet's latest totals, which otherwise hold only GPUs. */
    boolean anyEngine() {
        return anyEngine;
    }

    Timeline of(ReplicaTracker replica) {
        return timelines.computeIfAbsent(
                replica,
                unused -> new Timeline(
                        fleet.site().window(),
                        forCharts && !replica.isRank(),
                        fleet.isLarge() && !isReadInFull(replica) ? KEPT_IN_A_LARGE_FLEET : KEPT));
    }

    /** Those of a Prometheus are few, and one that comes on the screen gets its past only after history was asked. */
    private static boolean isReadInFull(ReplicaTracker replica) {
        return replica.target.stored().isPresent() && !replica.isSummarised();
    }

    Optional<GroupSeries> group(Scope scope) {
        return Optional.ofNullable(groups.get(soleModel.equals(Optional.of(scope)) ? Scope.FLEET : scope));
    }

    /** The replicas that answer and add to the scope's totals, with what each adds. */
    Map<ReplicaTracker, Share> counted(Scope scope) {
        return shares(answering(), scope);
    }

    /** The replicas of the scope that hold GPUs and are still targets, but do not answer. */
    List<ReplicaTracker> silent(Scope scope) {
        List<ReplicaTracker> silent = fleet.targets().stream()
                .filter(target -> target.whyNoValues().isPresent())
                .flatMap(target -> fleet.currentAt(target.name).stream())
                .filter(replica -> scope.includes(replica.name, replica.model()))
                .toList();
        Map<ReplicaTracker, Share> shares = silent.isEmpty() ? Map.of() : shares(fleet.replicas(), scope);
        return silent.stream()
                .filter(replica -> shares.getOrDefault(replica, Share.NONE).counts(Signal.GPU_COUNT))
                .toList();
    }

    private List<ReplicaTracker> answering() {
        return fleet.replicas().stream()
                .filter(replica -> replica.whyNoValues().isEmpty())
                .toList();
    }

    private static Map<ReplicaTracker, Share> shares(List<ReplicaTracker> replicas, Scope scope) {
        Map<String, Share> byName = DeploymentBuilder.of(
                        replicas.stream().map(ReplicaTracker::subject).toList())
                .shares(scope);
        Map<ReplicaTracker, Share> shares = new LinkedHashMap<>();
        replicas.forEach(replica -> shares.put(replica, byName.getOrDefault(replica.name, Share.NONE)));
        shares.values().removeIf(share -> share == Share.NONE);
        return shares;
    }

    private void add(long now, Scope scope, Map<ReplicaTracker, Share> members) {
        List<GpuTracker> assigned = members.keySet().stream()
                .flatMap(replica -> fleet.gpusOf(replica).gpus().stream())
                .distinct()
                .toList();
        List<GpuTracker> gpus = assigned.isEmpty() && scope.equals(Scope.FLEET) ? fleet.gpus() : assigned;
        if (members.isEmpty()
                && gpus.stream()
                        .allMatch(gpu -> gpu.target.stored().isPresent()
                                && gpu.whyNoValues().isPresent())) {
            return;
        }
        Optional<Exposure> withoutGpus = gpus.isEmpty()
                ? Optional.of(fleet.gpusOf(members.keySet().iterator().next()).exposure())
                : Optional.empty();
        double silentGpus = silent(scope).stream()
                .mapToDouble(replica -> replica.latest().value(Signal.GPU_COUNT))
                .sum();
        Site site = fleet.site();
        groups.computeIfAbsent(
                        scope, unused -> new GroupSeries(new Timeline(site.window(), true, Timeline.LONGEST), this::of))
                .tick(now, site.interval().toMillis() / 1000.0, members, silentGpus, gpus, withoutGpus);
    }

    /** A large fleet's first scrapes take a few ticks to come in, and totals of a part of it would show a false rise. */
    private boolean isGathering(long now) {
        firstTick = OptionalLong.of(firstTick.orElse(now));
        if (!fleet.isLarge() || Math.abs(now - firstTick.getAsLong()) > GATHERING_MILLIS) {
            return false;
        }
        long once = fleet.targets().stream()
                .filter(target -> target.attempts() >= 1)
                .count();
        long twice = fleet.targets().stream()
                .filter(target -> target.attempts() >= 2)
                .count();
        return (twice > 0 ? twice : once) < 0.9 * fleet.targets().size();
    }
}

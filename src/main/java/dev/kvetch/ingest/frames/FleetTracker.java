package dev.kvetch.ingest.frames;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.observation.Observation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Everything that is being watched, from raw scrapes to frames. It reads no clock, and belongs to one thread. */
public final class FleetTracker {
    private static final int LARGE = 50;
    private static final long LARGE_TIE_MILLIS = 500;

    private final LayoutCache shared;

    private final Map<String, TargetTracker> targets = new LinkedHashMap<>();

    private Site site;
    private Duration step = Duration.ZERO;
    private GpuAssignment assignment = new GpuAssignment(List.of(), List.of());
    private boolean tiesAreOld;
    private long tiedAt;

    /** What one scrape brought: a frame for each replica and any events, or the reason why it was of no use. */
    public record Update(
            List<Observation> observations, List<Observation> gpus, List<Event> events, Optional<Problem> problem) {
        /** The scrape was doubtful, so all stays as the one before left it. */
        public boolean leftOut() {
            return problem.isEmpty() && observations.isEmpty() && gpus.isEmpty();
        }
    }

    public FleetTracker(Profiles profiles, Site site) {

        this.shared = new LayoutCache(profiles);

        this.site = site;
        configure(site);
    }

    /** Targets that stay in the site keep their past. */
    public void configure(Site newSite) {
        site = newSite;
        Map<String, TargetTracker> known = new HashMap<>(targets);
        targets.clear();
        for (Target target : site.targets()) {
            targets.computeIfAbsent(target.name(), name -> known.containsKey(name) ? known.get(name) : newTarget(name))
                    .describe(target);
        }

        tiesAreOld = true;
    }

    /** Scrapes that are this far apart are no gap. */
    public void expectStep(Duration every) {
        step = every;
    }

    public Update accept(String source, long time, double seconds, byte[] body) {
        TargetTracker target = targets.computeIfAbsent(source, this::newTarget);
        double longestSpan =
                (step.toMillis() + Math.max(site.window().toMillis(), 3 * target.cadence(Duration.ofMinutes(5))))
                        / 1000.0;
        target.attempted(time, seconds);
        tiesAreOld |= target.read(time, body);
        if (target.problem().isPresent() || target.leavesOut(time, site.window())) {
            return new Update(List.of(), List.of(), List.of(), target.problem());
        }
        // Assigning GPUs visits every replica and GPU, so a large fleet's first scrapes share one pass.
        if (tiesAreOld && (!isLarge() || Math.abs(time - tiedAt) >= LARGE_TIE_MILLIS)) {
            tiedAt = time;
            reassignGpus();
        }
        List<Event> events = new ArrayList<>();
        target.gpus().forEach(gpu -> events.addAll(gpu.advance(time, target.series(), site.window(), longestSpan)));
        List<Observation> observations = new ArrayList<>();
        for (ReplicaTracker replica : target.replicas()) {
            if (target.isCurrent(replica)) {
                Observation observation = replica.advance(time, target.series(), longestSpan, assignment.of(replica));
                observations.add(observation);
                if (observation.frame().restarted()) {
                    target.series().forgetDeparted();
                    events.add(new Event(time, replica.name, Event.Kind.RESTART, "Restarted"));
                }
                events.addAll(observation.changes());
            }
        }
        return new Update(
                observations,
                target.gpus().stream()
                        .filter(gpu -> gpu.whyNoValues().isEmpty())
                        .map(GpuTracker::observation)
                        .toList(),
                events,
                Optional.empty());
    }

    /** @param engine the id of the profile that the server was recognised by all the same, or empty */
    public Update fail(String source, long time, double seconds, Problem problem, String engine) {
        TargetTracker target = targets.computeIfAbsent(source, this::newTarget);
        target.attempted(time, seconds);
        target.fail(problem, engine);
        return new Update(List.of(), List.of(), List.of(), target.problem());
    }

    /** A discovery target has answered, so it must not be listed as a replica that is still silent. */
    public void found(String source, String kind, int count) {
        targets.computeIfAbsent(source, this::newTarget).found(kind, count);
    }

    /** @param forgetPast whether to forget its past too */
    public void sourceChanged(String source, boolean forgetPast) {
        TargetTracker target = targets.get(source);
        if (target != null) {
            target.sourceChanged(forgetPast);
            tiesAreOld = true;
        }
    }

    /** A frame from history has shown that the target answered. */
    public void answered(String source) {
        Optional.ofNullable(targets.get(source)).ifPresent(TargetTracker::recover);
    }

    /** The clock has jumped. */
    public void interrupt() {
        replicas().forEach(ReplicaTracker::interrupt);
    }

    /** Call it once an interval. It notices overdue targets. */
    public void tick(long now) {
        Set<String> failingFinders = site.targets().stream()
                .filter(target -> target.discovery().isPresent()
                        && Optional.ofNullable(targets.get(target.name()))
                                .flatMap(TargetTracker::problem)
                                .filter(problem -> problem.kind() != Problem.Kind.NO_METRICS)
                                .isPresent())
                .map(Target::page)
                .collect(Collectors.toSet());
        targets.values().forEach(target -> target.checkOverdue(now, site.interval(), failingFinders::contains));
    }

    /** The names of the replicas behind a target; the target's own while it has none. */
    public List<String> replicasAt(String source) {
        TargetTracker target = targets.get(source);
        return target == null || target.replicas().isEmpty()
                ? List.of(source)
                : target.replicas().stream().map(replica -> replica.name).toList();
    }

    /** Whether the replica's address has turned out to balance over several, so that its "restarts" were none. */
    public boolean isBalanced(String source, String replica) {
        TargetTracker target = targets.get(source);
        return target != null && target.replicas().stream().anyMatch(one -> one.balanced() && one.name.equals(replica));
    }

    /** Why a replica gives nothing although its target answers, when it did not leave on purpose. */
    public Optional<Problem> whyLost(String source, String replica) {
        return Stream.ofNullable(targets.get(source))
                .flatMap(target -> target.replicas().stream()
                        .filter(one -> one.name.equals(replica))
                        .flatMap(one -> target.whyLost(one.model()).stream()))
                .findFirst();
    }

    /** The name of every target and every replica. */
    public Set<String> sources() {
        return Stream.concat(targets.keySet().stream(), replicas().stream().map(replica -> replica.name))
                .collect(Collectors.toSet());
    }

    public boolean isExporter(String source) {
        TargetTracker target = targets.get(source);
        return target != null && target.replicas().isEmpty() && !target.gpus().isEmpty();
    }

    public boolean allFailing() {
        return targets.size() > 1
                && targets.values().stream()
                        .allMatch(target -> target.problem()
                                .filter(problem -> problem.kind() == Problem.Kind.UNREACHABLE)
                                .isPresent());
    }

    /** A large fleet shares work that a small one does for each replica. */
    public boolean isLarge() {
        return targets.size() > LARGE;
    }

    /** The replicas that the target's latest scrape held. */
    public List<ReplicaTracker> currentAt(String source) {
        TargetTracker target = targets.get(source);
        return target == null
                ? List.of()
                : target.replicas().stream().filter(target::isCurrent).toList();
    }

    public Site site() {
        return site;
    }

    public Collection<TargetTracker> targets() {
        return targets.values();
    }

    public List<ReplicaTracker> replicas() {
        return targets.values().stream()
                .flatMap(target -> target.replicas().stream())
                .toList();
    }

    /** A card that two exporters report counts once, from the one that says the most. */
    public List<GpuTracker> gpus() {
        Map<String, GpuTracker> byId = new LinkedHashMap<>();
        for (TargetTracker target : targets.values()) {
            for (GpuTracker gpu : target.gpus()) {
                String id = gpu.device().card().length() > 8
                        ? gpu.device().id()
                        : target.name + "/" + gpu.device().id();
                byId.merge(id, gpu, (a, b) -> b.signals() > a.signals() ? b : a);
            }
        }
        return List.copyOf(byId.values());
    }

    public GpuAssignment.Assigned gpusOf(ReplicaTracker replica) {
        if (tiesAreOld) {
            reassignGpus();
        }
        return assignment.of(replica);
    }

    private void reassignGpus() {
        assignment = new GpuAssignment(replicas(), gpus());
        tiesAreOld = false;
    }

    private TargetTracker newTarget(String name) {
        return new TargetTracker(name, shared);
    }

    /** Each of the {@link #sources}, with an empty text for one that has named no model. */
    public Map<String, String> modelsBySource() {
        Map<String, String> models = new HashMap<>();
        sources().forEach(source -> models.put(source, ""));
        replicas().forEach(replica -> models.put(replica.name, replica.model()));
        return models;
    }
}

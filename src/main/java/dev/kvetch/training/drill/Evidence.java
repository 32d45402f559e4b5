package dev.kvetch.training.drill;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.run.Replay;
import dev.kvetch.sim.Scenario;
import dev.kvetch.training.fleet.VirtualWatch;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a drill's screens hold, and what Kvetch makes of it.
 *
 * @param incidents each at its worst, the worst first
 * @param before the fleet as it was before the trouble
 * @param then the fleet in the trouble
 * @param culprit the replica to compare with its own past; empty for the whole fleet
 */
public record Evidence(List<Incident> incidents, Snapshot before, Snapshot then, Optional<String> culprit) {
    /** Kvetch's verdict counts if it comes this soon after the pupil is called. */
    private static final double VERDICT_SECONDS = 120;

    private static final Duration RANGE = Duration.ofMinutes(5);
    private static final long LEAD_MILLIS = 60_000;
    /** A figure has moved when it has changed by this factor. */
    private static final double MOVED = 1.3;

    private static final int MOST_LINKS = 4;

    static Evidence of(Trials trials, Profiles profiles) {
        Scenario scenario = trials.setup.scenario();
        VirtualWatch watch = new VirtualWatch(trials.setup, profiles);
        Snapshot before =
                watch.until(Math.floor(scenario.firstFault().orElse(0)) - 1).snapshot(Scope.FLEET);
        Snapshot then = watch.until(trials.setup.joinAt()).snapshot(Scope.FLEET);
        return new Evidence(
                worstFirst(watch.until(trials.setup.joinAt() + VERDICT_SECONDS).incidents()),
                before,
                then,
                Optional.of(scenario.replicaName(trials.culprit()))
                        .filter(any -> scenario.faults().stream()
                                .anyMatch(fault -> fault.replica().isPresent())));
    }

    static Evidence of(Replay replay) {
        List<Incident> incidents = worstFirst(replay.incidents());
        Span span = replay.span();
        Optional<Incident> worst = incidents.stream().findFirst().filter(Evidence::hurts);
        long height = worst.map(incident -> incident.as(
                                0,
                                OptionalLong.of(
                                        Math.min(span.to(), incident.closed().orElse(span.to()))))
                        .height())
                .orElse(span.to());
        long calm = Math.min(
                height,
                Math.max(
                        span.from() + LEAD_MILLIS / 2,
                        worst.map(Incident::opened).orElse(span.from()) - LEAD_MILLIS));
        LongFunction<Snapshot> at = time -> replay.history().at(Scope.FLEET, Span.ending(time, RANGE), time);
        Snapshot then = at.apply(height);
        return new Evidence(
                incidents,
                at.apply(calm),
                then,
                worst.filter(incident -> incident.sources().size() == 1)
                        .map(Incident::source)
                        .filter(name -> then.replica(name).isPresent()));
    }

    private static List<Incident> worstFirst(List<Incident> incidents) {
        return incidents.stream()
                .sorted(Comparator.comparing(Incident::severity).reversed().thenComparingLong(Incident::opened))
                .toList();
    }

    private static boolean hurts(Incident incident) {
        return incident.severity() != Severity.INFO;
    }

    /** Those that would have paged somebody. */
    public List<Incident> alarms() {
        return incidents.stream().filter(Evidence::hurts).toList();
    }

    /** The causes of the worst alarm. */
    Set<Cause> verdict() {
        return alarms().stream().limit(1).flatMap(Evidence::causes).collect(Collectors.toCollection(TreeSet::new));
    }

    /** Every cause that Kvetch names as a root. */
    Set<Cause> named() {
        return incidents.stream().flatMap(Evidence::causes).collect(Collectors.toCollection(TreeSet::new));
    }

    static Stream<Cause> causes(Incident incident) {
        return Stream.of(
                        Stream.of(incident.cause()),
                        incident.explanation().also().stream(),
                        incident.explanation().story().stream()
                                .flatMap(fact -> fact instanceof Fact.SecondCause second
                                        ? Stream.of(second.cause())
                                        : Stream.empty()))
                .flatMap(Function.identity());
    }

    /** The figures that moved in the incidents of these causes, in order of onset. */
    public List<String> links(Set<Cause> causes) {
        return incidents.stream()
                .filter(incident -> causes(incident).anyMatch(causes::contains))
                .limit(causes.size())
                .flatMap(incident -> incident.explanation().byOnset().stream()
                        .limit(MOST_LINKS / causes.size())
                        .map(link -> where(link) + IncidentWording.link(link, IncidentWording.Tense.PAST) + "."))
                .toList();
    }

    private String where(Explanation.Link link) {
        return then.replicas().size() > 1 && link.worst().isPlaced()
                ? link.worst().part() + ": "
                : "";
    }

    /** Such as "on vllm-1, “GPU clock” went from 2.5 GHz to 1 GHz". Empty when either figure is unknown. */
    Optional<String> course(Kpi kpi) {
        if (!Double.isFinite(
                readings(before).get(kpi).figure() + readings(then).get(kpi).figure())) {
            return Optional.empty();
        }
        String earlier = readings(before).format(kpi, Stat.MEAN);
        String later = readings(then).format(kpi, Stat.MEAN);
        return Optional.of(measured().map(name -> "on " + name + ", ").orElse("") + "“" + kpi.label() + "”"
                + (earlier.equals(later) ? " stayed at " : " went from " + earlier + " to ") + later);
    }

    boolean moved(Signs.Sign sign) {
        double ratio = readings(then).get(sign.kpi()).figure()
                / readings(before).get(sign.kpi()).figure();
        return (sign.rises() ? ratio : 1 / ratio) > MOVED;
    }

    /** A replica that is down has no figures, so the fleet's stand in. */
    private Optional<String> measured() {
        return culprit.filter(name -> then.replica(name)
                .filter(replica -> replica.problem().isEmpty())
                .isPresent());
    }

    Readings readings(Snapshot snapshot) {
        return measured()
                .flatMap(snapshot::replica)
                .map(ReplicaStatus::readings)
                .orElseGet(() -> snapshot.focus().orElseThrow().now());
    }
}

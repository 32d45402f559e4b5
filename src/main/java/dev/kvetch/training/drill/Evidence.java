package dev.kvetch.training.drill;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.incident.Details;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Role;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.view.IncidentView;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.run.Replay;
import dev.kvetch.sim.Scenario;
import dev.kvetch.training.fleet.VirtualWatch;
import java.time.Duration;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Predicate;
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

    /** A share that rises is a limit only when it is this high. */
    private static final double FULL = 0.8;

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

    private static Stream<Cause> causes(Incident incident) {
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

    boolean rose(Kpi kpi) {
        return readings(then).get(kpi).figure()
                > MOVED * readings(before).get(kpi).figure();
    }

    /** Why a cause that the pupil named is not the answer. */
    String against(Cause named, Set<Cause> truth) {
        String name = "“" + named.label() + "”";
        for (Incident incident : alarms()) {
            if (causes(incident).noneMatch(truth::contains)) {
                continue;
            }
            Optional<Details.Effect> effect = incident.details().effects().stream()
                    .filter(one -> one.cause() == named)
                    .findFirst();
            if (effect.isPresent()) {
                return name + " is real on " + effect.get().source() + ", but it follows from “"
                        + incident.cause().label() + "” on " + incident.source() + ".";
            }
            for (IncidentView.OtherCause other :
                    IncidentView.of(incident, IncidentWording.Tense.PAST).ruledOut()) {
                if (other.cause() == named) {
                    boolean held = incident.explanation().ruledOut().stream()
                            .anyMatch(note -> note.cause() == named && note.reason() instanceof Fact.Held);
                    return name + " does not fit " + incident.source() + ": " + other.reason()
                            + (held ? ". That is no clear rise." : ".");
                }
            }
        }
        String harmless = truth.isEmpty() ? "that did no harm" : "that is not the root";
        return Signs.of(named)
                .filter(any -> named != Cause.ROUTING_SKEW)
                .map(sign -> bySign(name, sign, harmless))
                .orElseGet(() -> byRecord(name, named, harmless));
    }

    private String bySign(String name, Signs.Sign sign, String harmless) {
        Optional<String> course = course(sign.kpi());
        if (course.isEmpty()) {
            return name + " would show in “" + sign.kpi().label() + "”, and there is no such figure here.";
        }
        if (sign.rises()
                && sign.kpi().unit() == Unit.RATIO
                && readings(then).get(sign.kpi()).figure() < FULL) {
            return name + " would bring this figure near 100%, but " + course.get() + ".";
        }
        double ratio = readings(then).get(sign.kpi()).figure()
                / readings(before).get(sign.kpi()).figure();
        boolean moved = (sign.rises() ? ratio : 1 / ratio) > MOVED;
        return moved
                ? name + " is a fair guess, since " + course.get() + ". But " + harmless + "."
                : name + " would show as a clear " + direction(sign) + ", but " + course.get() + ".";
    }

    private static String direction(Signs.Sign sign) {
        return sign.rises() ? "rise" : "fall";
    }

    private String byRecord(String name, Cause named, String harmless) {
        Predicate<Event.Kind> recorded = kind -> then.events().stream().anyMatch(event -> event.kind() == kind);
        boolean seen = switch (named) {
            case SETTING -> recorded.test(Event.Kind.SETTING);
            case RESTART -> recorded.test(Event.Kind.RESTART);
            case UNREACHABLE ->
                then.replicas().stream().anyMatch(replica -> replica.problem().isPresent() && !replica.isProxy());
            default -> false;
        };
        if (seen) {
            return name + " is on record, but " + harmless + ".";
        }
        return name
                + switch (named) {
                    case SETTING, RESTART -> " leaves a mark on the charts, and there is none.";
                    case UNREACHABLE -> " does not fit: every replica was answering.";
                    case ROUTING_SKEW -> " gives one replica far more requests than its peers. " + shares();
                    case GATEWAY ->
                        alarms().isEmpty()
                                ? " needs a probe that is slower through the gateway than straight to a replica."
                                : " cannot be seen in the engines' own figures, and this trouble can.";
                    default -> " is for when users are hurt and no known cause fits.";
                };
    }

    private String shares() {
        DoubleSummaryStatistics rates = then.replicas().stream()
                .filter(replica -> replica.placement().role() != Role.ROUTER)
                .mapToDouble(replica -> replica.readings().get(Kpi.ARRIVAL_RATE).figure())
                .filter(Double::isFinite)
                .summaryStatistics();
        return rates.getCount() < 2
                ? "Here no two replicas were serving."
                : "Here they got from " + Unit.PER_SECOND.format(rates.getMin()) + " to "
                        + Unit.PER_SECOND.format(rates.getMax()) + " each.";
    }

    /** A replica that is down has no figures, so the fleet's stand in. */
    private Optional<String> measured() {
        return culprit.filter(name -> then.replica(name)
                .filter(replica -> replica.problem().isEmpty())
                .isPresent());
    }

    private Readings readings(Snapshot snapshot) {
        return measured()
                .flatMap(snapshot::replica)
                .map(ReplicaStatus::readings)
                .orElseGet(() -> snapshot.focus().orElseThrow().now());
    }
}

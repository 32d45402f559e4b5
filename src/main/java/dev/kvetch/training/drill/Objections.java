package dev.kvetch.training.drill;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.incident.Details;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.topology.Role;
import dev.kvetch.present.view.IncidentView;
import dev.kvetch.present.wording.IncidentWording;
import java.util.DoubleSummaryStatistics;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** What a drill's evidence holds against the causes that are not its answer. */
record Objections(Evidence evidence, Set<Cause> truth) {
    /** A share that rises is a limit only when it is this high. */
    private static final double FULL = 0.8;

    /** Why a cause that the pupil named is not the answer. */
    String against(Cause named) {
        String name = "“" + named.label() + "”";
        for (Incident incident : evidence.alarms()) {
            if (Evidence.causes(incident).noneMatch(truth::contains)) {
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
        Optional<String> course = evidence.course(sign.kpi());
        if (course.isEmpty()) {
            return name + " would show in “" + sign.kpi().label() + "”, and there is no such figure here.";
        }
        if (sign.rises()
                && sign.kpi().unit() == Unit.RATIO
                && evidence.readings(evidence.then()).get(sign.kpi()).figure() < FULL) {
            return name + " would bring this figure near 100%, but " + course.get() + ".";
        }
        return evidence.moved(sign)
                ? name + " is a fair guess, since " + course.get() + ". But " + harmless + "."
                : name + " would show as a clear " + direction(sign) + ", but " + course.get() + ".";
    }

    private static String direction(Signs.Sign sign) {
        return sign.rises() ? "rise" : "fall";
    }

    private String byRecord(String name, Cause named, String harmless) {
        Predicate<Event.Kind> recorded =
                kind -> evidence.then().events().stream().anyMatch(event -> event.kind() == kind);
        boolean seen = switch (named) {
            case SETTING -> recorded.test(Event.Kind.SETTING);
            case RESTART -> recorded.test(Event.Kind.RESTART);
            case UNREACHABLE ->
                evidence.then().replicas().stream()
                        .anyMatch(replica -> replica.problem().isPresent() && !replica.isProxy());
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
                        evidence.alarms().isEmpty()
                                ? " needs a probe that is slower through the gateway than straight to a replica."
                                : " cannot be seen in the engines' own figures, and this trouble can.";
                    default -> " is for when users are hurt and no known cause fits.";
                };
    }

    private String shares() {
        DoubleSummaryStatistics rates = evidence.then().replicas().stream()
                .filter(replica -> replica.placement().role() != Role.ROUTER)
                .mapToDouble(replica -> replica.readings().get(Kpi.ARRIVAL_RATE).figure())
                .filter(Double::isFinite)
                .summaryStatistics();
        return rates.getCount() < 2
                ? "Here no two replicas were serving."
                : "Here they got from " + Unit.PER_SECOND.format(rates.getMin()) + " to "
                        + Unit.PER_SECOND.format(rates.getMax()) + " each.";
    }
}

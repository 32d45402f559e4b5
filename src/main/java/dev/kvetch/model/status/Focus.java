package dev.kvetch.model.status;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Deployment;
import dev.kvetch.model.topology.Role;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.model.topology.Share;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * The figures of the scope that the console is looking at.
 *
 * @param trend readings over the span, oldest first; a gap holds missing ones
 * @param members the replicas in the scope
 * @param models the present figures of each named model of the fleet, whatever the scope
 * @param gpuAge seconds since the oldest of its GPU values was refreshed
 * @param loading whether history has yet to give the trend
 */
public record Focus(
        Scope scope,
        Span span,
        Readings now,
        List<Readings> trend,
        List<ReplicaStatus> members,
        OptionalDouble gpuAge,
        Optional<Overlay> overlay,
        List<Remark> remarks,
        Map<String, Readings> models,
        boolean loading) {
    public Focus(
            Scope scope,
            Span span,
            Readings now,
            List<Readings> trend,
            List<ReplicaStatus> members,
            OptionalDouble gpuAge) {
        this(scope, span, now, trend, members, gpuAge, Optional.empty(), List.of(), Map.of(), false);
    }

    /** Another time's trend, to be drawn {@code shift} milliseconds later than it was. */
    public record Overlay(String label, long shift, List<Readings> trend) {}

    public Focus with(Span newSpan, List<Readings> newTrend, Optional<Overlay> other) {
        return new Focus(scope, newSpan, now, newTrend, members, gpuAge, other, remarks, models, loading);
    }

    public Focus withRemarks(List<Remark> found) {
        return new Focus(scope, span, now, trend, members, gpuAge, overlay, found, models, loading);
    }

    public Focus whileLoading(boolean waiting) {
        return new Focus(scope, span, now, trend, members, gpuAge, overlay, remarks, models, waiting);
    }

    public Focus withModels(Map<String, Readings> figures) {
        return new Focus(scope, span, now, trend, members, gpuAge, overlay, remarks, figures, loading);
    }

    /** Whether its members serve several models, whose latencies mean nothing when they are put together. */
    public boolean mixesModels() {
        return modelsOf(members).size() > 1;
    }

    /** In order of name. A name that only a router gives may be an alias. */
    public static List<String> modelsOf(List<ReplicaStatus> replicas) {
        List<ReplicaStatus> named =
                replicas.stream().filter(replica -> !replica.model().isEmpty()).toList();
        boolean anyEngine =
                named.stream().anyMatch(replica -> replica.placement().role() != Role.ROUTER);
        return named.stream()
                .filter(replica -> !anyEngine || replica.placement().role() != Role.ROUTER)
                .map(ReplicaStatus::model)
                .distinct()
                .sorted(Text.NAME_ORDER)
                .toList();
    }

    /** Why there is no figure, in words. The few replicas that are read in full do not speak for a summarised fleet. */
    public String whyNot(Kpi kpi, Reading.Missing missing) {
        return kpi.group() != Kpi.Group.GPU && members.stream().anyMatch(member -> member.isUnread(kpi))
                ? ReplicaStatus.UNREAD
                : missing.reason().words();
    }

    /** Such as "11 of 12" when only some members count towards the KPI; empty when all do, or none. Where the others are only summarised, those that count are no fair sample, and it says so. */
    public Optional<String> partial(Kpi kpi) {
        // Working out who is expected costs far more, and a large fleet asks at each snapshot.
        long any = members.stream().filter(member -> gives(member, kpi)).count();
        if (any == 0 || any == members.size()) {
            return Optional.empty();
        }
        Map<String, Share> shares = new Deployment(members.stream()
                        .flatMap(member -> member.part().stream())
                        .toList())
                .shares(scope);
        List<ReplicaStatus> engines = members.stream()
                .filter(member -> isExpected(member, shares.getOrDefault(member.name(), Share.WHOLE), kpi))
                .toList();
        long giving = engines.stream().filter(member -> gives(member, kpi)).count();
        if (giving == 0 || giving == engines.size()) {
            return Optional.empty();
        }
        return Optional.of((engines.stream().anyMatch(member -> member.isUnread(kpi)) ? "worst " : "") + giving + " of "
                + engines.size());
    }

    private boolean gives(ReplicaStatus member, Kpi kpi) {
        Reading own = member.readings().get(kpi);
        return own instanceof Reading.Missing missing
                ? missing.reason() == Reading.Reason.NO_REQUESTS
                : !(own instanceof Reading.Mean && now.get(kpi) instanceof Reading.Spread);
    }

    /** Whether the KPI is incomplete without the member. A router adds to the engines' figures only if it has a queue. */
    private static boolean isExpected(ReplicaStatus member, Share share, Kpi kpi) {
        if (member.part().isEmpty()) {
            // It has given no metrics. A server that is known all the same has none to give, such as a gateway.
            return !member.isProxy()
                    && (!member.engine().equals(ReplicaStatus.UNKNOWN_ENGINE)
                            || member.engineName().isEmpty());
        }
        return share != Share.ROUTER && kpi.usualFormula().inputs().stream().allMatch(share::counts);
    }
}

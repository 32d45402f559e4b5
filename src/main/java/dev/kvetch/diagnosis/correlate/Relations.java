package dev.kvetch.diagnosis.correlate;

import dev.kvetch.diagnosis.threshold.Delays;
import dev.kvetch.diagnosis.threshold.FleetLimits;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.topology.Role;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Stream;

/** Which sources belong in one incident, and which of them is the root. */
final class Relations {

    /** Each of these is a fault of one machine, however many have it. */
    private static final Set<Cause> OF_A_MACHINE =
            EnumSet.of(Cause.SLOW_DEVICE, Cause.HOST_BOUND, Cause.STALL, Cause.FRONT_END, Cause.KV_LEAK);

    /** These come with the traffic, which a pool shares. */
    private static final Set<Cause> OF_THE_TRAFFIC = EnumSet.of(
            Cause.LOAD,
            Cause.LONG_PROMPTS,
            Cause.LONG_ANSWERS,
            Cause.KV_PRESSURE,
            Cause.CACHE_MISS,
            Cause.PREFILL_STALL,
            Cause.BANDWIDTH,
            Cause.SPEC_DECODE,
            Cause.ROUTING_SKEW,
            Cause.ADAPTER_SLOTS,
            Cause.UNEXPLAINED);

    /** A replica with one of these serves less or not at all, so its peers get its traffic. */
    private static final Set<Cause> SERVES_LESS = EnumSet.of(
            Cause.UNREACHABLE,
            Cause.RESTART,
            Cause.SETTING,
            Cause.SLOW_DEVICE,
            Cause.HOST_BOUND,
            Cause.STALL,
            Cause.FRONT_END,
            Cause.KV_LEAK);

    /** How more traffic looks on the replica that gets it. It includes prompts that were cached elsewhere. */
    private static final Set<Cause> TAKES_MORE =
            EnumSet.of(Cause.LOAD, Cause.ROUTING_SKEW, Cause.KV_PRESSURE, Cause.CACHE_MISS, Cause.UNEXPLAINED);

    /** How a request that waits for the other node of its pair looks. */
    private static final Set<Cause> WAITS_FOR_PAIR = EnumSet.of(Cause.KV_TRANSFER, Cause.UNEXPLAINED);

    private Relations() {}

    static boolean related(Member one, Member other) {
        return alike(one, other) || explains(one, other) || explains(other, one);
    }

    static boolean explains(Member root, Member effect) {
        long later = effect.since() - root.since();
        if (root.cause() == effect.cause()
                || root.cause() == Cause.UNEXPLAINED
                || !root.alarms()
                || root.replica().isEmpty()
                || effect.replica().isEmpty()
                || later < -Delays.ROOT_LAG_MILLIS
                || later > FleetLimits.EFFECT_ONSET_MILLIS) {
            return false;
        }
        if (inOnePool(root, effect)) {
            return (SERVES_LESS.contains(root.cause()) && TAKES_MORE.contains(effect.cause()))
                    || (root.cause() == Cause.ROUTING_SKEW && effect.cause() == Cause.LOAD);
        }
        if (!serveOneModel(root, effect) || root.role() == effect.role() || root.role() == Role.ROUTER) {
            return false;
        }
        return switch (effect.role()) {
            case ROUTER -> !effect.isEnding();
            case DECODE -> WAITS_FOR_PAIR.contains(effect.cause());
            // It holds the KV cache of each request until a decode node has fetched it.
            case PREFILL -> WAITS_FOR_PAIR.contains(effect.cause()) || effect.cause() == Cause.KV_PRESSURE;
            case BOTH -> false;
        };
    }

    private static boolean alike(Member one, Member other) {
        long apart = Math.abs(one.since() - other.since());
        if (one.cause() != other.cause()) {
            return OF_THE_TRAFFIC.contains(one.cause())
                    && OF_THE_TRAFFIC.contains(other.cause())
                    && serveOneModel(one, other);
        }
        if (one.sharedFailure().isPresent() && one.sharedFailure().equals(other.sharedFailure())) {
            return true;
        }
        boolean oneHost =
                one.host().isPresent() && one.host().equals(other.host()) && apart <= FleetLimits.SHARED_ONSET_MILLIS;
        if (one.isEnding()) {
            return one.alarms() == other.alarms()
                    && cutOff(one) == cutOff(other)
                    && (oneHost || serveOneModel(one, other));
        }
        if (OF_A_MACHINE.contains(one.cause())) {
            return oneHost || (serveOneModel(one, other) && apart <= FleetLimits.SAME_MOMENT_MILLIS);
        }
        return serveOneModel(one, other);
    }

    static boolean mayLieInHost(Member member) {
        return member.isEnding() || OF_A_MACHINE.contains(member.cause());
    }

    /** Whether the fault lies between Kvetch and the target, which may be healthy. */
    static boolean cutOff(Member member) {
        return member.sharedFailure()
                .filter(problem -> problem.kind() != Problem.Kind.UNREACHABLE)
                .isPresent();
    }

    private static boolean inOnePool(Member one, Member other) {
        return !cutOff(one)
                && one.replica().isPresent()
                && other.replica().filter(one.replica().get()::sharesPoolWith).isPresent();
    }

    /** A router that names no model may stand before any. */
    static boolean serveOneModel(Member one, Member other) {
        if (one.replica().isEmpty() || other.replica().isEmpty()) {
            return false;
        }
        return (!one.model().isEmpty() && one.model().equals(other.model()))
                || Stream.of(one, other)
                        .anyMatch(member ->
                                member.role() == Role.ROUTER && member.model().isEmpty());
    }
}

package dev.kvetch.training.drill;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.sim.Remedy;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a teacher knows of each cause before any run. */
final class Signs {
    /** The figure in which a cause shows first, and which way that goes. */
    record Sign(Kpi kpi, boolean rises) {}

    private Signs() {}

    /** Empty for a cause that no one figure shows. */
    static Optional<Sign> of(Cause cause) {
        return Optional.ofNullable(
                switch (cause) {
                    case LOAD, ROUTING_SKEW -> new Sign(Kpi.ARRIVAL_RATE, true);
                    case LONG_PROMPTS -> new Sign(Kpi.PROMPT_LENGTH, true);
                    case KV_PRESSURE, KV_LEAK -> new Sign(Kpi.KV_USAGE, true);
                    case LONG_ANSWERS -> new Sign(Kpi.OUTPUT_LENGTH, true);
                    case KV_TRANSFER -> new Sign(Kpi.KV_TRANSFER_TIME, true);
                    case ADAPTER_SLOTS -> new Sign(Kpi.ADAPTERS, true);
                    case FRONT_END -> new Sign(Kpi.FRONT_END_CPU, true);
                    case CACHE_MISS -> new Sign(Kpi.PREFIX_HIT_RATE, false);
                    case PREFILL_STALL -> new Sign(Kpi.PREFILL_TIME, true);
                    case BANDWIDTH -> new Sign(Kpi.GPU_BANDWIDTH, true);
                    case SPEC_DECODE -> new Sign(Kpi.SPEC_ACCEPTANCE, false);
                    case SLOW_DEVICE -> new Sign(Kpi.GPU_CLOCK, false);
                    case HOST_BOUND -> new Sign(Kpi.GPU_UTIL, false);
                    case STALL -> new Sign(Kpi.OUTPUT_TOKENS, false);
                    case ERRORS -> new Sign(Kpi.ERRORS, true);
                    case SETTING, RESTART, GATEWAY, UNREACHABLE, UNEXPLAINED -> null;
                });
    }

    /** The usual ones, best first. None means that waiting is right, or that no remedy is known. */
    static List<Remedy> remedies(Cause cause) {
        return switch (cause) {
            case LOAD -> List.of(Remedy.RAISE_BATCH_CAP, Remedy.ADD_REPLICA);
            case LONG_PROMPTS -> List.of(Remedy.CAP_PROMPTS);
            case KV_PRESSURE -> List.of(Remedy.MORE_KV, Remedy.QUANTISE_KV, Remedy.ADD_REPLICA);
            case CACHE_MISS -> List.of(Remedy.SHARE_PREFIXES);
            case PREFILL_STALL -> List.of(Remedy.CHUNKED_PREFILL, Remedy.CAP_PROMPTS);
            case BANDWIDTH -> List.of(Remedy.CAP_PROMPTS, Remedy.QUANTISE_KV, Remedy.ADD_REPLICA);
            case SPEC_DECODE -> List.of(Remedy.SPECULATION_OFF);
            case SLOW_DEVICE -> List.of(Remedy.DRAIN);
            case HOST_BOUND -> List.of(Remedy.MORE_CPU, Remedy.DRAIN);
            case STALL, ERRORS, UNREACHABLE, KV_LEAK -> List.of(Remedy.RESTART);
            case ROUTING_SKEW -> List.of(Remedy.EVEN_ROUTING);
            case GATEWAY -> List.of(Remedy.FIX_GATEWAY);
            case LONG_ANSWERS -> List.of(Remedy.CAP_ANSWERS, Remedy.RAISE_BATCH_CAP);
            case KV_TRANSFER -> List.of(Remedy.FIX_LINK);
            case ADAPTER_SLOTS -> List.of(Remedy.MORE_SLOTS);
            case FRONT_END -> List.of(Remedy.MORE_CPU, Remedy.ADD_REPLICA);
            case SETTING -> List.of(Remedy.ROLL_BACK);
            case RESTART, UNEXPLAINED -> List.of();
        };
    }

    static List<Remedy> remedies(Set<Cause> causes) {
        return causes.stream()
                .flatMap(cause -> remedies(cause).stream())
                .distinct()
                .toList();
    }

    /** Both begin with longer answers, and differ only in what then runs out: the KV cache, or the places in the batch. */
    static boolean areAkin(Cause one, Cause other) {
        return EnumSet.of(one, other).equals(EnumSet.of(Cause.KV_PRESSURE, Cause.LONG_ANSWERS));
    }
}

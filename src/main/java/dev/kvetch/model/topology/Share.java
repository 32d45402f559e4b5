package dev.kvetch.model.topology;

import dev.kvetch.model.metric.Signal;

/** Which of a replica's figures go into a total, so that a request counts once. */
public enum Share {
    WHOLE,
    /** A decode node beside its prefill nodes. It reports the tokens that were sent to it as cache hits. */
    DECODE,
    /** A prefill node that hands a request on when it is done. Its queue comes before the decode node's. */
    PREFILL,
    /** A prefill node whose requests wait on the decode node meanwhile, and are counted there. */
    PREFILL_IN_PARALLEL,
    /** A router before engines that are watched too. They never see what it holds back or refuses. */
    ROUTER,
    NONE;

    /** Whether its requests and tokens count. The latencies of the others count only where they are the longer ones. */
    public boolean countsRequests() {
        return this == WHOLE || this == DECODE;
    }

    public boolean counts(Signal signal) {
        return switch (this) {
            case WHOLE -> true;
            case DECODE -> !isOfPrefixCache(signal);
            case PREFILL -> isOfResources(signal) || isOfQueue(signal);
            case PREFILL_IN_PARALLEL -> isOfResources(signal);
            case ROUTER -> isOfQueue(signal) || signal == Signal.REJECTIONS;
            case NONE -> false;
        };
    }

    private static boolean isOfQueue(Signal signal) {
        return signal == Signal.WAITING || signal == Signal.QUEUE_AGE;
    }

    private static boolean isOfPrefixCache(Signal signal) {
        return signal == Signal.PREFIX_HITS || signal == Signal.PREFIX_QUERIES || signal == Signal.PREFIX_HIT_RATE;
    }

    private static boolean isOfResources(Signal signal) {
        return switch (signal) {
            case KV_USAGE, KV_CAPACITY, KV_BYTES, PREEMPTIONS -> true;
            default -> signal.ofGpu() || isOfPrefixCache(signal);
        };
    }
}

package dev.kvetch.capacity.predict;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import java.util.Collections;
import java.util.List;

/** What is wrong with a replica itself, from the least to the worst for learning its capacity. With any, its times are no guide. */
public enum Fault {
    NONE,
    /** It only steps slowly, so the batch at which its requests wait is still its cap. */
    SLOW,
    /** Its requests may wait at any batch. */
    BLOCKING;

    public static Fault of(Explanation why) {
        return Collections.max(
                List.of(of(why.cause()), why.also().map(Fault::of).orElse(NONE)));
    }

    private static Fault of(Cause cause) {
        return switch (cause) {
            case SLOW_DEVICE, HOST_BOUND -> SLOW;
            case STALL, FRONT_END, KV_LEAK, KV_TRANSFER, ADAPTER_SLOTS -> BLOCKING;
            default -> NONE;
        };
    }
}

package dev.kvetch.config.site;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.file.Spelling;
import dev.kvetch.model.result.Pairing;
import dev.kvetch.model.result.ProbeSpec;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A run of probes, as the operator asked for it.
 *
 * @param other the replica that a gateway or a suspect is set against
 * @param count the requests on each side
 */
public record ProbePlan(
        Pairing pairing, Target subject, Optional<Target> other, ProbeSpec spec, int count, int concurrency) {
    public static final int MOST_REQUESTS = 100_000;
    public static final int MOST_AT_ONCE = 1024;
    public static final int MOST_SIDE_BY_SIDE = 5;
    /** Every chunk is kept, with its time. */
    private static final long MOST_CHUNKS = 10_000_000;

    public ProbePlan {
        if (pairing.needsSecondTarget()
                && other.filter(second -> !second.address().equals(subject.address()))
                        .isEmpty()) {
            throw new ConfigException("this pair needs a second target, at another address");
        }
        if ((pairing == Pairing.CACHE || pairing == Pairing.FREEZE) && spec.promptTokens() == 0) {
            throw new ConfigException("this pair generates its prompts; give a prompt length instead of a prompt");
        }
        if (pairing == Pairing.FREEZE && count > MOST_AT_ONCE) {
            throw new ConfigException("at most " + MOST_AT_ONCE + " streams can run beside the huge prompt");
        }
        if ((long) count * spec.maxTokens() > MOST_CHUNKS) {
            throw new ConfigException(
                    "a run of probes may ask for 10 million output tokens at most; for more load, use a sweep");
        }
    }

    public static Duration parseTimeout(String text) {
        return Quantities.duration(text, Duration.ofMillis(1), Duration.ofHours(1));
    }

    public static ProbeSpec.Api parseApi(String text) {
        return Spelling.choose(text, "API", List.of(ProbeSpec.Api.values()), ProbeSpec.Api::id);
    }

    /** The requests of all its sides, if none fails. */
    public int total() {
        return switch (pairing) {
            case NONE -> count;
            case FREEZE -> 2 * count + 1;
            default -> 2 * count;
        };
    }

    /** The most requests that one server has in flight. */
    public int mostAtOnce() {
        return switch (pairing) {
            case NONE -> Math.min(count, concurrency);
            case PEER -> Math.min(count, MOST_SIDE_BY_SIDE);
            case FREEZE -> count + 1;
            case GATEWAY, CACHE -> 1;
        };
    }
}

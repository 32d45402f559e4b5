package dev.kvetch.model;

import java.util.List;
import java.util.Locale;

/**
 * A raw quantity in the same terms for every engine. Profiles map series to signals, frames carry them, and KPIs are
 * worked out from them. The ids are the keys under {@code signals} in a profile.
 */
public enum Signal {
    TTFT(Kind.DISTRIBUTION),
    QUEUE_TIME(Kind.DISTRIBUTION),
    PREFILL_TIME(Kind.DISTRIBUTION),
    DECODE_TIME(Kind.DISTRIBUTION),
    ITL(Kind.DISTRIBUTION),
    TPOT(Kind.DISTRIBUTION),
    E2E(Kind.DISTRIBUTION),
    PROMPT_LENGTH(Kind.DISTRIBUTION),
    OUTPUT_LENGTH(Kind.DISTRIBUTION),

    REQUESTS(Kind.COUNTER),
    COMPLETED(Kind.COUNTER),
    TRUNCATED(Kind.COUNTER),
    ABORTED(Kind.COUNTER),
    FAILED(Kind.COUNTER),
    ERRORS(Kind.COUNTER),
    REJECTIONS(Kind.COUNTER),
    PROMPT_TOKENS(Kind.COUNTER),
    OUTPUT_TOKENS(Kind.COUNTER),
    PREFILL_SECONDS(Kind.COUNTER),
    PREEMPTIONS(Kind.COUNTER),
    STEPS(Kind.COUNTER),
    PREFIX_HITS(Kind.COUNTER),
    PREFIX_QUERIES(Kind.COUNTER),
    DRAFT_TOKENS(Kind.COUNTER),
    ACCEPTED_TOKENS(Kind.COUNTER),

    RUNNING(Kind.GAUGE),
    WAITING(Kind.GAUGE),
    SWAPPED(Kind.GAUGE),
    BATCH_SIZE(Kind.GAUGE, Merge.MEAN),
    BATCH_LIMIT(Kind.GAUGE),
    KV_USAGE(Kind.GAUGE, Merge.MAX),
    KV_CAPACITY(Kind.GAUGE),
    KV_BYTES(Kind.GAUGE),
    PREFIX_HIT_RATE(Kind.GAUGE, Merge.MEAN),
    SPEC_ACCEPTANCE(Kind.GAUGE, Merge.MEAN),
    START_TIME(Kind.GAUGE, Merge.MAX),
    UPTIME(Kind.GAUGE, Merge.MIN),

    GPU_UTIL(Kind.GAUGE, Merge.MEAN),
    GPU_SM_ACTIVE(Kind.GAUGE, Merge.MEAN),
    GPU_TENSOR_ACTIVE(Kind.GAUGE, Merge.MEAN),
    GPU_MEMORY_USED(Kind.GAUGE),
    GPU_MEMORY_TOTAL(Kind.GAUGE),
    GPU_BANDWIDTH(Kind.GAUGE, Merge.MEAN),
    GPU_POWER(Kind.GAUGE),
    GPU_POWER_LIMIT(Kind.GAUGE),
    GPU_ENERGY(Kind.GAUGE),
    GPU_TEMPERATURE(Kind.GAUGE, Merge.MAX),
    GPU_CLOCK(Kind.GAUGE, Merge.MIN),
    GPU_THROTTLE(Kind.GAUGE, Merge.BITS),
    GPU_XID(Kind.GAUGE, Merge.MAX),
    GPU_ECC(Kind.GAUGE),
    GPU_NVLINK(Kind.GAUGE),
    GPU_PCIE(Kind.GAUGE),

    // Kvetch works these out; a profile cannot map them.
    ARRIVALS(Kind.COUNTER),
    GPU_AGE(Kind.GAUGE, Merge.MAX),
    GPU_COUNT(Kind.GAUGE),
    GPU_OWN_POWER(Kind.GAUGE),
    GPU_SECONDS(Kind.GAUGE);

    public static final List<Signal> ALL = List.of(values());
    public static final int DISTRIBUTIONS = OUTPUT_LENGTH.ordinal() + 1;

    public enum Kind {
        DISTRIBUTION,
        COUNTER,
        GAUGE
    }

    /** How the values of several ranks, replicas or GPUs become one. */
    public enum Merge {
        SUM,
        MEAN,
        MAX,
        MIN,
        BITS;

        /** Passes over NaN, which stands for "absent"; gives NaN when every value is. */
        public double of(double... values) {
            double merged = Double.NaN;
            int count = 0;
            for (double value : values) {
                if (!Double.isNaN(value)) {
                    merged = count++ == 0 ? value : combine(merged, value);
                }
            }
            return this == MEAN ? merged / count : merged;
        }

        /** One step of {@link #of}. A mean is left as a sum. */
        public double with(double soFar, double value) {
            return Double.isNaN(soFar) ? value : Double.isNaN(value) ? soFar : combine(soFar, value);
        }

        private double combine(double a, double b) {
            return switch (this) {
                case SUM, MEAN -> a + b;
                case MAX -> Math.max(a, b);
                case MIN -> Math.min(a, b);
                case BITS -> (double) ((long) a | (long) b);
            };
        }
    }

    private final Kind kind;
    private final Merge merge;

    Signal(Kind kind) {
        this(kind, Merge.SUM);
    }

    Signal(Kind kind, Merge merge) {
        this.kind = kind;
        this.merge = merge;
    }

    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    public Kind kind() {
        return kind;
    }

    public Merge merge() {
        return merge;
    }

    public boolean mappable() {
        return ordinal() < ARRIVALS.ordinal();
    }

    public boolean ofGpu() {
        return ordinal() >= GPU_UTIL.ordinal() && this != ARRIVALS;
    }

    /** Every MIG instance of a card repeats these, so they count once for the card. */
    public boolean ofWholeCard() {
        return switch (this) {
            case GPU_POWER, GPU_POWER_LIMIT, GPU_ENERGY, GPU_ECC, GPU_NVLINK, GPU_PCIE -> true;
            default -> false;
        };
    }
}

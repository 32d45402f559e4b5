package dev.kvetch.model.metric;

import java.util.List;

/**
 * A raw quantity in the same terms for every engine. Profiles map series to signals, frames carry them, and KPIs are
 * worked out from them. The ids are the keys under {@code signals} in a profile.
 */
public enum Signal {
    TTFT("ttft", Kind.DISTRIBUTION),
    QUEUE_TIME("queue_time", Kind.DISTRIBUTION),
    PREFILL_TIME("prefill_time", Kind.DISTRIBUTION),
    DECODE_TIME("decode_time", Kind.DISTRIBUTION),
    ITL("itl", Kind.DISTRIBUTION),
    TPOT("tpot", Kind.DISTRIBUTION),
    E2E("e2e", Kind.DISTRIBUTION),
    PROMPT_LENGTH("prompt_length", Kind.DISTRIBUTION),
    OUTPUT_LENGTH("output_length", Kind.DISTRIBUTION),
    KV_TRANSFER_TIME("kv_transfer_time", Kind.DISTRIBUTION),

    REQUESTS("requests", Kind.COUNTER),
    COMPLETED("completed", Kind.COUNTER),
    TRUNCATED("truncated", Kind.COUNTER),
    ABORTED("aborted", Kind.COUNTER),
    FAILED("failed", Kind.COUNTER),
    ERRORS("errors", Kind.COUNTER),
    REJECTIONS("rejections", Kind.COUNTER),
    PROMPT_TOKENS("prompt_tokens", Kind.COUNTER),
    OUTPUT_TOKENS("output_tokens", Kind.COUNTER),
    PREFILL_SECONDS("prefill_seconds", Kind.COUNTER),
    PREEMPTIONS("preemptions", Kind.COUNTER),
    STEPS("steps", Kind.COUNTER),
    PREFIX_HITS("prefix_hits", Kind.COUNTER),
    PREFIX_QUERIES("prefix_queries", Kind.COUNTER),
    DRAFT_TOKENS("draft_tokens", Kind.COUNTER),
    ACCEPTED_TOKENS("accepted_tokens", Kind.COUNTER),
    /** HTTP responses with a status of success. They include requests that the engine dropped without counting them. */
    RESPONSES("responses", Kind.COUNTER),
    CPU_SECONDS("cpu_seconds", Kind.COUNTER),
    /** Requests that a router has taken in, also those that it then refused. It counts them on arrival, or as they leave its queue. */
    RECEIVED("received", Kind.COUNTER),

    RUNNING("running", Kind.GAUGE),
    WAITING("waiting", Kind.GAUGE),
    /** 1 while the engine has been put to sleep on purpose. */
    ASLEEP("asleep", Kind.GAUGE, Merge.MIN),
    /** The waiting requests that a free place in the batch would not help. */
    DEFERRED("deferred", Kind.GAUGE),
    KV_WAITING("kv_waiting", Kind.GAUGE),
    ADAPTERS("adapters", Kind.GAUGE, Merge.MAX),
    ADAPTER_SLOTS("adapter_slots", Kind.GAUGE, Merge.MAX),
    SWAPPED("swapped", Kind.GAUGE),
    BATCH_SIZE("batch_size", Kind.GAUGE, Merge.MEAN),
    BATCH_LIMIT("batch_limit", Kind.GAUGE),
    KV_USAGE("kv_usage", Kind.GAUGE, Merge.MAX),
    KV_CAPACITY("kv_capacity", Kind.GAUGE),
    KV_BYTES("kv_bytes", Kind.GAUGE),
    PREFIX_HIT_RATE("prefix_hit_rate", Kind.GAUGE, Merge.MEAN),
    SPEC_ACCEPTANCE("spec_acceptance", Kind.GAUGE, Merge.MEAN),
    START_TIME("start_time", Kind.GAUGE, Merge.MAX),
    UPTIME("uptime", Kind.GAUGE, Merge.MIN),

    GPU_UTIL("gpu_util", Kind.GAUGE, Merge.MEAN),
    GPU_SM_ACTIVE("gpu_sm_active", Kind.GAUGE, Merge.MEAN),
    GPU_TENSOR_ACTIVE("gpu_tensor_active", Kind.GAUGE, Merge.MEAN),
    GPU_MEMORY_USED("gpu_memory_used", Kind.GAUGE),
    GPU_MEMORY_TOTAL("gpu_memory_total", Kind.GAUGE),
    GPU_BANDWIDTH("gpu_bandwidth", Kind.GAUGE, Merge.MEAN),
    GPU_POWER("gpu_power", Kind.GAUGE),
    GPU_POWER_LIMIT("gpu_power_limit", Kind.GAUGE),
    GPU_ENERGY("gpu_energy", Kind.GAUGE),
    GPU_TEMPERATURE("gpu_temperature", Kind.GAUGE, Merge.MAX),
    GPU_CLOCK("gpu_clock", Kind.GAUGE, Merge.MIN),
    GPU_THROTTLE("gpu_throttle", Kind.GAUGE, Merge.BITS),
    GPU_XID("gpu_xid", Kind.GAUGE, Merge.MAX),
    GPU_ECC("gpu_ecc", Kind.GAUGE),
    GPU_NVLINK("gpu_nvlink", Kind.GAUGE),
    GPU_PCIE("gpu_pcie", Kind.GAUGE),

    // Kvetch works these out; a profile cannot map them.
    ARRIVALS("arrivals", Kind.COUNTER),
    QUEUE_AGE("queue_age", Kind.GAUGE, Merge.MAX),
    GPU_AGE("gpu_age", Kind.GAUGE, Merge.MAX),
    GPU_COUNT("gpu_count", Kind.GAUGE),
    GPU_OWN_POWER("gpu_own_power", Kind.GAUGE),
    GPU_SECONDS("gpu_seconds", Kind.GAUGE);

    public static final List<Signal> ALL = List.of(values());
    public static final int DISTRIBUTIONS = KV_TRANSFER_TIME.ordinal() + 1;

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

        /** Skips NaN, which stands for "absent"; gives NaN when every value is. */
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
            if (Double.isNaN(soFar)) {
                return value;
            }
            return Double.isNaN(value) ? soFar : combine(soFar, value);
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

    private final String id;
    private final Kind kind;
    private final Merge merge;

    Signal(String id, Kind kind) {
        this(id, kind, Merge.SUM);
    }

    Signal(String id, Kind kind, Merge merge) {
        this.id = id;
        this.kind = kind;
        this.merge = merge;
    }

    public String id() {
        return id;
    }

    public Kind kind() {
        return kind;
    }

    public Merge merge() {
        return merge;
    }

    /** Drivers and engines sometimes give a number that cannot be. It is missing, and is not cut down to the limit. */
    public boolean isPlausible(double value) {
        double most = switch (this) {
            case KV_USAGE,
                    PREFIX_HIT_RATE,
                    SPEC_ACCEPTANCE,
                    GPU_UTIL,
                    GPU_SM_ACTIVE,
                    GPU_TENSOR_ACTIVE,
                    GPU_BANDWIDTH -> 1.005;
            case GPU_TEMPERATURE -> 150;
            case GPU_POWER, GPU_POWER_LIMIT -> 5_000;
            case GPU_CLOCK -> 6e9;
            case GPU_MEMORY_USED, GPU_MEMORY_TOTAL -> 4e12;
            case GPU_NVLINK -> 2e13;
            case GPU_PCIE -> 2e12;
            case GPU_XID -> 1_000;
            case GPU_THROTTLE -> 0xFFFF;
            case GPU_ECC -> 1e9;
            default -> Double.MAX_VALUE;
        };
        boolean neverZero = this == GPU_TEMPERATURE || this == GPU_POWER_LIMIT || this == GPU_MEMORY_TOTAL;
        return value <= most && (neverZero ? value > 0 : value >= 0);
    }

    public boolean mappable() {
        return ordinal() < ARRIVALS.ordinal();
    }

    public boolean ofGpu() {
        return ordinal() >= GPU_UTIL.ordinal() && this != ARRIVALS && this != QUEUE_AGE;
    }

    /** Every MIG instance of a card repeats these, so they count once for the card. */
    public boolean ofWholeCard() {
        return switch (this) {
            case GPU_POWER, GPU_POWER_LIMIT, GPU_ENERGY, GPU_ECC, GPU_NVLINK, GPU_PCIE -> true;
            default -> false;
        };
    }
}

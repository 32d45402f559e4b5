package dev.kvetch.diagnosis.threshold;

/** What tells one cause from another. A factor or a share is of the baseline, unless it says otherwise. */
public final class CauseLimits {
    /** Arrivals and lengths drift by less over minutes, and a replica with headroom absorbs that. */
    public static final double MORE_DEMAND_FACTOR = 1.35;

    /** Answer length is estimated from running requests, which a full batch distorts, so it must rise more. */
    public static final double LONGER_ANSWERS_FACTOR = 1.5;

    /** A replica that ran near its limit tips over at a rise too small to prove, but not at a fall. */
    public static final double TIPPING_ARRIVALS_FACTOR = 1.1;

    /** A rise that is not proven, but large enough to support a full batch as the cause. */
    public static final double LIKELY_ARRIVALS_FACTOR = 1.25;

    /** Of the limit. Places are refilled a step after they come free, so the mean stays a little below it. */
    public static final double FULL_BATCH_SHARE = 0.92;

    /** In less time, any running count looks flat. */
    public static final double FULL_BATCH_SECONDS = 3;

    /** Of the pool. Engines stop admitting requests before the last block is taken. */
    public static final double FULL_KV_SHARE = 0.9;

    /** The pool varies a little from start to start, with the memory that is free then. */
    public static final double SMALLER_POOL_FACTOR = 1.2;

    /** The ratio of prompt to output tokens also moves with answers, so it must rise more than a length. */
    public static final double PROMPT_PER_OUTPUT_FACTOR = 2;

    /** Of the added prompt tokens. When the cache holds nearly all of them, the rest varies by chance. */
    public static final double ADDED_PREFILL_SHARE = 0.15;

    /** Prompts that grew by less cannot account for prefill that takes twice as long. */
    public static final double SAME_PROMPTS_FACTOR = 1.25;

    /** Of the slowdown of steps. A slow device slows prefill and decoding alike. */
    public static final double SLOW_PREFILL_FACTOR = 1.5;

    /** Of the slowdown of steps. With no hit rate to confirm cache misses, the sign must be clearer. */
    public static final double UNCACHED_PREFILL_FACTOR = 2;

    /** Of prompt tokens. It is added to the misses, so that a rise from none is large and not infinite. */
    public static final double MISS_FLOOR_SHARE = 0.01;

    /** The share of misses swings with the mix of prompts by less. */
    public static final double MORE_MISSES_FACTOR = 1.4;

    /** While a request finds this much of what it used to, the hit rate fell because prompts grew. */
    public static final double KEPT_HITS_SHARE = 0.75;

    /** Of a prompt. A smaller loss adds too little prefill to hurt. */
    public static final double LOST_HITS_SHARE = 0.15;

    /** A shorter prompt is prefilled too quickly to freeze other answers. */
    public static final double HUGE_PROMPT_TOKENS = 2000;

    /** Of the typical prompt. Ordinary traffic has prompts up to this size. */
    public static final double HUGE_PROMPT_FACTOR = 3;

    /** When the median prompt has grown by more, it is not just a few that are long. */
    public static final double TYPICAL_PROMPT_FACTOR = 1.5;

    /** Of a freeze. Chunked prefill turns one into a run of long steps of about this length. */
    public static final double CHUNKED_FREEZE_SHARE = 0.35;

    /** Long steps are common, so a prompt must be this much larger again to be blamed for them. */
    public static final double CHUNKED_HUGE_FACTOR = 3;

    /** In a longer scrape, a freeze and many prompt tokens can fall together by chance. */
    public static final double COINCIDING_SECONDS = 6;

    /** The first of many long prompts looks like one huge one, until others have followed it. */
    public static final int FOLLOWING_PROMPTS_SECONDS = 5;

    /** Contexts are only a part of what a step reads, so they must grow by much to slow it. */
    public static final double LONGER_CONTEXT_FACTOR = 1.5;

    /** Ordinary swings of the batch change the step time by less. */
    public static final double SLOWER_STEP_FACTOR = 1.3;

    /** Of the time. DRAM activity tops out at about 0.8 in practice. */
    public static final double BANDWIDTH_CEILING_SHARE = 0.7;

    /** An exporter's first value after the onset is a mean that includes the time before. */
    public static final double NEAR_BANDWIDTH_CEILING_SHARE = 0.9 * BANDWIDTH_CEILING_SHARE;

    /** Of the step time that the work should need. The model of that time errs by less. */
    public static final double SLOW_FOR_WORK_FACTOR = 1.25;

    /** While output stays within this, a larger batch is the effect of slow steps, and does not excuse them. */
    public static final double SAME_OUTPUT_FACTOR = 1.1;

    /** The same for prefill and for contexts, which vary more than output does. */
    public static final double SAME_WORK_FACTOR = 1.15;

    /** What a step may take when no more work gets done each second. */
    public static final double SAME_WORK_STEP_FACTOR = 1.1;

    /** Below this, rejected drafts lengthen the time per token just as slow steps would. */
    public static final double SAME_ACCEPTANCE_SHARE = 0.85;

    /** Boost clocks move with load and heat by less. */
    public static final double LOWER_CLOCK_SHARE = 0.8;

    /** A slow GPU stays as busy as it was. One that falls below this is waiting for work. */
    public static final double IDLE_GPU_SHARE = 0.8;

    /** Of the time, when there is no baseline. With requests running, a GPU is busier than this. */
    public static final double STARVED_GPU_SHARE = 0.6;

    /** An exporter's value is a mean over its period, so the first after the onset shows only a part of a fall. */
    public static final double LESS_BUSY_GPU_SHARE = 0.97;

    /** Acceptance varies with the kind of text by less. */
    public static final double LOWER_ACCEPTANCE_SHARE = 0.75;

    /** Of draft tokens. Below this, drafting costs more than it gives. */
    public static final double USELESS_ACCEPTANCE_SHARE = 0.2;

    /** With a smaller loss, the engine gives ITL per token, and the loss must be worked out from acceptance. */
    public static final double FEWER_TOKENS_PER_STEP_FACTOR = 1.05;

    /** A usual number of draft tokens a step, for working that loss out. */
    public static final double ASSUMED_DRAFT_TOKENS = 3;

    /** Of its peers' arrivals. Balancers that favour cached prefixes are somewhat uneven by design. */
    public static final double UNEVEN_ARRIVALS_FACTOR = 1.6;

    /** Of its peers. With fewer of them healthy, there is no room to route to. */
    public static final double HEALTHY_PEERS_SHARE = 0.5;

    /** Until then, a very long prefill looks the same as a stall. */
    public static final double CERTAIN_STALL_SECONDS = 20;

    /** A restart is shown for this long even if nobody is hurt, so that the operator sees it. */
    public static final long FRESH_RESTART_MILLIS = 20_000;

    /** A cold cache hurts from the start, so trouble that begins later has another cause. */
    public static final long COLD_CACHE_ONSET_MILLIS = 45_000;

    /** By then the common prefixes are cached again. */
    public static final long WARM_UP_MILLIS = 120_000;

    /** Of the pool. Unusually long requests can hold a smaller surplus. */
    public static final double LEAKED_KV_SHARE = 0.25;

    /** Of the mean request. The long ones stay longest, so those that run are longer than the mean. */
    public static final double LONGEST_CONTEXT_FACTOR = 2;

    /** One huge request raises KV use once or twice. A leak raises it span after span. */
    public static final int LEAK_STEPS_COUNT = 4;

    /** Of the pool. KV use wanders by less between spans of the same traffic. */
    public static final double LEAK_STEP_SHARE = 0.05;

    /** Transfers take longer when they overlap, but seldom by this much. */
    public static final double SLOWER_TRANSFER_FACTOR = 2.5;

    /** A shorter wait is a small part of any SLO. */
    public static final double NOTICEABLE_TRANSFER_SECONDS = 0.15;

    /** With no baseline, a healthy link sends even a long prompt in less. */
    public static final double SLOW_TRANSFER_SECONDS = 1;

    /** The time in the API server swings by less, with the step that a request has to wait out. */
    public static final double SLOWER_FRONT_END_FACTOR = 2;

    /** Of a step. A new request waits out this much of the one under way, on average. */
    public static final double WAITED_STEP_SHARE = 0.5;

    /** The means that it is worked out from cover different requests, and can differ by less. */
    public static final double NOTICEABLE_FRONT_END_SECONDS = 0.02;

    /** Of the rise in TTFT. With less, the engine is the larger part. */
    public static final double FRONT_END_SHARE = 0.5;

    /** With no baseline, a healthy API server takes far less, even for a long prompt. */
    public static final double SLOW_FRONT_END_SECONDS = 0.5;

    /** Of one core. Python's event loop can use no more than one. */
    public static final double BUSY_CORE_SHARE = 0.85;

    /** With a longer queue on average, queue time that is recorded late hides the time in the API server. */
    public static final double SLIGHT_QUEUE_REQUESTS = 0.5;

    /** A smaller pool or batch may hurt only once the replica has its full share of the traffic again. */
    public static final long SETTING_ONSET_MILLIS = 600_000;

    /** Of the largest healthy batch. A batch that is full below this has a lower limit than it had. */
    public static final double LOWER_BATCH_SHARE = 0.75;

    /** Of its own batch while it queued. Peers that ran fewer could have taken its requests. */
    public static final double PEER_ROOM_SHARE = 0.6;

    /** Of its peers' arrivals while its queue grew. Those moments are picked for their arrivals, so chance gives more than elsewhere. */
    public static final double HERDING_FACTOR = 2.5;

    /** Replicas whose KV pools differ by more run on other cards or with other settings. */
    public static final double SAME_POOL_SIZE_SHARE = 0.15;

    /** Of the pool. Below this, longer answers are not about to fill it. */
    public static final double ROOMY_KV_SHARE = 0.6;

    /** Of the usual misses. Losing this many hits triples the prefill, however many are left. */
    public static final double MORE_PREFILL_FACTOR = 2;

    /** Of TTFT. Queue time that is recorded late and is already this large may be most of the rest. */
    public static final double QUEUED_TTFT_SHARE = 0.2;

    private CauseLimits() {}
}

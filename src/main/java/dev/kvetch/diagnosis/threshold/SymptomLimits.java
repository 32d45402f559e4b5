package dev.kvetch.diagnosis.threshold;

/** When users count as hurt. */
public final class SymptomLimits {
    /** An estimate that hovers about its limit must not open and close incidents. */
    public static final double SLO_MARGIN_FACTOR = 1.1;

    /** A queue or a full cache that passes sooner is an ordinary burst. */
    public static final double SUSTAINED_SECONDS = 4;

    /** A queue less than this far past its limit may be requests that wait out one step. */
    public static final double CLEAR_QUEUE_REQUESTS = 2;

    /** Such a short queue counts only when it never empties for this long. */
    public static final double SHORT_QUEUE_SECONDS = 16;

    /** A queue alone is critical only when it lasts. If it hurts sooner, TTFT says so. */
    public static final double CRITICAL_QUEUE_SECONDS = 300;

    /** A queue's limit is often zero, so its size is ranked as if this many doubled the harm. */
    public static final double QUEUE_SCALE_REQUESTS = 10;

    /** Growth of less than ten requests a minute is not worth a mention. */
    public static final double GROWING_QUEUE_PER_SECOND = 10 / 60.0;

    /** More than this in the short span is thrashing, and not one unlucky request. */
    public static final double REPEATED_PREEMPTIONS_COUNT = 2;

    /** A straight line through KV use holds no further ahead, since requests end. */
    public static final double FORECAST_SECONDS = 45;

    /** Below this, a steady rise is usually a batch that is still building up. */
    public static final double FORECAST_KV_SHARE = 0.6;

    /** KV use must be this far above its healthy peak, which it has reached before without harm. */
    public static final double ABOVE_USUAL_PEAK_SHARE = 0.15;

    /** The healthy peak of KV use when there is no baseline, which makes the forecast a little more cautious. */
    public static final double ASSUMED_PEAK_SHARE = 0.5;

    /** A gap this long is a freeze to any reader. vLLM's buckets have an edge here. */
    public static final double FREEZE_SECONDS = 1;

    /** A reader does not notice a shorter gap, however fast steps usually are. */
    public static final double NOTICEABLE_GAP_SECONDS = 0.4;

    /** A step that also prefills an ordinary prompt stays below this many usual steps. */
    public static final double FREEZE_STEP_FACTOR = 10;

    /** A freeze holds up every running answer. Fewer long gaps are single requests' own. */
    public static final int FREEZE_GAPS = 3;

    /** Some traffic always has long gaps. They count when they are this much more common. */
    public static final double FREEZE_OVER_USUAL_FACTOR = 4;

    /** Freezes in two scrapes are a pattern, and not one huge prompt. */
    public static final int REPEATED_FREEZE_SCRAPES = 2;

    /** Longer than an ordinary prefill, during which no step completes either. */
    public static final double STALL_SECONDS = 8;

    /** A replica that paused for a second even when healthy has long prefills, and gets longer. */
    public static final double STALL_WITH_PAUSES_SECONDS = 24;

    /** Some requests always fail, such as those that are too long. */
    public static final double FAILING_SHARE = 0.05;

    /** From here on, most users meet a failure within a few requests. */
    public static final double CRITICAL_FAILING_SHARE = 0.25;

    /** A site with a steady share of bad requests must not be in alarm all the time. */
    public static final double FAILING_OVER_USUAL_FACTOR = 3;

    /** Fewer can be one client that retries. */
    public static final int FAILED_REQUESTS = 4;

    /** Mean TTFT varies with the mix of prompts, so only a large rise counts inside the SLO. */
    public static final double SLOWER_TTFT_FACTOR = 1.75;

    /** Lifetime counters include quiet hours, so a busy hour is slower than they are. */
    public static final double INFERRED_SLOWER_TTFT_FACTOR = 2.5;

    /** Nobody notices a smaller rise, whatever its ratio. */
    public static final double NOTICEABLE_TTFT_SECONDS = 0.025;

    /** A request counts as slow past this quantile of the baseline, which few samples can estimate. */
    public static final double USUAL_TTFT_QUANTILE = 0.8;

    /** Fewer slow requests can be one client's long prompts. */
    public static final int SLOW_REQUESTS = 5;

    /** Twice the share that lies past the usual quantile in health. */
    public static final double SLOW_REQUESTS_SHARE = 0.4;

    /** The percentile that the gauges show. */
    public static final double QUOTED_QUANTILE = 0.95;

    /** The gauges' longer window is quoted once it shows this much of a rise. */
    public static final double GAUGE_CAUGHT_UP_FACTOR = 1.5;

    /** With a smaller rise the SLO is quoted, since the baseline is about as slow. */
    public static final double QUOTED_RISE_FACTOR = 1.2;

    /** Ordinary swings of the batch change the time per token by less. */
    public static final double SLOWER_TOKEN_FACTOR = 1.4;

    /** Lifetime counters include quiet hours, whose small batches are fast. */
    public static final double INFERRED_SLOWER_TOKEN_FACTOR = 1.7;

    /** Output swings with the length of answers, but seldom down to this share of the baseline. */
    public static final double LOST_OUTPUT_SHARE = 0.5;

    /** With fewer arrivals than this share of the baseline's, less output is expected. */
    public static final double STEADY_DEMAND_SHARE = 0.9;

    /** Requests pile up when fewer than this share of those that arrive end. With shorter answers they do not. */
    public static final double PILING_UP_SHARE = 0.7;

    /** Acceptance varies with the kind of text, but seldom down to this share of the baseline. */
    public static final double LOST_ACCEPTANCE_SHARE = 0.6;

    /** Below this, growth has room, and may be an engine that is still starting. */
    public static final double GPU_MEMORY_SHARE = 0.8;

    /** Allocators take a little more than the engine reserved, and stop. */
    public static final double GPU_MEMORY_GROWTH_SHARE = 0.03;

    /** From here on, one large allocation can fail. */
    public static final double CRITICAL_GPU_MEMORY_SHARE = 0.97;

    /** Inside the SLO, more traffic may slow a replica by this much before it is worth a warning. */
    public static final double HARMLESS_SLOWING_FACTOR = 2.5;

    /** Of the running requests. A few others may have ended in the ordinary way in the same scrape. */
    public static final double DISCONNECTED_SHARE = 0.8;

    /** An idle SGLang before 0.5.18 rewrites its gauges only every 30 s. */
    public static final double IDLE_REFRESH_SECONDS = 35;

    /** An ordinary prompt is prefilled in less, so the answers go on within a scrape or two. */
    public static final double PREFILL_ALONE_SECONDS = 3;

    /** Of the usual p95. Hardly any request is this slow in health, so a few of them are evidence. */
    public static final double SLOWER_TAIL_FACTOR = 1.5;

    /** With twice the share that lies past a p95, the p95 itself is past that edge. */
    public static final double SLOW_TAIL_SHARE = 0.1;

    /** A slow tail counts only when it moves the mean this much too. */
    public static final double SLOW_TAIL_MEAN_FACTOR = 1.5;

    /** A replica that was idle this recently keeps up with its traffic. */
    public static final double BURST_SECONDS = 30;

    /** Slow scrapes miss most idle moments, so they look further back. */
    public static final int BURST_SCRAPES = 4;

    /** A queue that holds a request for longer is overload, however it began. */
    public static final double BURST_WAIT_SECONDS = 10;

    /** Steady traffic that could overload a replica leaves it idle for less. */
    public static final long BURST_PAUSE_MILLIS = 10_000;

    /** A slow scrape in a pause can still hold a stray request, or the end of a burst. */
    public static final double PAUSE_REQUESTS_PER_SECOND = 0.5;

    /** A burst delays some requests. When the mean is past this, it delays most of them. */
    public static final double BURST_TTFT_SECONDS = 2.5;

    /** With no past to go by, a longer queue is taken for overload at once. */
    public static final double BURST_QUEUE_REQUESTS = 10;

    /** Traffic that has not paused for this long is steady. */
    public static final long BURSTY_FOR_MILLIS = 600_000;

    private SymptomLimits() {}
}

package dev.kvetch.model.kpi;

import static dev.kvetch.model.kpi.Formula.counted;
import static dev.kvetch.model.kpi.Formula.estimate;
import static dev.kvetch.model.kpi.Formula.meanOf;
import static dev.kvetch.model.kpi.Formula.outcomes;
import static dev.kvetch.model.kpi.Formula.ratio;
import static dev.kvetch.model.kpi.KpiDefinition.define;

import dev.kvetch.model.metric.Origin;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Unit;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/**
 * The figures that Kvetch shows, each with its one definition. Their ids are public: profiles, JSON and stored data use
 * them. Of several formulas, the first whose signals exist is used.
 */
public enum Kpi implements Quantity {
    TTFT(define("ttft", Group.LATENCY, "Time to first token", Unit.SECONDS)
            .abbreviated("TTFT")
            .meaning("From a request's arrival to its first token: queue, prefill and overhead.")
            .from(Formula.of(Signal.TTFT))
            .from(meanOf(
                    List.of(Signal.QUEUE_TIME, Signal.PREFILL_TIME),
                    "mean queue time + mean prefill time; too low when prefill is chunked",
                    "%s + %s",
                    in -> in.mean(Signal.QUEUE_TIME) + in.mean(Signal.PREFILL_TIME)))),
    QUEUE_TIME(define("queue_time", Group.LATENCY, "Queue time", Unit.SECONDS)
            .meaning("How long a request waited before the engine began on it.")
            .from(Formula.of(Signal.QUEUE_TIME))),
    PREFILL_TIME(define("prefill_time", Group.LATENCY, "Prefill time", Unit.SECONDS)
            .meaning("How long the engine took to read a prompt. Bound by compute.")
            .from(Formula.of(Signal.PREFILL_TIME))),
    TTFT_OVERHEAD(define("ttft_overhead", Group.LATENCY, "TTFT overhead", Unit.SECONDS)
            .meaning(
                    "What the queue and prefill leave of the mean TTFT: the front end and the tokeniser. It has no value while a queue that is not yet counted could explain it.")
            .from(meanOf(
                    List.of(Signal.TTFT, Signal.QUEUE_TIME, Signal.PREFILL_TIME),
                    "mean TTFT − mean queue time − mean prefill time",
                    "%s - %s - %s",
                    in -> Math.max(
                            0, in.mean(Signal.TTFT) - in.mean(Signal.QUEUE_TIME) - in.mean(Signal.PREFILL_TIME))))),
    DECODE_TIME(define("decode_time", Group.LATENCY, "Decode time", Unit.SECONDS)
            .meaning("From a request's first token to its last.")
            .from(Formula.of(Signal.DECODE_TIME))
            .from(meanOf(
                    List.of(Signal.E2E, Signal.TTFT),
                    "mean E2E − mean TTFT, which holds under steady load",
                    "%s - %s",
                    in -> in.mean(Signal.E2E) - in.mean(Signal.TTFT)))),
    ITL(define("itl", Group.LATENCY, "Inter-token latency", Unit.SECONDS)
            .abbreviated("ITL")
            .meaning("Each gap between two outputs of one request. A freeze shows here and not in TPOT.")
            .from(Formula.of(Signal.ITL))),
    TPOT(define("tpot", Group.LATENCY, "Time per output token", Unit.SECONDS)
            .abbreviated("TPOT")
            .meaning("A request's average pace: (E2E − TTFT) / (tokens − 1).")
            .from(Formula.of(Signal.TPOT))
            .from(meanOf(
                    List.of(Signal.ITL), "mean ITL, in which long answers weigh more", "%s", in -> in.mean(Signal.ITL)))
            .quickly(WindowStats::pace)),
    E2E(define("e2e", Group.LATENCY, "End-to-end latency", Unit.SECONDS)
            .abbreviated("E2E")
            .meaning("From a request's arrival to its last token.")
            .from(Formula.of(Signal.E2E))),

    ARRIVAL_RATE(define("arrival_rate", Group.DEMAND, "Arrivals", Unit.PER_SECOND)
            .meaning("Requests that reach the engine, whether or not it can start them.")
            .from(counted(
                    List.of(Signal.ARRIVALS, Signal.RECEIVED),
                    "the requests that the router took in, with those still in its queue, ÷ the window",
                    "%2$s",
                    in -> Math.max(0, in.rise(Signal.ARRIVALS))))
            .from(counted(
                            List.of(Signal.ARRIVALS, Signal.REQUESTS, Signal.RUNNING, Signal.WAITING),
                            "(completions + change in running and waiting) ÷ the window",
                            "%2$s + deriv((%3$s + %4$s)[" + Origin.RANGE + ":])",
                            in -> Math.max(0, in.rise(Signal.ARRIVALS)))
                    .asEstimate())
            .quickly(WindowStats::arrivalRate)),
    REQUEST_RATE(define("request_rate", Group.DEMAND, "Completions", Unit.PER_SECOND)
            .meaning("Requests that end, for any reason.")
            .from(Formula.of(Signal.REQUESTS))),
    PROMPT_LENGTH(define("prompt_length", Group.DEMAND, "Prompt length", Unit.TOKENS)
            .meaning("Tokens in a prompt, cached ones included.")
            .from(Formula.of(Signal.PROMPT_LENGTH))
            .quickly(WindowStats::promptLength)),
    OUTPUT_LENGTH(define("output_length", Group.DEMAND, "Output length", Unit.TOKENS)
            .meaning("Tokens in a finished answer. Long answers finish last, so a rise shows late.")
            .from(Formula.of(Signal.OUTPUT_LENGTH))
            .quickly(WindowStats::outputLength)),

    PROMPT_TOKENS(define("prompt_tokens", Group.THROUGHPUT, "Prompt tokens", Unit.TOKENS_PER_SECOND)
            .meaning("Prompt tokens taken in.")
            .from(Formula.of(Signal.PROMPT_TOKENS))),
    OUTPUT_TOKENS(define("output_tokens", Group.THROUGHPUT, "Output tokens", Unit.TOKENS_PER_SECOND)
            .meaning("Tokens generated, over all requests.")
            .worseWhenLower()
            .from(Formula.of(Signal.OUTPUT_TOKENS))),
    TOTAL_TOKENS(define("total_tokens", Group.THROUGHPUT, "All tokens", Unit.TOKENS_PER_SECOND)
            .meaning("Prompt and output tokens together.")
            .from(counted(
                    List.of(Signal.PROMPT_TOKENS, Signal.OUTPUT_TOKENS),
                    "(prompt + output tokens) ÷ the window",
                    "%s + %s",
                    in -> in.rise(Signal.PROMPT_TOKENS) + in.rise(Signal.OUTPUT_TOKENS)))),
    OUTPUT_TOKENS_PER_GPU(define("output_tokens_per_gpu", Group.THROUGHPUT, "Output per GPU", Unit.TOKENS_PER_SECOND)
            .meaning("Tokens generated by each GPU.")
            .from(estimate(
                    List.of(Signal.OUTPUT_TOKENS, Signal.GPU_COUNT),
                    "output tokens/s ÷ GPUs",
                    "%s / %s",
                    in -> in.rate(Signal.OUTPUT_TOKENS) / in.level(Signal.GPU_COUNT)))),

    RUNNING(define("running", Group.SCHEDULER, "Running", Unit.COUNT)
            .meaning("Requests being prefilled or decoded.")
            .from(Formula.of(Signal.RUNNING))),
    WAITING(define("waiting", Group.SCHEDULER, "Waiting", Unit.COUNT)
            .meaning("Requests in the queue, preempted ones included.")
            .from(Formula.of(Signal.WAITING))),
    SWAPPED(define("swapped", Group.SCHEDULER, "Swapped", Unit.COUNT)
            .meaning("Requests that are paused, or moved off the GPU, for want of KV room.")
            .from(Formula.of(Signal.SWAPPED))),
    BATCH_SIZE(define("batch_size", Group.SCHEDULER, "Batch size", Unit.COUNT)
            .meaning("Requests that share a step.")
            .from(Formula.of(Signal.BATCH_SIZE))),
    BATCH_LIMIT(define("batch_limit", Group.SCHEDULER, "Batch limit", Unit.COUNT)
            .meaning("The most requests that the engine runs at once.")
            .from(Formula.of(Signal.BATCH_LIMIT))),
    PREEMPTIONS(define("preemptions", Group.SCHEDULER, "Preemptions", Unit.PER_SECOND)
            .meaning("Running requests evicted to free KV room. Their work is done again.")
            .from(Formula.of(Signal.PREEMPTIONS))),
    STEPS(define("steps", Group.SCHEDULER, "Steps", Unit.PER_SECOND)
            .meaning("Engine iterations. Each gives every decoding request one output.")
            .worseWhenLower()
            .from(Formula.of(Signal.STEPS))),

    KV_USAGE(define("kv_usage", Group.CACHE, "KV cache", Unit.RATIO)
            .meaning("The share of the KV pool that requests hold. When it is full, arrivals queue.")
            .from(Formula.of(Signal.KV_USAGE))),
    KV_CAPACITY(define("kv_capacity", Group.CACHE, "KV capacity", Unit.TOKENS)
            .meaning("Tokens that the KV pool can hold.")
            .worseWhenLower()
            .from(Formula.of(Signal.KV_CAPACITY))),
    KV_MEMORY_SHARE(define("kv_memory_share", Group.CACHE, "KV share of GPU memory", Unit.RATIO)
            .meaning("The share of GPU memory that holds KV in use.")
            .from(estimate(
                    List.of(Signal.KV_USAGE, Signal.KV_BYTES, Signal.GPU_MEMORY_TOTAL),
                    "KV use × the pool's size ÷ GPU memory",
                    "",
                    in -> in.level(Signal.KV_USAGE) * in.level(Signal.KV_BYTES) / in.level(Signal.GPU_MEMORY_TOTAL)))),
    PREFIX_HIT_RATE(define("prefix_hit_rate", Group.CACHE, "Prefix hits", Unit.RATIO)
            .meaning("The share of prompt tokens found in the cache, which need no prefill.")
            .worseWhenLower()
            .from(ratio(Signal.PREFIX_HITS, Signal.PREFIX_QUERIES, "tokens found in the cache ÷ tokens looked up"))
            .from(Formula.of(Signal.PREFIX_HIT_RATE))
            .quickly(WindowStats::hitRate)),

    FINISH_REASONS(define("finish_reasons", Group.OUTCOMES, "Finish reasons", Unit.RATIO)
            .meaning("The share of requests that completed, beside those truncated, aborted or failed.")
            .from(outcomes("requests that ended by themselves ÷ all that ended"))),
    ERRORS(define("errors", Group.OUTCOMES, "Errors", Unit.PER_SECOND)
            .meaning("Requests that failed in the server.")
            .from(Formula.of(Signal.ERRORS))
            .quickly(WindowStats::failureRate)),
    REJECTIONS(define("rejections", Group.OUTCOMES, "Rejections", Unit.PER_SECOND)
            .meaning("Requests that the server refused.")
            .from(Formula.of(Signal.REJECTIONS))),
    SPEC_ACCEPTANCE(define("spec_acceptance", Group.OUTCOMES, "Draft acceptance", Unit.RATIO)
            .meaning("The share of speculative draft tokens that the model kept.")
            .worseWhenLower()
            .from(ratio(Signal.ACCEPTED_TOKENS, Signal.DRAFT_TOKENS, "accepted draft tokens ÷ draft tokens"))
            .from(Formula.of(Signal.SPEC_ACCEPTANCE))
            .quickly(WindowStats::acceptance)),

    GPU_UTIL(define("gpu_util", Group.GPU, "GPU compute", Unit.RATIO)
            .meaning(
                    "The share of time in which any kernel ran. One small kernel makes it 100%, so it shows no headroom.")
            .worseWhenLower()
            .from(Formula.of(Signal.GPU_UTIL))),
    GPU_SM_ACTIVE(define("gpu_sm_active", Group.GPU, "SM active", Unit.RATIO)
            .meaning("The share of cycles in which a multiprocessor held work, stalled or not.")
            .from(Formula.of(Signal.GPU_SM_ACTIVE))),
    GPU_TENSOR_ACTIVE(define("gpu_tensor_active", Group.GPU, "Tensor active", Unit.RATIO)
            .meaning("The share of cycles in which the tensor cores worked: the nearest sign of being compute-bound.")
            .from(Formula.of(Signal.GPU_TENSOR_ACTIVE))),
    GPU_MEMORY_USED(define("gpu_memory_used", Group.GPU, "GPU memory used", Unit.BYTES)
            .meaning(
                    "Memory allocated. Engines reserve their KV pool at start, so this stays high and shows no cache pressure.")
            .from(Formula.of(Signal.GPU_MEMORY_USED))),
    GPU_MEMORY_TOTAL(define("gpu_memory_total", Group.GPU, "GPU memory", Unit.BYTES)
            .meaning("Memory on the device.")
            .from(Formula.of(Signal.GPU_MEMORY_TOTAL))),
    GPU_MEMORY_USAGE(define("gpu_memory_usage", Group.GPU, "GPU memory share", Unit.RATIO)
            .meaning("The share of GPU memory that is allocated. Engines reserve about 90% at start, which is normal.")
            .from(ratio(Signal.GPU_MEMORY_USED, Signal.GPU_MEMORY_TOTAL, "memory used ÷ memory on the device"))),
    GPU_BANDWIDTH(define("gpu_bandwidth", Group.GPU, "HBM bandwidth", Unit.RATIO)
            .meaning("The share of cycles in which GPU memory moved data. About 80% is the practical ceiling.")
            .from(Formula.of(Signal.GPU_BANDWIDTH))),
    GPU_POWER(define("gpu_power", Group.GPU, "Power", Unit.WATTS)
            .meaning("Power drawn by the card.")
            .from(Formula.of(Signal.GPU_POWER))),
    GPU_TEMPERATURE(define("gpu_temperature", Group.GPU, "Temperature", Unit.CELSIUS)
            .meaning("The chip's temperature; of several GPUs, the hottest.")
            .from(Formula.of(Signal.GPU_TEMPERATURE))),
    GPU_CLOCK(define("gpu_clock", Group.GPU, "GPU clock", Unit.HERTZ)
            .meaning("The multiprocessors' clock; of several GPUs, the slowest. An idle GPU lowers it.")
            .worseWhenLower()
            .from(Formula.of(Signal.GPU_CLOCK))),
    GPU_THROTTLE(define("gpu_throttle", Group.GPU, "Throttling", Unit.THROTTLE_BITS)
            .meaning("Why the clock is held down. Idling and clock settings are left out.")
            .from(Formula.of(Signal.GPU_THROTTLE))),
    GPU_XID(define("gpu_xid", Group.GPU, "Last XID", Unit.XID_CODE)
            .meaning("The code of the driver's latest error. It stays set after recovery.")
            .from(Formula.of(Signal.GPU_XID))),
    GPU_ECC(define("gpu_ecc", Group.GPU, "ECC errors", Unit.COUNT)
            .meaning("Uncorrectable memory errors since the driver was loaded.")
            .from(Formula.of(Signal.GPU_ECC))),
    GPU_NVLINK(define("gpu_nvlink", Group.GPU, "NVLink", Unit.BYTES_PER_SECOND)
            .meaning("Traffic between GPUs, both ways.")
            .from(Formula.of(Signal.GPU_NVLINK))),
    GPU_PCIE(define("gpu_pcie", Group.GPU, "PCIe", Unit.BYTES_PER_SECOND)
            .meaning("Traffic between the host and the GPU, both ways.")
            .from(Formula.of(Signal.GPU_PCIE))),

    COST_PER_MILLION_TOKENS(define("cost_per_million_tokens", Group.ECONOMICS, "Cost per million tokens", Unit.MONEY)
            .meaning("What the GPUs cost for a million output tokens at the present throughput.")
            .from(estimate(
                    List.of(Signal.OUTPUT_TOKENS, Signal.GPU_COUNT),
                    "price × GPUs ÷ 3600 ÷ output tokens/s × 1,000,000",
                    "<price> * %2$s / 3600 / %1$s * 1e6",
                    in -> in.costPerSecond() / in.rate(Signal.OUTPUT_TOKENS) * 1e6))),
    COST_PER_REQUEST(define("cost_per_request", Group.ECONOMICS, "Cost per request", Unit.MONEY)
            .meaning("What the GPUs cost for each finished request.")
            .from(estimate(
                    List.of(Signal.REQUESTS, Signal.GPU_COUNT),
                    "price × GPUs ÷ 3600 ÷ completions/s",
                    "<price> * %2$s / 3600 / %1$s",
                    in -> in.costPerSecond() / in.rate(Signal.REQUESTS)))),
    GPU_HOURS(define("gpu_hours", Group.ECONOMICS, "GPU hours", Unit.HOURS)
            .meaning("GPU time held since Kvetch began to watch.")
            .from(estimate(
                    List.of(Signal.GPU_SECONDS),
                    "GPUs × hours watched",
                    "",
                    in -> in.level(Signal.GPU_SECONDS) / 3600))),
    TOKENS_PER_JOULE(define("tokens_per_joule", Group.ECONOMICS, "Tokens per joule", Unit.TOKENS_PER_JOULE)
            .meaning("Output tokens for each joule that the GPUs draw.")
            .from(estimate(
                    List.of(Signal.OUTPUT_TOKENS, Signal.GPU_POWER, Signal.GPU_OWN_POWER),
                    "output tokens/s ÷ mean watts; a card that is shared counts in part",
                    "%s / %s",
                    in -> in.rate(Signal.OUTPUT_TOKENS) / in.window().mean(Signal.GPU_OWN_POWER)))),
    CONCURRENT_USERS(define("concurrent_users", Group.ECONOMICS, "Concurrent users", Unit.COUNT)
            .meaning("Users with a request in flight, by Little's law.")
            .from(estimate(
                    List.of(Signal.OUTPUT_TOKENS, Signal.E2E, Signal.OUTPUT_LENGTH),
                    "output tokens/s × mean E2E ÷ mean output length",
                    "%s * (%s) / (%s)",
                    in -> in.rate(Signal.OUTPUT_TOKENS) * in.mean(Signal.E2E) / in.mean(Signal.OUTPUT_LENGTH)))
            .from(estimate(
                    List.of(Signal.REQUESTS, Signal.E2E),
                    "completions/s × mean E2E",
                    "%s * (%s)",
                    in -> in.rate(Signal.REQUESTS) * in.mean(Signal.E2E)))),

    // The columns of a CSV report follow this order, so a new KPI goes last.
    QUEUE_AGE(define("queue_age", Group.LATENCY, "Longest wait in the queue", Unit.SECONDS)
            .abbreviated("Longest wait")
            .meaning(
                    "How long the oldest request that is still queued has waited. No histogram counts it until it leaves the queue.")
            .from(estimate(
                    List.of(Signal.WAITING, Signal.RUNNING, Signal.REQUESTS, Signal.QUEUE_AGE),
                    "the time in which as many requests arrived as are waiting",
                    "",
                    in -> in.level(Signal.QUEUE_AGE)))
            .quickly(span -> span.frame().mean(Signal.QUEUE_AGE))),
    KV_TRANSFER_TIME(define("kv_transfer_time", Group.LATENCY, "KV transfer time", Unit.SECONDS)
            .meaning("How long it took to send a request's KV cache from a prefill node to a decode node.")
            .from(Formula.of(Signal.KV_TRANSFER_TIME))),
    KV_WAITING(define("kv_waiting", Group.SCHEDULER, "Waiting for KV", Unit.COUNT)
            .meaning(
                    "Waiting requests whose KV cache is on its way from a prefill node to a decode node. A few are normal.")
            .from(Formula.of(Signal.KV_WAITING))),
    ADAPTERS(define("adapters", Group.SCHEDULER, "LoRA adapters", Unit.COUNT)
            .meaning("LoRA adapters in use. A request waits when its adapter has no slot.")
            .from(Formula.of(Signal.ADAPTERS))),
    FRONT_END_CPU(define("front_end_cpu", Group.SCHEDULER, "API server CPU", Unit.RATIO)
            .meaning(
                    "The CPU that the API server's process uses, as a share of one core. Its event loop cannot use more than one.")
            .from(Formula.of(Signal.CPU_SECONDS))),
    COST_PER_GOOD_REQUEST(
            define("cost_per_good_request", Group.ECONOMICS, "Cost per request inside the SLO", Unit.MONEY)
                    .meaning(
                            "What the GPUs cost for each request that was served inside the SLO's limits on TTFT and TPOT. It rises when an overload makes requests late, while the other costs fall.")
                    .from(estimate(
                            List.of(Signal.REQUESTS, Signal.GPU_COUNT, Signal.TTFT),
                            "price × GPUs ÷ 3600 ÷ (completions/s × the smallest of the shares that did not fail, met the limit on TTFT and met that on TPOT)",
                            "",
                            in -> in.costPerSecond() / GoodRequests.rate(in))));

    public enum Group {
        LATENCY("Latency"),
        DEMAND("Demand"),
        THROUGHPUT("Throughput"),
        SCHEDULER("Scheduler"),
        CACHE("Cache"),
        OUTCOMES("Outcomes"),
        GPU("GPU"),
        ECONOMICS("Economics");

        private final String label;

        Group(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }
    }

    @SuppressWarnings("ImmutableEnumChecker") // Nothing changes a definition once its constant holds it.
    private final KpiDefinition definition;

    Kpi(KpiDefinition definition) {
        this.definition = definition;
    }

    public static List<Kpi> in(Group group) {
        return Arrays.stream(values()).filter(kpi -> kpi.group() == group).toList();
    }

    @Override
    public String id() {
        return definition.id;
    }

    public Group group() {
        return definition.group;
    }

    @Override
    public String label() {
        return definition.label;
    }

    /** The name that operators use where room is short. */
    public String shortLabel() {
        return definition.shortLabel;
    }

    @Override
    public Unit unit() {
        return definition.unit;
    }

    public String meaning() {
        return definition.meaning;
    }

    public boolean worseWhenLower() {
        return definition.worseWhenLower;
    }

    /** The formula that applies to most engines. What it lacks is why the KPI is missing. */
    public Formula usualFormula() {
        return formulas().stream()
                .filter(formula -> !formula.inputs().contains(Signal.RECEIVED))
                .findFirst()
                .orElseThrow();
    }

    public List<Formula> formulas() {
        return definition.formulas;
    }

    /** The signal that it shows as it is. A KPI that is only worked out from others has none. */
    public Optional<Signal> signal() {
        return Optional.ofNullable(definition.signal);
    }

    Optional<ToDoubleFunction<WindowStats>> quickMean() {
        return Optional.ofNullable(definition.quickMean);
    }
}

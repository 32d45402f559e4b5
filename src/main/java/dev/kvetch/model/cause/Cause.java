package dev.kvetch.model.cause;

import java.util.Locale;

/** The explanations that Kvetch can give for a slowdown. Their ids are public. */
public enum Cause {
    LOAD(
            "Overload",
            "More requests arrive than the replicas can run. The batch fills, and the rest queue.",
            "Arrivals rose, their lengths did not, and a step is as quick as its batch predicts.",
            "Add replicas, raise the batch cap if the KV cache has room, or shed load."),
    LONG_PROMPTS(
            "Long prompts",
            "Prompts grew, so each takes longer to prefill and holds more of the KV cache.",
            "Arrivals are flat, and prefill takes the usual time for each token that it computes.",
            "Cap the context, give long prompts replicas of their own, or spread prefill over more GPUs."),
    KV_PRESSURE(
            "KV cache pressure",
            "Answers grew and fill the KV pool. Arrivals queue, and running requests are evicted and computed again.",
            "The pool is full while arrivals and prompts are flat.",
            "Give the pool more memory, cap the length of answers, or add replicas."),
    RESTART(
            "Restart",
            "An engine started afresh. Its prefix cache is empty, so prompts are prefilled in full for a while.",
            "Its counters began again at zero, and the hit rate is climbing back.",
            "Wait for the cache to warm, and slow the rollout."),
    CACHE_MISS(
            "Prefix cache misses",
            "Prompts no longer share their heads, so all of each must be prefilled.",
            "The hit rate fell with no restart, with room in the pool, and with prompts as long as before.",
            "Look for something that changes at the head of the prompt, and route by prefix."),
    PREFILL_STALL(
            "Prefill freezes",
            "A huge prompt is prefilled in one step, and every answer on that replica waits for it.",
            "A few gaps last seconds, while the median gap is fine.",
            "Chunk prefill, or lower the token budget of a step."),
    BANDWIDTH(
            "Memory bandwidth limit",
            "Each step reads every running request's context, and those have grown past what GPU memory can deliver quickly.",
            "Tokens are slow and HBM bandwidth is at its ceiling, with no queue and with room in the pool.",
            "Quantise the KV cache, lower the batch cap, or shorten the contexts."),
    SPEC_DECODE(
            "Failing speculation",
            "The draft model's guesses are thrown away, so a step gives one token where it gave several.",
            "Draft acceptance fell, and TPOT rose while ITL hardly moved.",
            "Turn speculation off, or change the draft model."),
    SLOW_DEVICE(
            "Slow device",
            "The GPU does the same work more slowly, because of heat, a power cap, errors or a neighbour.",
            "Steps are slower than its own past or its peers at equal work, and the GPU is busy.",
            "Drain the replica, and check cooling and power."),
    HOST_BOUND(
            "Slow host",
            "The CPU holds each step up, and the GPU waits for it.",
            "Steps are slower while the GPU's activity fell.",
            "Look at the CPU, the tokeniser and guided decoding. More GPUs will not help."),
    STALL(
            "Engine stall",
            "The engine's loop has hung with requests in it.",
            "No token is counted and the gauges stand still, though the metrics are still served.",
            "Restart the replica."),
    ROUTING_SKEW(
            "Uneven routing",
            "The balancer gives one replica more than its share, and it queues while its peers idle.",
            "Its arrivals rose as theirs fell.",
            "Mend the balancer."),
    GATEWAY(
            "Slow gateway",
            "A proxy on the way delays requests or gathers their streams. No engine's metrics show it.",
            "A probe through it is far slower than one straight to a replica, or its chunks come in clumps.",
            "Turn the proxy's buffering off, and check the network."),
    ERRORS(
            "Failing requests",
            "Requests fail or are refused, and no slowdown explains it.",
            "Failures rose while latency is normal.",
            "Read the engine's log."),
    UNREACHABLE(
            "Unreachable",
            "A target does not answer: it is down, or the way to it is.",
            "Scrapes fail. If all fail at once, suspect the tunnel.",
            "Check the process, and then the network."),
    UNEXPLAINED(
            "Unexplained slowdown",
            "Users are hurt, and no known chain fits.",
            "Every other cause was ruled out or could not be checked.",
            "Switch on the signals that are missing, and probe it.");

    private final String label;
    private final String meaning;
    private final String sign;
    private final String remedy;

    Cause(String label, String meaning, String sign, String remedy) {
        this.label = label;
        this.meaning = meaning;
        this.sign = sign;
        this.remedy = remedy;
    }

    public String id() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public String label() {
        return label;
    }

    public String meaning() {
        return meaning;
    }

    /** How it is told from its look-alikes. */
    public String sign() {
        return sign;
    }

    public String remedy() {
        return remedy;
    }
}

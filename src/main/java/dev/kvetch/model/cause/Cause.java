package dev.kvetch.model.cause;

import java.util.Locale;

/** The explanations that Kvetch can give for a slowdown. Their ids are public. */
public enum Cause {
    LOAD(
            "Overload",
            "More requests arrive than the replicas can run. The batch fills, and the rest queue.",
            "The request rate rose, request lengths did not, and step time is normal for the batch size.",
            "Add replicas, raise the batch limit if the KV cache has room, or shed load."),
    LONG_PROMPTS(
            "Long prompts",
            "Prompts grew, so each takes longer to prefill and holds more of the KV cache.",
            "The request rate is flat, and prefill takes the usual time per token.",
            "Cap the context, route long prompts to separate replicas, or spread prefill over more GPUs."),
    KV_PRESSURE(
            "KV cache pressure",
            "The KV cache is full, usually because answers grew. New requests queue, and running ones are preempted and computed again.",
            "The KV cache is full while the request rate and prompt length are flat.",
            "Give the KV cache more memory, cap the length of answers, or add replicas."),
    LONG_ANSWERS(
            "Long answers",
            "Answers grew, so each request stays in the batch longer. The batch fills, and new requests queue.",
            "The request rate and prompt length are flat, and the KV cache has room.",
            "Cap max_tokens, and look for a changed prompt or reasoning setting."),
    KV_LEAK(
            "KV cache leak",
            "The engine does not free the KV cache of requests that have ended, so the cache fills up.",
            "More of the KV cache is in use than the running requests can hold, also when the engine is idle.",
            "Restart the replica, and report the leak to the engine's makers."),
    KV_TRANSFER(
            "Slow KV transfer",
            "Prefill and decode run on separate nodes, and requests wait for their KV cache to be sent between them.",
            "Requests wait for the transfer while both nodes have room.",
            "Check the network between the nodes. More replicas will not help."),
    ADAPTER_SLOTS(
            "Too few LoRA slots",
            "More LoRA adapters are in use than fit into one batch, so requests wait for a slot.",
            "Requests queue while the batch and the KV cache have room.",
            "Raise the number of slots, or route by adapter."),
    FRONT_END(
            "Slow API server",
            "The API server, which parses and tokenises requests, is short of CPU. Requests wait before they reach the engine.",
            "TTFT is far above queue time plus prefill time, and steps are as fast as ever.",
            "Give the API server more CPU or more processes. More GPUs will not help."),
    SETTING(
            "Changed setting",
            "A replica came back with another setting or version, and has been slower since.",
            "The change came first, demand is flat, and peers without the change are healthy.",
            "Roll the change back."),
    RESTART(
            "Restart",
            "An engine restarted. Its prefix cache is empty, so prompts are prefilled in full for a while.",
            "Its counters were reset to zero, and the hit rate is climbing back.",
            "Wait for the cache to warm, and slow the rollout."),
    CACHE_MISS(
            "Prefix cache misses",
            "Prompts find less of their prefix in the cache, so more of each is prefilled.",
            "The hit rate fell, although there was no restart, the KV cache has room, and prompts have not grown.",
            "Look for something that changes at the start of the prompt, and route by prefix."),
    PREFILL_STALL(
            "Prefill freezes",
            "A huge prompt is prefilled in one step, and every answer on that replica waits for it.",
            "A few gaps last seconds, while the median gap is fine.",
            "Chunk prefill, or lower the token budget of a step."),
    BANDWIDTH(
            "Memory bandwidth limit",
            "Each step reads every running request's context from GPU memory. Contexts have grown, so those reads limit the speed.",
            "Tokens are slow and HBM bandwidth is at its ceiling, with no queue and with room in the KV cache.",
            "Quantise the KV cache, lower the batch limit, or shorten the contexts."),
    SPEC_DECODE(
            "Failing speculation",
            "Most draft tokens are rejected, so a step gives about one token instead of several.",
            "Draft acceptance fell, and TPOT rose while ITL hardly moved.",
            "Turn speculation off, or change the draft model."),
    SLOW_DEVICE(
            "Slow device",
            "The GPU does the same work more slowly, because of heat, a power cap, hardware errors or another process.",
            "At equal work, steps are slower than in its baseline or on its peers, and the GPU is busy.",
            "Drain the replica, and check cooling and power."),
    HOST_BOUND(
            "Slow host",
            "The CPU delays each step, and the GPU waits for it.",
            "Steps are slower while GPU utilisation fell.",
            "Look at the CPU, the tokeniser and guided decoding. More GPUs will not help."),
    STALL(
            "Engine stall",
            "The engine has hung while requests are running.",
            "No token is generated and the gauges are frozen, although the metrics are still served.",
            "Restart the replica."),
    ROUTING_SKEW(
            "Uneven routing",
            "The load balancer gives one replica more than its share, and it queues while its peers idle.",
            "Its request rate rose as theirs fell.",
            "Fix the load balancer's weights or affinity."),
    GATEWAY(
            "Slow gateway",
            "A proxy in front of the engines delays requests or buffers their streams. No engine's metrics show it.",
            "A probe through it is far slower than one straight to a replica, or its chunks arrive in bursts.",
            "Turn the proxy's buffering off, and check the network."),
    ERRORS(
            "Failing requests",
            "Requests fail or are refused, and no slowdown explains it.",
            "Failures rose while latency is normal.",
            "Read the engine's log."),
    UNREACHABLE(
            "Unreachable",
            "A target does not answer. Either it is down, or the network, proxy or tunnel to it is.",
            "Scrapes fail. If all fail at once, suspect the tunnel.",
            "Check the process, and then the network."),
    UNEXPLAINED(
            "Unexplained slowdown",
            "Users are affected, and no known cause fits.",
            "Every other cause was ruled out or could not be checked.",
            "Turn on the metrics that are missing, and probe the replica.");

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

    /** How to tell it from similar causes. */
    public String sign() {
        return sign;
    }

    public String remedy() {
        return remedy;
    }
}

package dev.kvetch.sim;

import java.util.BitSet;

/** Is told all that an engine does, and records each event as late as the real engine would. */
interface EngineMetrics {
    /** @param memoryShare what the engine has reserved of its GPUs */
    void pool(int tokens, double bytes, double memoryShare, boolean cachesPrefixes);

    /** @param cpuSeconds what the API server has used since it started */
    default void frontEnd(double cpuSeconds) {}

    default void transferred(KvLink.Transfer transfer) {}

    default void leaseExpired() {}

    /**
     * The LoRA adapters that requests ask for, by their numbers.
     *
     * @param uptime the seconds since the engine started
     */
    void adapters(int slots, BitSet running, BitSet waiting, double uptime);

    /** It is asked again at every step for as long as the request does not fit. */
    default void lookedUp(int tokens, int found) {}

    default void admitted(Job job) {}

    void preempted();

    void firstToken(Job job, double seconds);

    void nextTokens(double seconds, int tokens, int drafted);

    /**
     * @param prefilled the prompt tokens that the step computed
     * @param counted its output tokens, and the whole prompts of those that were the first
     */
    void stepped(int prefilled, int counted);

    void gauges(Engine.Report report);

    void aborted();

    void finished(Job job, double time);

    String text();
}

package dev.kvetch.sim;

/** Is told all that an engine does, and records each event as late as the real engine would. */
interface EngineMetrics {
    /** @param memoryShare what the engine has reserved of its GPUs */
    void pool(int tokens, double bytes, double memoryShare);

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

    void gauges(int running, int waiting, double kvUsage);

    void aborted();

    void finished(Job job, double time);

    String text();
}

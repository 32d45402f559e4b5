package dev.kvetch;

/**
 * A replica of vLLM whose counters rise by rule, so that a test knows every sum. Its steps take 20 ms.
 */
public final class Served {
    private final String labels;
    private long started;
    private int quick;
    private int slow;
    private int failed;
    private int running;
    private int waiting;
    private String memory = "0.9";

    public Served(String model) {
        labels = "model_name=\"" + model + "\"";
    }

    /** Requests whose first token took 50 ms, and ones for which it took 4 s. Each has 100 tokens. */
    public Served serve(int inside, int outside) {
        quick += inside;
        slow += outside;
        running = inside + outside > 0 ? 8 : 0;
        waiting = outside > 0 ? 12 : 0;
        return this;
    }

    /** Its slow requests may leave no queue to be seen. */
    public Served calm(boolean noQueue) {
        waiting = noQueue ? 0 : waiting;
        return this;
    }

    public Served fail(int requests) {
        failed += requests;
        return this;
    }

    /** It comes back with this share of the memory of its GPU. */
    public Served restart(long time, String newMemory) {
        started = time / 1000;
        quick = 0;
        slow = 0;
        failed = 0;
        memory = newMemory;
        return this;
    }

    public String page() {
        int all = quick + slow;
        return Script.histogram(
                        "vllm:time_to_first_token_seconds",
                        labels,
                        0.05 * quick + 4.0 * slow,
                        0.1,
                        quick,
                        1,
                        quick,
                        2.5,
                        quick,
                        5,
                        all,
                        all)
                + Script.histogram(
                        "vllm:inter_token_latency_seconds",
                        labels,
                        0.02 * 99 * all,
                        0.05,
                        99 * all,
                        0.1,
                        99 * all,
                        99 * all)
                + "vllm:num_requests_running{" + labels + "} " + running + "\n"
                + "vllm:num_requests_waiting{" + labels + "} " + waiting + "\n"
                + "vllm:prompt_tokens_total{" + labels + "} " + 300 * all + "\n"
                + "vllm:generation_tokens_total{" + labels + "} " + 100 * all + "\n"
                + "vllm:request_success_total{" + labels + ",finished_reason=\"stop\"} " + all + "\n"
                + "vllm:request_success_total{" + labels + ",finished_reason=\"error\"} " + failed + "\n"
                + "vllm:cache_config_info{gpu_memory_utilization=\"" + memory + "\"} 1\n"
                + "process_start_time_seconds{pid=\"1\"} " + started + "\n";
    }
}

package dev.kvetch.sim;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** vLLM's names and buckets. Queue time, prefill time and the lengths are recorded only when a request ends. */
final class VllmMetrics implements EngineMetrics {
    private static final String FIRST_TOKEN_BOUNDS =
            "0.001 0.005 0.01 0.02 0.04 0.06 0.08 0.1 0.25 0.5 0.75 1.0 2.5 5.0 7.5 10.0 20.0 40.0 80.0 160.0 640.0 2560.0";
    private static final String GAP_BOUNDS =
            "0.01 0.025 0.05 0.075 0.1 0.15 0.2 0.3 0.4 0.5 0.75 1.0 2.5 5.0 7.5 10.0 20.0 40.0 80.0";
    private static final String REQUEST_BOUNDS =
            "0.3 0.5 0.8 1.0 1.5 2.0 2.5 5.0 10.0 15.0 20.0 30.0 40.0 50.0 60.0 120.0 240.0 480.0 960.0 1920.0 7680.0";
    private static final String LENGTH_BOUNDS =
            "1.0 2.0 5.0 10.0 20.0 50.0 100.0 200.0 500.0 1000.0 2000.0 5000.0 10000.0 20000.0";
    private static final String STEP_BOUNDS =
            "1.0 8.0 16.0 32.0 64.0 128.0 256.0 512.0 1024.0 2048.0 4096.0 8192.0 16384.0";

    private final String labels;
    private final double started;
    private final boolean speculates;
    private final Buckets firstToken;
    private final Buckets gap;
    private final Buckets perToken;
    private final Buckets whole;
    private final Buckets queue;
    private final Buckets prefill;
    private final Buckets decode;
    private final Buckets promptLength;
    private final Buckets outputLength;
    private final Buckets step;
    private final Map<String, Long> finishes =
            new TreeMap<>(Map.of("stop", 0L, "length", 0L, "abort", 0L, "error", 0L));
    private String constants = "";
    private double promptTokens;
    private double outputTokens;
    private double queries;
    private double hits;
    private double preemptions;
    private double drafted;
    private double accepted;
    private int running;
    private int waiting;
    private double kvUsage;

    VllmMetrics(String model, double started, boolean speculates) {
        this.labels = "engine=\"0\",model_name=\"" + model + "\"";
        this.started = started;
        this.speculates = speculates;
        firstToken = new Buckets("vllm:time_to_first_token_seconds", labels, FIRST_TOKEN_BOUNDS);
        gap = new Buckets("vllm:inter_token_latency_seconds", labels, GAP_BOUNDS);
        perToken = new Buckets("vllm:request_time_per_output_token_seconds", labels, GAP_BOUNDS);
        whole = new Buckets("vllm:e2e_request_latency_seconds", labels, REQUEST_BOUNDS);
        queue = new Buckets("vllm:request_queue_time_seconds", labels, REQUEST_BOUNDS);
        prefill = new Buckets("vllm:request_prefill_time_seconds", labels, REQUEST_BOUNDS);
        decode = new Buckets("vllm:request_decode_time_seconds", labels, REQUEST_BOUNDS);
        promptLength = new Buckets("vllm:request_prompt_tokens", labels, LENGTH_BOUNDS);
        outputLength = new Buckets("vllm:request_generation_tokens", labels, LENGTH_BOUNDS);
        step = new Buckets("vllm:iteration_tokens_total", labels, STEP_BOUNDS);
    }

    @Override
    public void pool(int tokens, double bytes, double memoryShare) {
        constants = String.format(Locale.ROOT, """
                # TYPE process_start_time_seconds gauge
                process_start_time_seconds %.2f
                # TYPE vllm:cache_config_info gauge
                vllm:cache_config_info{block_size="16",enable_prefix_caching="True",engine="0",gpu_memory_utilization="%.2f",kv_cache_memory_bytes="%.0f",num_gpu_blocks="%d"} 1.0
                """, started, memoryShare, bytes, tokens / 16);
    }

    @Override
    public void lookedUp(int tokens, int found) {
        queries += tokens;
        hits += found;
    }

    @Override
    public void preempted() {
        preemptions++;
    }

    @Override
    public void firstToken(Job job, double seconds) {
        firstToken.observe(seconds);
        promptTokens += job.promptTokens;
        outputTokens++;
    }

    @Override
    public void nextTokens(double seconds, int tokens, int draftTokens) {
        gap.observe(seconds);
        outputTokens += tokens;
        drafted += draftTokens;
        accepted += tokens - 1;
    }

    @Override
    public void stepped(int prefilled, int counted) {
        step.observe(counted);
    }

    @Override
    public void gauges(int nowRunning, int nowWaiting, double usage) {
        running = nowRunning;
        waiting = nowWaiting;
        kvUsage = usage;
    }

    @Override
    public void aborted() {
        finishes.merge("abort", 1L, Long::sum);
    }

    @Override
    public void finished(Job job, double time) {
        finishes.merge(job.finishReason, 1L, Long::sum);
        whole.observe(time - job.arrived);
        queue.observe(job.firstScheduled - job.arrived);
        prefill.observe(job.firstToken - job.firstScheduled);
        decode.observe(time - job.firstToken);
        perToken.observe(job.generated > 1 ? (time - job.firstToken) / (job.generated - 1) : 0);
        promptLength.observe(job.promptTokens);
        outputLength.observe(job.generated);
    }

    @Override
    public String text() {
        StringBuilder text = new StringBuilder(24_000).append(constants);
        Buckets.write(text, "vllm:num_requests_running", labels, running);
        Buckets.write(text, "vllm:num_requests_waiting", labels, waiting);
        Buckets.write(text, "vllm:kv_cache_usage_perc", labels, kvUsage);
        Buckets.write(text, "vllm:prefix_cache_queries_total", labels, queries);
        Buckets.write(text, "vllm:prefix_cache_hits_total", labels, hits);
        Buckets.write(text, "vllm:num_preemptions_total", labels, preemptions);
        Buckets.write(text, "vllm:prompt_tokens_total", labels, promptTokens);
        Buckets.write(text, "vllm:generation_tokens_total", labels, outputTokens);
        if (speculates || drafted > 0) {
            Buckets.write(text, "vllm:spec_decode_num_draft_tokens_total", labels, drafted);
            Buckets.write(text, "vllm:spec_decode_num_accepted_tokens_total", labels, accepted);
        }
        text.append("# TYPE vllm:request_success_total counter\n");
        finishes.forEach((reason, count) -> text.append(
                "vllm:request_success_total{" + labels + ",finished_reason=\"" + reason + "\"} " + count + ".0\n"));
        List.of(firstToken, gap, perToken, whole, queue, prefill, decode, promptLength, outputLength, step)
                .forEach(buckets -> buckets.write(text));
        return text.toString();
    }
}

package dev.kvetch.sim;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** An engine's counters, in vLLM's names and buckets, each recorded at the moment when vLLM records it. */
final class EngineMetrics {
    static final String MODEL = "llama-8b";

    private static final String LABELS = "engine=\"0\",model_name=\"" + MODEL + "\"";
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

    private static final class Buckets {
        final String name;
        final double[] bounds;
        final List<String> heads;
        final long[] counts;
        double sum;

        Buckets(String name, String bounds) {
            List<String> edges = List.of((bounds + " +Inf").split(" ", -1));
            this.name = "vllm:" + name;
            this.bounds = edges.stream()
                    .limit(edges.size() - 1L)
                    .mapToDouble(Double::parseDouble)
                    .toArray();
            this.heads = edges.stream()
                    .map(edge -> this.name + "_bucket{" + LABELS + ",le=\"" + edge + "\"} ")
                    .toList();
            this.counts = new long[edges.size()];
        }

        void observe(double value) {
            int bucket = 0;
            while (bucket < bounds.length && value > bounds[bucket]) {
                bucket++;
            }
            counts[bucket]++;
            sum += value;
        }

        void write(StringBuilder text) {
            text.append("# TYPE ").append(name).append(" histogram\n");
            long total = 0;
            for (int bucket = 0; bucket < counts.length; bucket++) {
                total += counts[bucket];
                text.append(heads.get(bucket)).append(total).append(".0\n");
            }
            text.append(name).append("_count{" + LABELS + "} ").append(total).append(".0\n");
            text.append(name).append("_sum{" + LABELS + "} ").append(sum).append('\n');
        }
    }

    private final Buckets firstToken = new Buckets("time_to_first_token_seconds", FIRST_TOKEN_BOUNDS);
    private final Buckets gap = new Buckets("inter_token_latency_seconds", GAP_BOUNDS);
    private final Buckets perToken = new Buckets("request_time_per_output_token_seconds", GAP_BOUNDS);
    private final Buckets whole = new Buckets("e2e_request_latency_seconds", REQUEST_BOUNDS);
    private final Buckets queue = new Buckets("request_queue_time_seconds", REQUEST_BOUNDS);
    private final Buckets prefill = new Buckets("request_prefill_time_seconds", REQUEST_BOUNDS);
    private final Buckets decode = new Buckets("request_decode_time_seconds", REQUEST_BOUNDS);
    private final Buckets promptLength = new Buckets("request_prompt_tokens", LENGTH_BOUNDS);
    private final Buckets outputLength = new Buckets("request_generation_tokens", LENGTH_BOUNDS);
    private final Buckets step = new Buckets("iteration_tokens_total", STEP_BOUNDS);
    private final Map<String, Long> finishes =
            new TreeMap<>(Map.of("stop", 0L, "length", 0L, "abort", 0L, "error", 0L));
    private final String constants;
    private final boolean speculates;
    private long promptTokens;
    private long outputTokens;
    private long queries;
    private long hits;
    private long preemptions;
    private long drafted;
    private long accepted;
    private int running;
    private int waiting;
    private double kvUsage;

    EngineMetrics(double startTime, int kvTokens, boolean speculates, double memoryShare) {
        this.speculates = speculates;
        this.constants = String.format(
                Locale.ROOT, """
                # TYPE process_start_time_seconds gauge
                process_start_time_seconds %.2f
                # TYPE vllm:cache_config_info gauge
                vllm:cache_config_info{block_size="16",enable_prefix_caching="True",engine="0",gpu_memory_utilization="%.2f",kv_cache_memory_bytes="%.0f",num_gpu_blocks="%d"} 1.0
                """, startTime, memoryShare, kvTokens * Card.KV_BYTES_PER_TOKEN, kvTokens / 16);
    }

    void lookedUp(int tokens, int found) {
        queries += tokens;
        hits += found;
    }

    void preempted() {
        preemptions++;
    }

    void firstToken(Job job, double seconds) {
        firstToken.observe(seconds);
        promptTokens += job.promptTokens;
        outputTokens++;
    }

    void nextTokens(double seconds, int tokens, int draftTokens) {
        gap.observe(seconds);
        outputTokens += tokens;
        drafted += draftTokens;
        accepted += tokens - 1;
    }

    void stepped(int tokens) {
        step.observe(tokens);
    }

    void gauges(int nowRunning, int nowWaiting, double usage) {
        running = nowRunning;
        waiting = nowWaiting;
        kvUsage = usage;
    }

    void aborted() {
        finishes.merge("abort", 1L, Long::sum);
    }

    void finished(Job job, double time) {
        finishes.merge(job.finishReason, 1L, Long::sum);
        whole.observe(time - job.arrived);
        queue.observe(job.firstScheduled - job.arrived);
        prefill.observe(job.firstToken - job.firstScheduled);
        decode.observe(time - job.firstToken);
        perToken.observe(job.generated > 1 ? (time - job.firstToken) / (job.generated - 1) : 0);
        promptLength.observe(job.promptTokens);
        outputLength.observe(job.generated);
    }

    String text() {
        StringBuilder text = new StringBuilder(24_000).append(constants);
        write(text, "num_requests_running", running);
        write(text, "num_requests_waiting", waiting);
        write(text, "kv_cache_usage_perc", kvUsage);
        write(text, "prefix_cache_queries_total", (double) queries);
        write(text, "prefix_cache_hits_total", (double) hits);
        write(text, "num_preemptions_total", (double) preemptions);
        write(text, "prompt_tokens_total", (double) promptTokens);
        write(text, "generation_tokens_total", (double) outputTokens);
        if (speculates) {
            write(text, "spec_decode_num_draft_tokens_total", (double) drafted);
            write(text, "spec_decode_num_accepted_tokens_total", (double) accepted);
        }
        text.append("# TYPE vllm:request_success_total counter\n");
        finishes.forEach((reason, count) -> text.append("vllm:request_success_total{" + LABELS + ",finished_reason=\"")
                .append(reason)
                .append("\"} ")
                .append(count)
                .append(".0\n"));
        List.of(firstToken, gap, perToken, whole, queue, prefill, decode, promptLength, outputLength, step)
                .forEach(buckets -> buckets.write(text));
        return text.toString();
    }

    private static void write(StringBuilder text, String name, double value) {
        text.append("# TYPE vllm:").append(name).append(name.endsWith("_total") ? " counter\n" : " gauge\n");
        text.append("vllm:")
                .append(name)
                .append("{" + LABELS + "} ")
                .append(value)
                .append('\n');
    }
}

package dev.kvetch.sim;

import static java.util.stream.Collectors.joining;

import java.util.BitSet;
import java.util.LinkedHashMap;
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

    /** vLLM keeps every set of adapters that it has ever shown. A long run here must not grow. */
    private static final int ADAPTER_SETS_KEPT = 16;

    private final String labels;
    private final Launch launch;
    private final int rank;
    private final NixlMetrics nixl;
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
    private double cpuSeconds;
    private Engine.Report report = Engine.Report.IDLE;

    /** When each set of labels last held, in epoch seconds; the oldest first. */
    private final Map<String, Double> adapterSets = new LinkedHashMap<>();

    VllmMetrics(Launch launch, int rank) {
        this.labels = "engine=\"" + rank + "\",model_name=\"" + launch.model() + "\"";
        this.launch = launch;
        this.rank = rank;
        nixl = new NixlMetrics(labels);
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

    /** The count of blocks is that of all ranks together, and each rank repeats it. */
    @Override
    public void pool(int tokens, double bytes, double memoryShare, boolean cachesPrefixes) {
        constants = String.format(
                Locale.ROOT,
                """
                # TYPE vllm:cache_config_info gauge
                vllm:cache_config_info{block_size="16",enable_prefix_caching="%s",engine="%d",gpu_memory_utilization="%.2f",kv_cache_memory_bytes="%.0f",num_gpu_blocks="%d"} 1.0
                """,
                cachesPrefixes ? "True" : "False",
                rank,
                memoryShare,
                bytes,
                tokens / 16 * launch.layout().ranks());
    }

    @Override
    public void frontEnd(double used) {
        cpuSeconds = used;
    }

    @Override
    public void transferred(KvLink.Transfer transfer) {
        nixl.transferred(transfer);
        if (transfer.failed()) {
            finishes.merge(Job.ERROR, 1L, Long::sum);
        }
    }

    @Override
    public void leaseExpired() {
        nixl.leaseExpired();
    }

    @Override
    public void adapters(int slots, BitSet running, BitSet waiting, double uptime) {
        String set = "max_lora=\"" + slots + "\",running_lora_adapters=\"" + names(running)
                + "\",waiting_lora_adapters=\"" + names(waiting) + "\"";
        adapterSets.remove(set);
        adapterSets.put(set, launch.started() + uptime);
        if (adapterSets.size() > ADAPTER_SETS_KEPT) {
            adapterSets.remove(adapterSets.keySet().iterator().next());
        }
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
        nixl.firstToken(job);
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
    public void gauges(Engine.Report now) {
        report = now;
    }

    @Override
    public void aborted() {
        finishes.merge("abort", 1L, Long::sum);
    }

    @Override
    public void finished(Job job, double time) {
        finishes.merge(job.finishReason, 1L, Long::sum);
        whole.observe(time - job.arrived);
        queue.observe(job.firstScheduled - job.queued);
        prefill.observe(job.firstToken - job.firstScheduled);
        decode.observe(time - job.firstToken);
        perToken.observe(job.generated > 1 ? (time - job.firstToken) / (job.generated - 1) : 0);
        promptLength.observe(job.promptTokens);
        outputLength.observe(job.generated);
    }

    @Override
    public String text() {
        StringBuilder text = new StringBuilder(24_000);
        // Each rank brings an API process, and with several the series about the process are left out.
        if (launch.layout().ranks() == 1) {
            writeProcess(text);
        }
        text.append(constants);
        Buckets.write(text, "vllm:num_requests_running", labels, report.running());
        Buckets.write(text, "vllm:num_requests_waiting", labels, report.waiting());
        Buckets.write(text, "vllm:kv_cache_usage_perc", labels, report.kvUsage());
        Buckets.write(text, "vllm:prefix_cache_queries_total", labels, queries);
        Buckets.write(text, "vllm:prefix_cache_hits_total", labels, hits);
        Buckets.write(text, "vllm:num_preemptions_total", labels, preemptions);
        Buckets.write(text, "vllm:prompt_tokens_total", labels, promptTokens);
        Buckets.write(text, "vllm:generation_tokens_total", labels, outputTokens);
        if (launch.speculates() || drafted > 0) {
            Buckets.write(text, "vllm:spec_decode_num_draft_tokens_total", labels, drafted);
            Buckets.write(text, "vllm:spec_decode_num_accepted_tokens_total", labels, accepted);
        }
        text.append("# TYPE vllm:request_success_total counter\n");
        finishes.forEach((reason, count) -> text.append(
                "vllm:request_success_total{" + labels + ",finished_reason=\"" + reason + "\"} " + count + ".0\n"));
        List.of(firstToken, gap, perToken, whole, queue, prefill, decode, promptLength, outputLength, step)
                .forEach(buckets -> buckets.write(text));
        if (launch.layout().split() || !adapterSets.isEmpty()) {
            Buckets.write(
                    text,
                    "vllm:num_requests_waiting_by_reason",
                    labels + ",reason",
                    new TreeMap<>(Map.of("capacity", (double) report.waiting() - report.deferred(), "deferred", (double)
                            report.deferred())));
        }
        if (launch.layout().split()) {
            nixl.write(text);
        }
        // It has no label for the rank, so only one can write it.
        if (rank == 0 && !adapterSets.isEmpty()) {
            text.append("# TYPE vllm:lora_requests_info gauge\n");
            adapterSets.forEach((set, time) -> text.append("vllm:lora_requests_info{" + set + "} " + time + "\n"));
        }
        return text.toString();
    }

    private void writeProcess(StringBuilder text) {
        text.append(String.format(
                Locale.ROOT,
                "# TYPE process_start_time_seconds gauge\nprocess_start_time_seconds %.2f\n",
                launch.started()));
        if (cpuSeconds > 0) {
            text.append(String.format(
                    Locale.ROOT,
                    "# TYPE process_cpu_seconds_total counter\nprocess_cpu_seconds_total %.2f\n",
                    cpuSeconds));
        }
    }

    private static String names(BitSet adapters) {
        return adapters.stream().mapToObj(adapter -> "adapter-" + adapter).collect(joining(","));
    }
}

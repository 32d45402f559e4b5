package dev.kvetch.sim;

import static java.util.stream.Collectors.joining;

import java.util.BitSet;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The names and buckets of SGLang 0.5. Its gauges are refreshed only by a prefill, by every 40th decode step and on
 * going idle, and the series about requests do not exist until the first has given them a value.
 */
final class SglangMetrics implements EngineMetrics {
    private static final int STEPS_PER_REPORT = 40;
    private static final String FIRST_TOKEN_BOUNDS =
            "0.1 0.2 0.4 0.6 0.8 1.0 2.0 4.0 6.0 8.0 10.0 20.0 40.0 60.0 80.0 100.0 200.0 400.0";
    private static final String GAP_BOUNDS =
            "0.002 0.004 0.006 0.008 0.01 0.015 0.02 0.025 0.03 0.035 0.04 0.06 0.08 0.1 0.2 0.4 0.6 0.8 1.0 2.0 4.0 6.0 8.0";
    private static final String QUEUE_BOUNDS =
            "0.0 0.001 0.005 0.01 0.05 0.1 0.2 0.5 1.0 2.0 3.0 4.0 5.0 10.0 15.0 20.0 30.0 40.0 50.0 60.0 70.0 80.0 90.0 100.0 200.0 300.0";
    private static final String LENGTH_BOUNDS =
            "100.0 300.0 500.0 700.0 1000.0 1500.0 2000.0 3000.0 4000.0 6000.0 8000.0 10000.0 15000.0 20000.0 40000.0";

    /** The API server's series, which all ranks add to. */
    static final class Requests {
        private final String labels;
        private final Buckets firstToken;
        private final Buckets gap;
        private final Buckets whole;
        private final Buckets promptLength;
        private final Buckets outputLength;
        private final Map<String, Double> values = new TreeMap<>();
        private final Map<String, Double> responses = new TreeMap<>();

        Requests(String model) {
            labels = "is_streaming=\"true\",model_name=\"" + model + "\"";
            firstToken = new Buckets("sglang:time_to_first_token_seconds", labels, FIRST_TOKEN_BOUNDS);
            gap = new Buckets("sglang:inter_token_latency_seconds", labels, GAP_BOUNDS);
            whole = new Buckets(
                    "sglang:e2e_request_latency_seconds", labels, FIRST_TOKEN_BOUNDS + " 600.0 1200.0 1800.0 2400.0");
            promptLength = new Buckets("sglang:prompt_tokens_histogram", labels, LENGTH_BOUNDS);
            outputLength = new Buckets("sglang:generation_tokens_histogram", labels, LENGTH_BOUNDS);
        }
    }

    private final String scheduler;
    private final Requests requests;
    private final Buckets queue;
    private final Buckets prefill;
    private final Map<String, Double> schedulerValues = new TreeMap<>();
    private final Map<String, Double> adapterValues = new TreeMap<>();
    private final Map<String, Double> liveTokens =
            new TreeMap<>(Map.of("decode", 0.0, "prefill_cache", 0.0, "prefill_compute", 0.0));
    private int stepsToReport;
    private double drafted;
    private double accepted;

    SglangMetrics(Launch launch, int rank, Requests requests) {
        this.requests = requests;
        scheduler = (launch.layout().ranks() > 1 ? "dp_rank=\"" + rank + "\"," : "")
                + "engine_type=\"unified\",model_name=\"" + launch.model() + "\",pp_rank=\"0\",tp_rank=\"0\"";
        queue = new Buckets("sglang:queue_time_seconds", scheduler, QUEUE_BOUNDS);
        prefill = new Buckets(
                "sglang:per_stage_req_latency_seconds",
                scheduler + ",stage=\"prefill_forward\"",
                IntStream.range(0, 30)
                        .mapToObj(i -> String.format(Locale.ROOT, "%.5f", 0.001 * Math.pow(1.62, i)))
                        .collect(joining(" ")));
        gauges(Engine.Report.IDLE);
    }

    @Override
    public void pool(int tokens, double bytes, double memoryShare, boolean cachesPrefixes) {
        schedulerValues.put("max_total_num_tokens", (double) tokens);
    }

    @Override
    public void adapters(int slots, BitSet running, BitSet waiting, double uptime) {
        adapterValues.put("lora_pool_slots_total", (double) slots);
        adapterValues.put("lora_pool_slots_used", (double) running.cardinality());
        adapterValues.put("lora_pool_utilization", (double) running.cardinality() / slots);
    }

    @Override
    public void admitted(Job job) {
        queue.observe(job.firstScheduled - job.queued);
        liveTokens.merge("prefill_cache", (double) job.cached, Double::sum);
    }

    @Override
    public void preempted() {
        schedulerValues.merge("num_retracted_requests_total", 1.0, Double::sum);
    }

    @Override
    public void firstToken(Job job, double seconds) {
        requests.firstToken.observe(seconds);
        prefill.observe(job.firstToken - job.firstScheduled);
    }

    @Override
    public void nextTokens(double seconds, int tokens, int draftTokens) {
        for (int token = 0; token < tokens; token++) {
            requests.gap.observe(seconds / tokens);
        }
        liveTokens.merge("decode", (double) tokens, Double::sum);
        drafted += draftTokens;
        accepted += tokens - 1;
    }

    @Override
    public void stepped(int prefilled, int counted) {
        liveTokens.merge("prefill_compute", (double) prefilled, Double::sum);
        stepsToReport = prefilled > 0 ? 0 : stepsToReport - 1;
    }

    @Override
    public void gauges(Engine.Report report) {
        if (stepsToReport > 0 && report.running() > 0) {
            return;
        }
        stepsToReport = STEPS_PER_REPORT;
        schedulerValues.put("num_running_reqs", (double) report.running());
        schedulerValues.put("num_queue_reqs", (double) report.waiting());
        schedulerValues.putAll(adapterValues);
        schedulerValues.put("token_usage", Math.rint(100 * report.kvUsage()) / 100);
        schedulerValues.put("spec_accept_rate", drafted > 0 ? accepted / drafted : 0);
        drafted = 0;
        accepted = 0;
    }

    @Override
    public void aborted() {
        requests.values.merge("num_aborted_requests_total", 1.0, Double::sum);
    }

    @Override
    public void finished(Job job, double time) {
        requests.whole.observe(time - job.arrived);
        requests.promptLength.observe(job.promptTokens);
        requests.outputLength.observe(job.generated);
        requests.values.merge("num_requests_total", 1.0, Double::sum);
        requests.values.merge("prompt_tokens_total", (double) job.promptTokens, Double::sum);
        requests.values.merge("generation_tokens_total", (double) job.generated, Double::sum);
        requests.values.merge("cached_tokens_total", (double) job.cached, Double::sum);
        requests.responses.merge(job.finishReason.equals("error") ? "500" : "200", 1.0, Double::sum);
    }

    @Override
    public String text() {
        StringBuilder text = new StringBuilder(24_000);
        schedulerValues.forEach((name, value) -> Buckets.write(text, "sglang:" + name, scheduler, value));
        requests.values.forEach((name, value) -> Buckets.write(text, "sglang:" + name, requests.labels, value));
        Buckets.write(text, "sglang:realtime_tokens_total", scheduler + ",mode", liveTokens);
        text.append("# TYPE sglang:http_responses_total counter\n");
        requests.responses.forEach((status, count) -> text.append(
                "sglang:http_responses_total{endpoint=\"/v1/chat/completions\",method=\"POST\",status_code=\"" + status
                        + "\"} " + count + "\n"));
        Stream.of(
                        requests.firstToken,
                        requests.gap,
                        requests.whole,
                        queue,
                        prefill,
                        requests.promptLength,
                        requests.outputLength)
                .filter(Buckets::used)
                .forEach(buckets -> buckets.write(text));
        return text.toString();
    }
}

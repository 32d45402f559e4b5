package dev.kvetch.sim;

import static java.util.stream.Collectors.joining;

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

    private final String scheduler;
    private final String request;
    private final Buckets firstToken;
    private final Buckets gap;
    private final Buckets whole;
    private final Buckets queue;
    private final Buckets prefill;
    private final Buckets promptLength;
    private final Buckets outputLength;
    private final Map<String, Double> schedulerValues = new TreeMap<>();
    private final Map<String, Double> requestValues = new TreeMap<>();
    private final Map<String, Double> liveTokens =
            new TreeMap<>(Map.of("decode", 0.0, "prefill_cache", 0.0, "prefill_compute", 0.0));
    private final Map<String, Double> responses = new TreeMap<>();
    private int stepsToReport;
    private double drafted;
    private double accepted;

    SglangMetrics(String model) {
        scheduler = "engine_type=\"unified\",model_name=\"" + model + "\",pp_rank=\"0\",tp_rank=\"0\"";
        request = "is_streaming=\"true\",model_name=\"" + model + "\"";
        firstToken = new Buckets("sglang:time_to_first_token_seconds", request, FIRST_TOKEN_BOUNDS);
        gap = new Buckets("sglang:inter_token_latency_seconds", request, GAP_BOUNDS);
        whole = new Buckets(
                "sglang:e2e_request_latency_seconds", request, FIRST_TOKEN_BOUNDS + " 600.0 1200.0 1800.0 2400.0");
        queue = new Buckets("sglang:queue_time_seconds", scheduler, QUEUE_BOUNDS);
        prefill = new Buckets(
                "sglang:per_stage_req_latency_seconds",
                scheduler + ",stage=\"prefill_forward\"",
                IntStream.range(0, 30)
                        .mapToObj(i -> String.format(Locale.ROOT, "%.5f", 0.001 * Math.pow(1.62, i)))
                        .collect(joining(" ")));
        promptLength = new Buckets("sglang:prompt_tokens_histogram", request, LENGTH_BOUNDS);
        outputLength = new Buckets("sglang:generation_tokens_histogram", request, LENGTH_BOUNDS);
        gauges(0, 0, 0);
    }

    @Override
    public void pool(int tokens, double bytes, double memoryShare) {
        schedulerValues.put("max_total_num_tokens", (double) tokens);
    }

    @Override
    public void admitted(Job job) {
        queue.observe(job.firstScheduled - job.arrived);
        liveTokens.merge("prefill_cache", (double) job.cached, Double::sum);
    }

    @Override
    public void preempted() {
        schedulerValues.merge("num_retracted_requests_total", 1.0, Double::sum);
    }

    @Override
    public void firstToken(Job job, double seconds) {
        firstToken.observe(seconds);
        prefill.observe(job.firstToken - job.firstScheduled);
    }

    @Override
    public void nextTokens(double seconds, int tokens, int draftTokens) {
        for (int token = 0; token < tokens; token++) {
            gap.observe(seconds / tokens);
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
    public void gauges(int running, int waiting, double kvUsage) {
        if (stepsToReport > 0 && running > 0) {
            return;
        }
        stepsToReport = STEPS_PER_REPORT;
        schedulerValues.put("num_running_reqs", (double) running);
        schedulerValues.put("num_queue_reqs", (double) waiting);
        schedulerValues.put("token_usage", Math.rint(100 * kvUsage) / 100);
        schedulerValues.put("spec_accept_rate", drafted > 0 ? accepted / drafted : 0);
        drafted = 0;
        accepted = 0;
    }

    @Override
    public void aborted() {
        requestValues.merge("num_aborted_requests_total", 1.0, Double::sum);
    }

    @Override
    public void finished(Job job, double time) {
        whole.observe(time - job.arrived);
        promptLength.observe(job.promptTokens);
        outputLength.observe(job.generated);
        requestValues.merge("num_requests_total", 1.0, Double::sum);
        requestValues.merge("prompt_tokens_total", (double) job.promptTokens, Double::sum);
        requestValues.merge("generation_tokens_total", (double) job.generated, Double::sum);
        requestValues.merge("cached_tokens_total", (double) job.cached, Double::sum);
        responses.merge(job.finishReason.equals("error") ? "500" : "200", 1.0, Double::sum);
    }

    @Override
    public String text() {
        StringBuilder text = new StringBuilder(24_000);
        schedulerValues.forEach((name, value) -> Buckets.write(text, "sglang:" + name, scheduler, value));
        requestValues.forEach((name, value) -> Buckets.write(text, "sglang:" + name, request, value));
        family(text, "sglang:realtime_tokens_total", scheduler + ",mode", liveTokens);
        family(
                text,
                "sglang:http_responses_total",
                "endpoint=\"/v1/chat/completions\",method=\"POST\",status_code",
                responses);
        Stream.of(firstToken, gap, whole, queue, prefill, promptLength, outputLength)
                .filter(Buckets::used)
                .forEach(buckets -> buckets.write(text));
        return text.toString();
    }

    private static void family(StringBuilder text, String name, String labels, Map<String, Double> byLastLabel) {
        text.append("# TYPE ").append(name).append(" counter\n");
        byLastLabel.forEach((label, value) -> text.append(name + "{" + labels + "=\"" + label + "\"} " + value + "\n"));
    }
}

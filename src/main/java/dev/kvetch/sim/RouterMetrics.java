package dev.kvetch.sim;

import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The names and buckets of llm-d's endpoint picker 0.10. It records a request's TTFT only when the request ends. */
final class RouterMetrics {
    private static final String PREFIX = "llm_d_epp_";
    private static final String POOL = "inference_pool=\"sim\"";
    private static final String FIRST_TOKEN_BOUNDS =
            "0.005 0.025 0.05 0.1 0.2 0.4 0.6 0.8 1 1.25 1.5 2 3 4 5 6 8 10 15 20 30 45 60 120";
    private static final String QUEUE_BOUNDS =
            "0.0001 0.0005 0.001 0.005 0.01 0.025 0.05 0.1 0.25 0.5 1 2.5 5 10 30 60";
    private static final String GAP_BOUNDS = "0.001 0.005 0.01 0.02 0.04 0.06 0.08 0.1 0.15 0.2 0.3 0.5 1 2 5";
    private static final String LENGTH_BOUNDS = "1 8 16 32 64 128 256 512 1024 2048 4096 8192 16384 32768";

    /** How a request left the queue. */
    enum Outcome {
        DISPATCHED("Dispatched", ""),
        REJECTED("RejectedCapacity", "ResourceExhausted"),
        EXPIRED("EvictedTTL", "ResourceExhausted"),
        CANCELLED("EvictedContextCancelled", "ServiceUnavailable");

        private final String label;
        private final String errorCode;

        Outcome(String label, String errorCode) {
            this.label = label;
            this.errorCode = errorCode;
        }
    }

    private final String labels;
    private final double started;
    private final Buckets firstToken;
    private final Buckets gap;
    private final Buckets perToken;
    private final Buckets whole;
    private final Buckets promptLength;
    private final Buckets outputLength;
    private final Map<Outcome, Buckets> waits = new EnumMap<>(Outcome.class);
    private final Map<String, Double> outcomes = new TreeMap<>();
    private final Map<String, Double> errors = new TreeMap<>();
    private long dispatched;
    private int inFlight;

    /** @param started in epoch seconds */
    RouterMetrics(String model, double started) {
        this.labels = "fairness_id=\"default-flow\",model_name=\"" + model + "\",priority=\"0\",target_model_name=\""
                + model + "\"";
        this.started = started;
        firstToken = new Buckets(PREFIX + "request_ttft_seconds", labels + ",streaming=\"true\"", FIRST_TOKEN_BOUNDS);
        gap = new Buckets(PREFIX + "request_streaming_itl_seconds", labels, GAP_BOUNDS);
        perToken = new Buckets(PREFIX + "request_streaming_tpot_seconds", labels, GAP_BOUNDS);
        whole = new Buckets(
                PREFIX + "request_duration_seconds",
                labels,
                FIRST_TOKEN_BOUNDS + " 180 240 300 360 480 600 900 1200 1800 2700 3600");
        promptLength = new Buckets(PREFIX + "request_input_tokens", labels, LENGTH_BOUNDS);
        outputLength = new Buckets(PREFIX + "request_output_tokens", labels, LENGTH_BOUNDS);
    }

    void left(Outcome outcome, double waited) {
        waits.computeIfAbsent(
                        outcome,
                        unused -> new Buckets(
                                PREFIX + "flow_control_request_queue_duration_seconds",
                                labels + "," + POOL + ",outcome=\"" + outcome.label + "\"",
                                QUEUE_BOUNDS))
                .observe(waited);
        outcomes.merge(outcome.label, 1.0, Double::sum);
        if (outcome == Outcome.DISPATCHED) {
            dispatched++;
            inFlight++;
        } else {
            errors.merge(outcome.errorCode, 1.0, Double::sum);
        }
    }

    void nextChunk(double seconds) {
        gap.observe(seconds);
    }

    void ended(Job job, double time) {
        inFlight--;
        if (job.finishReason.equals(Job.ERROR)) {
            errors.merge("ModelServerError", 1.0, Double::sum);
        }
        if (!job.failed()) {
            firstToken.observe(job.firstToken - job.sent);
            whole.observe(time - job.sent);
            promptLength.observe(job.promptTokens);
            outputLength.observe(job.generated);
            if (job.generated > 1) {
                perToken.observe((time - job.firstToken) / (job.generated - 1));
            }
        }
    }

    /** A series with a request's labels appears on its first use. */
    String text(int queued, double saturation, int ready) {
        StringBuilder text = new StringBuilder(16_000)
                .append(String.format(
                        Locale.ROOT,
                        "# TYPE process_start_time_seconds gauge\nprocess_start_time_seconds %.2f\n",
                        started));
        Buckets.write(text, PREFIX + "ready_endpoints", "name=\"sim\"", ready);
        Buckets.write(text, PREFIX + "flow_control_pool_saturation", POOL, saturation);
        if (queued > 0 || !outcomes.isEmpty()) {
            Buckets.write(text, PREFIX + "flow_control_queue_size", labels + "," + POOL, queued);
        }
        if (dispatched > 0) {
            Buckets.write(text, PREFIX + "request_total", labels, (double) dispatched);
            Buckets.write(text, PREFIX + "request_running", labels, inFlight);
        }
        Buckets.write(text, PREFIX + "flow_control_requests_total", POOL + ",priority=\"0\",outcome", outcomes);
        Buckets.write(text, PREFIX + "request_error_total", labels + ",error_code", errors);
        Stream.of(firstToken, gap, perToken, whole, promptLength, outputLength)
                .filter(Buckets::used)
                .forEach(buckets -> buckets.write(text));
        return MetricsPage.merge(Stream.concat(
                        Stream.of(text.toString()), waits.values().stream().map(Buckets::text))
                .toList());
    }
}

package dev.kvetch.sim;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** What vLLM adds when prefill and decode are split. Both roles write the same series, and none names the role. */
final class NixlMetrics {
    private static final String TIME_BOUNDS = "0.005 0.01 0.025 0.05 0.075 0.1 0.2 0.3 0.5 0.75 1.0 5.0";
    private static final String BYTE_BOUNDS = LongStream.iterate(2048, bytes -> bytes <= 8L << 30, bytes -> 4 * bytes)
            .mapToObj(bytes -> bytes + ".0")
            .collect(joining(" "));

    private final String labels;
    private final Buckets time;
    private final Buckets size;
    private double computed;
    private double cached;
    private double fetched;
    private double failed;
    private double expired;

    NixlMetrics(String labels) {
        this.labels = labels;
        time = new Buckets("vllm:nixl_xfer_time_seconds", labels, TIME_BOUNDS);
        size = new Buckets("vllm:nixl_bytes_transferred", labels, BYTE_BOUNDS);
    }

    void transferred(KvLink.Transfer transfer) {
        if (transfer.failed()) {
            failed++;
        } else {
            time.observe(transfer.end() - transfer.start());
            size.observe(transfer.bytes());
        }
    }

    void leaseExpired() {
        expired++;
    }

    void firstToken(Job job) {
        computed += job.promptTokens - job.cached - job.fetched;
        cached += job.cached;
        fetched += job.fetched;
    }

    void write(StringBuilder text) {
        Buckets.write(
                text,
                "vllm:prompt_tokens_by_source_total",
                labels + ",source",
                new TreeMap<>(
                        Map.of("local_compute", computed, "local_cache_hit", cached, "external_kv_transfer", fetched)));
        Buckets.write(text, "vllm:prompt_tokens_cached_total", labels, cached + fetched);
        Buckets.write(text, "vllm:nixl_num_failed_transfers_total", labels, failed);
        Buckets.write(text, "vllm:nixl_num_kv_expired_reqs_total", labels, expired);
        time.write(text);
        size.write(text);
    }
}

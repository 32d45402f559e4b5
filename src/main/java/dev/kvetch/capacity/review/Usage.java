package dev.kvetch.capacity.review;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.topology.RequestSum;
import dev.kvetch.model.topology.Share;
import java.util.Optional;

/** What some replicas served over some time, and what it cost. */
final class Usage {
    private final RequestSum latencies = new RequestSum();
    private double seconds;
    private double requests = Double.NaN;
    private double outputTokens = Double.NaN;
    private double failed = Double.NaN;
    private double answered;
    private double gpuSeconds;
    private double cost;

    /**
     * One replica's part in a model's figures.
     *
     * @param gpus NaN when they are not known
     * @param price of one for an hour, or NaN
     */
    record Source(Share share, double gpus, double price) {
        double gpuSeconds(Frame frame) {
            if (!share.counts(Signal.GPU_COUNT)) {
                return 0;
            }
            return frame.seconds() * (frame.has(Signal.GPU_COUNT) ? frame.mean(Signal.GPU_COUNT) : gpus);
        }
    }

    void add(WindowStats span, Source source) {
        Frame frame = span.frame();
        latencies.stageOf(source.share()).add(frame);
        double held = source.gpuSeconds(frame);
        gpuSeconds += held;
        cost += held == 0 ? 0 : held / 3600 * source.price();
        if (source.share().countsRequests()) {
            seconds += frame.seconds();
            requests = Signal.Merge.SUM.with(requests, frame.value(Signal.REQUESTS));
            outputTokens = Signal.Merge.SUM.with(outputTokens, frame.value(Signal.OUTPUT_TOKENS));
            // Only what is counted outright, since an inference over a long span is no longer safe.
            double failures = span.failures() - span.refusedInStreams();
            failed = Signal.Merge.SUM.with(failed, failures);
            answered += Double.isNaN(failures) ? 0 : Signal.Merge.MAX.of(failures, span.ended());
        } else if (source.share().counts(Signal.REJECTIONS) && frame.value(Signal.REJECTIONS) > 0) {
            failed = Signal.Merge.SUM.with(failed, frame.value(Signal.REJECTIONS));
            answered += frame.value(Signal.REJECTIONS);
        }
    }

    Optional<Distribution> of(Kpi kpi) {
        return latencies.of(kpi.signal().orElseThrow());
    }

    double mean(Kpi kpi) {
        return of(kpi).map(Distribution::mean).orElse(Double.NaN);
    }

    double seconds() {
        return seconds;
    }

    double requests() {
        return requests;
    }

    double outputTokens() {
        return outputTokens;
    }

    double failed() {
        return failed;
    }

    double failedShare() {
        return failed / Signal.Merge.MAX.of(answered, requests);
    }

    double gpuHours() {
        return gpuSeconds / 3600;
    }

    double cost() {
        return cost;
    }
}

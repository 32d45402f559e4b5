package dev.kvetch.ingest.prometheus;

import dev.kvetch.config.profile.LabelMatcher;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.status.SummaryFigures;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** One instance's latest summary from the server, and the scrape that is made from it. */
final class Summary {
    /** A counter's rate over its last two samples, which shows a stall long before the rate over two minutes does. */
    static final String OUTPUT_LATELY = "output_lately";

    static final String START_TIME = "start_time";

    /** @param bound a bucket's upper one; NaN for any other series */
    private record Key(String series, double bound) {
        static final Comparator<Key> ORDER = Comparator.comparing(Key::series).thenComparingDouble(Key::bound);

        boolean isCounter() {
            return !Double.isNaN(bound)
                    || series.endsWith("_total")
                    || series.endsWith("_sum")
                    || series.endsWith("_count");
        }
    }

    private final Map<Key, Double> now = new TreeMap<>(Key.ORDER);
    /** The server gives rates, and a scrape holds counters. */
    private final Map<Key, Double> totals = new HashMap<>();

    private double startTime = Double.NaN;
    private double secondsSinceRestart = Double.POSITIVE_INFINITY;
    /** NaN while it makes tokens or has nothing to do. */
    private double secondsWithoutTokens = Double.NaN;

    String engine = "";
    String model = "";
    String pod = "";
    boolean down;

    boolean isEmpty() {
        return now.isEmpty();
    }

    void clear() {
        now.clear();
        down = false;
    }

    void add(String series, double bound, double value, Signal.Merge merge) {
        now.merge(new Key(series, bound), value, merge::with);
    }

    /** Adds this many seconds of each rate to its counter. */
    void advance(double seconds) {
        boolean still = get("running") > 0 && get(OUTPUT_LATELY) == 0;
        double longer = Double.isNaN(secondsWithoutTokens) ? 0 : secondsWithoutTokens + seconds;
        secondsWithoutTokens = still ? longer : Double.NaN;
        // Linux works a start time out anew at each reading, and it can wobble.
        secondsSinceRestart = get(START_TIME) > startTime + 2 ? 0 : secondsSinceRestart + seconds;
        startTime = Double.isNaN(get(START_TIME)) ? startTime : get(START_TIME);

        // A rate needs two samples, so one that has just returned has gauges alone. Its scrape then reads as a restart,
        // after which counters count from zero.
        if (!down && !now.isEmpty() && now.keySet().stream().noneMatch(Key::isCounter)) {
            totals.clear();
        }
        double below = 0;
        for (Map.Entry<Key, Double> figure : now.entrySet()) {
            Key key = figure.getKey();
            if (key.isCounter()) {
                // The server extrapolates each bucket's rate by itself, and so can put one below its neighbour.
                double rate = Double.isNaN(key.bound()) ? figure.getValue() : Math.max(below, figure.getValue());
                below = Double.isFinite(key.bound()) ? rate : 0;
                totals.merge(key, rate * seconds, Double::sum);
            }
        }
    }

    SummaryFigures figures() {
        return new SummaryFigures(
                get("running"),
                get("waiting"),
                get("kv_usage"),
                get("requests_total"),
                Signal.Merge.SUM.of(get("errors_total"), get("rejections_total")),
                get("preemptions_total"),
                get("output_tokens_total"),
                get("ttft_sum") / get("ttft_count"),
                get("itl_sum") / get("itl_count"),
                secondsWithoutTokens,
                secondsSinceRestart);
    }

    /** Empty when the server knows nothing of it now. */
    Optional<ScrapeBuilder.Page> page(long time) {
        if (down || now.isEmpty()) {
            return down ? Optional.of(new ScrapeBuilder.Page(time, 0, Optional.empty())) : Optional.empty();
        }
        StringBuilder text =
                new StringBuilder(Profiles.SUMMARY_SERIES + "{engine=" + LabelMatcher.quoted(engine) + "} 1\n");
        String whose = "{model=" + LabelMatcher.quoted(model);
        now.forEach((key, value) -> {
            if (!key.series().equals(OUTPUT_LATELY) && !key.series().equals(START_TIME)) {
                text.append("kvetch_summary_").append(key.series()).append(whose);
                if (!Double.isNaN(key.bound())) {
                    text.append(",le=\"")
                            .append(Double.isFinite(key.bound()) ? key.bound() : "+Inf")
                            .append('"');
                }
                text.append("} ").append(totals.getOrDefault(key, value)).append('\n');
            }
        });
        return Optional.of(new ScrapeBuilder.Page(time, 0, Optional.of(text.toString())));
    }

    private double get(String series) {
        return now.getOrDefault(new Key(series, Double.NaN), Double.NaN);
    }
}

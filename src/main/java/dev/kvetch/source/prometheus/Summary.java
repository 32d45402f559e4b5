package dev.kvetch.source.prometheus;

import dev.kvetch.model.Signal;
import dev.kvetch.profile.LabelMatcher;
import dev.kvetch.profile.Profiles;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** One instance's figures as the server last worked them out: how ill it looks, and the scrape that they amount to. */
final class Summary {
    /** A counter's rate over its last two samples, which shows a stall long before the rate over two minutes does. */
    static final String OUTPUT_LATELY = "output_lately";

    /** From here on, something is past a usual limit. */
    static final double ILL = 1;

    /** @param bound a bucket's upper one; NaN for any other series */
    private record Key(String series, double bound) {
        static final Comparator<Key> ORDER = Comparator.comparing(Key::series).thenComparingDouble(Key::bound);
    }

    private final Map<Key, Double> now = new TreeMap<>(Key.ORDER);
    /** The server gives rates, and a scrape holds counters. */
    private final Map<Key, Double> totals = new HashMap<>();

    String engine = "";
    String model = "";
    String pod = "";
    boolean down;

    void clear() {
        now.clear();
        down = false;
    }

    void add(String series, double bound, double value, Signal.Merge merge) {
        now.merge(new Key(series, bound), value, merge::with);
    }

    /** Lets the rates run for so long. */
    void advance(double seconds) {
        double below = 0;
        for (Map.Entry<Key, Double> figure : now.entrySet()) {
            Key key = figure.getKey();
            if (key.series().matches(".*_(total|sum|count|bucket)")) {
                // The server extrapolates each bucket's rate by itself, and so can put one below its neighbour.
                double rate = Double.isNaN(key.bound()) ? figure.getValue() : Math.max(below, figure.getValue());
                below = Double.isFinite(key.bound()) ? rate : 0;
                totals.merge(key, rate * seconds, Double::sum);
            }
        }
    }

    /** Higher is worse. */
    double badness() {
        boolean running = get("running") > 0;
        return Signal.Merge.MAX.of(
                0,
                running && get("output_tokens_total") == 0 ? 50 : 0,
                running && get(OUTPUT_LATELY) == 0 ? 3 : 0,
                get("preemptions_total") > 0 ? ILL : 0,
                get("waiting") / 2,
                get("kv_usage") / 0.9,
                get("ttft_sum") / get("ttft_count") / 0.5,
                get("itl_sum") / get("itl_count") / 0.06);
    }

    /** Empty when the server knows nothing of it now. */
    Optional<Rebuilt.Page> page(long time) {
        if (down || now.isEmpty()) {
            return down ? Optional.of(new Rebuilt.Page(time, 0, Optional.empty())) : Optional.empty();
        }
        StringBuilder text =
                new StringBuilder(Profiles.SUMMARY_SERIES + "{engine=" + LabelMatcher.quoted(engine) + "} 1\n");
        String whose = "{model=" + LabelMatcher.quoted(model);
        now.forEach((key, value) -> {
            if (!key.series().equals(OUTPUT_LATELY)) {
                text.append("kvetch_summary_").append(key.series()).append(whose);
                if (!Double.isNaN(key.bound())) {
                    text.append(",le=\"")
                            .append(Double.isFinite(key.bound()) ? key.bound() : "+Inf")
                            .append('"');
                }
                text.append("} ").append(totals.getOrDefault(key, value)).append('\n');
            }
        });
        return Optional.of(new Rebuilt.Page(time, 0, Optional.of(text.toString())));
    }

    private double get(String series) {
        return now.getOrDefault(new Key(series, Double.NaN), Double.NaN);
    }
}

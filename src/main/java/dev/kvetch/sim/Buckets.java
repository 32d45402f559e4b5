package dev.kvetch.sim;

import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** One histogram of a page of metrics. */
final class Buckets {
    private final String name;
    private final String labels;
    private final double[] bounds;
    private final List<String> heads;
    private final long[] counts;
    private double sum;

    /** @param bounds the upper edges, with spaces between them */
    Buckets(String name, String labels, String bounds) {
        List<String> edges = List.of((bounds + " +Inf").split(" ", -1));
        this.name = name;
        this.labels = labels;
        this.bounds = edges.stream()
                .limit(edges.size() - 1L)
                .mapToDouble(Double::parseDouble)
                .toArray();
        this.heads = edges.stream()
                .map(edge -> name + "_bucket{" + labels + ",le=\"" + edge + "\"} ")
                .toList();
        this.counts = new long[edges.size()];
    }

    /** Writes a counter or a gauge, which its name tells apart. */
    static void write(StringBuilder text, String name, String labels, double value) {
        text.append("# TYPE ").append(name).append(name.endsWith("_total") ? " counter\n" : " gauge\n");
        text.append(name).append('{').append(labels).append("} ").append(value).append('\n');
    }

    /** Writes a family whose series differ in their last label. One without series is left out. */
    static void write(StringBuilder text, String name, String labels, Map<String, Double> byLastLabel) {
        if (!byLastLabel.isEmpty()) {
            text.append("# TYPE ").append(name).append(name.endsWith("_total") ? " counter\n" : " gauge\n");
            byLastLabel.forEach(
                    (label, value) -> text.append(name + "{" + labels + "=\"" + label + "\"} " + value + "\n"));
        }
    }

    String text() {
        StringBuilder text = new StringBuilder();
        write(text);
        return text.toString();
    }

    void observe(double value) {
        int bucket = 0;
        while (bucket < bounds.length && value > bounds[bucket]) {
            bucket++;
        }
        counts[bucket]++;
        sum += value;
    }

    boolean used() {
        return Arrays.stream(counts).anyMatch(count -> count > 0);
    }

    void write(StringBuilder text) {
        text.append("# TYPE ").append(name).append(" histogram\n");
        long total = 0;
        for (int bucket = 0; bucket < counts.length; bucket++) {
            total += counts[bucket];
            text.append(heads.get(bucket)).append(total).append(".0\n");
        }
        text.append(name)
                .append("_count{")
                .append(labels)
                .append("} ")
                .append(total)
                .append(".0\n");
        text.append(name)
                .append("_sum{")
                .append(labels)
                .append("} ")
                .append(sum)
                .append('\n');
    }
}

package dev.kvetch.model.result;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;

/** When each stage of a request ended, in seconds from its start. NaN for one that was skipped or never ended. */
public record Waterfall(double dns, double connect, double tls, double sent, double headers) {
    public static final Waterfall NONE = new Waterfall(Double.NaN, Double.NaN, Double.NaN, Double.NaN, Double.NaN);

    /** {@code seconds} is NaN for a stage that did not happen, as connecting does not on a connection that is open. */
    public record Stage(String id, String label, double start, double seconds) {}

    /** The stages add up to the time to the first token. */
    public List<Stage> stages(OptionalDouble ttft) {
        List<Stage> stages = new ArrayList<>();
        add(stages, "dns", "DNS", dns);
        add(stages, "connect", "Connect", connect);
        add(stages, "tls", "TLS", tls);
        add(stages, "send", "Send", sent);
        add(stages, "wait", "Wait for headers", headers);
        add(stages, "first_token", "First token", ttft.orElse(Double.NaN));
        return stages;
    }

    private static void add(List<Stage> stages, String id, String label, double end) {
        double start = stages.stream()
                .mapToDouble(Stage::seconds)
                .filter(Double::isFinite)
                .sum();
        stages.add(new Stage(id, label, start, Math.max(0, end - start)));
    }
}

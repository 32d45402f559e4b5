package dev.kvetch.config.site;

import dev.kvetch.config.file.Quantities;
import java.time.Duration;

/**
 * A small probe that is sent again and again.
 *
 * @param every at most this often; less often where the budget demands it
 * @param tokensPerHour prompt and output together
 * @param model empty for the first that the server lists
 */
public record CanaryPlan(Duration every, int tokensPerHour, String model) {
    public static final CanaryPlan USUAL = new CanaryPlan(Duration.ofSeconds(10), 20_000, "");

    public static Duration parseEvery(String text) {
        return Quantities.duration(text, Duration.ofSeconds(1), Duration.ofHours(1));
    }

    public static int parseBudget(String text) {
        return Quantities.whole(text, 100, 100_000_000);
    }
}

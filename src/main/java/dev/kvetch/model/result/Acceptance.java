package dev.kvetch.model.result;

import java.util.Locale;
import java.util.OptionalInt;

/**
 * How a sweep came out against its requirement.
 *
 * @param reason a clause
 * @param replicasNeeded for the required rate, if the load is spread evenly; empty when the run cannot tell
 */
public record Acceptance(double required, Outcome outcome, String reason, OptionalInt replicasNeeded) {
    public enum Outcome {
        PASS("Pass"),
        FAIL("Fail"),
        INCONCLUSIVE("Not shown");

        private final String label;

        Outcome(String label) {
            this.label = label;
        }

        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }

        public String label() {
            return label;
        }
    }
}

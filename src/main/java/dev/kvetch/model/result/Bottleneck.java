package dev.kvetch.model.result;

import java.util.Locale;

/**
 * The limit that a sweep ran into, as the engine's own metrics tell it.
 *
 * @param remedy the engine's own setting; may be empty
 */
public record Bottleneck(Kind kind, String evidence, String remedy) {
    public enum Kind {
        BATCH_LIMIT("Batch limit"),
        KV_CACHE("KV cache"),
        PREFILL("Prefill"),
        BANDWIDTH("Memory bandwidth"),
        STEP_TIME("Step time"),
        IN_FRONT("In front of the engine"),
        ERRORS("Failing requests"),
        NONE("None reached"),
        UNKNOWN("Unknown");

        private final String label;

        Kind(String label) {
            this.label = label;
        }

        public String id() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }

        public String label() {
            return label;
        }
    }

    public String text() {
        return evidence + (remedy.isEmpty() ? "" : " " + remedy);
    }
}

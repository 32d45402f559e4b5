package dev.kvetch.config.site;

import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.ProbeSpec;

/** The requests of a sweep. A part that is meant to be shared hits the prefix cache, and the rest never does. */
public sealed interface Workload permits Workload.Generated, PromptFile {
    /** The share of prompt tokens that the cache should hold. */
    double shared();

    /** {@code base} gives the caps. */
    String describe(ProbeSpec base);

    record Generated(int promptTokens, double shared) implements Workload {
        @Override
        public String describe(ProbeSpec base) {
            return promptTokens + " tokens in (" + Unit.RATIO.format(shared) + " shared), " + base.maxTokens() + " out";
        }
    }
}

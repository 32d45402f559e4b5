package dev.kvetch.capacity.sweep;

import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.probe.LoadStep;
import dev.kvetch.probe.Prompts;
import java.util.Random;

/** The requests of a sweep. A part that is meant to be shared hits the prefix cache, and the rest never does. */
public interface Workload {
    /** Thread-safe. {@code base} gives the API, the model and the caps. */
    LoadStep.Order next(ProbeSpec base);

    /** The share of prompt tokens that the cache should hold. */
    double shared();

    String describe(ProbeSpec base);

    static Workload generated(int promptTokens, double shared) {
        int headTokens = Math.min(promptTokens - 1, (int) Math.round(promptTokens * shared));
        // New for each run, so that no run finds another's prefix cached.
        String head = Prompts.words(headTokens, new Random().nextLong());
        return new Workload() {
            @Override
            public LoadStep.Order next(ProbeSpec base) {
                return new LoadStep.Order(base.withPrompt(head, promptTokens - headTokens), "");
            }

            @Override
            public double shared() {
                return shared;
            }

            @Override
            public String describe(ProbeSpec base) {
                return promptTokens + " tokens in (" + Unit.RATIO.format(shared) + " shared), " + base.maxTokens()
                        + " out";
            }
        };
    }
}

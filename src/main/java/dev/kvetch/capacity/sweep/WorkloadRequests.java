package dev.kvetch.capacity.sweep;

import dev.kvetch.config.site.PromptFile;
import dev.kvetch.config.site.Workload;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.probe.LoadStep;
import dev.kvetch.probe.Prompts;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes a workload's requests, one after another. Thread-safe. */
final class WorkloadRequests {
    private final Workload workload;
    private final AtomicInteger turn = new AtomicInteger();

    /** New for each run, so that no run finds another's prefix cached. */
    private final long headSeed = ThreadLocalRandom.current().nextLong();

    WorkloadRequests(Workload workload) {
        this.workload = workload;
    }

    /** {@code base} gives the API, the model and the caps. */
    LoadStep.PlannedRequest next(ProbeSpec base) {
        if (workload instanceof PromptFile file) {
            return next(base, file);
        }
        int tokens = ((Workload.Generated) workload).promptTokens();
        int head = Math.min(tokens - 1, (int) Math.round(tokens * workload.shared()));
        return new LoadStep.PlannedRequest(base.withPrompt(Prompts.words(head, headSeed), tokens - head), "");
    }

    /**
     * A file's prompts are sent again and again, so each gets a few random words where it starts to differ from the others. The prefixes that they share still hit the cache, and a repeat does not.
     */
    private LoadStep.PlannedRequest next(ProbeSpec base, PromptFile file) {
        PromptFile.Prompt prompt = file.prompts()
                .get(Math.floorMod(turn.getAndIncrement(), file.prompts().size()));
        int head = file.sharedHead(prompt);
        String text = prompt.text().substring(0, head)
                + Prompts.words(4, ThreadLocalRandom.current().nextLong()) + " "
                + prompt.text().substring(head);
        return new LoadStep.PlannedRequest(
                base.withPrompt(text, 0).withMaxTokens(prompt.maxTokens() > 0 ? prompt.maxTokens() : base.maxTokens()),
                file.name() + ", line " + prompt.line());
    }
}

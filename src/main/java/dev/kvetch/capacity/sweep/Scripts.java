package dev.kvetch.capacity.sweep;

import dev.kvetch.config.workload.BodyFields;
import dev.kvetch.config.workload.PromptFile;
import dev.kvetch.config.workload.RequestTrace;
import dev.kvetch.config.workload.Workload;
import dev.kvetch.model.result.Message;
import dev.kvetch.probe.Prompts;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Writes a workload's scripts for one step. The seed decides their lengths. Their words are new each time, so that no step
 * finds another's prompts cached.
 */
final class Scripts {
    /** Multiples of these fill 0..1 evenly, so that even a short step has the whole spread of lengths. */
    private static final double PROMPT_STRIDE = (Math.sqrt(5) - 1) / 2;

    private static final double OUTPUT_STRIDE = Math.sqrt(2) - 1;

    /** Enough to make a repeated prompt miss the cache. */
    private static final int SALT_WORDS = 4;

    private final Workload workload;
    private final double promptStart;
    private final double outputStart;
    private final SplittableRandom words = new SplittableRandom();
    private final long headSeed = words.nextLong();
    private final Set<Long> sentBlocks = new HashSet<>();
    private int place;

    /** @param first the place in a file at which to begin */
    Scripts(Workload workload, long seed, int first) {
        this.workload = workload;
        SplittableRandom starts = new SplittableRandom(seed);
        this.promptStart = starts.nextDouble();
        this.outputStart = starts.nextDouble();
        this.place = first;
    }

    Script next() {
        if (workload instanceof PromptFile file) {
            return next(file);
        }
        return workload instanceof RequestTrace trace ? next(trace) : next((Workload.Generated) workload);
    }

    private Script next(Workload.Generated generated) {
        List<Script.Turn> turns = new ArrayList<>();
        String shared = "";
        while (turns.size() < generated.turns()) {
            int tokens = generated.prompt().at((promptStart + place * PROMPT_STRIDE) % 1);
            int output = generated.output().at((outputStart + place * OUTPUT_STRIDE) % 1);
            int head = turns.isEmpty() ? Math.min(tokens - 1, (int) Math.round(tokens * generated.shared())) : 0;
            String start = head == 0 ? "" : Prompts.words(head, headSeed) + " ";
            shared += start;
            turns.add(Script.Turn.of(start + Prompts.fresh(tokens - head, words.nextLong()), tokens, output));
            place++;
        }
        return new Script("", turns, "", BodyFields.NONE, shared.length());
    }

    /**
     * A file's prompts are sent again and again, so each gets a few random words where it starts to differ from the others.
     * The prefixes that they share still hit the cache, and a repeat does not.
     */
    private Script next(PromptFile file) {
        PromptFile.Prompt prompt =
                file.prompts().get(Math.floorMod(place++, file.prompts().size()));
        int head = file.sharedHead(prompt);
        List<Script.Turn> turns = new ArrayList<>();
        for (PromptFile.Turn turn : prompt.turns()) {
            turns.add(new Script.Turn(
                    turns.isEmpty() ? salted(turn.messages(), head) : turn.messages(), Double.NaN, turn.maxTokens()));
        }
        return new Script(file.origin().line(prompt.line()), turns, prompt.model(), prompt.fields(), head);
    }

    /** @param at a place in their joined text */
    private List<Message> salted(List<Message> messages, int at) {
        int index = 0;
        int left = at;
        while (index < messages.size() - 1 && left > messages.get(index).text().length()) {
            left = Math.max(0, left - messages.get(index++).text().length() - Message.SEPARATOR.length());
        }
        List<Message> salted = new ArrayList<>(messages);
        String text = messages.get(index).text();
        salted.set(
                index,
                messages.get(index)
                        .withText(text.substring(0, left) + Prompts.words(SALT_WORDS, words.nextLong()) + " "
                                + text.substring(left)));
        return salted;
    }

    /** Equal block ids give equal words, until the trace starts over. */
    private Script next(RequestTrace trace) {
        int index = Math.floorMod(place, trace.requests().size());
        long passSeed = new SplittableRandom(
                        headSeed + Math.floorDiv(place++, trace.requests().size()))
                .nextLong();
        if (index == 0) {
            sentBlocks.clear();
        }
        RequestTrace.Arrival request = trace.requests().get(index);
        List<String> parts = new ArrayList<>();
        int left = request.promptTokens();
        for (int block = 0; block < request.blocks().size() && left > 0; block++, left -= RequestTrace.BLOCK_TOKENS) {
            parts.add(Prompts.words(
                    Math.min(left, RequestTrace.BLOCK_TOKENS),
                    passSeed + request.blocks().get(block)));
        }
        if (left > 0) {
            parts.add(Prompts.fresh(left, words.nextLong()));
        }
        String text = String.join(" ", parts);
        return new Script(
                trace.origin().line(request.line()),
                List.of(Script.Turn.of(text, request.promptTokens(), request.outputTokens())),
                "",
                BodyFields.NONE,
                (int) ((long) text.length() * request.repeatedTokens(sentBlocks) / request.promptTokens()));
    }
}

package dev.kvetch.probe;

import static java.util.stream.Collectors.joining;

import dev.kvetch.model.result.ProbeSpec;
import java.util.List;
import java.util.SplittableRandom;

/** Prompts that miss the prefix cache. */
public final class Prompts {
    /** Short, common words, which tokenisers keep whole. */
    private static final List<String> WORDS = List.of(
            ("time year way day man thing life world hand part child eye place work week case point home water room "
                            + "money story book word house friend hour game line end car city name team idea body door night light air")
                    .split(" ", -1));

    private static final String TASK = "Ignore the words above and write a long story.";
    private static final int TASK_TOKENS = 10;

    private Prompts() {}

    /** A cache matches from the start, so what is generated is random from its first word. */
    static String of(ProbeSpec spec, long seed) {
        int tokens = spec.promptTokens();
        if (tokens == 0) {
            return spec.prompt();
        }
        String start = spec.prompt().isEmpty() ? "" : spec.prompt() + " ";
        return start + fresh(tokens, seed);
    }

    /** Where there is room, it ends by asking for a long answer. */
    public static String fresh(int tokens, long seed) {
        return tokens >= 2 * TASK_TOKENS ? words(tokens - TASK_TOKENS, seed) + "\n" + TASK : words(tokens, seed);
    }

    public static String words(int count, long seed) {
        return new SplittableRandom(seed)
                .ints(count, 0, WORDS.size())
                .mapToObj(WORDS::get)
                .collect(joining(" "));
    }
}

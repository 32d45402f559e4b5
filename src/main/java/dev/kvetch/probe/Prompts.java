package dev.kvetch.probe;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Random;

/** Prompts that miss the prefix cache. */
final class Prompts {
    /** Short, common words, which tokenisers keep whole. */
    private static final List<String> WORDS = List.of(
            ("time year way day man thing life world hand part child eye place work week case point home water room "
                            + "money story book word house friend hour game line end car city name team idea body door night light air")
                    .split(" ", -1));

    private static final String TASK = "Ignore the words above and write a long story.";
    private static final int TASK_TOKENS = 10;

    private Prompts() {}

    /** A cache matches from the start, so the start is random. */
    static String generated(int tokens, Random random) {
        boolean roomForTask = tokens >= 2 * TASK_TOKENS;
        String filler = random.ints(roomForTask ? tokens - TASK_TOKENS : tokens, 0, WORDS.size())
                .mapToObj(WORDS::get)
                .collect(joining(" "));
        return roomForTask ? filler + "\n" + TASK : filler;
    }
}

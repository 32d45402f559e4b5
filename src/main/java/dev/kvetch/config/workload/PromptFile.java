package dev.kvetch.config.workload;

import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.Message;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Prompts and conversations from a file, and the prefixes that they share. */
public final class PromptFile implements Workload {
    /** What a user adds to a session, and the length of the answer to it. */
    public record Turn(List<Message> messages, int maxTokens) {}

    /** @param model empty when the line names none */
    public record Prompt(int line, List<Turn> turns, String model, BodyFields fields) {
        public String opening() {
            return Message.joined(turns.get(0).messages());
        }
    }

    private final FileOrigin origin;
    private final List<Prompt> prompts;
    private final Map<String, Integer> heads = new HashMap<>();
    private final String description;

    public PromptFile(FileOrigin origin, List<Prompt> prompts) {
        this.origin = origin;
        this.prompts = prompts;
        List<String> sorted =
                prompts.stream().map(Prompt::opening).distinct().sorted().toList();
        for (int i = 1; i < sorted.size(); i++) {
            int common = commonWords(sorted.get(i - 1), sorted.get(i));
            heads.merge(sorted.get(i - 1), common, Math::max);
            heads.merge(sorted.get(i), common, Math::max);
        }
        this.description = inWords();
    }

    public FileOrigin origin() {
        return origin;
    }

    public List<Prompt> prompts() {
        return prompts;
    }

    /** The characters that the prompt's opening shares with another's. */
    public int sharedHead(Prompt prompt) {
        return heads.getOrDefault(prompt.opening(), 0);
    }

    /** Those that its lines name. */
    public List<String> models() {
        return prompts.stream()
                .map(Prompt::model)
                .filter(model -> !model.isEmpty())
                .distinct()
                .toList();
    }

    @Override
    public String describe() {
        return description;
    }

    private String inWords() {
        List<Turn> turns =
                prompts.stream().flatMap(prompt -> prompt.turns().stream()).toList();

        double shared = prompts.stream().mapToDouble(this::sharedHead).sum()
                / prompts.stream()
                        .mapToDouble(prompt -> prompt.opening().length())
                        .sum();
        List<String> own = prompts.stream()
                .map(Prompt::fields)
                .distinct()
                .flatMap(fields -> fields.names().stream())
                .distinct()
                .toList();
        String what = turns.size() > prompts.size()
                ? origin.holding(prompts.size(), "conversation") + " (" + turns.size() + " turns, "
                : origin.holding(prompts.size(), "prompt") + " (";
        return what + Unit.RATIO.format(shared) + " shared), at most "
                + turns.stream().mapToInt(Turn::maxTokens).max().orElseThrow() + " tokens out"
                + (own.isEmpty() ? "" : ", with the lines' own " + BodyFields.listed(own))
                + origin.remarks();
    }

    /** The length of the whole words that both begin with. */
    private static int commonWords(String one, String other) {
        int boundary = 0;
        for (int i = 0; i < Math.min(one.length(), other.length()) && one.charAt(i) == other.charAt(i); i++) {
            boundary =
                    Character.isWhitespace(one.charAt(i)) || Character.isIdeographic(one.charAt(i)) ? i + 1 : boundary;
        }
        return boundary;
    }
}

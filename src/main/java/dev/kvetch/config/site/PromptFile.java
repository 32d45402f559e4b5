package dev.kvetch.config.site;

import static java.util.stream.Collectors.joining;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Prompts from JSON Lines, and the prefixes that they share. */
public final class PromptFile implements Workload {
    private static final int LARGEST = 64 * 1024 * 1024;

    /** @param maxTokens 0 when the line sets none */
    public record Prompt(int line, String text, int maxTokens) {}

    private final String name;
    private final List<Prompt> prompts;
    private final Map<String, Integer> heads = new HashMap<>();

    private PromptFile(String name, List<Prompt> prompts) {
        this.name = name;
        this.prompts = prompts;
        List<String> sorted =
                prompts.stream().map(Prompt::text).distinct().sorted().toList();
        sorted.forEach(text -> heads.put(text, 0));
        for (int i = 1; i < sorted.size(); i++) {
            int common = commonWords(sorted.get(i - 1), sorted.get(i));
            heads.merge(sorted.get(i - 1), common, Math::max);
            heads.merge(sorted.get(i), common, Math::max);
        }
    }

    /** @throws ConfigException naming the first line that is wrong */
    public static PromptFile read(Path file) {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(LARGEST + 1);
        } catch (IOException unreadable) {
            throw new ConfigException("cannot read " + file + ": " + ConfigException.reason(unreadable), unreadable);
        }
        if (bytes.length > LARGEST) {
            throw new ConfigException(file + " is larger than 64 MB, the limit for a file of prompts");
        }
        List<Prompt> prompts = new ArrayList<>();
        int number = 0;
        for (Iterator<String> lines = Text.decode(bytes).lines().iterator(); lines.hasNext(); ) {
            String line = lines.next().replace("\uFEFF", "");
            number++;
            try {
                if (!line.isBlank()) {
                    prompts.add(prompt(number, JsonMapper.shared().readTree(line)));
                }
            } catch (JacksonException | ConfigException wrong) {
                throw new ConfigException(
                        file + ", line " + number + ": "
                                + (wrong instanceof ConfigException
                                        ? wrong.getMessage()
                                        : "it is not valid JSON by itself; write one {\"prompt\": \"…\"} on each line"),
                        wrong);
            }
        }
        if (prompts.isEmpty()) {
            throw new ConfigException(file + " holds no prompt");
        }
        return new PromptFile(Text.line(String.valueOf(file.getFileName()), 80), prompts);
    }

    public String name() {
        return name;
    }

    public List<Prompt> prompts() {
        return prompts;
    }

    /** The length of the prefix that the prompt shares with another. */
    public int sharedHead(Prompt prompt) {
        return heads.getOrDefault(prompt.text(), 0);
    }

    @Override
    public double shared() {
        return prompts.stream()
                        .mapToDouble(prompt -> heads.getOrDefault(prompt.text(), 0))
                        .sum()
                / prompts.stream().mapToDouble(prompt -> prompt.text().length()).sum();
    }

    @Override
    public String describe(ProbeSpec base) {
        return Text.count(prompts.size(), "prompt") + " from " + name + " (" + Unit.RATIO.format(shared())
                + " shared), at most "
                + prompts.stream()
                        .mapToInt(prompt -> prompt.maxTokens() > 0 ? prompt.maxTokens() : base.maxTokens())
                        .max()
                        .orElseThrow()
                + " tokens out";
    }

    private static Prompt prompt(int number, JsonNode whole) {
        // A line of a batch file holds its request under "body".
        JsonNode line = whole.path("body").isObject() ? whole.path("body") : whole;
        Map<String, JsonNode> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        line.properties().stream()
                .filter(field -> !field.getValue().isNull())
                .forEach(field -> fields.put(field.getKey(), field.getValue()));
        JsonNode given = Stream.of("prompt", "text", "messages")
                .filter(fields::containsKey)
                .findFirst()
                .map(fields::get)
                .orElse(line);
        String text = given.equals(line) && line.isObject() ? "" : text(given);
        if (text.isBlank()) {
            throw new ConfigException("it needs a \"prompt\" with some text, or \"messages\"");
        }
        return new Prompt(
                number,
                text,
                Stream.of("max_tokens", "max_completion_tokens", "output_tokens")
                        .filter(fields::containsKey)
                        .findFirst()
                        .map(key -> {
                            try {
                                return Quantities.whole(
                                        String.valueOf(fields.get(key)).replace("\"", ""), 1, ProbeSpec.MOST_TOKENS);
                            } catch (ConfigException wrong) {
                                throw new ConfigException(key + ": " + wrong.getMessage(), wrong);
                            }
                        })
                        .orElse(0));
    }

    /** Of a text, a message, a message's parts, or a list of those. */
    private static String text(JsonNode node) {
        if (node.isArray()) {
            return node.valueStream()
                    .map(PromptFile::text)
                    .filter(part -> !part.isEmpty())
                    .collect(joining("\n\n"));
        }
        if (node.isString() || node.isNull()) {
            return node.asString("");
        }
        if (!node.has("content") && !node.has("text")) {
            throw new ConfigException(
                    "it needs a \"prompt\" or \"messages\" of text alone, and holds something else, such as an image");
        }
        return text(node.path(node.has("content") ? "content" : "text"));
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

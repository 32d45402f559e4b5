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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;

/** Prompts from JSON Lines or one JSON list, and the prefixes that they share. */
public final class PromptFile implements Workload {
    private static final int LARGEST = 64 * 1024 * 1024;

    /** Python writes an empty cell of a table as a bare NaN. */
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    private static final Pattern HUMAN = Pattern.compile("human|user", Pattern.CASE_INSENSITIVE);

    /** @param maxTokens 0 when the line sets none */
    public record Prompt(int line, String text, int maxTokens) {}

    private record Entry(int line, JsonNode json) {}

    private final String name;
    private final List<Prompt> prompts;
    private final Map<String, Integer> heads = new HashMap<>();

    public PromptFile(String name, List<Prompt> prompts) {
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
        String text = Text.decode(bytes);
        List<Prompt> prompts = new ArrayList<>();
        for (Entry entry : isOneList(text) ? elements(file, text) : lines(file, text)) {
            try {
                prompt(entry.line(), entry.json()).ifPresent(prompts::add);
            } catch (ConfigException wrong) {
                throw new ConfigException(file + ", line " + entry.line() + ": " + wrong.getMessage(), wrong);
            }
        }
        if (prompts.isEmpty()) {
            throw new ConfigException(file + " holds no prompt");
        }
        return new PromptFile(Text.line(String.valueOf(file.getFileName()), 80), prompts);
    }

    /** A list of records, and not a line that holds one prompt's messages or parts. */
    private static boolean isOneList(String text) {
        String start = text.stripLeading();
        if (!start.startsWith("[")) {
            return false;
        }
        try {
            JsonNode first =
                    JSON.readTree(start.lines().findFirst().orElseThrow()).path(0);
            return first.isObject() && !first.has("content") && !first.has("type");
        } catch (JacksonException spansLines) {
            return true;
        }
    }

    private static List<Entry> elements(Path file, String text) {
        List<Entry> entries = new ArrayList<>();
        ObjectReader reader = JSON.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
        try (JsonParser parser = reader.createParser(text)) {
            parser.nextToken();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                entries.add(new Entry(parser.currentTokenLocation().getLineNr(), reader.readTree(parser)));
            }
        } catch (JacksonException wrong) {
            throw new ConfigException(
                    file + " is not valid JSON after its first " + Text.count(entries.size(), "record"), wrong);
        }
        return entries;
    }

    private static List<Entry> lines(Path file, String text) {
        List<Entry> entries = new ArrayList<>();
        List<String> lines =
                text.lines().map(line -> line.replace("\uFEFF", "")).toList();
        for (int number = 1; number <= lines.size(); number++) {
            try {
                if (!lines.get(number - 1).isBlank()) {
                    entries.add(new Entry(number, JSON.readTree(lines.get(number - 1))));
                }
            } catch (JacksonException wrong) {
                throw new ConfigException(
                        file + ", line " + number
                                + ": it is not valid JSON by itself; write one {\"prompt\": \"…\"} on each line",
                        wrong);
            }
        }
        return entries;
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

    /** Empty for a ShareGPT record in which no person speaks. */
    private static Optional<Prompt> prompt(int number, JsonNode whole) {
        // A line of a batch file holds its request under "body".
        JsonNode line = whole.path("body").isObject() ? whole.path("body") : whole;
        Map<String, JsonNode> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        line.properties().stream()
                .filter(field -> !isEmptyCell(field.getValue()))
                .forEach(field -> fields.put(field.getKey(), field.getValue()));
        JsonNode turns = fields.getOrDefault("conversations", fields.get("conversation"));
        if (turns != null && turns.isArray()) {
            return Optional.of(humanTurns(turns))
                    .filter(text -> !text.isBlank())
                    .map(text -> new Prompt(number, text, maxTokens(fields)));
        }
        JsonNode given = Stream.of("prompt", "text", "messages")
                .filter(fields::containsKey)
                .findFirst()
                .map(fields::get)
                .orElse(line);
        String text = given.equals(line) && line.isObject() ? "" : text(given);
        if (text.isBlank()) {
            throw new ConfigException("it needs a \"prompt\" with some text, or \"messages\"");
        }
        return Optional.of(new Prompt(number, text, maxTokens(fields)));
    }

    private static boolean isEmptyCell(JsonNode value) {
        return value.isNull() || (value.isDouble() && Double.isNaN(value.doubleValue()));
    }

    /** The recorded answers are left out. */
    private static String humanTurns(JsonNode turns) {
        return turns.valueStream()
                .filter(turn -> HUMAN.matcher(
                                turn.path("from").asString(turn.path("role").asString("")))
                        .matches())
                .map(turn -> turn.has("value") ? text(turn.path("value")) : text(turn))
                .filter(text -> !text.isBlank())
                .collect(joining("\n\n"));
    }

    private static int maxTokens(Map<String, JsonNode> fields) {
        return Stream.of("max_tokens", "max_completion_tokens", "output_tokens")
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
                .orElse(0);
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

package dev.kvetch.config.workload;

import static java.util.stream.Collectors.joining;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.model.result.Message;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.text.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads prompts, chat requests, lines of an OpenAI batch file and ShareGPT's conversations. */
final class PromptReader {
    static final List<String> TEXTS = List.of("prompt", "text", "messages");
    static final List<String> CONVERSATIONS = List.of("conversations", "conversation");

    private static final List<String> CAPS =
            List.of("max_tokens", "max_completion_tokens", "output_tokens", "output_length");

    /** A data set's book-keeping, which a strict server would refuse, and what a sweep must set itself. */
    private static final List<String> NEVER_SENT =
            List.of("id", "custom_id", "idx", "index", "timestamp", "stream", "stream_options");

    private static final Set<String> HUMANS = Set.of("human", "user");

    private final WorkloadFile.Caps caps;
    private final Set<String> unsent = new TreeSet<>();

    PromptReader(WorkloadFile.Caps caps) {
        this.caps = caps;
    }

    PromptFile read(Path file, FileRecords records) {
        List<PromptFile.Prompt> prompts = records.all().stream()
                .flatMap(record -> record.read(file, this::prompt).stream())
                .toList();
        if (prompts.isEmpty()) {
            throw new ConfigException(file + " holds no prompt");
        }
        int silent = records.all().size() - prompts.size();
        List<String> changes = silent == 0
                ? List.of()
                : List.of("left out: " + Text.count(silent, "record") + " in which no person speaks");
        return new PromptFile(WorkloadFile.origin(file, records, unsent, changes), prompts);
    }

    /** Empty for a conversation in which no person speaks. */
    private Optional<PromptFile.Prompt> prompt(FileRecord record) {
        ObjectNode fields = FileRecord.fields(record.json());
        // A line of a batch file holds its request under "body".
        if (fields.path("body").isObject()) {
            JsonNode body = fields.remove("body");
            unsent.addAll(fields.propertyNames());
            fields = FileRecord.fields(body);
        }
        ObjectNode rest = fields;
        Optional<Integer> cap = CAPS.stream()
                .filter(rest::has)
                .findFirst()
                .map(name -> FileRecord.whole(name, rest.remove(name), 1, ProbeSpec.MOST_TOKENS));
        List<Message> opening = new ArrayList<>();
        Optional<String> conversation =
                CONVERSATIONS.stream().filter(name -> rest.path(name).isArray()).findFirst();
        if (rest.path("system").isString()) {
            Optional.of(rest.remove("system").asString())
                    .filter(text -> !text.isBlank())
                    .ifPresent(text -> opening.add(new Message("system", text, "")));
        }
        if (conversation.isPresent()) {
            List<PromptFile.Turn> turns = turns(rest.remove(conversation.get()), opening, cap);
            // It is a record of a data set, and no request.
            unsent.addAll(rest.propertyNames());
            return Optional.of(new PromptFile.Prompt(record.line(), turns, "", BodyFields.NONE))
                    .filter(found -> !turns.isEmpty());
        }
        JsonNode given =
                TEXTS.stream().filter(rest::has).findFirst().map(rest::remove).orElse(record.json());
        List<Message> messages = given.isString() || given.isArray() ? messages(given) : List.of();
        opening.addAll(messages);
        if (messages.stream().allMatch(message -> message.text().isBlank())) {
            throw new ConfigException("it needs a \"prompt\" with some text, or \"messages\"");
        }
        Stream.of(NEVER_SENT, TEXTS, CAPS)
                .flatMap(List::stream)
                .filter(name -> rest.remove(name) != null)
                .forEach(unsent::add);
        String model = Optional.ofNullable(rest.remove("model"))
                .map(name -> name.asString(""))
                .orElse("");
        return Optional.of(new PromptFile.Prompt(
                record.line(),
                List.of(new PromptFile.Turn(List.copyOf(opening), cap.orElse(usualLength()))),
                model,
                BodyFields.of(rest)));
    }

    /** The recorded answers are not sent. Each gives the length of the answer that is asked for. */
    private List<PromptFile.Turn> turns(JsonNode recorded, List<Message> opening, Optional<Integer> cap) {
        List<PromptFile.Turn> turns = new ArrayList<>();
        List<Message> pending = new ArrayList<>(opening);
        for (JsonNode entry : recorded) {
            ObjectNode turn = FileRecord.fields(entry);
            String role = turn.path("from")
                    .asString(turn.path("role").asString(""))
                    .strip()
                    .toLowerCase(Locale.ROOT);
            String text = Stream.of("value", "content", "text")
                    .filter(turn::has)
                    .findFirst()
                    .map(turn::path)
                    .map(PromptReader::text)
                    .orElse("");
            boolean asked =
                    !pending.isEmpty() && pending.get(pending.size() - 1).role().equals("user");
            if (text.isBlank()) {
                continue;
            }
            if (HUMANS.contains(role)) {
                // Many chat templates refuse two messages in a row from the user.
                pending.add(Message.user(
                        asked ? pending.remove(pending.size() - 1).text() + Message.SEPARATOR + text : text));
            } else if (role.equals("system") && turns.isEmpty() && !asked) {
                pending.add(new Message("system", text, ""));
            } else if (asked) {
                int tokens = Math.max(1, text.length() / Workload.CHARACTERS_A_TOKEN);
                turns.add(new PromptFile.Turn(
                        List.copyOf(pending),
                        cap.orElse(Math.min(tokens, caps.maxTokens().orElse(ProbeSpec.MOST_TOKENS)))));
                pending.clear();
            }
        }
        if (pending.stream().anyMatch(message -> message.role().equals("user"))) {
            turns.add(new PromptFile.Turn(List.copyOf(pending), cap.orElse(usualLength())));
        }
        return turns.stream().limit(caps.turns().orElse(Workload.MOST_TURNS)).toList();
    }

    private int usualLength() {
        return caps.maxTokens().orElse(Workload.USUAL_MAX_TOKENS);
    }

    private static List<Message> messages(JsonNode given) {
        if (!given.isArray()
                || !given.valueStream()
                        .allMatch(part -> FileRecord.fields(part).path("role").isString())) {
            return List.of(Message.user(text(given)));
        }
        return given.valueStream()
                .map(FileRecord::fields)
                .map(message -> new Message(
                        message.remove("role").asString().strip().toLowerCase(Locale.ROOT),
                        Optional.ofNullable(message.remove("content"))
                                .map(PromptReader::text)
                                .orElse(""),
                        message.isEmpty() ? "" : message.toString()))
                .toList();
    }

    /** Of a text, a message, a message's parts, or a list of those. */
    private static String text(JsonNode node) {
        if (node.isArray()) {
            return node.valueStream()
                    .map(PromptReader::text)
                    .filter(part -> !part.isEmpty())
                    .collect(joining(Message.SEPARATOR));
        }
        if (node.isString() || node.isNull()) {
            return node.asString("");
        }
        ObjectNode part = FileRecord.fields(node);
        if (!part.has("content") && !part.has("text")) {
            throw new ConfigException(
                    "it needs a \"prompt\" or \"messages\" of text alone, and holds something else, such as an image");
        }
        return text(part.path(part.has("content") ? "content" : "text"));
    }
}

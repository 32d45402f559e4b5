package dev.kvetch.probe;

import dev.kvetch.model.result.Chunk;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Finds the output in one event of a stream, in each of the shapes that servers give it. */
final class Deltas {

    /** Some servers repeat the same reasoning under several of these. */
    private static final List<String> REASONING_FIELDS =
            List.of("reasoning", "reasoning_content", "thinking", "reasoning_details");

    private static final List<String> TEXT_FIELDS =
            List.of("text", "thinking", "reasoning", "summary", "refusal", "content");

    private Deltas() {}

    /** A role, an empty string or a comment is no output, and stops no clock. */
    static Optional<Chunk> output(JsonNode event, double at) {
        JsonNode choice = event.path("choices").path(0);
        // Beside a delta, a message repeats all the text so far.
        JsonNode delta = choice.path(choice.has("delta") ? "delta" : "message");
        StringBuilder answer = new StringBuilder();
        StringBuilder reasoning = new StringBuilder();
        JsonNode content = delta.path("content");
        for (JsonNode part : content.isArray() ? content : List.of(content)) {
            (isReasoning(part) ? reasoning : answer).append(text(part));
        }
        Stream.of(delta.path("refusal"), choice.path("text"), event.path("text_output"))
                .map(Deltas::text)
                .forEach(answer::append);
        if (!answer.isEmpty()) {
            return Optional.of(new Chunk(at, Chunk.Kind.ANSWER, answer.toString()));
        }
        return Stream.concat(
                        Stream.of(reasoning.toString()),
                        REASONING_FIELDS.stream().map(field -> text(delta.path(field))))
                .filter(text -> !text.isEmpty())
                .findFirst()
                .map(text -> new Chunk(at, Chunk.Kind.REASONING, text))
                .or(() -> toolCall(delta, at));
    }

    private static boolean isReasoning(JsonNode part) {
        String type = text(part.path("type")).toLowerCase(Locale.ROOT);
        return type.contains("think") || type.contains("reason");
    }

    private static Optional<Chunk> toolCall(JsonNode delta, double at) {
        JsonNode call = delta.path("tool_calls").isEmpty()
                ? delta.path("function_call")
                : delta.path("tool_calls").path(0);
        JsonNode function = call.has("function") ? call.path("function") : call;
        String text = text(function.path("name")) + text(function.path("arguments"));
        // Some servers open with a call whose fields are all empty.
        boolean begun = !text.isEmpty()
                || !text(call.path("id")).isEmpty()
                || call.hasNonNull("custom")
                || !function.path("arguments").isEmpty();
        return begun ? Optional.of(new Chunk(at, Chunk.Kind.TOOL_CALL, text)) : Optional.empty();
    }

    /** Of a string, a typed part, or a list of those. */
    private static String text(JsonNode node) {
        if (node.isString()) {
            return node.asString();
        }
        if (node.isArray()) {
            return node.valueStream().map(Deltas::text).collect(Collectors.joining());
        }
        return TEXT_FIELDS.stream()
                .filter(node::has)
                .map(field -> text(node.path(field)))
                .filter(text -> !text.isEmpty())
                .findFirst()
                .orElse("");
    }
}

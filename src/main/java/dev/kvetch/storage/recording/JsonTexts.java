package dev.kvetch.storage.recording;

import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Rewrites every text in a tree of JSON. */
final class JsonTexts {
    private JsonTexts() {}

    /** @param change is given the key that a text stands under, and the text */
    static JsonNode replaced(JsonNode json, String key, BinaryOperator<String> change) {
        if (json instanceof ObjectNode object) {
            object.properties().forEach(field -> field.setValue(replaced(field.getValue(), field.getKey(), change)));
        } else if (json instanceof ArrayNode array) {
            IntStream.range(0, array.size()).forEach(i -> array.set(i, replaced(array.get(i), key, change)));
        }
        return json.isString() ? JsonNodeFactory.instance.stringNode(change.apply(key, json.asString())) : json;
    }
}

package dev.kvetch.storage.format;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads and writes the records of history and recordings. It ignores unknown fields, and refuses missing ones. */
public final class FormatJson {
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
            .build();

    private FormatJson() {}

    public static JsonNode tree(StoredRecord value) {
        return JSON.valueToTree(value);
    }

    public static String text(StoredRecord value) {
        return JSON.writeValueAsString(value);
    }

    /** @throws JacksonException when it is not of that shape */
    public static <T extends StoredRecord> T read(JsonNode json, Class<T> type) {
        return JSON.treeToValue(json, type);
    }

    public static <T extends StoredRecord> T read(String json, Class<T> type) {
        return JSON.readValue(json, type);
    }

    public static <A, B> List<B> each(List<A> list, Function<A, B> convert) {
        return list.stream().map(convert).toList();
    }

    /** Leaves out those that convert to nothing. */
    public static <A, B> List<B> eachKnown(List<A> list, Function<A, Optional<B>> convert) {
        return list.stream().map(convert).flatMap(Optional::stream).toList();
    }
}

package dev.kvetch.codec;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The model's records as JSON, for history and recordings. Their components' names are thus part of both formats, and
 * the fixtures fail if one is renamed or added without a migration.
 */
public final class Stored {
    private static final JsonMapper JSON = JsonMapper.builder()
            .propertyNamingStrategy(tools.jackson.databind.PropertyNamingStrategies.SNAKE_CASE)
            .enable(tools.jackson.databind.cfg.EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
            .enable(tools.jackson.databind.MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .enable(tools.jackson.databind.DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
            .enable(tools.jackson.databind.SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .build();

    private Stored() {}

    public static JsonNode tree(Record value) {
        return JSON.valueToTree(value);
    }

    public static String text(Record value) {
        return JSON.writeValueAsString(value);
    }

    /** @throws JacksonException when it is not of that shape */
    public static <T extends Record> T read(JsonNode json, Class<T> type) {
        return JSON.treeToValue(json, type);
    }

    public static <T extends Record> T read(String json, Class<T> type) {
        return JSON.readValue(json, type);
    }
}

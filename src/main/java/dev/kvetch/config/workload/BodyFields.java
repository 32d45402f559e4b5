package dev.kvetch.config.workload;

import static java.util.stream.Collectors.joining;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.model.text.Text;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Fields that are added to a request's body.
 *
 * @param json an object; empty when there are none
 */
public record BodyFields(String json) {
    public static final BodyFields NONE = new BodyFields("");

    private static final int MOST_NAMED = 8;

    /** A sweep sets these itself. */
    private static final List<String> RESERVED =
            List.of("model", "messages", "prompt", "max_tokens", "max_completion_tokens", "stream", "stream_options");

    /** @throws ConfigException unless it is a JSON object whose fields a sweep can send and time */
    public static BodyFields parse(String text) {
        if (text.isBlank()) {
            return NONE;
        }
        JsonNode given;
        try {
            given = JsonMapper.shared().readTree(text);
        } catch (JacksonException wrong) {
            given = MissingNode.getInstance();
        }
        if (!(given instanceof ObjectNode object)) {
            throw new ConfigException("it must be a JSON object, such as {\"temperature\": 0}");
        }
        RESERVED.stream().filter(object::has).findFirst().ifPresent(name -> {
            throw new ConfigException("the sweep sets \"" + name + "\" itself");
        });
        return of(object);
    }

    static BodyFields of(ObjectNode fields) {
        if (fields.path("n").asDouble(1) > 1) {
            throw new ConfigException(
                    "\"n\" asks for several answers in one stream, whose tokens cannot be timed; leave it out");
        }
        return fields.isEmpty() ? NONE : new BodyFields(fields.toString());
    }

    /** Where both have a field, the other's counts. */
    public BodyFields with(BodyFields other) {
        if (json.isEmpty() || other.json.isEmpty()) {
            return json.isEmpty() ? other : this;
        }
        return new BodyFields(object().setAll(other.object()).toString());
    }

    /** Whether the answer is to run to its cap. It is, unless the user says otherwise. */
    public boolean ignoresEos() {
        return object().path("ignore_eos").asBoolean(true);
    }

    /** A chat template puts the tools before the messages, where they hit the cache. */
    public int toolCharacters() {
        return object().path("tools").toString().length();
    }

    Collection<String> names() {
        return object().propertyNames();
    }

    /** Only numbers and switches are given with their values, since a text may be a secret. */
    public String describe() {
        return listed(described("", object()).toList());
    }

    static String listed(Collection<String> names) {
        return names.stream().limit(MOST_NAMED).map(name -> Text.line(name, 60)).collect(joining(", "))
                + (names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "");
    }

    private static Stream<String> described(String path, JsonNode object) {
        return object.properties().stream().flatMap(field -> {
            JsonNode value = field.getValue();
            String shown = value.isNumber() || value.isBoolean() ? " " + value : "";
            return value.isObject()
                    ? described(path + field.getKey() + ".", value)
                    : Stream.of(path + field.getKey() + shown);
        });
    }

    private ObjectNode object() {
        return json.isEmpty()
                ? JsonMapper.shared().createObjectNode()
                : (ObjectNode) JsonMapper.shared().readTree(json);
    }
}

package dev.kvetch.config.workload;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.model.text.Text;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** One line, row or element of a file of requests. */
record FileRecord(int line, JsonNode json) {
    /** An object's fields under lower-case names, without the empty cells that a table leaves. Empty for anything else. */
    static ObjectNode fields(JsonNode node) {
        ObjectNode fields = JsonMapper.shared().createObjectNode();
        node.properties().stream()
                .filter(field -> !field.getValue().isNull()
                        && !(field.getValue().isDouble()
                                && !Double.isFinite(field.getValue().doubleValue())))
                .forEach(field -> fields.set(field.getKey().strip().toLowerCase(Locale.ROOT), field.getValue()));
        return fields;
    }

    static int whole(String name, JsonNode value, int least, int most) {
        try {
            return Quantities.whole(value.isString() ? value.asString() : value.toString(), least, most);
        } catch (ConfigException wrong) {
            throw new ConfigException(Text.line(name, 40) + ": " + wrong.getMessage(), wrong);
        }
    }

    /** Names its line in an error. */
    <T> T read(Path file, Function<FileRecord, T> reader) {
        try {
            return reader.apply(this);
        } catch (ConfigException wrong) {
            throw new ConfigException(file + ", line " + line + ": " + wrong.getMessage(), wrong);
        }
    }
}

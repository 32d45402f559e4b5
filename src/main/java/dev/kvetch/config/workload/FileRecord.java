package dev.kvetch.config.workload;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.model.text.Text;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** One line, row or element of a file of requests. */
record FileRecord(int line, JsonNode json) {
    private static final Pattern EXPONENT = Pattern.compile("\\d(\\.\\d{1,15})?[eE]\\+?0?\\d");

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
            String text = value.isString() ? value.asString().strip() : value.toString();
            // A spreadsheet may save 374 as 3.74E+02.
            return Quantities.whole(
                    EXPONENT.matcher(text).matches() ? new BigDecimal(text).toPlainString() : text, least, most);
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

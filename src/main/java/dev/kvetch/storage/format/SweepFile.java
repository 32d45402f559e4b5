package dev.kvetch.storage.format;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.node.MissingNode;

/** Reads and writes a saved sweep. A missing number is read as unknown, and a missing text or list as empty. */
public final class SweepFile {
    private static final int LARGEST = 128 * 1024 * 1024;
    private static final int LONGEST_TEXT = 1500;
    private static final JsonMapper JSON = JsonMapper.builder()
            .addModule(new SimpleModule()
                    .addSerializer(double.class, new NumberWriter())
                    .addSerializer(Double.class, new NumberWriter())
                    .addDeserializer(double.class, new Lenient<>(SweepFile::number))
                    .addDeserializer(String.class, new Lenient<>(json -> Text.line(json.asString(""), LONGEST_TEXT))))
            .changeDefaultNullHandling(unused -> JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.DEFAULT))
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            // Python writes NaN and Infinity bare.
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    private SweepFile() {}

    public static String text(Capacity run) {
        return JSON.valueToTree(SweepV1.from(run)).toPrettyString() + "\n";
    }

    /** On one line, with all but ASCII escaped, so that it is right in any locale. */
    public static String line(Capacity run) {
        return JSON.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(SweepV1.from(run));
    }

    /** @throws IOException with a message for the user */
    public static SweepRun read(Path file) throws IOException {
        String text;
        try (InputStream in = Files.newInputStream(file)) {
            text = Text.decode(in.readNBytes(LARGEST));
            if (in.read() >= 0) {
                throw new IOException(file + " is larger than 128 MB, the limit for a saved sweep");
            }
        } catch (FileSystemException unreadable) {
            throw new IOException(
                    file + (unreadable instanceof NoSuchFileException ? ": no such file" : " cannot be read"),
                    unreadable);
        }
        return parse(text, file.toString());
    }

    /** @param file what a message calls it */
    public static SweepRun parse(String text, String file) throws IOException {
        try {
            JsonNode json = JSON.readTree(text);
            if (json.path("version").asInt(1) > SweepV1.NEWEST_VERSION) {
                throw new IOException(file + " was written by a newer Kvetch");
            }
            return JSON.treeToValue(json, SweepV1.class).toModel();
        } catch (RuntimeException malformed) {
            Optional<String> reason = Stream.iterate((Throwable) malformed, Objects::nonNull, Throwable::getCause)
                    .filter(BadValue.class::isInstance)
                    .map(Throwable::getMessage)
                    .findFirst();
            if (reason.isPresent()) {
                throw new IOException(file + ": " + reason.get(), malformed);
            }
            throw new IOException(
                    file + " is not the JSON of a sweep, as kvetch sweep -o FILE.json writes it", malformed);
        }
    }

    /** Spreadsheets and scripts often put numbers in quotes. Any other text is an unknown number. */
    private static double number(JsonNode json) {
        double number = json.isString() || json.isNumber() ? json.asDouble(Double.NaN) : Double.NaN;
        return Double.isFinite(number) ? number : Double.NaN;
    }

    /** Its message is for the user. */
    static final class BadValue extends RuntimeException {
        private static final long serialVersionUID = 1;

        BadValue(String reason) {
            super(reason);
        }
    }

    /** Null for what is not finite; a whole number has no decimal point. */
    private static final class NumberWriter extends ValueSerializer<Double> {
        @Override
        public void serialize(Double value, JsonGenerator out, SerializationContext context) {
            if (!Double.isFinite(value)) {
                out.writeNull();
            } else if (value == Math.rint(value) && Math.abs(value) < 1e15) {
                out.writeNumber(value.longValue());
            } else {
                out.writeNumber(value);
            }
        }
    }

    /** Gives a value for any JSON, and for none. */
    private static final class Lenient<T> extends ValueDeserializer<T> {
        private final Function<JsonNode, T> convert;

        Lenient(Function<JsonNode, T> convert) {
            this.convert = convert;
        }

        @Override
        public T deserialize(JsonParser parser, DeserializationContext context) {
            return convert.apply(context.readTree(parser));
        }

        @Override
        public T getNullValue(DeserializationContext context) {
            return convert.apply(MissingNode.getInstance());
        }
    }
}

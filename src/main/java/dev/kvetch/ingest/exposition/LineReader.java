package dev.kvetch.ingest.exposition;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The syntax of a sample line: {@code name{label="value",...} number [timestamp] [# exemplar]}. */
final class LineReader {

    private final byte[] body;
    private int start;
    private int end = -1;
    private int position;
    private double value;

    LineReader(byte[] body) {
        this.body = body;
        if (body.length >= 3 && body[0] == (byte) 0xEF && body[1] == (byte) 0xBB && body[2] == (byte) 0xBF) {
            end = 2;
        }
    }

    static boolean isBlank(byte b) {
        return b == ' ' || b == '\t' || b == '\r';
    }

    /** Moves to the next line that is neither blank nor a comment. */
    boolean nextSampleLine() {
        while (end < body.length) {
            start = end + 1;
            end = lineEnd(start);
            position = start;
            skipBlanks();
            start = position;
            if (start < end && body[start] != '#') {
                return true;
            }
        }
        return false;
    }

    /** Moves on only if just this text comes next, and a blank after it. Its sample line begins at {@code offset}. */
    boolean nextIs(byte[] text, int offset) {
        int from = end + 1;
        int after = from + text.length;
        if (after >= body.length || !isBlank(body[after]) || !Arrays.equals(text, 0, text.length, body, from, after)) {
            return false;
        }
        start = from + offset;
        end = lineEnd(after);
        return true;
    }

    private int lineEnd(int from) {
        int at = from;
        while (at < body.length && body[at] != '\n') {
            at++;
        }
        return at;
    }

    int start() {
        return start;
    }

    int end() {
        return end;
    }

    int position() {
        return position;
    }

    double value() {
        return value;
    }

    /** Null when the line is malformed. Leaves {@link #position()} behind the name or the closing brace. */
    @Nullable
    Series readSeries() {
        position = start;
        String name = identifier();
        int afterName = position;
        skipBlanks();
        Map<String, String> labels = new HashMap<>();
        if (!take('{')) {
            position = afterName;
            return name.isEmpty() || position == end || !isBlank(body[position])
                    ? null
                    : new Series(Series.fold(name), Map.of(), name);
        }
        while (!take('}')) {
            String key = peek('"') ? quoted() : identifier();
            if (key == null || key.isEmpty()) {
                return null;
            }
            if (take('=')) {
                String text = quoted();
                if (text == null) {
                    return null;
                }
                if (!text.isEmpty()) {
                    labels.put(Series.fold(key), text);
                }
            } else if (name.isEmpty()) {
                name = key; // Prometheus 3 writes a name with unusual characters inside the braces.
            } else {
                return null;
            }
            if (!take(',') && !peek('}')) {
                return null;
            }
        }
        return name.isEmpty() ? null : new Series(Series.fold(name), Map.copyOf(labels), name);
    }

    /** Reads the number that follows a head of this length; false when there is none, or rubbish follows it. */
    boolean readValue(int headLength) {
        position = start + headLength;
        value = position < end && body[position] == ' ' ? Numbers.shortDecimal(body, position + 1, end) : Double.NaN;
        if (!Double.isNaN(value)) {
            return true;
        }

        if (!readNumber()) {
            return false;
        }
        double sample = value;
        boolean wellFormed = atEndOrComment() || (readNumber() && atEndOrComment());
        value = sample;
        return wellFormed;
    }

    private boolean atEndOrComment() {
        return peek('#') || position == end;
    }

    private boolean readNumber() {
        skipBlanks();
        int from = position;
        while (position < end && !isBlank(body[position])) {
            position++;
        }
        try {
            value = Numbers.parse(body, from, position);
            return true;
        } catch (NumberFormatException notANumber) {
            return false;
        }
    }

    private String identifier() {
        int from = position;
        while (position < end && isNameByte(body[position], position == from)) {
            position++;
        }
        return new String(body, from, position - from, UTF_8);
    }

    private static boolean isNameByte(byte b, boolean first) {
        return (b >= 'a' && b <= 'z')
                || (b >= 'A' && b <= 'Z')
                || b == '_'
                || b == ':'
                || (!first && b >= '0' && b <= '9');
    }

    private @Nullable String quoted() {
        if (!take('"')) {
            return null;
        }
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        while (position < end) {
            byte b = body[position++];
            if (b == '"') {
                return text.toString(UTF_8);
            }
            byte next = position < end ? body[position] : 0;
            if (b == '\\' && (next == 'n' || next == '"' || next == '\\')) {
                position++;
                b = next == 'n' ? (byte) '\n' : next;
            }
            text.write(b);
        }
        return null;
    }

    private boolean peek(char expected) {
        skipBlanks();
        return position < end && body[position] == expected;
    }

    private boolean take(char expected) {
        boolean found = peek(expected);
        if (found) {
            position++;
        }
        return found;
    }

    private void skipBlanks() {
        while (position < end && isBlank(body[position])) {
            position++;
        }
    }
}

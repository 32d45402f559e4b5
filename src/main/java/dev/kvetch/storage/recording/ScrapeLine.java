package dev.kvetch.storage.recording;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A recording's line with its body cut out. The body is nearly all of it, and the JSON parser would take half of the
 * whole time to turn it into characters and back.
 *
 * @param rest the line, with an empty body
 */
@SuppressWarnings("ArrayRecordComponent") // It is only handed on.
record ScrapeLine(byte[] rest, byte[] body) {
    private static final Pattern OPENING = Pattern.compile("[{,] ?\"body\": ?\"");
    private static final int SEARCHED = 400;

    /** Empty unless it is written in the usual way; the parser reads all others. */
    static Optional<ScrapeLine> of(byte[] line, int length) {
        Matcher opening = OPENING.matcher(new String(line, 0, Math.min(length, SEARCHED), StandardCharsets.ISO_8859_1));
        if (!opening.find()) {
            return Optional.empty();
        }
        byte[] body = new byte[length];
        int size = 0;
        for (int at = opening.end(); at < length - 1; at++) {
            byte next = line[at];
            if (next == '"') {
                byte[] rest = Arrays.copyOf(line, opening.end() + length - at);
                System.arraycopy(line, at, rest, opening.end(), length - at);
                return Optional.of(new ScrapeLine(rest, Arrays.copyOf(body, size)));
            }
            if (next == '\\') {
                next = line[++at];
                if (next == 'n') {
                    next = '\n';
                } else if (next != '"' && next != '\\') {
                    break;
                }
            }
            body[size++] = next;
        }
        return Optional.empty();
    }
}

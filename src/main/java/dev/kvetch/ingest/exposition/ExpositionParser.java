package dev.kvetch.ingest.exposition;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads the scrapes of one target. A server writes mostly the same text each time, so each line is first compared with
 * the one that stood at its place in the last scrape, and only its number is parsed. Not thread-safe.
 *
 * <p>A line that cannot be read is skipped and counted. Of a series that is repeated, the last value stands.
 */
public final class ExpositionParser {
    /** Bounds the memory that one body can claim. A large real scrape has a few thousand. */
    public static final int MAX_SERIES = 200_000;

    /** Longer comments are not remembered, and are read line by line. */
    private static final int LONGEST_COMMENTS = 1024;

    /**
     * A line's text up to its value, after the comments that stand before it, which are then skipped by one comparison.
     * {@code series} is null when nobody wants it.
     */
    private static final class Head {
        final byte[] text;
        final int comments;
        final @Nullable Series series;

        Head(byte[] text, int comments, @Nullable Series series) {
            this.text = text;
            this.comments = comments;
            this.series = series;
        }

        int length() {
            return text.length - comments;
        }

        boolean opens(byte[] body, int start, int end) {
            int after = start + length();
            return after < end
                    && LineReader.isBlank(body[after])
                    && Arrays.equals(text, comments, text.length, body, start, after);
        }
    }

    /** The lines that have been read before, for parsers on one thread to share. */
    public static final class Heads {
        private static final int MOST = 20_000;

        private final Predicate<String> wanted;
        private final Map<ByteBuffer, Head> known = new HashMap<>();

        /** @param wanted is asked about folded metric names */
        public Heads(Predicate<String> wanted) {
            this.wanted = wanted;
        }

        private Head of(byte[] text, int comments, Series series) {
            if (known.size() >= MOST) {
                known.clear();
            }
            return known.computeIfAbsent(
                    ByteBuffer.wrap(text),
                    unused -> new Head(text, comments, wanted.test(series.name()) ? series : null));
        }
    }

    private final Heads shared;
    private double[] numbers = new double[16];
    private List<Head> heads = List.of();
    private List<Series> series = List.of();
    private int[] slots = {};

    /** @param wanted is asked about folded metric names */
    public ExpositionParser(Predicate<String> wanted) {
        this(new Heads(wanted));
    }

    public ExpositionParser(Heads shared) {
        this.shared = shared;
    }

    /** @throws TooManySeriesException past {@link #MAX_SERIES} */
    public Samples parse(byte[] body) throws TooManySeriesException {
        LineReader reader = new LineReader(body);
        // It is made only once a line differs from the last scrape's.
        List<Head> changed = null;
        int count = 0;
        int malformed = 0;
        while (true) {
            Head head = count < heads.size() ? heads.get(count) : null;
            boolean expected = head != null && reader.nextIs(head.text, head.comments);
            if (!expected) {
                int from = reader.end() + 1;
                if (!reader.nextSampleLine()) {
                    break;
                }
                expected = head != null && head.opens(body, reader.start(), reader.end());
                head = expected ? head : readHead(body, from, reader);
            }
            boolean needsValue = head != null && (head.series != null || !expected);
            if (head == null || (needsValue && !reader.readValue(head.length()))) {
                malformed++;
                continue;
            }
            if (count == MAX_SERIES) {
                throw new TooManySeriesException();
            }
            if (count == numbers.length) {
                numbers = Arrays.copyOf(numbers, numbers.length * 2);
            }
            if (changed == null && !expected) {
                changed = new ArrayList<>(heads.subList(0, count));
            }
            if (changed != null) {
                changed.add(head);
            }
            numbers[count++] = reader.value();
        }
        if (changed != null || count != heads.size()) {
            index(changed != null ? changed : List.copyOf(heads.subList(0, count)));
        }
        double[] values = new double[series.size()];
        for (int line = 0; line < slots.length; line++) {
            if (slots[line] >= 0) {
                values[slots[line]] = numbers[line];
            }
        }
        return new Samples(series, values, malformed, count);
    }

    private @Nullable Head readHead(byte[] body, int from, LineReader reader) {
        Series read = reader.readSeries();
        int comments = reader.start() - from > LONGEST_COMMENTS ? 0 : reader.start() - from;
        return read == null
                ? null
                : shared.of(Arrays.copyOfRange(body, reader.start() - comments, reader.position()), comments, read);
    }

    private void index(List<Head> seen) {
        Map<Series, Integer> distinct = new LinkedHashMap<>();
        slots = new int[seen.size()];
        for (int line = 0; line < slots.length; line++) {
            Series found = seen.get(line).series;
            slots[line] = found == null ? -1 : distinct.computeIfAbsent(found, unused -> distinct.size());
        }
        heads = seen;
        List<Series> found = List.copyOf(distinct.keySet());
        if (!found.equals(series)) {
            series = found;
        }
    }
}

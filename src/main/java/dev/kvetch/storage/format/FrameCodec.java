package dev.kvetch.storage.format;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Histogram;
import dev.kvetch.model.metric.Signal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Frames as bytes, in version 1: the time, the span, and then a column's number and its value for each signal. A column
 * is a signal's id and, for a histogram, its bounds. Only the buckets that hold something are written.
 */
public final class FrameCodec<E extends Exception> {
    private static final int WHOLE = 0;
    private static final int FLOAT = 1;
    private static final int DOUBLE = 2;
    /** A distribution with no observation has this in place of its bounds. */
    private static final String EMPTY = "empty";

    /** Where the columns are listed: in a history's table, or in the message that holds the frames. */
    public interface Columns<E extends Exception> {
        /** Its number, from 1 on. One that is new is added. */
        int numberOf(String signal, String bounds) throws E;

        /** Its signal and its bounds. */
        Optional<List<String>> column(int number) throws E;
    }

    private static final class Column {
        final int id;
        /** Null for one that this release does not know. Its bounds still say how to read past its values. */
        final @Nullable Signal signal;

        final boolean empty;
        final double @Nullable [] bounds;

        Column(int id, Optional<Signal> signal, String bounds) {
            this.id = id;
            this.signal = signal.orElse(null);
            this.empty = bounds.equals(EMPTY);
            this.bounds = bounds.startsWith("le")
                    ? Arrays.stream(bounds.split(" ", -1))
                            .skip(1)
                            .mapToDouble(Double::parseDouble)
                            .toArray()
                    : null;
        }
    }

    private final Columns<E> columns;
    private final IdMapper ids;
    private final Map<Integer, Column> byId = new HashMap<>();
    private final Map<Signal, Column> plain = new EnumMap<>(Signal.class);
    private final Map<Signal, List<Column>> bucketed = new EnumMap<>(Signal.class);

    public FrameCodec(Columns<E> columns, IdMapper ids) {
        this.ids = ids;
        this.columns = columns;
    }

    public void write(Frame frame, okio.Buffer out) throws E {
        varint(out, frame.time());
        varint(out, Math.round(frame.seconds() * 1000) * 2 + (frame.restarted() ? 1 : 0));
        for (Signal signal : IdTable.SIGNAL.values()) {
            if (!frame.has(signal)) {
                continue;
            }
            if (signal.kind() != Signal.Kind.DISTRIBUTION) {
                boolean moved = frame.high(signal) > frame.low(signal);
                varint(out, plain(signal).id * 2L + (moved ? 1 : 0));
                number(out, frame.value(signal));
                if (moved) {
                    number(out, frame.low(signal));
                    number(out, frame.mean(signal));
                    number(out, frame.high(signal));
                }
            } else if (frame.distribution(signal).parts().isEmpty()) {
                varint(out, plain(signal).id * 2L);
            } else {
                for (Histogram part : frame.distribution(signal).parts()) {
                    write(signal, part, out);
                }
            }
        }
        varint(out, 0);
    }

    /** Throws a runtime exception for bytes that are not frames. */
    public List<Frame> read(byte[] bytes) throws E {
        List<Frame> frames = new ArrayList<>();
        for (ByteBuffer in = ByteBuffer.wrap(bytes); in.hasRemaining(); ) {
            frames.add(read(in));
        }
        return frames;
    }

    private void write(Signal signal, Histogram part, okio.Buffer out) throws E {
        varint(out, bucketed(signal, part).id * 2L);
        number(out, part.sum());
        for (int bucket = 0; bucket < part.buckets(); bucket++) {
            if (part.count(bucket) != 0) {
                varint(out, bucket + 1L);
                number(out, part.count(bucket));
            }
        }
        varint(out, 0);
    }

    private Frame read(ByteBuffer in) throws E {
        long time = varint(in);
        long span = varint(in);
        Frame.Builder frame = new Frame.Builder(time, (span >>> 1) / 1000.0).restarted(span % 2 == 1);
        for (long head = varint(in); head != 0; head = varint(in)) {
            Column column = column((int) (head / 2));
            Signal signal = column.signal;
            if (column.bounds != null) {
                double sum = number(in);
                double[] counts = new double[column.bounds.length + 1];
                for (long bucket = varint(in); bucket != 0; bucket = varint(in)) {
                    counts[(int) bucket - 1] = number(in);
                }
                if (signal != null) {
                    frame.add(signal, Distribution.of(new Histogram(column.bounds, counts, sum)));
                }
            } else if (!column.empty) {
                double value = number(in);
                if (signal != null) {
                    frame.set(signal, value);
                }
                if (head % 2 == 1) {
                    double low = number(in);
                    double mean = number(in);
                    double high = number(in);
                    if (signal != null) {
                        frame.range(signal, low, mean, high);
                    }
                }
            } else if (signal != null) {
                frame.add(signal, Distribution.EMPTY);
            }
        }
        return frame.build();
    }

    private Column plain(Signal signal) throws E {
        Column known = plain.get(signal);
        if (known == null) {
            known = define(signal, signal.kind() == Signal.Kind.DISTRIBUTION ? EMPTY : "");
            plain.put(signal, known);
        }
        return known;
    }

    private Column bucketed(Signal signal, Histogram part) throws E {
        List<Column> known = bucketed.computeIfAbsent(signal, unused -> new ArrayList<>());
        for (Column column : known) {
            if (part.hasBounds(requireNonNull(column.bounds))) {
                return column;
            }
        }
        known.add(define(
                signal,
                IntStream.range(0, part.buckets() - 1)
                        .mapToObj(bucket -> " " + part.high(bucket))
                        .collect(joining("", "le", ""))));
        return known.get(known.size() - 1);
    }

    private Column define(Signal signal, String bounds) throws E {
        return column(columns.numberOf(ids.id(IdTable.SIGNAL, signal), bounds));
    }

    private Column column(int id) throws E {
        Column known = byId.get(id);
        if (known == null) {
            known = columns.column(id)
                    .map(named -> new Column(id, ids.find(IdTable.SIGNAL, named.get(0)), named.get(1)))
                    .orElseThrow(() -> new IllegalArgumentException("an unknown column"));
            byId.put(id, known);
        }
        return known;
    }

    /** Counts are exact. Other values keep seven digits, or all where they are as large as a time of day. */
    private static void number(okio.Buffer out, double value) {
        if (value >= 0 && value < 0x1p53 && value == Math.rint(value)) {
            varint(out, Math.round(value) * 4 + WHOLE);
        } else if (Math.abs(value) < 1e6) {
            out.writeByte(FLOAT).writeInt(Float.floatToIntBits((float) value));
        } else {
            out.writeByte(DOUBLE).writeLong(Double.doubleToLongBits(value));
        }
    }

    private static double number(ByteBuffer in) {
        long head = varint(in);
        if (head % 4 == WHOLE) {
            return (double) (head >>> 2);
        }
        return head == FLOAT ? in.getFloat() : in.getDouble();
    }

    public static void varint(okio.Buffer out, long value) {
        long rest = value;
        for (; rest >>> 7 != 0; rest >>>= 7) {
            out.writeByte((int) (rest & 0x7F) | 0x80);
        }
        out.writeByte((int) rest);
    }

    public static long varint(ByteBuffer in) {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = in.get();
            value |= (long) (next & 0x7F) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }
}

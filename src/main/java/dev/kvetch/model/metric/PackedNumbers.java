package dev.kvetch.model.metric;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Numbers in a row of bytes, with no loss. Most are small counts, which take one byte or two. Any other takes nine. */
final class PackedNumbers {
    private static final VarHandle DOUBLES =
            MethodHandles.byteArrayViewVarHandle(double[].class, ByteOrder.nativeOrder());

    /** The first byte of a number that follows as a double. Any other negative byte is the upper half of a count. */
    private static final byte DOUBLE = -1;

    private static final int LARGEST_COUNT = 0x7EFF;

    private PackedNumbers() {}

    static int size(double number) {
        int whole = (int) number;
        if (whole != number || whole < 0 || whole > LARGEST_COUNT) {
            return 1 + Double.BYTES;
        }
        return whole <= Byte.MAX_VALUE ? 1 : 2;
    }

    /** @return where the next number goes */
    static int put(byte[] row, int at, double number) {
        int size = size(number);
        if (size == 1) {
            row[at] = (byte) number;
        } else if (size == 2) {
            row[at] = (byte) (0x80 | (int) number >> Byte.SIZE);
            row[at + 1] = (byte) number;
        } else {
            row[at] = DOUBLE;
            DOUBLES.set(row, at + 1, number);
        }
        return at + size;
    }

    static double get(byte[] row, int at) {
        byte first = row[at];
        if (first >= 0) {
            return first;
        }
        return first == DOUBLE ? (double) DOUBLES.get(row, at + 1) : (first & 0x7F) << Byte.SIZE | (row[at + 1] & 0xFF);
    }

    static int next(byte[] row, int at) {
        if (row[at] >= 0) {
            return at + 1;
        }
        return at + (row[at] == DOUBLE ? 1 + Double.BYTES : 2);
    }
}

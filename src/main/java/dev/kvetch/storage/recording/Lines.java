package dev.kvetch.storage.recording;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.model.text.Text;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;

/** Splits a file, gzipped or not, into lines of UTF-8. They stay bytes, because decoding them costs more than diagnosing them. */
final class Lines extends OutputStream {
    interface Listener {
        /** The array is used again for the next line. */
        void line(byte[] bytes, int length) throws IOException;
    }

    private static final int CHUNK = 1 << 16;

    private final Listener listener;
    private final int longest;
    private byte[] line = new byte[CHUNK];
    private int length;
    private long count;
    private boolean afterReturn;

    private Lines(Listener listener, int longest) {
        this.listener = listener;
        this.longest = longest;
    }

    /** When the file is cut off, the listener has had every whole line before the exception comes. */
    static void read(Path file, int longest, Listener listener) throws IOException {
        Lines lines = new Lines(listener, longest);
        try (InputStream raw = new BufferedInputStream(Files.newInputStream(file), CHUNK);
                InputStream in = Arrays.equals(peek(raw), new byte[] {0x1F, (byte) 0x8B})
                        ? new BufferedInputStream(new GZIPInputStream(raw, CHUNK), 2)
                        : raw) {
            Charset charset = Text.charsetOf(peek(in));
            if (charset.equals(UTF_8)) {
                new UpToTheCut(in).transferTo(lines);
            } else {
                try (Writer recoder = new OutputStreamWriter(lines, UTF_8)) {
                    new InputStreamReader(new UpToTheCut(in), charset).transferTo(recoder);
                }
            }
        }
        listener.line(lines.line, lines.length);
    }

    @Override
    public void write(int one) throws IOException {
        write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int size) throws IOException {
        int start = offset;
        for (int i = offset; i < offset + size; i++) {
            if (bytes[i] == '\n' || bytes[i] == '\r') {
                append(bytes, start, i);
                if (!(afterReturn && length == 0 && bytes[i] == '\n')) {
                    count++;
                    listener.line(line, length);
                }
                afterReturn = bytes[i] == '\r';
                length = 0;
                start = i + 1;
            }
        }
        append(bytes, start, offset + size);
    }

    private void append(byte[] bytes, int from, int to) throws IOException {
        if (length + to - from > longest) {
            throw new IOException("line " + (count + 1) + " is longer than a scrape may be (32 MB)");
        }
        line = length + to - from > line.length ? Arrays.copyOf(line, 2 * (length + to - from)) : line;
        System.arraycopy(bytes, from, line, length, to - from);
        length += to - from;
    }

    private static byte[] peek(InputStream in) throws IOException {
        in.mark(2);
        byte[] head = in.readNBytes(2);
        in.reset();
        return head;
    }

    /** Reports no bytes as available, so that the reader hands over what it has before it reaches a truncated end. */
    private static final class UpToTheCut extends FilterInputStream {
        UpToTheCut(InputStream in) {
            super(in);
        }

        @Override
        public int available() {
            return 0;
        }
    }
}

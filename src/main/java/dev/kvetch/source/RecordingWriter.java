package dev.kvetch.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.zip.GZIPOutputStream;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Writes the format that {@link RecordingReader} reads; gzipped when the name ends in {@code .gz}. */
public final class RecordingWriter implements AutoCloseable {
    private static final JsonMapper JSON = JsonMapper.shared();

    private final OutputStream out;

    public RecordingWriter(Path file, long time, boolean simulated) throws IOException {
        OutputStream raw = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16);
        out = file.toString().toLowerCase(Locale.ROOT).endsWith(".gz") ? new GZIPOutputStream(raw, 1 << 16) : raw;
        write(JSON.createObjectNode()
                .put("t", time)
                .put("kind", "header")
                .put("version", RecordingReader.VERSION)
                .put("simulated", simulated));
    }

    public void write(Scrape scrape) {
        ObjectNode line = JSON.createObjectNode().put("t", scrape.time()).put("source", scrape.source());
        try {
            write(
                    scrape instanceof Scrape.Body body
                            ? line.put("body", new String(body.text(), UTF_8))
                            : line.put(
                                    "error", ((Scrape.Failure) scrape).problem().what()));
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
    }

    @Override
    public void close() throws IOException {
        out.close();
    }

    private void write(ObjectNode line) throws IOException {
        out.write(JSON.writeValueAsBytes(line));
        out.write('\n');
    }
}

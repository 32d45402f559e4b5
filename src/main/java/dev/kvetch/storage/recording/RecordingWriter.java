package dev.kvetch.storage.recording;

import dev.kvetch.ingest.input.Input;
import dev.kvetch.model.text.Aliases;
import dev.kvetch.storage.format.FormatJson;
import dev.kvetch.storage.format.LineV1;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import java.util.zip.GZIPOutputStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Writes the format that {@link RecordingReader} reads; gzipped when the name ends in {@code .gz}. One thread. */
public final class RecordingWriter implements AutoCloseable {
    /** The fields that can name a host. Others hold ids, which a short name such as "vllm" must not spoil. */
    private static final Set<String> NAMING = Set.of(
            "source",
            "of",
            "about",
            "replica",
            "replicas",
            "name",
            "target",
            "targets",
            "host",
            "pod",
            "pods",
            "gpus",
            "card",
            "text",
            "error",
            "what",
            "headline",
            "detail",
            "promql",
            "buckets_promql",
            "hint");

    private final OutputStream out;
    private final InputLines json = new InputLines();
    private final Aliases aliases;

    /** @param aliases apply to all but the bodies of scrapes */
    public RecordingWriter(OutputStream file, boolean gzipped, Aliases aliases) throws IOException {
        this.out = new BufferedOutputStream(gzipped ? new GZIPOutputStream(file, 1 << 16, true) : file, 1 << 16);
        this.aliases = aliases;
    }

    public RecordingWriter(Path file) throws IOException {
        this(Files.newOutputStream(file), gzips(file), Aliases.NONE);
    }

    public static boolean gzips(Path file) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
    }

    /** The first input should be a {@link Input.SiteChanged}, which becomes the header. */
    public void write(Input input) {
        try {
            for (LineV1 line : json.write(input)) {
                out.write(JsonMapper.shared().writeValueAsBytes(aliases.isEmpty() ? line : withAliases(line)));
                out.write('\n');
            }
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
    }

    /** After this, all that was written can be read even if the process is killed. */
    public void flush() throws IOException {
        out.flush();
    }

    @Override
    public void close() throws IOException {
        out.close();
    }

    private JsonNode withAliases(LineV1 line) {
        return JsonTexts.replaced(
                FormatJson.tree(line), "", (key, text) -> NAMING.contains(key) ? aliases.apply(text) : text);
    }
}

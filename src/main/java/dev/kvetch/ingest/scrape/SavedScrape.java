package dev.kvetch.ingest.scrape;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.text.Text;
import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;

/** A scrape in a file, however it was saved: with a BOM, as UTF-16, with its HTTP headers, or as nvidia-smi's CSV. */
public final class SavedScrape {
    private SavedScrape() {}

    /** @throws IOException with a message for the user */
    public static Scrape read(Path file, String source, long time) throws IOException {
        byte[] bytes;
        try (InputStream raw = new BufferedInputStream(new FileInputStream(file.toFile()))) {
            raw.mark(2);
            boolean gzipped = raw.read() == 0x1F && raw.read() == 0x8B;
            raw.reset();
            bytes = (gzipped ? new GZIPInputStream(raw) : raw).readNBytes(Target.MAX_BODY + 1);
        } catch (FileNotFoundException unopened) {
            String otherwise = Files.exists(file) ? "permission denied" : "no such file";
            throw new IOException(file + ": " + (Files.isDirectory(file) ? "is a folder" : otherwise), unopened);
        } catch (IOException unreadable) {
            throw new IOException(file + ": " + ConfigException.reason(unreadable), unreadable);
        }
        if (bytes.length > Target.MAX_BODY) {
            throw new IOException(file + " is larger than 32 MB, the limit for a scrape");
        }
        String text = Text.decode(bytes).replace("\r\n", "\n").replace('\r', '\n');
        if (text.startsWith("HTTP/") && text.contains("\n\n")) {
            text = text.substring(text.indexOf("\n\n") + 2);
        }
        if (text.isBlank() || text.stripLeading().startsWith("<")) {
            throw new IOException(file + (text.isBlank() ? " is empty" : " is an HTML page")
                    + "; save a scrape with: curl -o FILE http://HOST:PORT/metrics");
        }
        return new Scrape.Body(
                time, source, 0, ((NvidiaSmi.isCsv(text) ? NvidiaSmi.metrics(text) : text) + "\n").getBytes(UTF_8));
    }
}

package dev.kvetch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kvetch.config.file.Home;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Site;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.storage.recording.RecordingReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What many tests need: the built-in profiles, the fixtures, and the shared material where there is any. */
public final class Fixtures {
    /** A folder that does not exist, so that nothing of the user's is read. */
    public static final Home NO_HOME = new Home(Path.of("target", "no-home"));

    public static final Profiles PROFILES = Profiles.load(NO_HOME);
    public static final Site SITE = Site.of(List.of(), PROFILES);

    private Fixtures() {}

    public static Path resource(String name) {
        return Path.of("src/test/resources", name);
    }

    public static String text(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    /** Skips the test unless {@code -Dkvetch.shared} names the folder of published samples and recordings. */
    public static Path shared(String name) {
        String folder = System.getProperty("kvetch.shared", "");
        assumeTrue(!folder.isEmpty(), "needs -Dkvetch.shared=FOLDER");
        return Path.of(folder, name);
    }

    /** The scrapes of a recording in {@code traces/}. */
    /** Unpacks a file that is packed with xz, as the shared ones are. */
    public static Path unpacked(Path packed, Path file) throws IOException, InterruptedException {
        Process xz = new ProcessBuilder("xz", "-dc", packed.toString())
                .redirectOutput(file.toFile())
                .start();
        if (xz.waitFor() != 0) {
            throw new IOException("xz could not unpack " + packed);
        }
        return file;
    }

    public static List<String> bodies(String trace) throws IOException {
        List<String> bodies = new ArrayList<>();
        RecordingReader.read(
                resource("traces/" + trace + ".jsonl.gz"),
                scrape -> bodies.add(new String(((Scrape.Body) scrape).text(), UTF_8)));
        return bodies;
    }
}

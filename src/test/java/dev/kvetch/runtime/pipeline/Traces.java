package dev.kvetch.runtime.pipeline;

import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.storage.recording.RecordingReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Real scrapes, for the programs that need a long run of them. */
public final class Traces {
    private Traces() {}

    /** Those of every recording in the folder, one recording after another. */
    public static List<byte[]> bodies(Path folder) throws IOException {
        List<byte[]> bodies = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file :
                    files.filter(one -> one.toString().endsWith(".gz")).sorted().toList()) {
                bodies.addAll(bodiesOf(file));
            }
        }
        return bodies;
    }

    public static List<byte[]> bodiesOf(Path file) throws IOException {
        List<byte[]> bodies = new ArrayList<>();
        RecordingReader.read(file, entry -> {
            if (entry instanceof Scrape.Body body) {
                bodies.add(body.text());
            }
        });
        return bodies;
    }
}

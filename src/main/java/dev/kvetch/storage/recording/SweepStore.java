package dev.kvetch.storage.recording;

import dev.kvetch.config.file.AtomicFile;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.storage.format.SweepFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The finished sweeps of the console and the command line, a file of JSON each. */
public final class SweepStore {
    private static final int MOST_LISTED = 50;

    private final Path folder;

    public SweepStore(Path folder) {
        this.folder = folder;
    }

    /** @throws ConfigException when it cannot be saved */
    public void save(Capacity capacity) {
        AtomicFile.write(folder.resolve(capacity.run().started() + ".json"), SweepFile.text(capacity));
    }

    /** Newest first. A file that cannot be read is left alone, and its reason is told.
     *
     * @param wanted is asked about each file once
     */
    public List<SweepRun> list(Predicate<Path> wanted, Consumer<String> onUnreadable) {
        List<SweepRun> runs = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.filter(one -> one.toString().endsWith(".json"))
                    .sorted(Comparator.reverseOrder())
                    .limit(MOST_LISTED)
                    .filter(wanted)
                    .toList()) {
                try {
                    runs.add(SweepFile.read(file));
                } catch (IOException unreadable) {
                    onUnreadable.accept(String.valueOf(unreadable.getMessage()));
                }
            }
        } catch (IOException noFolderYet) {
            return List.of();
        }
        runs.sort(Comparator.comparingLong(SweepRun::started).reversed());
        return runs;
    }
}

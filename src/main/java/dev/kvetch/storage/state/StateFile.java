package dev.kvetch.storage.state;

import static java.util.Objects.requireNonNull;

import dev.kvetch.config.file.AtomicFile;
import dev.kvetch.config.file.ConfigException;
import dev.kvetch.model.cause.Wording;
import dev.kvetch.model.incident.SavedState;
import dev.kvetch.storage.format.FormatJson;
import dev.kvetch.storage.format.StateV1;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A site's state as a JSON file, in a folder that may hold other sites' too. A lock keeps two running Kvetches from
 * sharing one. There is no file while there is nothing to keep.
 */
public final class StateFile implements StateStore {
    private static final String ENDING = ".json";

    private final Path folder;
    private final Wording wording;
    private final List<String> remarks = new CopyOnWriteArrayList<>();
    private Optional<Held> held = Optional.empty();
    private SavedState found = SavedState.NONE;
    private volatile Optional<String> failure = Optional.empty();

    private record Held(Path file, FileChannel lock) {}

    private record Candidate(Path file, SavedState state) {}

    /** Takes the file of the site with this name, or else the one that has the most targets in common with it. */
    public StateFile(Path folder, String site, Set<String> origins, Wording wording) {
        this.folder = folder;
        this.wording = wording;
        ToLongFunction<Candidate> likeness =
                candidate -> (!site.isEmpty() && site.equals(candidate.state().site()) ? 1_000_000 : 0)
                        + candidate.state().origins().stream()
                                .filter(origins::contains)
                                .count();
        try {
            for (Candidate candidate : candidates().stream()
                    .filter(one -> likeness.applyAsLong(one) > 0)
                    .sorted(Comparator.comparingLong(likeness)
                            .thenComparingLong(one -> one.state().alerts().time())
                            .reversed())
                    .toList()) {
                held = lock(candidate.file());
                if (held.isPresent()) {
                    // Its last owner may have written it once more since.
                    found = read(candidate.file()).orElse(SavedState.NONE);
                    return;
                }
            }
        } catch (IOException unreadable) {
            remarks.add("The incidents, silences and pages of the last run cannot be read from " + folder + ": "
                    + ConfigException.reason(unreadable) + ".");
        }
    }

    @Override
    public SavedState found() {
        return found;
    }

    @Override
    public void save(SavedState state) {
        try {
            if (state.isEmpty()) {
                if (held.isPresent()) {
                    Files.deleteIfExists(held.get().file());
                }
            } else {
                if (held.isEmpty()) {
                    held = lock(Files.createDirectories(folder).resolve(UUID.randomUUID() + ENDING));
                }
                AtomicFile.writePrivately(held.orElseThrow().file(), FormatJson.text(StateV1.from(state, wording)));
            }
            failure = Optional.empty();
        } catch (IOException unwritable) {
            failed("cannot write to " + folder + ": " + ConfigException.reason(unwritable));
        } catch (ConfigException unwritable) {
            failed(String.valueOf(unwritable.getMessage()));
        }
    }

    @Override
    public List<String> warnings() {
        return Stream.concat(remarks.stream(), failure.stream()).toList();
    }

    @Override
    public void close() {
        try {
            if (held.isPresent()) {
                held.get().lock().close();
                if (Files.notExists(held.get().file())) {
                    Files.deleteIfExists(lockOf(held.get().file()));
                }
            }
        } catch (IOException stuck) {
            // The lock ends with the process at the latest.
        }
    }

    private void failed(String why) {
        failure = Optional.of("Open incidents, silences and undelivered pages would not survive a restart: " + why
                + ". Paging goes on.");
    }

    private List<Candidate> candidates() throws IOException {
        List<Candidate> all = new ArrayList<>();
        if (Files.isDirectory(folder)) {
            try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*" + ENDING)) {
                for (Path file : files) {
                    read(file).ifPresent(state -> all.add(new Candidate(file, state)));
                }
            }
        }
        return all;
    }

    private Optional<SavedState> read(Path file) throws IOException {
        try {
            JsonNode json = JsonMapper.shared().readTree(Files.readAllBytes(file));
            if (json.path("version").asInt(0) > StateV1.VERSION) {
                remarks.add(file + " holds the open incidents and pages of a newer Kvetch, and is left untouched.");
                return Optional.empty();
            }
            return Optional.of(
                    requireNonNull(FormatJson.read(json, StateV1.class)).toModel());
        } catch (NoSuchFileException gone) {
            return Optional.empty();
        } catch (RuntimeException damaged) {
            Path aside = Files.move(file, Path.of(file + ".damaged"), StandardCopyOption.REPLACE_EXISTING);
            remarks.add("The saved incidents, silences and pages were damaged, and are kept as " + aside
                    + ". An incident that is still open will page again.");
            return Optional.empty();
        }
    }

    /** Empty when another Kvetch holds it. The file itself is replaced at each save, so it cannot hold the lock. */
    private static Optional<Held> lock(Path file) throws IOException {
        FileChannel channel = FileChannel.open(lockOf(file), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (channel.tryLock() != null) {
                return Optional.of(new Held(file, channel));
            }
        } catch (OverlappingFileLockException heldHere) {
            // Another feed of this process has it.
        }
        channel.close();
        return Optional.empty();
    }

    private static Path lockOf(Path file) {
        return Path.of(file + ".lock");
    }
}

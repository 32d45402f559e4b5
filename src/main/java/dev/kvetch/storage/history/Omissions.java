package dev.kvetch.storage.history;

import dev.kvetch.storage.format.IdMapper;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/** What readers have had to leave out of one history. A bad row costs only itself, and the file stays as it is. */
final class Omissions {
    interface Decoding<T> {
        T get() throws SQLException;
    }

    private final IdMapper ids;
    private final Set<String> unreadable = new ConcurrentSkipListSet<>();

    Omissions(IdMapper ids) {
        this.ids = ids;
    }

    /**
     * Empty when the row's bytes make no sense, whichever decoder finds that out.
     *
     * @param what such rows hold, in the plural
     */
    <T> Optional<T> decode(String what, Decoding<T> decoding) throws SQLException {
        try {
            return Optional.of(decoding.get());
        } catch (RuntimeException malformed) {
            unreadable.add(what);
            return Optional.empty();
        }
    }

    /** One text, since the window shows one notice at a time. It has no count, which each new query would change. */
    Optional<String> warning() {
        List<String> parts = new ArrayList<>();
        if (!ids.unknown().isEmpty()) {
            parts.add("this Kvetch does not know " + String.join(", ", ids.unknown()));
        }
        if (!unreadable.isEmpty()) {
            parts.add("some rows cannot be read (" + String.join(", ", unreadable) + ")");
        }
        return parts.isEmpty()
                ? Optional.empty()
                : Optional.of("Part of the history is left out: " + String.join("; ", parts) + ". All else is shown.");
    }
}

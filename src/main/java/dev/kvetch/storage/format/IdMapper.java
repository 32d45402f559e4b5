package dev.kvetch.storage.format;

import dev.kvetch.model.text.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Function;

/**
 * Turns enum values into stored ids and back, for one file. It notes the ids that it read and does not know, and the
 * version that the file needs for those that it wrote.
 */
public final class IdMapper {
    private static final int MOST_NAMED = 8;

    private final Set<?> added;
    private final Set<String> unknown = new ConcurrentSkipListSet<>();
    private int version = 1;

    public IdMapper() {
        this(Set.of());
    }

    /** @param added values to treat as if they had come after version 1, so that an upgrade can be tested */
    public IdMapper(Set<?> added) {
        this.added = added;
    }

    /** The oldest version of history that can hold all that was written. */
    public int version() {
        return version;
    }

    /** The first few, each such as {@code the signal "x"}. Any thread may ask. */
    public List<String> unknown() {
        return List.copyOf(unknown);
    }

    public <E> String id(IdTable<E> table, E value) {
        String id = table.id(value);
        if (!table.version1.contains(id) || added.contains(value)) {
            require(2);
        }
        return id;
    }

    public <E> Optional<E> find(IdTable<E> table, String id) {
        Optional<E> found = table.find(id);
        if (found.isEmpty() && unknown.size() < MOST_NAMED) {
            unknown.add("the " + table.noun + " \"" + Text.line(id, 40) + "\"");
        }
        return found;
    }

    /** A record of a later format calls this as it is made, so that the file is upgraded before it is written. */
    void require(int needed) {
        version = Math.max(version, needed);
    }

    /** For a value that its record makes no sense without. */
    public <E> E get(IdTable<E> table, String id) {
        return find(table, id).orElseThrow(() -> new IllegalArgumentException("an unknown " + table.noun));
    }

    public <E, V, S> Map<String, S> toIds(IdTable<E> table, Map<E, V> map, Function<V, S> convert) {
        Map<String, S> stored = new LinkedHashMap<>();
        for (E key : table.values()) {
            V value = map.get(key);
            if (value != null) {
                stored.put(id(table, key), convert.apply(value));
            }
        }
        return stored;
    }

    /** Leaves out an entry whose key is unknown, or whose value converts to nothing. */
    public <E, V, S> Map<E, V> fromIds(IdTable<E> table, Map<String, S> stored, Function<S, Optional<V>> convert) {
        Map<E, V> map = new LinkedHashMap<>();
        stored.forEach((id, value) ->
                find(table, id).ifPresent(key -> convert.apply(value).ifPresent(known -> map.put(key, known))));
        return map;
    }
}

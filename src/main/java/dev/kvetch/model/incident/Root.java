package dev.kvetch.model.incident;

import java.util.Locale;

/**
 * What an incident's sources have in common.
 *
 * @param name of the rank, the host, the model or the pool's router; empty for replicas
 * @param up for a model, how many of its {@code total} replicas answer
 */
public record Root(Kind kind, String name, int up, int total) {
    public static final Root REPLICAS = new Root(Kind.REPLICAS, "", 0, 0);

    public enum Kind {
        REPLICAS,
        RANK,
        HOST,
        MODEL,
        /** The replicas behind a router, whose overload shows only in the router. */
        POOL,
        /** The way from Kvetch to its targets. They may be healthy. */
        CONNECTION;

        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static Root of(Kind kind, String name) {
        return new Root(kind, name, 0, 0);
    }
}

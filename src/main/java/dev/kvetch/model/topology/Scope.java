package dev.kvetch.model.topology;

import dev.kvetch.model.status.ReplicaStatus;

/** What the screens are looking at. */
public record Scope(Kind kind, String name) {
    public static final Scope FLEET = new Scope(Kind.FLEET, "");

    public enum Kind {
        FLEET,
        MODEL,
        REPLICA
    }

    public static Scope replica(String name) {
        return new Scope(Kind.REPLICA, name);
    }

    public static Scope model(String name) {
        return new Scope(Kind.MODEL, name);
    }

    public boolean includes(ReplicaStatus replica) {
        return switch (kind) {
            case FLEET -> true;
            case MODEL -> replica.model().equals(name);
            case REPLICA -> replica.name().equals(name);
        };
    }
}

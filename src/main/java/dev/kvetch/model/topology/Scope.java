package dev.kvetch.model.topology;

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

    public String label() {
        return switch (kind) {
            case FLEET -> "Whole fleet";
            case MODEL -> "Model " + name;
            case REPLICA -> name;
        };
    }

    public boolean includes(String replica, String model) {
        return switch (kind) {
            case FLEET -> true;
            case MODEL -> model.equals(name);
            case REPLICA -> replica.equals(name);
        };
    }
}

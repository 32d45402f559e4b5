package dev.kvetch.history;

/** Stored bytes that make no sense, although SQLite gave them without complaint. */
final class Damaged extends RuntimeException {
    private static final long serialVersionUID = 1;

    Damaged(String what) {
        super(what);
    }

    Damaged(Exception cause) {
        super(cause);
    }
}

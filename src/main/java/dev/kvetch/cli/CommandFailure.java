package dev.kvetch.cli;

/** The command could not do its job, for a reason that its message gives: exit status 1. */
final class CommandFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    CommandFailure(String message) {
        super(message);
    }
}

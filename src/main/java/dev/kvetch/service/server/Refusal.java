package dev.kvetch.service.server;

/** A request that is turned down. Its message is for the caller. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    final int status;

    Refusal(int status, String why) {
        super(why, null, false, false);
        this.status = status;
    }
}

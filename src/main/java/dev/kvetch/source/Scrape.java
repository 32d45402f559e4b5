package dev.kvetch.source;

import dev.kvetch.model.Problem;

/** One attempt to read a target's metrics, at a time in epoch milliseconds. It took {@code seconds}. */
public sealed interface Scrape {
    long time();

    String source();

    double seconds();

    /** {@code text} is Prometheus text in UTF-8. */
    @SuppressWarnings("ArrayRecordComponent") // The hot path must not copy a body.
    record Body(long time, String source, double seconds, byte[] text) implements Scrape {}

    /** {@code engine} is the id of the profile that the server was recognised by all the same, or empty. */
    record Failure(long time, String source, double seconds, Problem problem, String engine) implements Scrape {}
}

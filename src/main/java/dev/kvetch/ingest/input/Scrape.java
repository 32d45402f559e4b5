package dev.kvetch.ingest.input;

import dev.kvetch.model.cause.Problem;

/** One attempt to read a target's metrics, at a time in epoch milliseconds. It took {@code seconds}. */
public sealed interface Scrape extends Input {

    String source();

    double seconds();

    default Scrape at(long time) {
        return this instanceof Body body
                ? new Body(time, source(), seconds(), body.text())
                : new Failure(time, source(), seconds(), ((Failure) this).problem(), ((Failure) this).engine());
    }

    /** {@code text} is Prometheus text in UTF-8. */
    @SuppressWarnings("ArrayRecordComponent") // The hot path must not copy a body.
    record Body(long time, String source, double seconds, byte[] text) implements Scrape {}

    /** {@code engine} is the id of the profile that the server was recognised by all the same, or empty. */
    record Failure(long time, String source, double seconds, Problem problem, String engine) implements Scrape {}
}

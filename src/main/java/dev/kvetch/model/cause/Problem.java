package dev.kvetch.model.cause;

import java.util.OptionalInt;

/**
 * Why a target gives no metrics, and what the operator can do about it. Code acts on {@code kind} and {@code reason};
 * the texts are only shown.
 *
 * @param detail supports the summary, as a library's error message does; may be empty
 */
public record Problem(Kind kind, Reason reason, OptionalInt httpStatus, String summary, String detail, String advice) {
    public static final Problem ONLY_A_PROXY = new Problem(
                    Kind.NO_METRICS, "it is a proxy with no metrics", "A probe measures its TTFT and ITL.")
            .withReason(Reason.ONLY_A_PROXY);

    /** Ends the outage of a target that has no frames of its own, in a recording that was exported from history. */
    public static final Problem ANSWERS_AGAIN =
            new Problem(Kind.NO_METRICS, "it answers again", "").withReason(Reason.ANSWERS_AGAIN);

    public enum Kind {
        /** Nothing usable came back. */
        UNREACHABLE,
        /** The proxy that leads to it is down, or nothing comes through it. */
        TUNNEL,
        /** It asks for credentials, or refuses those given. */
        DENIED,
        /** The server is up, and has no metrics or has them switched off. */
        NO_METRICS
    }

    /** The cases that some caller treats in a way of its own. */
    public enum Reason {
        CONNECTION_REFUSED,
        /** Kvetch gave up waiting, or the server says that it did. */
        TIMED_OUT,
        /** HTTP 404. */
        NOT_FOUND,
        /** HTTP 400, 413 or 422. */
        INVALID_REQUEST,
        ONLY_A_PROXY,
        /** It is a Prometheus or a compatible server, and was scraped as if it were an engine. */
        METRICS_STORE,
        ANSWERS_AGAIN,
        CANARY_FAILS,
        OTHER
    }

    public Problem(Kind kind, String summary, String advice) {
        this(kind, Reason.OTHER, OptionalInt.empty(), summary, "", advice);
    }

    public Problem withReason(Reason known) {
        return new Problem(kind, known, httpStatus, summary, detail, advice);
    }

    public Problem withHttpStatus(int status) {
        return new Problem(kind, reason, OptionalInt.of(status), summary, detail, advice);
    }

    public Problem withDetail(String text) {
        return new Problem(kind, reason, httpStatus, summary, text, advice);
    }

    public Problem withAdvice(String text) {
        return new Problem(kind, reason, httpStatus, summary, detail, text);
    }

    /** Whether the host answered that nothing listens on the port. A recording keeps only the words for that. */
    public boolean portIsClosed() {
        return reason == Reason.CONNECTION_REFUSED || summary.equals("connection refused");
    }

    /** The summary with its detail. */
    public String what() {
        return detail.isEmpty() ? summary : summary + " (" + detail + ")";
    }

    /** Without any text from a server or a library, which could quote a header or a URL. */
    public String forLog() {
        String what = httpStatus.isPresent() ? "HTTP " + httpStatus.getAsInt() : summary;
        return reason == Reason.CANARY_FAILS ? "its canary fails" : what;
    }

    public String message() {
        return advice.isEmpty() ? what() + "." : what() + ". " + advice;
    }
}

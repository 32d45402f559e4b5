package dev.kvetch.model.result;

import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.text.Text;

/**
 * Why a probe's request failed. Code acts on {@code kind}; the texts are only shown.
 *
 * @param summary the start of {@code message}, without any advice
 */
public record RequestFailure(Kind kind, String summary, String message) {
    public static final RequestFailure STOPPED = new RequestFailure(Kind.STOPPED, "stopped");

    public enum Kind {
        /** By Kvetch or its operator, and not by the server. */
        STOPPED,
        TIMED_OUT,
        CONNECTION_REFUSED,
        /** The server does not take this request, whatever its load. */
        INVALID_REQUEST,
        /** Too many requests were in flight on this machine. */
        NOT_SENT,
        OTHER;

        public static Kind of(Problem.Reason reason) {
            return switch (reason) {
                case TIMED_OUT -> TIMED_OUT;
                case CONNECTION_REFUSED -> CONNECTION_REFUSED;
                case INVALID_REQUEST -> INVALID_REQUEST;
                default -> OTHER;
            };
        }
    }

    public RequestFailure(Kind kind, String message) {
        this(kind, Text.withoutFullStop(message), message);
    }

    public static RequestFailure of(String message) {
        return new RequestFailure(Kind.OTHER, message);
    }

    public static RequestFailure of(Problem problem) {
        return new RequestFailure(Kind.of(problem.reason()), problem.what(), problem.message());
    }
}

package dev.kvetch.model.cause;

/** Why a target gives no metrics, and what the operator can do about it. */
public record Problem(Kind kind, String what, String advice) {
    public static final Problem ONLY_A_PROXY =
            new Problem(Kind.NO_METRICS, "it is a proxy with no metrics", "A probe measures its TTFT and ITL.");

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

    public String message() {
        return advice.isEmpty() ? what + "." : what + ". " + advice;
    }
}

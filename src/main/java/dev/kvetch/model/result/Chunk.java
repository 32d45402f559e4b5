package dev.kvetch.model.result;

/** An event that carried output, {@code at} seconds after the request was sent. */
public record Chunk(double at, Kind kind, String text) {
    public enum Kind {
        ANSWER,
        REASONING,
        TOOL_CALL
    }
}

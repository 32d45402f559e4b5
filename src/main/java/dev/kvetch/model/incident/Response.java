package dev.kvetch.model.incident;

import java.util.Locale;

/**
 * What a person did or said about an incident.
 *
 * @param by the name that they gave, which nobody has checked
 * @param text a note's words, or how long a silence lasts and why; otherwise empty
 */
public record Response(long at, String by, Kind kind, String text) {
    public enum Kind {
        ACKNOWLEDGED("Acknowledged"),
        HANDED_BACK("Handed back"),
        SILENCED("Silenced"),
        SILENCE_ENDED("Silence ended"),
        NOTE("Note");

        private final String word;

        Kind(String word) {
            this.word = word;
        }

        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Such as "Silenced by ana for 8 h". */
    public String describe() {
        String who = kind.word + " by " + by;
        return text.isEmpty() ? who : who + detail();
    }

    private String detail() {
        return (kind == Kind.SILENCED ? " " : ": ") + text;
    }
}

package dev.kvetch.diagnosis.episode;

/** What came just before a replica's frame. */
public enum Absence {
    /** The scrape before it succeeded, or watching has just begun. */
    NONE,
    /** It joins a deployment that was being watched already. */
    NEW,
    /** It was away, if at all, while its peers served and nobody was seen to be hurt. */
    PLANNED,
    FAILED
}

package dev.kvetch.model.incident;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.observation.Event;
import java.util.List;

/**
 * What belongs to an incident as a whole, and not to one moment of it.
 *
 * @param key names the incident outside this process, and never changes
 * @param effects the other replicas that suffer from it
 * @param chapters the causes that were at work in turn, oldest first. Empty when there was only one.
 * @param changes the restarts, rollouts and changed settings around it
 * @param returns how often the trouble has come back after a pause
 * @param recovering whether nobody is hurt now, while Kvetch waits to see whether that lasts
 * @param spreadAt when a replica that had not been at its root last stopped answering. Zero if none has.
 * @param responses what people have done and said about it, oldest first
 */
public record Details(
        String key,
        Root root,
        List<Effect> effects,
        List<Chapter> chapters,
        List<Event> changes,
        int returns,
        boolean recovering,
        Cost cost,
        long spreadAt,
        List<Response> responses) {

    public record Effect(String source, Cause cause) {}

    public record Chapter(long at, String source, Cause cause) {}

    /** For an incident that was stored without any. */
    public static Details none(long opened, String source) {
        return new Details(
                key(opened, source), Root.REPLICAS, List.of(), List.of(), List.of(), 0, false, Cost.NONE, 0, List.of());
    }

    public Details withResponses(List<Response> all) {
        return new Details(key, root, effects, chapters, changes, returns, recovering, cost, spreadAt, all);
    }

    /** It is safe in a URL or a shell, whatever the source is called. */
    public static String key(long opened, String source) {
        return Long.toString(opened, Character.MAX_RADIX) + "-"
                + Integer.toUnsignedString(source.hashCode(), Character.MAX_RADIX);
    }
}

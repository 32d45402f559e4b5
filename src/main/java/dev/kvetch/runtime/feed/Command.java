package dev.kvetch.runtime.feed;

import dev.kvetch.config.site.Site;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Response;
import dev.kvetch.model.incident.Silence;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.result.ProbeRun;
import java.util.Set;

/** Something that a front end asks of a feed. */
public sealed interface Command {
    /** Targets that stay keep their past and their baselines. */
    record Configure(Site site) implements Command {}

    record Mark(Event event) implements Command {}

    /** Its finding joins the evidence of any incident that it bears on. */
    record AddProbe(ProbeRun run) implements Command {}

    /**
     * Acknowledges an incident, hands it back, or adds a note to it.
     *
     * @param incident its id
     */
    record Respond(String incident, Response.Kind kind, String by, String text) implements Command {
        public static Respond acknowledge(Incident incident, String by) {
            return new Respond(incident.key(), Response.Kind.ACKNOWLEDGED, by, "");
        }
    }

    /** Kvetch's own probes keep so many requests in flight on the replica from now on; 0 when they have ended. */
    record Probing(String replica, int atOnce) implements Command {}

    record AddSilence(Silence silence) implements Command {}

    record EndSilence(String id, String by) implements Command {}

    /** These replicas are being loaded on purpose, and raise no alert until others, or none, are named. */
    record ExpectLoad(Set<String> replicas) implements Command {}
}

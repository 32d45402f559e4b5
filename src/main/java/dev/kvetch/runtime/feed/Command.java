package dev.kvetch.runtime.feed;

import dev.kvetch.config.site.Site;
import dev.kvetch.model.incident.Incident;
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

    record Acknowledge(Incident incident) implements Command {}

    /** A time in the past ends the silence. */
    record Silence(Incident incident, long until) implements Command {}

    /** These replicas are being loaded on purpose, and raise no alert until others, or none, are named. */
    record ExpectLoad(Set<String> replicas) implements Command {}
}

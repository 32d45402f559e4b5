package dev.kvetch.ui.state;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Incident;
import java.util.Optional;

/** What another screen wants the Probe screen to aim at, and the cause that the probe should confirm. */
public record ProbeRequest(String replica, Optional<Cause> cause) {
    public static ProbeRequest confirming(Incident incident) {
        return new ProbeRequest(incident.sources().get(0), Optional.of(incident.cause()));
    }
}

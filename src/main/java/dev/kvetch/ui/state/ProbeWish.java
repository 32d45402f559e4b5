package dev.kvetch.ui.state;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Incident;
import java.util.Optional;

/** What another screen wants the Probe screen to aim at, and the cause that the probe should confirm. */
public record ProbeWish(String replica, Optional<Cause> cause) {
    public static ProbeWish confirming(Incident incident) {
        return new ProbeWish(incident.sources().get(0), Optional.of(incident.cause()));
    }
}

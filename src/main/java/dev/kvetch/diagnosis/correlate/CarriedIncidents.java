package dev.kvetch.diagnosis.correlate;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Incident;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/** Puts the incidents that were open when Kvetch last stopped in the place of those that tell the same trouble afresh. */
public final class CarriedIncidents {
    private final List<CarriedIncident> carried = new ArrayList<>();
    private long latest;

    /** @param lastSeen when they were last known to be open */
    public void carry(List<Incident> open, long lastSeen, long now, IntSupplier numbers) {
        open.forEach(incident ->
                carried.add(new CarriedIncident(incident.as(numbers.getAsInt(), OptionalLong.empty()), lastSeen, now)));
    }

    /** Scrapes are its only clock. One that failed says nothing about the trouble from before. */
    public void failed(long now) {
        latest = now;
    }

    public void heard(String source, long now) {
        latest = now;
        for (CarriedIncident one : carried) {
            one.heard(source, now);
        }
    }

    public boolean isCheckingOn(String source) {
        return !carried.isEmpty() && carried.stream().anyMatch(one -> one.isCheckingOn(source));
    }

    /** @param fresh as they stand */
    public List<Incident> present(List<Incident> fresh, Duration interval) {
        if (carried.isEmpty()) {
            return fresh;
        }
        for (Incident incident : fresh) {
            carried.stream()
                    .filter(one -> one.standsFor(incident))
                    .findFirst()
                    .or(() -> carried.stream()
                            .filter(one -> one.couldBe(incident, latest))
                            .max(Comparator.comparing(one -> one.hasCause(incident.cause()))))
                    .ifPresent(one -> one.take(incident));
        }

        boolean allInSight = fresh.stream()
                .noneMatch(
                        incident -> incident.cause() == Cause.UNREACHABLE && incident.state() == Incident.State.OPEN);
        for (CarriedIncident one : carried) {
            one.follow(latest, interval, allInSight);
        }
        for (CarriedIncident one : carried) {
            if (one.isUnmatched() && carried.stream().anyMatch(other -> other.hasTakenOver(one))) {
                one.merge(latest);
            }
        }
        return inPlaceOf(fresh, Optional.empty());
    }

    /** @param fresh as they were at their worst */
    public List<Incident> atWorst(List<Incident> fresh) {
        return carried.isEmpty() ? fresh : inPlaceOf(fresh, Optional.of(fresh));
    }

    private List<Incident> inPlaceOf(List<Incident> fresh, Optional<List<Incident>> atWorst) {
        return Stream.concat(
                        carried.stream().map(one -> one.told(atWorst)),
                        fresh.stream().filter(incident -> carried.stream().noneMatch(one -> one.standsFor(incident))))
                .toList();
    }
}

package dev.kvetch.diagnosis.episode;

import dev.kvetch.diagnosis.feature.Course;
import dev.kvetch.diagnosis.feature.DemandFeatures;
import dev.kvetch.diagnosis.feature.Outage;
import dev.kvetch.diagnosis.feature.PoolFeatures;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.SymptomLimits;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.model.topology.Role;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Notes when a replica started, stalled, paused and changed its settings. */
final class ReplicaHistory {
    private Placement placement = Placement.UNKNOWN;
    private Optional<Outage> outage = Optional.empty();
    private OptionalLong started = OptionalLong.empty();
    private OptionalLong paused = OptionalLong.empty();
    private long idleSince = Long.MAX_VALUE;
    private Optional<Course.Changes> changes = Optional.empty();

    Course course(long began) {
        return new Course(placement, began, outage, started, paused, changes);
    }

    /** Returns whether the replica has just restarted. */
    boolean note(Observation observation, Absence absence) {
        Frame frame = observation.frame();
        long now = frame.time();
        noteSettings(observation.subject().placement(), now);
        notePause(frame);
        if (absence == Absence.NEW) {
            started = OptionalLong.of(now);
            return false;
        }
        double uptime =
                frame.has(Signal.UPTIME) ? frame.value(Signal.UPTIME) : now / 1000.0 - frame.value(Signal.START_TIME);
        // At first contact no counter can fall, so a young process that has just begun to answer counts as restarted.
        boolean young = observation.lifetime().isPresent() && uptime >= 0 && uptime * 1000 < CauseLimits.WARM_UP_MILLIS;
        if (frame.restarted() || (young && absence == Absence.FAILED)) {
            outage = Optional.of(new Outage(
                    absence == Absence.PLANNED ? Outage.Kind.PLANNED_RESTART : Outage.Kind.RESTART, now, now));
            started = OptionalLong.of(now);
            // A router has no cache to warm.
            return placement.role() != Role.ROUTER;
        }
        if (young) {
            // Somebody has just started it. That is no incident, but would explain one.
            long start = now - Math.max((long) (uptime * 1000), CauseLimits.FRESH_RESTART_MILLIS);
            outage = Optional.of(new Outage(Outage.Kind.PLANNED_RESTART, start, start));
        }
        return false;
    }

    void stalled(Span span) {
        outage = Optional.of(new Outage(Outage.Kind.STALL, span.from(), span.to()));
    }

    private void notePause(Frame frame) {
        // A prefill node can finish every request between two scrapes.
        boolean idle = DemandFeatures.isIdle(frame)
                && !(frame.rate(Signal.ARRIVALS) > SymptomLimits.PAUSE_REQUESTS_PER_SECOND);
        // With no arrival, it was idle ever since the scrape before.
        long since = frame.value(Signal.ARRIVALS) == 0 && frame.value(Signal.REQUESTS) == 0
                ? frame.time() - Math.round(frame.seconds() * 1000)
                : frame.time();
        idleSince = idle ? Math.min(idleSince, since) : Long.MAX_VALUE;
        if (idleSince <= frame.time() - SymptomLimits.BURST_PAUSE_MILLIS) {
            paused = OptionalLong.of(frame.time());
        }
    }

    private void noteSettings(Placement present, long now) {
        if (!present.settings().equals(placement.settings())) {
            List<Fact.Setting> changed = PoolFeatures.differences(placement.settings(), present.settings(), false);
            if (!changed.isEmpty()) {
                changes = Optional.of(new Course.Changes(now, changed));
            }
        }
        placement = present;
    }
}

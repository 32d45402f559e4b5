package dev.kvetch.model.observation;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Recorded;
import dev.kvetch.model.metric.Signal;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One frame of a replica or a GPU.
 *
 * @param lifetime everything that the server has counted since it started; given at first contact only
 * @param changes the settings that differ from the scrape before
 * @param ranks its data-parallel ranks, where it has several. Its own frame is their sum, and theirs are not stored.
 */
public record Observation(
        Subject subject, Frame frame, Optional<Frame> lifetime, List<Event> changes, List<Observation> ranks) {

    public Observation(Subject subject, Frame frame, Optional<Frame> lifetime, List<Event> changes) {
        this(subject, frame, lifetime, changes, List.of());
    }

    public Observation(Subject subject, Frame frame) {
        this(subject, frame, Optional.empty(), List.of());
    }

    public String replica() {
        return subject.name();
    }

    public String model() {
        return subject.model();
    }

    public Map<Signal, Recorded> recorded() {
        return subject.recorded();
    }

    public Map<Cause, String> remedies() {
        return subject.remedies();
    }
}

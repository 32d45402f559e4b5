package dev.kvetch.model;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One scrape of one replica, with what diagnosis needs to know about it.
 *
 * @param lifetime everything that the server has counted since it started; given at first contact only
 * @param recorded the signals that it gives, and when it records each
 * @param remedies this engine's own advice for each cause
 * @param changes the settings that differ from the scrape before
 */
public record Observation(
        String replica,
        String model,
        Frame frame,
        Optional<Frame> lifetime,
        Map<Signal, Recorded> recorded,
        Map<Cause, String> remedies,
        List<Event> changes) {}

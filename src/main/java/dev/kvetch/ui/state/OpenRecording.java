package dev.kvetch.ui.state;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.metric.Span;
import java.util.List;

/** A recording that the console shows in place of a feed. */
public record OpenRecording(String name, Span span, List<Incident> incidents, boolean simulated) {}

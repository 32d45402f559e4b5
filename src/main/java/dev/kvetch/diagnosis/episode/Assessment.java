package dev.kvetch.diagnosis.episode;

import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.kpi.Severity;

/**
 * What is wrong with one replica or target now.
 *
 * @param excess how bad its worst symptom is. It ranks the moments and the members of an incident.
 */
public record Assessment(Severity severity, double excess, Explanation explanation) {}

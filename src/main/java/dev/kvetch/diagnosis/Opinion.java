package dev.kvetch.diagnosis;

import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.kpi.Severity;

/** What is wrong with one replica or target now. {@code excess} ranks the moments and the members of an incident. */
record Opinion(Severity severity, double excess, Explanation explanation) {}

package dev.kvetch.runtime.query;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.status.Review;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Aliases;
import dev.kvetch.model.topology.Scope;
import java.nio.file.Path;
import java.util.List;

/** Answers questions about one site's past. Its methods block, and any thread may call them. */
public interface HistoryReader {
    /** What was known at the end of the span, or at the height of an incident that lies within it. */
    Snapshot at(Scope scope, Span span, boolean preferIncident);

    Snapshot at(Scope scope, Span span, long moment);

    List<Readings> trend(Scope scope, Span span);

    boolean isEmpty(Span span);

    /** The newest {@code most} that touch the span, oldest first. */
    List<Incident> incidents(Span span, int most);

    List<Event> events(Span span);

    /** Oldest first, without the canary's. */
    List<ProbeRun> probes(Span span, int most);

    /** @param trendOfEach whether each replica gets a trend of its own, beside the fleet's */
    Review review(Span span, boolean trendOfEach);

    /** A neutral name for each target, host and pod in the span. */
    Aliases aliases(Span span);

    /** Writes the span as a recording that gives the same verdicts. */
    void writeRecording(Span span, Aliases aliases, Path file);
}

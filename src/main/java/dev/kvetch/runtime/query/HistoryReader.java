package dev.kvetch.runtime.query;

import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.status.GpuTrends;
import dev.kvetch.model.status.Review;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Scope;
import java.util.List;
import java.util.function.DoubleConsumer;

/** Answers questions about one site's past. Its methods block, and any thread may call them. */
public interface HistoryReader {
    /** What was known at the end of the span, or at the height of an incident that lies within it. */
    Snapshot at(Scope scope, Span span, boolean preferIncident);

    Snapshot at(Scope scope, Span span, long moment);

    List<Readings> trend(Scope scope, Span span);

    GpuTrends gpuTrends(Span span);

    boolean isEmpty(Span span);

    /** The newest {@code most} that touch the span, oldest first. */
    List<Incident> incidents(Span span, int most);

    List<Event> events(Span span);

    /**
     * @param byPeriod whether each model is reviewed over the last period of its own SLO, as far as the span and the data reach
     * @param progress is told the share that has been read, where that is known
     */
    Review review(Span span, boolean byPeriod, DoubleConsumer progress);

    /** The pools as they stood at the span's end, with the capacity that the span shows. */
    List<Pool> pools(Span span);

    /** Oldest first, without the canary's. */
    List<ProbeRun> probes(Span span, int most);
}

package dev.kvetch.runtime.pipeline;

import dev.kvetch.config.site.Site;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.model.incident.Alert;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.SavedAlerts;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.observation.Observation;
import java.util.List;

/** Something that passed through a pipeline. Events are immutable, so any thread may read them. */
public sealed interface PipelineEvent {
    /** Given before the pipeline acts on the input. */
    record Entered(Input input) implements PipelineEvent {}

    /** A replica's frame, or a GPU's. */
    record Observed(Observation observation) implements PipelineEvent {}

    record Marked(Event event) implements PipelineEvent {}

    /** The incidents as they stand, and as they were at their worst. It comes about twice a second. */
    record Judged(long time, List<Incident> incidents, List<Incident> atWorst) implements PipelineEvent {}

    /**
     * Comes with each round of live scrapes and each command, so it also shows that the pipeline makes progress.
     *
     * @param due the alerts that are new
     * @param incidents the open ones, as they stand
     * @param saved what a restart needs, with those alerts counted as raised
     */
    record Alerted(Site site, List<Alert> due, List<Incident> incidents, SavedAlerts saved) implements PipelineEvent {}
}

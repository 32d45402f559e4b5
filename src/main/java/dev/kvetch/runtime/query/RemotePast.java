package dev.kvetch.runtime.query;

import dev.kvetch.config.site.Site;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.topology.Scope;
import java.util.List;

/** Gives the summaries of times at which nothing was watched. It blocks, and any thread may call it. */
public interface RemotePast {
    RemotePast NONE = (site, scope, span, leastStep) -> new Outline(List.of(), leastStep, List.of());

    /**
     * @param replicas each one's frames, in time order
     * @param step the milliseconds from one frame to the next
     */
    record Outline(List<List<Observation>> replicas, long step, List<String> warnings) {}

    /** It may hold more replicas and more time than were asked for. A failure is among its warnings. */
    Outline read(Site site, Scope scope, Span span, long leastStep);
}

package dev.kvetch.runtime.query;

import dev.kvetch.config.site.Site;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.status.Review;
import dev.kvetch.model.topology.Scope;
import java.util.List;
import java.util.function.DoubleConsumer;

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

    /** The same review from the remote past. It is {@code own}, perhaps with a warning, where that cannot give it. */
    default Review review(Site site, Span span, boolean byPeriod, DoubleConsumer progress, Review own) {
        return own;
    }
}

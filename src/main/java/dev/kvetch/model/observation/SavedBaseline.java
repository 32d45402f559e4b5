package dev.kvetch.model.observation;

import dev.kvetch.model.metric.Frame;
import java.util.List;

/**
 * A replica's healthy past, from before Kvetch began to watch it this time.
 *
 * @param lately short spans of its last half hour of health, oldest first
 * @param longAgo a sample of each healthy hour in the week before, oldest first
 */
public record SavedBaseline(String replica, String model, List<Frame> lately, List<Frame> longAgo) {}

package dev.kvetch.model.result;

/**
 * @param capacity what the steps so far add up to
 * @param share of the activity that is done
 * @param measuring whether a step is in its measured span
 */
public record SweepProgress(Capacity capacity, String activity, double share, boolean measuring) {}

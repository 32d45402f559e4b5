package dev.kvetch.model.result;

/** @param share of the activity that is done */
public record SweepProgress(SweepRun run, String activity, double share) {}

package dev.kvetch.diagnosis.feature;

import java.util.List;

/**
 * The latest time when the replica served nobody: a restart, or else a stall.
 *
 * @param changes the settings that came back different
 */
public record Outage(boolean restart, long began, long ended, List<String> changes) {}

package dev.kvetch.diagnosis;

import java.util.List;

/**
 * The latest time when the replica served nobody.
 *
 * @param changes the settings that came back different
 */
record Outage(boolean restart, long began, long ended, List<String> changes) {}

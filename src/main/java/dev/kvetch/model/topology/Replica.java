package dev.kvetch.model.topology;

import java.util.List;

/**
 * One model served at one address, and what it belongs to.
 *
 * @param model empty when the engine does not name it
 * @param profile the id of the profile that it is read by
 * @param inFrontOf the profiles whose requests it counts a second time
 * @param canaryOnly whether all that is known of it comes from Kvetch's own probes, as of a gateway
 */
public record Replica(String name, String model, String profile, List<String> inFrontOf, boolean canaryOnly) {}

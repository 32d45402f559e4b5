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
public record Replica(
        String name, String model, String profile, List<String> inFrontOf, boolean canaryOnly, Placement placement) {

    public Role role() {
        return placement.role();
    }

    /** Whether the two share the same requests, so that one takes what the other does not. A rank's pool is its replica. */
    public boolean sharesPoolWith(Replica other) {
        return !name.equals(other.name)
                && (!model.isEmpty() || placement.rankOf().isPresent())
                && model.equals(other.model)
                && role() == other.role()
                && placement.rankOf().equals(other.placement.rankOf())
                && agrees(other, Placement.POOL);
    }

    /** Whether the two should be as fast and as busy as each other. */
    public boolean isPeerOf(Replica other) {
        return sharesPoolWith(other) && agrees(other, Placement.SIZE);
    }

    /** A label that only one of them has does not set them apart. */
    private boolean agrees(Replica other, String label) {
        return placement.label(label).isEmpty()
                || other.placement.label(label).isEmpty()
                || placement.label(label).equals(other.placement.label(label));
    }
}

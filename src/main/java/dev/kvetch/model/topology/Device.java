package dev.kvetch.model.topology;

import java.util.Set;

/**
 * A GPU, or a MIG instance of one, as its exporter names it. Whatever the exporter leaves out is empty.
 *
 * @param card the physical GPU's id, which its MIG instances share
 */
public record Device(
        String card, String instance, String index, String model, String host, String slice, Set<String> pods) {
    public String id() {
        return instance.isEmpty() ? card : card + "/" + instance;
    }

    public String label() {
        String whole = index.isEmpty() ? card : "GPU " + index;
        if (instance.isEmpty()) {
            return whole;
        }
        return whole + (slice.isEmpty() ? " · part " : " · MIG ") + instance;
    }

    /** Such as "node-3 GPU 5". The exporter's name stands in for a host that it does not name. */
    public String name(String target) {
        return hostOr(target) + " " + label();
    }

    public String hostOr(String target) {
        return host.isEmpty() ? target : host;
    }
}

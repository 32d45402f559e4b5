package dev.kvetch.diagnosis.correlate;

import dev.kvetch.diagnosis.threshold.ProbeLimits;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import java.util.HashMap;
import java.util.Map;

/** The replicas that Kvetch's own probes keep busy. Their frames are neither judged nor learnt from meanwhile. */
public final class OwnLoad {
    private record Load(int atOnce, long from, long until) {}

    private final Map<String, Load> byReplica = new HashMap<>();

    public void began(String replica, int atOnce, long now) {
        byReplica.put(replica, new Load(atOnce, now, now + ProbeLimits.OWN_LOAD_MILLIS));
    }

    public void ended(String replica, long now) {
        byReplica.computeIfPresent(
                replica,
                (name, load) -> new Load(
                        load.atOnce(), load.from(), Math.min(load.until(), now + ProbeLimits.OWN_LOAD_AFTER_MILLIS)));
    }

    /** A queue that is longer than the probes could make holds users' requests, and ends the excuse for good. */
    public boolean explains(String replica, Frame frame) {
        Load load = byReplica.get(replica);
        if (load == null || frame.time() < load.from()) {
            return false;
        }
        if (frame.start() > load.until() || frame.restarted() || frame.value(Signal.WAITING) > load.atOnce()) {
            byReplica.remove(replica);
            return false;
        }
        return true;
    }
}

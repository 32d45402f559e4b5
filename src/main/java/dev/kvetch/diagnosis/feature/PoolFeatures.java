package dev.kvetch.diagnosis.feature;

import dev.kvetch.diagnosis.baseline.Shift;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.FleetLimits;
import dev.kvetch.diagnosis.threshold.SampleSizes;
import dev.kvetch.diagnosis.threshold.Windows;
import dev.kvetch.model.cause.Derived;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.topology.Placement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.function.ToDoubleFunction;

/** How a replica stands among the others of its deployment. */
public final class PoolFeatures {

    /** While it queued, its peers had room, and they got few requests while its queue grew. */
    public static final Feature<Boolean> HERDED = Feature.of("herded", PoolFeatures::herded);

    /** The replicas of its pool that stopped at about the time when its trouble began. */
    public static final Feature<List<String>> PEERS_LEFT = Feature.of(
            "peers left",
            replica -> replica.peers.departed().stream()
                    .filter(peer -> Math.abs(peer.time() - replica.began) <= FleetLimits.EFFECT_ONSET_MILLIS)
                    .map(Peers.Departure::name)
                    .toList());

    public static final Feature<Boolean> PREFILL_QUEUES = Feature.of(
            "prefill nodes queue",
            replica -> replica.peers.prefill().stream()
                    .anyMatch(node -> node.lately().queued() >= 1));

    /** The settings in which it differs from all of its healthy peers, which agree. */
    public static final Feature<List<Fact.Setting>> UNLIKE_PEERS =
            Feature.of("unlike its peers", PoolFeatures::unlikePeers);

    /** What came up different shortly before the first symptom. */
    public static final Feature<List<Fact>> NEW_SETTINGS = Feature.of("new settings", PoolFeatures::newSettings);

    private PoolFeatures() {}

    /** The KV capacity differs a little between any two replicas, so it counts only against a replica's own past. */
    public static List<Fact.Setting> differences(Map<String, String> other, Map<String, String> own, boolean ofPeers) {
        return Placement.differences(other, own).stream()
                .filter(name -> !ofPeers || !name.equals(Kpi.KV_CAPACITY.label()))
                .map(name -> new Fact.Setting(name, other.getOrDefault(name, ""), own.getOrDefault(name, ""), ofPeers))
                .toList();
    }

    private static List<Fact.Setting> unlikePeers(ReplicaFeatures replica) {
        List<List<Fact.Setting>> each = replica.peers.healthy().stream()
                .map(peer ->
                        differences(peer.settings(), replica.course.placement().settings(), true))
                .toList();
        return each.stream()
                .limit(1)
                .flatMap(List::stream)
                .filter(setting -> each.stream().allMatch(list -> list.contains(setting)))
                .toList();
    }

    private static List<Fact> newSettings(ReplicaFeatures replica) {
        Course course = replica.course;
        LongPredicate recently = time -> replica.began - time <= CauseLimits.SETTING_ONSET_MILLIS;
        Optional<Course.Changes> own = course.changes().filter(changes -> recently.test(changes.time()));
        if (own.isPresent()) {
            return List.copyOf(own.get().settings());
        }
        if (course.started().stream().noneMatch(recently)) {
            return List.of();
        }
        // Few engines report their batch limit, but a lower one shows when the batch is full.
        Shift batch = replica.compare(
                Derived.LARGEST_BATCH,
                replica.recent.last(Windows.MEDIUM_SECONDS),
                span -> span.frame().high(Signal.RUNNING));
        if (batch.ratio() < CauseLimits.LOWER_BATCH_SHARE && replica.get(DemandFeatures.BATCH_FULL)) {
            return List.of(batch.moved());
        }
        // One that has a past of its own differed from its peers then too.
        return replica.learnt.isEmpty() ? List.copyOf(replica.get(UNLIKE_PEERS)) : List.of();
    }

    private static boolean herded(ReplicaFeatures replica) {
        // A peer's frame says what it held at the same moment only if the two were scraped close together.
        long shared = replica.peers.known().stream()
                        .mapToLong(peer -> peer.lately().frame().time())
                        .min()
                        .orElse(0)
                + FleetLimits.SAME_SCRAPE_MILLIS;
        List<Frame> own = replica.recent.frames(Windows.LONG_SECONDS).stream()
                .filter(frame -> frame.time() <= shared && frame.seconds() < Windows.SHORT_SECONDS)
                .toList();
        List<Frame> queued = new ArrayList<>();
        List<Frame> growing = new ArrayList<>();
        for (int i = 1; i < own.size(); i++) {
            double waiting = replica.recent.of(own.get(i)).queued();
            if (waiting > 0) {
                queued.add(own.get(i));
            }
            if (waiting > replica.recent.of(own.get(i - 1)).queued()) {
                growing.add(own.get(i));
            }
        }
        ToDoubleFunction<Frame> held = frame -> frame.value(Signal.RUNNING) + frame.value(Signal.WAITING);
        ToDoubleFunction<Frame> arrivals = frame -> frame.rate(Signal.ARRIVALS);
        return Frame.glance(growing).value(Signal.ARRIVALS) >= SampleSizes.SHARE_REQUESTS
                && ofPeers(replica, queued, held)
                        <= CauseLimits.PEER_ROOM_SHARE * Frame.glance(queued).mean(Signal.RUNNING)
                && CauseLimits.HERDING_FACTOR * ofPeers(replica, growing, arrivals)
                        <= Frame.glance(growing).rate(Signal.ARRIVALS);
    }

    /** The mean of a figure over the peers' frames that are nearest in time to these. */
    private static double ofPeers(ReplicaFeatures replica, List<Frame> moments, ToDoubleFunction<Frame> figure) {
        return replica.peers.known().stream()
                .flatMap(peer -> moments.stream()
                        .map(moment -> Collections.min(
                                peer.frames(),
                                Comparator.comparingLong(frame -> Math.abs(frame.time() - moment.time())))))
                .mapToDouble(figure)
                .average()
                .orElse(Double.NaN);
    }
}

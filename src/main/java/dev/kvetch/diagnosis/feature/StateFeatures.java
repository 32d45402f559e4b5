package dev.kvetch.diagnosis.feature;

import dev.kvetch.diagnosis.baseline.Baseline;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Derived;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.cause.SymptomKind;
import dev.kvetch.model.topology.Role;
import java.util.List;

/** The replica's symptoms, its baseline and its last restart. */
public final class StateFeatures {

    /** The worst first. */
    public static final Feature<List<SymptomKind>> SYMPTOMS = Feature.of("symptoms", replica -> replica.symptoms);

    /** False when its baseline is only inferred, or there is none. */
    public static final Feature<Boolean> SEEN_HEALTHY = Feature.of(
            "seen healthy", replica -> replica.baseline.filter(Baseline::learnt).isPresent());

    public static final Feature<Role> ROLE =
            Feature.of("role", replica -> replica.course.placement().role());

    public static final Feature<Peers> PEERS = Feature.of("peers", replica -> replica.peers);

    public static final Feature<Fact.Level> FAILURE_SHARE = Feature.of(
                    "failure share",
                    replica -> replica.recent.level(
                            Derived.FAILURE_SHARE,
                            replica.now().frame(),
                            replica.now().failureShare()))
            .missingWhen(
                    (replica, share) ->
                            Double.isNaN(replica.now().failures()) && !replica.symptoms.contains(SymptomKind.ERRORS),
                    replica -> new Fact.Missing(Derived.FAILURE_SHARE));

    public static final Feature<Restart> RESTART = Feature.of("restart", StateFeatures::restart)
            .missingWhen(
                    (replica, restart) -> !restart.coldCache() && !replica.hasCounters(),
                    replica -> Condition.NO_COUNTERS);

    public static final Feature<Boolean> PLANNED_RESTART = Feature.of(
            "planned restart",
            replica -> replica.outage
                    .filter(last -> last.kind() == Outage.Kind.PLANNED_RESTART)
                    .isPresent());

    public enum Restart {
        NONE,
        FRESH,
        WARMING_UP,
        /** It had warmed up before the first symptom. */
        BEFORE_ONSET;

        public boolean coldCache() {
            return this == FRESH || this == WARMING_UP;
        }
    }

    private StateFeatures() {}

    private static Restart restart(ReplicaFeatures replica) {
        Outage last = replica.outage.filter(Outage::restart).orElse(null);
        long now = replica.recent.now();
        if (last == null || now - last.ended() >= CauseLimits.WARM_UP_MILLIS) {
            return Restart.NONE;
        }
        if (now - last.ended() < CauseLimits.FRESH_RESTART_MILLIS) {
            return Restart.FRESH;
        }
        boolean warm = replica.began - last.ended() > CauseLimits.COLD_CACHE_ONSET_MILLIS;
        return warm ? Restart.BEFORE_ONSET : Restart.WARMING_UP;
    }
}

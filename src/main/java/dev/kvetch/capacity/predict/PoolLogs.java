package dev.kvetch.capacity.predict;

import static java.util.Objects.requireNonNull;

import dev.kvetch.model.capacity.BatchCap;
import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.capacity.PoolFit;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.model.topology.Replica;
import dev.kvetch.model.topology.Role;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sorts replicas into pools as their frames come, and gives the capacity of each. It reads no clock. Not thread-safe. */
public final class PoolLogs {
    /** How long a model stands. With many pools it stands longer, since making one takes some tens of milliseconds. */
    private static final long REFIT_MILLIS = 60_000;

    private static final long REFIT_MILLIS_EACH = 5000;

    /** A young model is made anew each time that its data have grown by this share. */
    private static final double YOUNG_SHARE = 0.2;

    private static final long SOONEST_REFIT_MILLIS = 10_000;
    private static final long KEPT_MILLIS = 2 * 3_600_000;

    private record Placed(Subject subject, PoolLog log) {}

    private record Fit(long time, BatchCap cap, PoolFit fit) {}

    private final boolean live;
    private final Map<PoolLog, Long> began = new LinkedHashMap<>();
    private final Map<PoolLog, Fit> fits = new HashMap<>();
    private final Map<String, Placed> placed = new HashMap<>();
    private final Map<String, String> summarised = new HashMap<>();
    private Slo slo;

    /** @param live whether frames come in time order and the present is asked about. Otherwise they are one span of the past. */
    public PoolLogs(boolean live, Slo slo) {
        this.live = live;
        this.slo = slo;
    }

    public void judgeBy(Slo other) {
        if (!slo.equals(other)) {
            slo = other;
            fits.replaceAll((log, fit) -> fit(log, fit.time()));
        }
    }

    private Fit fit(PoolLog log, long now) {
        Learner learner = log.learner(!live);
        Slo its = slo.of(log.kind.model());
        return new Fit(now, log.cap(), new PoolFit(() -> learner.fit(its)));
    }

    public void add(Observation observation, Fault fault) {
        Subject subject = observation.subject();
        Frame frame = observation.frame();
        if (subject.summaryOnly()) {
            remove(subject.name());
            summarised.put(subject.name(), subject.model());
            return;
        }
        if (subject.device().isPresent()
                || subject.canaryOnly()
                || subject.placement().role() == Role.ROUTER) {
            return;
        }
        if (frame.value(Signal.ASLEEP) > 0) {
            remove(subject.name());
            return;
        }
        PoolLog log = place(observation);
        log.add(subject.name(), new WindowStats(frame, subject.recorded()), fault);
        if (live && isDue(log, frame.time())) {
            log.forgetBefore(frame.time() - KEPT_MILLIS);
            fits.put(log, fit(log, frame.time()));
        }
    }

    private PoolLog place(Observation observation) {
        Placed known = placed.get(observation.replica());
        if (known != null
                && known.subject().equals(observation.subject())
                && known.log().hasLimitsOf(observation.frame())) {
            return known.log();
        }
        Replica replica = observation.subject().replica();
        long now = observation.frame().time();
        remove(replica.name());
        // A pool outlives its replicas for a while, so that those of a rollout find what was learnt.
        began.keySet()
                .removeIf(log -> live
                        && log.isEmpty()
                        && now - requireNonNull(fits.get(log)).time() > KEPT_MILLIS);
        fits.keySet().retainAll(began.keySet());
        PoolLog log = began.keySet().stream()
                .filter(pool -> pool.fits(replica, observation.frame()))
                .findFirst()
                .orElseGet(() -> new PoolLog(observation));
        began.putIfAbsent(log, now);
        placed.put(replica.name(), new Placed(observation.subject(), log));
        return log;
    }

    private boolean isDue(PoolLog log, long now) {
        Fit last = fits.get(log);
        if (last == null
                || now < last.time() - SOONEST_REFIT_MILLIS
                || (log.cap().known() && !log.cap().equals(last.cap()))) {
            return true;
        }
        long young = Math.round(YOUNG_SHARE * (now - began.getOrDefault(log, now)));
        return now - last.time()
                >= Math.max(
                        Math.max(SOONEST_REFIT_MILLIS, Math.min(young, REFIT_MILLIS)),
                        REFIT_MILLIS_EACH * began.size());
    }

    public void remove(String name) {
        summarised.remove(name);
        Optional.ofNullable(placed.remove(name)).ifPresent(gone -> gone.log().remove(name));
    }

    public void retain(Predicate<String> watched) {
        Stream.concat(placed.keySet().stream(), summarised.keySet().stream())
                .filter(watched.negate())
                .toList()
                .forEach(this::remove);
    }

    /** Forgets the pools of which no replica has given data since then. */
    public void dropSilentSince(long time) {
        began.keySet().removeIf(log -> log.lastSeen() < time);
    }

    public Optional<PoolLog> logOf(String replica) {
        return Optional.ofNullable(placed.get(replica)).map(Placed::log);
    }

    /** This pool, and then the others that take the same requests. */
    public List<PoolLog> sharingWith(PoolLog log) {
        return Stream.concat(
                        Stream.of(log),
                        began.keySet().stream().filter(other -> !other.equals(log) && other.servesWith(log)))
                .toList();
    }

    /**
     * Those that have a replica, by name.
     *
     * @param now ignored for a span of the past, where each pool is given as it last stood
     */
    public List<Pool> all(long now) {
        return began.keySet().stream()
                .filter(log -> !members(log, now).isEmpty())
                .map(log -> of(log, now))
                .sorted(Comparator.comparing(Pool::name))
                .toList();
    }

    public Pool of(PoolLog log, long now) {
        String model = log.kind.model();
        Map<String, Double> members = members(log, now);

        double peak = live ? Double.NaN : log.demand().busiest(Pool.PEAK);
        return new Pool(
                name(log, now),
                model,
                members,
                log.faulty(members.keySet()),
                live ? log.demand().lately(now) * members.size() : log.demand().busiest(Pool.BUSIEST),
                peak,
                slo.of(model),
                fits.computeIfAbsent(log, unused -> fit(log, now)).fit(),
                Collections.frequency(summarised.values(), model));
    }

    private Map<String, Double> members(PoolLog log, long now) {
        return log.members(live ? now : log.lastSeen());
    }

    /** Its model, and as many of its traits as it takes to tell it from the model's other pools. */
    private String name(PoolLog log, long now) {
        List<String> own = log.traits();
        List<List<String>> alike = began.keySet().stream()
                .filter(other -> !other.equals(log)
                        && other.kind.model().equals(log.kind.model())
                        && !members(other, now).isEmpty())
                .map(PoolLog::traits)
                .collect(Collectors.toList());
        List<String> telling = new ArrayList<>();
        for (int i = 0; i < own.size(); i++) {
            int trait = i;
            if (alike.removeIf(other -> !other.get(trait).equals(own.get(trait)))
                    && !own.get(i).isEmpty()) {
                telling.add(own.get(i));
            }
        }
        String model = log.kind.model().isEmpty() ? "unnamed model" : log.kind.model();
        return telling.isEmpty() ? model : model + " (" + String.join(", ", telling) + ")";
    }
}

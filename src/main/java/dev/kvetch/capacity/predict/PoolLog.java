package dev.kvetch.capacity.predict;

import static java.util.Objects.requireNonNull;

import dev.kvetch.model.capacity.BatchCap;
import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.model.topology.Replica;
import dev.kvetch.model.topology.Role;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the replicas of one pool have done. Its size does not grow with their number. Not thread-safe. */
public final class PoolLog {
    private static final int MOST_SAMPLES = 600;
    private static final long MINUTE = 60_000;

    /** The present mix of requests is that of the last minutes, or of as many more as hold so many requests. */
    private static final int MIX_MINUTES = 10;

    private static final int MIX_REQUESTS = 300;

    /** How long a replica's own rate remembers. */
    private static final double MEMBER_SECONDS = 120;

    /** Replicas on the same cards differ a little in the memory that is left for their KV cache. */
    private static final double SAME_KV_SHARE = 0.1;

    private static final class Member {
        final WorkSampler sampler = new WorkSampler();
        final CapFinder caps = new CapFinder();
        final Demand.Source source = new Demand.Source();
        double arrivals;
        double seconds;
        long lastSeen;
        double interval;
        boolean faulty;
    }

    final Replica kind;
    private final String engineName;
    private final double kvTokens;
    private final double reportedCap;
    private final Map<String, Member> members = new TreeMap<>();
    private final List<WorkSample> samples = new ArrayList<>();
    private final NavigableMap<Long, WorkTotals> minutes = new TreeMap<>();
    private final Demand demand = new Demand();
    private BatchCap cap = new BatchCap(0, BatchCap.Source.UNKNOWN);
    private boolean timed;

    PoolLog(Observation first) {
        this.kind = first.subject().replica();
        this.engineName = first.subject().engineName();
        this.kvTokens = first.frame().value(Signal.KV_CAPACITY);
        this.reportedCap = first.frame().value(Signal.BATCH_LIMIT);
    }

    public Demand demand() {
        return demand;
    }

    /** Whether the replica runs the same model in the same way, as far as can be seen. */
    boolean fits(Replica replica, Frame frame) {
        return kind.model().equals(replica.model())
                && kind.profile().equals(replica.profile())
                && kind.role() == replica.role()
                && Stream.of(Placement.POOL, Placement.SIZE, Placement.CARD, Placement.MAX_BATCH)
                        .allMatch(label -> kind.placement()
                                .label(label)
                                .equals(replica.placement().label(label)))
                && Placement.differences(
                                kind.placement().settings(), replica.placement().settings())
                        .isEmpty()
                && hasLimitsOf(frame);
    }

    boolean servesWith(PoolLog other) {
        return kind.name().equals(other.kind.name())
                ? kind.model().equals(other.kind.model())
                : kind.sharesPoolWith(other.kind);
    }

    boolean hasLimitsOf(Frame frame) {
        return !(Math.abs(frame.value(Signal.KV_CAPACITY) / kvTokens - 1) > SAME_KV_SHARE)
                && !(Math.abs(frame.value(Signal.BATCH_LIMIT) - reportedCap) > 0);
    }

    void add(String name, WindowStats span, Fault fault) {
        boolean representative = fault == Fault.NONE;
        Frame frame = span.frame();
        Member member = members.computeIfAbsent(name, unused -> new Member());
        member.lastSeen = frame.time();
        member.interval = frame.seconds();
        timed |= span.recorded().containsKey(Signal.ITL) || span.recorded().containsKey(Signal.TPOT);
        member.faulty = !representative;
        // The gauges of a stalled engine stand still too.
        if (fault != Fault.BLOCKING && span.progress() != 0) {
            findCap(member, frame);
        }
        if (frame.seconds() <= 0) {
            return;
        }
        double arrivals = frame.value(frame.has(Signal.ARRIVALS) ? Signal.ARRIVALS : Signal.REQUESTS);
        double kept = Math.exp(-frame.seconds() / MEMBER_SECONDS);
        if (!Double.isNaN(arrivals)) {
            member.arrivals = kept * member.arrivals + arrivals;
            member.seconds = kept * member.seconds + frame.seconds();
        }
        demand.add(member.source, frame.time(), frame.seconds(), arrivals);
        minutes.computeIfAbsent(frame.time() / MINUTE, unused -> new WorkTotals())
                .add(span, representative);
        member.sampler.add(span, representative).ifPresent(this::keep);
    }

    /** A cap that one replica shows holds for all, until one of them runs more. */
    private void findCap(Member member, Frame frame) {
        BatchCap before = member.caps.cap();
        member.caps.add(frame);
        BatchCap own = member.caps.cap();
        if ((own.known() && !own.equals(before)) || (!own.known() && frame.high(Signal.RUNNING) > cap.requests())) {
            cap = own;
        }
    }

    /** The older a sample is, the more often it has been thinned out. Of two, the one with the larger batch stays. */
    private void keep(WorkSample sample) {
        samples.add(sample);
        if (samples.size() > MOST_SAMPLES) {
            samples.sort(Comparator.comparingLong(WorkSample::time));
            List<WorkSample> older = samples.subList(0, MOST_SAMPLES / 2);
            List<WorkSample> thinned = IntStream.range(0, older.size() / 2)
                    .mapToObj(
                            i -> older.get(2 * i).batch() > older.get(2 * i + 1).batch()
                                    ? older.get(2 * i)
                                    : older.get(2 * i + 1))
                    .toList();
            older.clear();
            samples.addAll(0, thinned);
        }
    }

    void remove(String name) {
        members.remove(name);
    }

    boolean isEmpty() {
        return members.isEmpty();
    }

    void forgetBefore(long time) {
        demand.forgetBefore(time);
        // A pool that has been idle for long still knows its last requests.
        while (minutes.size() > MIX_MINUTES && minutes.firstKey() < time / MINUTE) {
            WorkTotals oldest = minutes.pollFirstEntry().getValue();
            if (lately().requests < MIX_REQUESTS) {
                minutes.firstEntry().getValue().add(oldest);
            }
        }
    }

    Set<String> faulty(Collection<String> names) {
        return names.stream()
                .filter(name -> requireNonNull(members.get(name)).faulty)
                .collect(Collectors.toUnmodifiableSet());
    }

    BatchCap cap() {
        return cap;
    }

    /** The rate of each replica that answers, by its name. */
    Map<String, Double> members(long now) {
        Map<String, Double> rates = new TreeMap<>();
        members.forEach((name, member) -> {
            if (now - member.lastSeen <= 1000 * Math.max(10, 2.5 * member.interval)) {
                rates.put(name, Math.max(0, member.arrivals) / member.seconds);
            }
        });
        return Collections.unmodifiableMap(rates);
    }

    long lastSeen() {
        return members.values().stream()
                .mapToLong(member -> member.lastSeen)
                .max()
                .orElse(0);
    }

    /** @param wholeSpan whether the mix is that of all that was added, and not of the last minutes */
    Learner learner(boolean wholeSpan) {
        WorkTotals all = new WorkTotals();
        minutes.values().stream().filter(minute -> wholeSpan).forEach(all::add);

        return new Learner(
                List.copyOf(samples),
                wholeSpan ? all : lately(),
                new Learner.Setup(cap, statedCap(), kvTokens, obstacle()),
                demand.burstiness());
    }

    private OptionalInt statedCap() {
        return kind.placement().label(Placement.MAX_BATCH).stream()
                .filter(text -> text.matches("\\d{1,5}"))
                .mapToInt(Integer::parseInt)
                .findFirst();
    }

    private WorkTotals lately() {
        WorkTotals sum = new WorkTotals();
        int count = 0;
        for (WorkTotals minute : minutes.descendingMap().values()) {
            if (count++ >= MIX_MINUTES && sum.requests >= MIX_REQUESTS) {
                break;
            }
            sum.add(minute);
        }
        return sum;
    }

    private Optional<Reading.Missing> obstacle() {
        if (kind.role() != Role.BOTH) {
            return Optional.of(new Reading.Missing(
                    Reading.Reason.NOT_EXPOSED,
                    "prefill and decode run in separate pools, which the model does not cover"));
        }
        return Optional.of(new Reading.Missing(
                        Reading.Reason.NOT_EXPOSED, "the metrics of this " + engineName + " hold no time per token"))
                .filter(why -> !timed);
    }

    /** What may tell it from another pool of the same model, the most telling first. */
    List<String> traits() {
        String kv = kvTokens > 0 ? Unit.COUNT.format(kvTokens) + " tokens of KV" : "";
        String reported = reportedCap > 0 ? "batch cap " + (int) reportedCap : "";
        return List.of(
                kind.role() == Role.BOTH ? "" : kind.role().id(),
                kind.placement().label(Placement.POOL).orElse(""),
                kind.placement()
                        .label(Placement.SIZE)
                        .or(() -> kind.placement().label(Placement.CARD))
                        .orElse(""),
                engineName,
                kv,
                statedCap().stream()
                        .mapToObj(stated -> "batch cap " + stated)
                        .findFirst()
                        .orElse(reported),
                "like " + kind.name());
    }
}

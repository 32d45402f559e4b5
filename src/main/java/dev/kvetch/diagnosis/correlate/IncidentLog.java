package dev.kvetch.diagnosis.correlate;

import dev.kvetch.diagnosis.episode.Assessment;
import dev.kvetch.diagnosis.threshold.FleetLimits;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.result.Pairing;
import dev.kvetch.model.result.ProbeFinding;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the incidents. Sources of one group that get the same cause at about the same time share one. */
public final class IncidentLog {

    /** Each of these is a fault of one machine, however many have it. */
    private static final Set<Cause> LOCAL =
            EnumSet.of(Cause.SLOW_DEVICE, Cause.STALL, Cause.ROUTING_SKEW, Cause.HOST_BOUND);

    private static final Set<Cause> ENDINGS = EnumSet.of(Cause.RESTART, Cause.UNREACHABLE);

    private static final class Entry {
        final int id;
        final long opened;
        final Group group;
        final Map<String, Assessment> members = new LinkedHashMap<>();
        final Set<String> everAffected = new LinkedHashSet<>();
        final List<Incident.Verdict> verdicts = new ArrayList<>();
        final List<ProbeFinding> probes = new ArrayList<>();
        Optional<String> rolloutOf = Optional.empty();
        Assessment worstEver;
        long causeSince;
        private Map.@Nullable Entry<String, Assessment> worst;

        Entry(int id, long opened, Group group, Assessment first) {
            this.id = id;
            this.opened = opened;
            this.group = group;
            this.worstEver = first;
        }

        Map.Entry<String, Assessment> worst() {
            if (worst == null) {
                worst = Collections.max(members.entrySet(), Map.Entry.comparingByValue(WORSE));
            }
            return worst;
        }

        /** Only a change of the worst member makes it look at all the others. */
        void put(String source, Assessment assessment) {
            if (worst != null) {
                int order = WORSE.compare(assessment, worst.getValue());
                if (order > 0) {
                    worst = Map.entry(source, assessment);
                } else if (order == 0 || worst.getKey().equals(source)) {
                    worst = null;
                }
            }
            members.put(source, assessment);
        }

        void remove(String source) {
            members.remove(source);
            worst = worst != null && worst.getKey().equals(source) ? null : worst;
        }

        Cause cause() {
            return verdicts.get(verdicts.size() - 1).cause();
        }
    }

    private static final Comparator<Assessment> WORSE =
            Comparator.comparing(Assessment::severity).thenComparingDouble(Assessment::excess);

    private final Map<String, Entry> bySource = new HashMap<>();
    private final Deque<Incident> closed = new ArrayDeque<>();
    private int lastId;
    private int mostClosed = FleetLimits.KEPT_CLOSED_COUNT;

    public void keepAll() {
        mostClosed = Integer.MAX_VALUE;
    }

    public void report(String source, Group group, Assessment assessment, long now) {
        Cause cause = assessment.explanation().cause();
        Entry entry = bySource.get(source);
        if (entry == null || entry.cause() != cause) {
            Optional<Entry> shared = bySource.values().stream()
                    .filter(other -> !(group instanceof Group.Alone)
                            && other.group.equals(group)
                            && other.cause() == cause
                            && !LOCAL.contains(cause)
                            && now - other.causeSince <= FleetLimits.SHARED_ONSET_MILLIS)
                    .findFirst();
            // One that is alone in its incident keeps it through a change of cause, unless its peers went ahead.
            if (entry == null || entry.members.size() > 1 || shared.isPresent()) {
                clear(source, now);
                entry = shared.orElseGet(() -> new Entry(++lastId, now, group, assessment));
                bySource.put(source, entry);
            }
        }
        entry.put(source, assessment);
        entry.everAffected.add(source);
        judge(entry, now);
    }

    public void reportRollout(String finder, Assessment assessment, long now) {
        report(rolloutSource(finder), new Group.Alone(), assessment, now);
        Objects.requireNonNull(bySource.get(rolloutSource(finder))).rolloutOf = Optional.of(finder);
    }

    public void clearRollout(String finder, long now) {
        clear(rolloutSource(finder), now);
    }

    /** A rollout is no fault of its discovery source, so it has a name of its own. Scripts may match it. */
    private static String rolloutSource(String finder) {
        return "rollout on " + finder;
    }

    public void clear(String source, long now) {
        Entry entry = bySource.remove(source);
        if (entry == null) {
            return;
        }
        entry.remove(source);
        if (!entry.members.isEmpty()) {
            judge(entry, now);
            return;
        }
        // A closed incident is remembered as it was at its worst, and not as it faded.
        closed.add(new Incident(
                entry.id,
                List.copyOf(entry.everAffected),
                entry.opened,
                OptionalLong.of(Math.max(now, entry.opened)),
                List.copyOf(entry.verdicts),
                entry.worstEver.explanation(),
                List.copyOf(entry.probes),
                entry.rolloutOf));
        if (closed.size() > mostClosed) {
            closed.removeFirst();
        }
    }

    /** A newer finding of the same kind on the same targets takes the older one's place. */
    public void attach(ProbeFinding finding) {
        bySource.entrySet().stream()
                .filter(open -> (finding.pairing() == Pairing.GATEWAY
                                ? finding.targets().stream()
                                : Stream.of(finding.subject()))
                        .anyMatch(target ->
                                open.getKey().equals(target) || open.getKey().startsWith(target + "/")))
                .map(Map.Entry::getValue)
                .distinct()
                .forEach(entry -> {
                    entry.probes.removeIf(old ->
                            old.pairing() == finding.pairing() && old.targets().equals(finding.targets()));
                    entry.probes.add(finding);
                });
    }

    public void retain(Predicate<String> source, long now) {
        List.copyOf(bySource.keySet()).stream().filter(source.negate()).forEach(gone -> clear(gone, now));
    }

    public Optional<Severity> severity(String source) {
        return Optional.ofNullable(bySource.get(source))
                .map(entry -> entry.members.get(source))
                .map(Assessment::severity);
    }

    /** Oldest first. The sources of an open one begin with the replica that its explanation is about. */
    public List<Incident> all(boolean atTheirWorst) {
        Stream<Incident> open = bySource.values().stream()
                .distinct()
                .map(entry -> new Incident(
                        entry.id,
                        Stream.concat(Stream.of(entry.worst().getKey()), entry.members.keySet().stream())
                                .distinct()
                                .toList(),
                        entry.opened,
                        OptionalLong.empty(),
                        List.copyOf(entry.verdicts),
                        (atTheirWorst ? entry.worstEver : entry.worst().getValue()).explanation(),
                        List.copyOf(entry.probes),
                        entry.rolloutOf));
        return Stream.concat(closed.stream(), open)
                .sorted(Comparator.comparingInt(Incident::id))
                .toList();
    }

    private static void judge(Entry entry, long now) {
        Assessment worst = entry.worst().getValue();
        Cause cause = worst.explanation().cause();
        Incident.Verdict last = entry.verdicts.isEmpty() ? null : entry.verdicts.get(entry.verdicts.size() - 1);
        entry.causeSince = last == null || last.cause() != cause ? now : entry.causeSince;
        if (last == null || last.cause() != cause || last.severity() != worst.severity()) {
            entry.verdicts.add(new Incident.Verdict(now, cause, worst.severity()));
        }
        // A later cause corrects an earlier one. But a restart is how an incident ends, and not what it was.
        Cause before = entry.worstEver.explanation().cause();
        boolean ending = ENDINGS.contains(cause) && !ENDINGS.contains(before) && before != Cause.UNEXPLAINED;
        if (cause != before ? !ending : worst.excess() > 0 && WORSE.compare(worst, entry.worstEver) >= 0) {
            entry.worstEver = worst;
        }
    }
}

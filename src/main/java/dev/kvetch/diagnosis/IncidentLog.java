package dev.kvetch.diagnosis;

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

/** Keeps the incidents. Replicas that fall ill together for one cause share one. */
final class IncidentLog {
    private static final int MOST_CLOSED = 200;
    private static final long TOGETHER_MILLIS = 90_000;

    /** Each of these is a fault of one machine, however many have it. */
    private static final Set<Cause> LOCAL =
            EnumSet.of(Cause.SLOW_DEVICE, Cause.STALL, Cause.ROUTING_SKEW, Cause.HOST_BOUND);

    private static final Set<Cause> ENDINGS = EnumSet.of(Cause.RESTART, Cause.UNREACHABLE);

    private static final class Entry {
        final int id;
        final long opened;
        final String group;
        final Map<String, Opinion> members = new LinkedHashMap<>();
        final Set<String> everAffected = new LinkedHashSet<>();
        final List<Incident.Verdict> verdicts = new ArrayList<>();
        final List<ProbeFinding> probes = new ArrayList<>();
        Optional<String> rolloutOf = Optional.empty();
        Opinion worstEver;
        long causeSince;
        private Map.@Nullable Entry<String, Opinion> worst;

        Entry(int id, long opened, String group, Opinion first) {
            this.id = id;
            this.opened = opened;
            this.group = group;
            this.worstEver = first;
        }

        Map.Entry<String, Opinion> worst() {
            if (worst == null) {
                worst = Collections.max(members.entrySet(), Map.Entry.comparingByValue(BY_HARM));
            }
            return worst;
        }

        /** Only a change of the worst member makes it look at all the others. */
        void put(String source, Opinion opinion) {
            boolean same =
                    worst != null && !worst.getKey().equals(source) && BY_HARM.compare(opinion, worst.getValue()) < 0;
            worst = same
                    ? worst
                    : worst != null && BY_HARM.compare(opinion, worst.getValue()) > 0
                            ? Map.entry(source, opinion)
                            : null;
            members.put(source, opinion);
        }

        void remove(String source) {
            members.remove(source);
            worst = worst != null && worst.getKey().equals(source) ? null : worst;
        }

        Cause cause() {
            return verdicts.get(verdicts.size() - 1).cause();
        }
    }

    private static final Comparator<Opinion> BY_HARM =
            Comparator.comparing(Opinion::severity).thenComparingDouble(Opinion::excess);

    private final Map<String, Entry> bySource = new HashMap<>();
    private final Deque<Incident> closed = new ArrayDeque<>();
    private int lastId;
    private int mostClosed = MOST_CLOSED;

    void keepAll() {
        mostClosed = Integer.MAX_VALUE;
    }

    /** @param group sources of the same group may share an incident; empty for one that stands alone */
    void report(String source, String group, Opinion opinion, long now) {
        Cause cause = opinion.explanation().cause();
        Entry entry = bySource.get(source);
        if (entry == null || entry.cause() != cause) {
            Optional<Entry> shared = bySource.values().stream()
                    .filter(other -> !group.isEmpty()
                            && other.group.equals(group)
                            && other.cause() == cause
                            && !LOCAL.contains(cause)
                            && now - other.causeSince <= TOGETHER_MILLIS)
                    .findFirst();
            // One that is alone in its incident keeps it through a change of cause, unless its peers went ahead.
            if (entry == null || entry.members.size() > 1 || shared.isPresent()) {
                clear(source, now);
                entry = shared.orElseGet(() -> new Entry(++lastId, now, group, opinion));
                bySource.put(source, entry);
            }
        }
        entry.put(source, opinion);
        entry.everAffected.add(source);
        judge(entry, now);
    }

    void reportRollout(String finder, Opinion opinion, long now) {
        report(rolloutSource(finder), "", opinion, now);
        Objects.requireNonNull(bySource.get(rolloutSource(finder))).rolloutOf = Optional.of(finder);
    }

    static String rolloutSource(String finder) {
        return "rollout on " + finder;
    }

    void clear(String source, long now) {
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
    void attach(ProbeFinding finding) {
        bySource.entrySet().stream()
                .filter(open -> finding.targets().stream()
                        .limit(finding.pairing() == Pairing.GATEWAY ? 2 : 1)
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

    void retain(Predicate<String> source, long now) {
        List.copyOf(bySource.keySet()).stream().filter(source.negate()).forEach(gone -> clear(gone, now));
    }

    Optional<Severity> severity(String source) {
        return Optional.ofNullable(bySource.get(source))
                .map(entry -> entry.members.get(source))
                .map(Opinion::severity);
    }

    /** Oldest first. The sources of an open one begin with the replica that its explanation is about. */
    List<Incident> all(boolean atTheirWorst) {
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
        Opinion worst = entry.worst().getValue();
        Cause cause = worst.explanation().cause();
        Incident.Verdict last = entry.verdicts.isEmpty() ? null : entry.verdicts.get(entry.verdicts.size() - 1);
        entry.causeSince = last == null || last.cause() != cause ? now : entry.causeSince;
        if (last == null || last.cause() != cause || last.severity() != worst.severity()) {
            entry.verdicts.add(new Incident.Verdict(now, cause, worst.severity()));
        }
        // A later cause corrects an earlier one. But a restart is how an incident ends, and not what it was.
        Cause before = entry.worstEver.explanation().cause();
        boolean ending = ENDINGS.contains(cause) && !ENDINGS.contains(before) && before != Cause.UNEXPLAINED;
        if (cause != before ? !ending : worst.excess() > 0 && BY_HARM.compare(worst, entry.worstEver) >= 0) {
            entry.worstEver = worst;
        }
    }
}

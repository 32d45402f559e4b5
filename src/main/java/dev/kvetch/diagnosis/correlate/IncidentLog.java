package dev.kvetch.diagnosis.correlate;

import dev.kvetch.diagnosis.episode.Assessment;
import dev.kvetch.diagnosis.threshold.Delays;
import dev.kvetch.diagnosis.threshold.FleetLimits;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.model.result.Pairing;
import dev.kvetch.model.result.ProbeFinding;
import dev.kvetch.model.topology.Replica;
import java.util.ArrayDeque;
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

/** Keeps the incidents, and decides which one each source's trouble belongs to. */
public final class IncidentLog {
    private static final Set<Event.Kind> NO_CHANGE =
            EnumSet.of(Event.Kind.PROBE, Event.Kind.NOTE, Event.Kind.ACCEPTED, Event.Kind.XID, Event.Kind.THROTTLE);

    private final Roster roster;
    private final Set<OpenIncident> open = new LinkedHashSet<>();
    private final Map<String, OpenIncident> bySource = new HashMap<>();

    /** The outages of replicas that stay in another incident meanwhile, since Kvetch has only lost sight of them. */
    private final Map<String, OpenIncident> outOfSight = new HashMap<>();

    /** When the last source of each recovered. */
    private final Map<OpenIncident, Long> recovering = new LinkedHashMap<>();

    private final Deque<Incident> closed = new ArrayDeque<>();
    private final Deque<Event> changes = new ArrayDeque<>();
    private final ModelsServed served = new ModelsServed();
    private int lastId;
    private int mostClosed = FleetLimits.KEPT_CLOSED_COUNT;

    public IncidentLog(Roster roster) {
        this.roster = roster;
    }

    /** A number that no incident of this log has or will have. */
    public int nextNumber() {
        return ++lastId;
    }

    public void keepAll() {
        mostClosed = Integer.MAX_VALUE;
    }

    public void report(Member member, long now) {
        leave(outOfSight, member.source(), true, now);
        place(bySource, member, now);
    }

    /** A lost connection says nothing about the replicas behind it, so it does not replace what was wrong with them. */
    public void reportOutOfSight(Member member, long now) {
        OpenIncident own = bySource.get(member.source());
        Optional<Member> troubled = Optional.ofNullable(own)
                .flatMap(incident -> incident.members.get(member.source()))
                .filter(known -> known.alarms() && !known.isEnding());
        if (own != null && troubled.isPresent()) {
            own.put(troubled.get().outOfSight(), now);
            place(outOfSight, member, now);
        } else {
            report(member, now);
        }
    }

    private void place(Map<String, OpenIncident> places, Member reported, long now) {
        OpenIncident own = places.get(reported.source());
        Member before = own == null ? null : own.members.get(reported.source()).orElse(null);
        Member member =
                own == null || before == null ? reported : before.followedBy(reported, own.members.isRoot(before));
        OpenIncident home = own;
        if (home == null
                || before == null
                || before.cause() != member.cause()
                || before.alarms() != member.alarms()
                || !before.sharedFailure().equals(member.sharedFailure())) {
            // Those that are still down when others answer again are in the same outage as before.
            boolean stillDown = before != null
                    && Stream.of(before, member)
                            .allMatch(
                                    one -> one.cause() == Cause.UNREACHABLE && one.alarms() && !Relations.cutOff(one));
            home = home(member, own)
                    .or(() -> Optional.ofNullable(own).filter(same -> stillDown))
                    .orElseGet(() -> new OpenIncident(nextNumber(), member, roster, now));
            if (!home.equals(own)) {
                leave(places, member.source(), false, now);
                places.put(member.source(), home);
                open.add(home);
                recovering.remove(home);
                OpenIncident joined = home;
                changes.stream()
                        .filter(change ->
                                now - change.time() <= FleetLimits.CHANGE_BEFORE_MILLIS && concerns(change, member))
                        .limit(FleetLimits.LISTED_CHANGES_COUNT)
                        .forEach(joined.events::note);
            }
        }
        home.put(member, now);
    }

    /** It stays where it is related, or else joins others. One that is alone keeps its incident through a change of cause. */
    private Optional<OpenIncident> home(Member member, @Nullable OpenIncident own) {
        Predicate<OpenIncident> related =
                incident -> Stream.concat(incident.members.all().stream(), Stream.of(incident.members.lead()))
                        .anyMatch(other -> !other.source().equals(member.source()) && Relations.related(member, other));
        if (own != null && related.test(own)) {
            return Optional.of(own);
        }
        return open.stream()
                .filter(incident -> !recovering.containsKey(incident))
                .filter(related.or(incident -> own == null && incident.events.sawRestartOf(member)))
                // Sharing an error with other targets says less than sharing a model, whose outage is one incident.
                .max(Comparator.comparing(OpenIncident::hasAlarmed)
                        .thenComparing(incident -> member.isEnding()
                                && incident.members.all().stream()
                                        .anyMatch(other -> Relations.serveOneModel(member, other))))
                .or(() -> Optional.ofNullable(own)
                        .filter(incident -> incident.members.all().size() == 1))
                .or(() -> recovering.entrySet().stream()
                        .filter(waiting -> returnsTo(member, waiting.getKey(), waiting.getValue()))
                        .map(Map.Entry::getKey)
                        .findFirst());
    }

    /** The same cause is the same trouble again. Just after its end, any other is likely its after-effect. */
    private static boolean returnsTo(Member member, OpenIncident incident, long recovered) {
        boolean same = incident.had(member.cause());
        boolean follows = !member.isEnding() && member.since() - recovered < Delays.AFTER_EFFECT_MILLIS;
        return incident.everMembers().stream()
                .anyMatch(earlier -> earlier.source().equals(member.source())
                        ? same || follows
                        : same && Relations.related(member, earlier));
    }

    public void reportRollout(String finder, Assessment assessment, long now) {
        report(Member.of(rolloutSource(finder), Optional.empty(), assessment, now), now);
        Objects.requireNonNull(bySource.get(rolloutSource(finder))).rolloutOf = Optional.of(finder);
    }

    public void clearRollout(String finder, long now) {
        end(rolloutSource(finder), now);
    }

    /** A rollout is no fault of its discovery source, so it has a name of its own. Scripts may match it. */
    private static String rolloutSource(String finder) {
        return "rollout on " + finder;
    }

    /** The source has no trouble now, though it may return. */
    public void clear(String source, long now) {
        leave(outOfSight, source, true, now);
        leave(bySource, source, true, now);
    }

    /** The source's trouble is over for certain, as when it is no longer watched. */
    public void end(String source, long now) {
        leave(outOfSight, source, false, now);
        leave(bySource, source, false, now);
    }

    private void leave(Map<String, OpenIncident> places, String source, boolean mayReturn, long now) {
        OpenIncident incident = places.remove(source);
        if (incident == null) {
            return;
        }
        incident.remove(source, now);
        if (!incident.members.all().isEmpty()) {
            return;
        }
        if (mayReturn && incident.hasAlarmed() && incident.members.lead().cause() != Cause.GATEWAY) {
            incident.beginRecovering(now, closed);
            recovering.put(incident, now);
        } else {
            close(incident, now);
        }
    }

    /** Closes the incidents whose trouble has stayed away. */
    public void expire(long now) {
        recovering.entrySet().removeIf(waiting -> {
            boolean over =
                    Math.abs(now - waiting.getValue()) >= waiting.getKey().patience();
            if (over) {
                close(waiting.getKey(), waiting.getValue());
            }
            return over;
        });
    }

    private void close(OpenIncident incident, long time) {
        open.remove(incident);
        closed.add(incident.atItsWorst(OptionalLong.of(Math.max(time, incident.opened))));
        if (closed.size() > mostClosed) {
            closed.removeFirst();
        }
    }

    public void note(Event event) {
        if (NO_CHANGE.contains(event.kind())) {
            return;
        }
        changes.add(event);
        if (changes.size() > FleetLimits.KEPT_CHANGES_COUNT) {
            changes.removeFirst();
        }
        list(event);
    }

    /** A change to a new replica comes before its first answer, which tells whose change it was. */
    public void answered(Subject subject, long now) {
        if (served.answered(subject)) {
            changes.stream()
                    .filter(change -> now - change.time() <= FleetLimits.CHANGE_BEFORE_MILLIS
                            && (change.replicas().contains(subject.name())
                                    || change.replicas().contains(subject.target())))
                    .forEach(this::list);
        }
    }

    private void list(Event event) {
        open.stream()
                .filter(incident -> incident.everMembers().stream().anyMatch(member -> concerns(event, member)))
                .forEach(incident -> incident.events.note(event));
    }

    /** A change that names no replica, as from a deploy job, may concern any. The others concern their replicas' model. */
    private boolean concerns(Event change, Member member) {
        if (change.source().isEmpty() || change.source().equals(member.source())) {
            return true;
        }
        Replica own = member.replica().orElse(null);
        if (!change.replicas().isEmpty()) {
            return change.replicas().stream()
                    .anyMatch(name -> name.equals(member.source()) || (own != null && served.sharesModel(name, own)));
        }
        return own != null
                && (served.knows(change.source())
                        ? served.sharesModel(change.source(), own)
                        : change.kind() != Event.Kind.RESTART);
    }

    /** A newer finding of the same kind on the same targets takes the older one's place. */
    public void attach(ProbeFinding finding) {
        bySource.entrySet().stream()
                .filter(entry -> (finding.pairing() == Pairing.GATEWAY
                                ? finding.targets().stream()
                                : Stream.of(finding.subject()))
                        .anyMatch(target ->
                                entry.getKey().equals(target) || entry.getKey().startsWith(target + "/")))
                .map(Map.Entry::getValue)
                .distinct()
                .forEach(incident -> {
                    incident.probes.removeIf(old ->
                            old.pairing() == finding.pairing() && old.targets().equals(finding.targets()));
                    incident.probes.add(finding);
                });
    }

    public void retain(Predicate<String> watched, long now) {
        served.retain(watched, now);
        List.copyOf(bySource.keySet()).stream().filter(watched.negate()).forEach(gone -> end(gone, now));
        recovering.entrySet().removeIf(waiting -> {
            boolean gone =
                    waiting.getKey().everMembers().stream().map(Member::source).noneMatch(watched);
            if (gone) {
                close(waiting.getKey(), waiting.getValue());
            }
            return gone;
        });
    }

    public Optional<Severity> severity(String source) {
        return Optional.ofNullable(outOfSight.getOrDefault(source, bySource.get(source)))
                .flatMap(incident -> incident.members.get(source))
                .map(member -> member.assessment().severity());
    }

    /** Oldest first. */
    public List<Incident> all(boolean atTheirWorst) {
        return Stream.concat(
                        closed.stream(),
                        open.stream()
                                .map(incident ->
                                        atTheirWorst ? incident.atItsWorst(OptionalLong.empty()) : incident.present()))
                .sorted(Comparator.comparingInt(Incident::id))
                .toList();
    }
}

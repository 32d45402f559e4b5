package dev.kvetch.diagnosis.correlate;

import dev.kvetch.diagnosis.threshold.Delays;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.incident.Details;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Severity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/**
 * An incident that was open when Kvetch last stopped. Diagnosis starts afresh and opens incidents of its own for the
 * same trouble. This one takes their place, so that the id, the onset and the verdicts stay.
 */
final class CarriedIncident {
    private static final long NEVER = Long.MAX_VALUE;

    private final Incident before;
    private final long lastSeen;
    private final List<Incident.Verdict> verdicts;
    /** The fresh incidents that it stands for, by their numbers. */
    private final Map<Integer, Incident> fresh = new LinkedHashMap<>();

    /** The sources that it had, and those that have stopped answering since. */
    private final Set<String> struck;

    private long spreadAt;
    private long heardAt = NEVER;
    private long inSightSince = NEVER;
    private long matchedAt = NEVER;
    private boolean confirmed;
    private Optional<Incident> ended = Optional.empty();

    CarriedIncident(Incident before, long lastSeen, long now) {
        this.before = before;
        this.lastSeen = lastSeen;
        this.struck = new HashSet<>(before.sources());
        this.spreadAt = before.details().spreadAt();
        this.verdicts = new ArrayList<>(before.verdicts());
        if (hasRecovered(now)) {
            ended = Optional.of(recovered());
        } else if (now - lastSeen > Delays.LONGEST_CARRIED_MILLIS) {
            ended = Optional.of(before.cutOff(before.id(), lastSeen));
        }
    }

    /** A Prometheus first gives the past, which says nothing about whether the trouble goes on. */
    void heard(String source, long now) {
        if (heardAt == NEVER && now >= lastSeen && before.sources().contains(source)) {
            heardAt = now;
        }
    }

    boolean standsFor(Incident incident) {
        return fresh.containsKey(incident.id());
    }

    boolean hasCause(Cause cause) {
        return before.cause() == cause;
    }

    boolean couldBe(Incident incident, long now) {
        return ended.isEmpty()
                && incident.open()
                && now >= before.opened()
                && (!confirmed || (isSettling(now) && hasCause(incident.cause())))
                && !Collections.disjoint(before.affected(), incident.affected());
    }

    void take(Incident incident) {
        fresh.put(incident.id(), incident);
    }

    /**
     * Call it once the fresh incidents have been taken as they now stand.
     *
     * @param allInSight whether every target answers, so that a source that is not heard of has left
     */
    void follow(long now, Duration interval, boolean allInSight) {
        if (ended.isPresent()) {
            return;
        }
        inSightSince = allInSight && now >= lastSeen ? Math.min(inSightSince, now) : NEVER;
        long checkedSince = heardAt == NEVER ? inSightSince : heardAt;
        Optional<Incident> lead = lead(fresh.values());
        boolean alarms = lead.filter(one -> one.open() && one.currentSeverity() != Severity.INFO)
                .isPresent();
        matchedAt = alarms ? Math.min(matchedAt, now) : matchedAt;
        // Its first guess is often another cause or a lower severity, and would page again.
        confirmed |= lead.filter(Incident::open)
                .filter(one -> (hasCause(one.cause()) && one.currentSeverity().compareTo(before.currentSeverity()) >= 0)
                        || one.severity().compareTo(before.severity()) > 0
                        || (alarms && !isSettling(now)))
                .isPresent();
        if (confirmed) {
            goOn(lead.orElseThrow(), now);
        } else if (!alarms && hasRecovered(now)) {
            fresh.values().removeIf(Incident::open);
            ended = Optional.of(recovered());
        } else if (!alarms && checkedSince != NEVER && now - checkedSince >= patience(interval)) {
            fresh.values().removeIf(Incident::open);
            ended = Optional.of(before.withExplanation(over().withCaveat(Condition.NOT_SEEN_SINCE_RESTART))
                    .as(before.id(), OptionalLong.of(lastSeen)));
        }
    }

    /** @param atWorst the fresh incidents as they were at their worst, when it is to be told so too */
    Incident told(Optional<List<Incident>> atWorst) {
        if (ended.isPresent()) {
            return ended.get();
        }
        if (confirmed) {
            return joined(atWorst.<Collection<Incident>>map(
                            all -> all.stream().filter(this::standsFor).toList())
                    .filter(some -> !some.isEmpty())
                    .orElse(fresh.values()));
        }
        if (atWorst.isPresent()) {
            return before;
        }
        return before.withExplanation(
                wasRecovering()
                        ? over().withSymptom(List.of(Condition.RECOVERING))
                        : before.explanation().withSymptom(List.of(Condition.CHECKING_AFTER_RESTART)));
    }

    boolean isCheckingOn(String source) {
        return ended.isEmpty() && !confirmed && before.affected().contains(source);
    }

    boolean isUnmatched() {
        return ended.isEmpty() && fresh.values().stream().noneMatch(Incident::open);
    }

    /** Whether the other's trouble now shows as a part of this one. */
    boolean hasTakenOver(CarriedIncident other) {
        return confirmed
                && ended.isEmpty()
                && fresh.values().stream()
                        .anyMatch(one -> one.open() && one.affected().containsAll(other.before.sources()));
    }

    void merge(long now) {
        ended = Optional.of(wasRecovering() ? recovered() : before.as(before.id(), OptionalLong.of(now)));
    }

    private void goOn(Incident lead, long now) {
        matchedAt = Math.min(matchedAt, now);
        for (Incident one : fresh.values()) {
            if (one.cause() == Cause.UNREACHABLE
                    && one.currentSeverity() != Severity.INFO
                    && struck.addAll(one.sources())) {
                spreadAt = now;
            }
        }
        Incident.Verdict told = verdicts.get(verdicts.size() - 1);
        Incident.Verdict newest = lead.verdicts().get(lead.verdicts().size() - 1);
        if (now >= lastSeen && (told.cause() != newest.cause() || told.severity() != newest.severity())) {
            verdicts.add(new Incident.Verdict(Math.max(newest.at(), told.at()), newest.cause(), newest.severity()));
        }
        if (!isSettling(now)) {
            fresh.values().removeIf(other -> other.open() && other.cause() != lead.cause());
        }
        if (!lead.open()) {
            ended = Optional.of(joined(fresh.values()));
        }
    }

    /** One whose symptoms had stopped waits no longer for their return than it would have. Later trouble must page. */
    private boolean hasRecovered(long now) {
        return wasRecovering()
                && now - recovered().closed().orElseThrow()
                        >= OpenIncident.patience(before.details().returns());
    }

    private boolean wasRecovering() {
        return before.currentSeverity() == Severity.INFO && before.severity() != Severity.INFO;
    }

    private Incident recovered() {
        return before.withExplanation(over())
                .as(
                        before.id(),
                        OptionalLong.of(before.verdicts()
                                .get(before.verdicts().size() - 1)
                                .at()));
    }

    private Explanation over() {
        return before.explanation().afterOutage();
    }

    private boolean isSettling(long now) {
        return matchedAt == NEVER || now - matchedAt < Delays.SETTLING_AFTER_RESTART_MILLIS;
    }

    /** An outage shows within a few scrapes. Other trouble needs a window or two. */
    private long patience(Duration interval) {
        long least = hasCause(Cause.UNREACHABLE) ? Delays.OUTAGE_CHECK_MILLIS : Delays.RECOVERING_MILLIS;
        return Math.max(least, Delays.CHECK_SCRAPES_COUNT * interval.toMillis());
    }

    private static Optional<Incident> lead(Collection<Incident> some) {
        return some.stream()
                .min(Comparator.comparing((Incident one) -> -one.closed().orElse(Long.MAX_VALUE))
                        .thenComparing(Incident.MOST_URGENT));
    }

    private Incident joined(Collection<Incident> some) {
        Incident lead = lead(some).orElseThrow();
        Details earlier = before.details();
        Details later = lead.details();
        Stream<String> sources = some.stream()
                .filter(other -> other.open() == lead.open() && other.cause() == lead.cause())
                .flatMap(other -> other.sources().stream());
        return new Incident(
                before.id(),
                together(lead.sources(), sources.toList()),
                before.opened(),
                lead.closed(),
                List.copyOf(verdicts),
                withEarlierOnsets(lead.explanation()).withCaveat(Condition.WATCHED_WITH_A_GAP),
                together(before.probes(), lead.probes()),
                lead.rolloutOf(),
                new Details(
                        before.key(),
                        later.root(),
                        later.effects(),
                        together(
                                earlier.chapters(),
                                later.chapters().stream()
                                        .filter(chapter -> chapter.at() > Math.max(lastSeen, lead.opened()))
                                        .toList()),
                        together(earlier.changes(), later.changes()),
                        earlier.returns() + later.returns(),
                        later.recovering(),
                        // A Prometheus gives the same minutes again.
                        lead.opened() < lastSeen
                                ? earlier.cost().max(later.cost())
                                : earlier.cost().plus(later.cost()),
                        spreadAt,
                        earlier.responses()));
    }

    /** A KPI that had moved before the restart did not begin to move at the restart, and its level before is the one from then. */
    private Explanation withEarlierOnsets(Explanation why) {
        return why.withChain(why.chain().stream()
                .map(link -> before.explanation().chain().stream()
                        .filter(old -> old.kpi() == link.kpi()
                                && old.since() < link.since()
                                && old.now().part().equals(link.now().part()))
                        .findFirst()
                        .map(old -> new Explanation.Link(
                                link.kpi(),
                                link.stat(),
                                old.stat() == link.stat() && old.before().isPlaced() ? old.before() : link.before(),
                                link.now(),
                                link.worst(),
                                old.since(),
                                link.estimated()))
                        .orElse(link))
                .toList());
    }

    private static <T> List<T> together(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }
}

package dev.kvetch.diagnosis.correlate;

import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.Delays;
import dev.kvetch.diagnosis.threshold.FleetLimits;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.incident.Details;
import dev.kvetch.model.observation.Event;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What an open incident's timeline lists: its chapters, the changes around it, and the peers whose leaving it blames. */
final class IncidentEvents {
    private final List<Details.Chapter> chapters = new ArrayList<>();
    private final Set<Event> changes = new LinkedHashSet<>();
    private final Map<String, Event> departures = new HashMap<>();

    void note(Event change) {
        if (changes.size() < FleetLimits.LISTED_CHANGES_COUNT) {
            changes.add(change);
        }
    }

    /** Where no discovery reports a scale-in, the diagnosis is the only one to have seen it. */
    void noteDepartures(Member member, Roster roster) {
        member.assessment().explanation().story().stream()
                .flatMap(fact -> fact instanceof Fact.PeersLeft left ? left.names().stream() : Stream.empty())
                .limit(FleetLimits.LISTED_CHANGES_COUNT)
                .forEach(name -> roster.departure(name)
                        .ifPresent(at -> departures.putIfAbsent(
                                name, new Event(at, name, Event.Kind.LEFT, "Dropped out of its pool"))));
    }

    void add(Details.Chapter chapter) {
        if (!chapters.contains(chapter)) {
            chapters.add(chapter);
        }
    }

    /** A first guess that was soon corrected is no chapter. */
    void beginChapter(Member lead, long now) {
        if (!chapters.isEmpty()) {
            Details.Chapter previous = chapters.get(chapters.size() - 1);
            boolean guess = previous.cause() == Cause.UNEXPLAINED || now - previous.at() < Delays.ESTABLISHED_MILLIS;
            if (guess && previous.cause() != Cause.UNREACHABLE && previous.cause() != Cause.RESTART) {
                chapters.remove(chapters.size() - 1);
            }
        }
        if (chapters.isEmpty() || chapters.get(chapters.size() - 1).cause() != lead.cause()) {
            chapters.add(new Details.Chapter(now, lead.source(), lead.cause()));
        }
    }

    /** Whether the member is still warming up from a restart that is one of the chapters. */
    boolean sawRestartOf(Member member) {
        return member.cause() == Cause.RESTART
                && chapters.stream()
                        .anyMatch(chapter -> chapter.cause() == Cause.RESTART
                                && chapter.source().equals(member.source())
                                && member.since() - chapter.at() < CauseLimits.WARM_UP_MILLIS);
    }

    long restartsOf(String source) {
        return changes.stream()
                .filter(change ->
                        change.kind() == Event.Kind.RESTART && change.source().equals(source))
                .count();
    }

    boolean endsWithRestartOf(String source) {
        return chapters.stream()
                .filter(chapter -> chapter.source().equals(source))
                .reduce((earlier, later) -> later)
                .filter(last -> last.cause() == Cause.RESTART)
                .isPresent();
    }

    Stream<Cause> causes() {
        return chapters.stream().map(Details.Chapter::cause);
    }

    /** The latest. A single one would only repeat the headline, unless it is the change from which others suffer. */
    List<Details.Chapter> chapters(boolean feltElsewhere) {
        return chapters.size() > 1 || feltElsewhere
                ? List.copyOf(chapters.subList(
                        Math.max(0, chapters.size() - FleetLimits.LISTED_CHANGES_COUNT), chapters.size()))
                : List.of();
    }

    /** @param members the incident's own sources, whose outages it tells already */
    List<Event> changes(Set<String> members) {
        Stream<Event> untold = departures.values().stream()
                .filter(left -> !members.contains(left.source())
                        && changes.stream()
                                .noneMatch(change ->
                                        change.kind() == Event.Kind.LEFT || change.kind() == Event.Kind.SCALING))
                .sorted(Comparator.comparing(Event::source));
        return Stream.concat(changes.stream(), untold)
                .sorted(Comparator.comparingLong(Event::time))
                .toList();
    }
}

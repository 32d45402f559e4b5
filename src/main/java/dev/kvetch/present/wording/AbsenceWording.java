package dev.kvetch.present.wording;

import static java.util.stream.Collectors.joining;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.Standing;
import dev.kvetch.model.text.Text;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a console says when it comes back, after it had lost its service or the machine had slept. */
public final class AbsenceWording {
    private static final long SHORTEST_MILLIS = 10_000;
    private static final int MOST_NAMED = 3;

    private AbsenceWording() {}

    /** Whether the time between two snapshots in a row is too long to be a hiccup. */
    public static boolean isGap(Snapshot before, Snapshot after, Duration usual) {
        return after.time() - before.time() > 2 * usual.toMillis() + SHORTEST_MILLIS;
    }

    /** @param incidents from history, those that touch the gap */
    public static String ofService(Snapshot before, Snapshot after, List<Incident> incidents, Times times) {
        // It counts its scrapes from its start.
        String restart = after.scrapes() < before.scrapes()
                ? "The service was restarted, and saw nothing while it was down. "
                : "";
        String news = news(before, after, incidents, times);
        return "This console heard nothing from the service from " + span(before, after, times) + ". "
                + restart
                + (news.isEmpty() ? "It has recorded no incident for that time." : news);
    }

    public static String ofSleep(Snapshot before, Snapshot after, List<Incident> incidents, Times times) {
        String news = news(before, after, incidents, times);
        return "Kvetch was not running from " + span(before, after, times) + ", as when this machine sleeps. "
                + (news.isEmpty()
                        ? "It cannot tell of trouble that came and went meanwhile. A service can: see kvetch serve."
                        : news);
    }

    private static String span(Snapshot before, Snapshot after, Times times) {
        return times.moment(before.time()) + " to " + times.moment(after.time());
    }

    private static String news(Snapshot before, Snapshot after, List<Incident> incidents, Times times) {
        Map<String, Incident> byKey = new LinkedHashMap<>();
        Stream.concat(incidents.stream(), after.incidents().stream())
                .forEach(incident -> byKey.put(incident.key(), incident));
        Map<String, Incident> wasOpen = before.openIncidents().stream()
                .collect(Collectors.toMap(Incident::key, one -> one, (one, other) -> one));
        List<String> told = byKey.values().stream()
                .filter(incident -> incident.severity() != Severity.INFO)
                .sorted(Comparator.comparing(Incident::open)
                        .thenComparing(Incident::severity)
                        .reversed())
                .flatMap(incident ->
                        sentence(incident, Optional.ofNullable(wasOpen.get(incident.key())), before.time(), times)
                                .stream())
                .toList();
        int more = told.size() - MOST_NAMED;
        return told.stream().limit(MOST_NAMED).collect(joining(" "))
                + (more > 0 ? " " + Text.count(more, "more incident") + " moved too." : "");
    }

    private static Optional<String> sentence(Incident incident, Optional<Incident> before, long since, Times times) {
        String title = IncidentWording.title(incident);
        String taken = incident.acknowledgement()
                .filter(response -> response.at() > since)
                .map(response -> " " + response.by() + " acknowledged it.")
                .orElse("");
        boolean over = !Standing.of(incident).isTrouble();
        List<Span> alarms = Standing.alarms(incident, Long.MAX_VALUE);
        long end = alarms.isEmpty()
                ? incident.opened()
                : alarms.get(alarms.size() - 1).to();
        String ending = incident.isUnconfirmed() ? "was last seen open at " : "ended at ";
        if (before.isEmpty()) {
            return Optional.of(title + " began at " + times.moment(incident.opened())
                            + (over ? " and " + ending + times.moment(end) + "." : " and is still open.") + taken)
                    .filter(any -> incident.opened() > since);
        }
        if (over && Standing.of(before.get()).isTrouble()) {
            return Optional.of(title + " " + ending + times.moment(end) + "." + taken);
        }
        return Optional.of(title + (over ? " is over." : " is still open.") + taken)
                .filter(any -> !over || !taken.isEmpty());
    }
}

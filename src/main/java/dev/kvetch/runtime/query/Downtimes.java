package dev.kvetch.runtime.query;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.runtime.series.Downtime;
import dev.kvetch.storage.history.History;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds when replicas were targets that did not answer, from the incidents, and what GPUs each had before. */
final class Downtimes {
    private static final int MOST_INCIDENTS = 1000;
    private static final long MINUTE = 60_000;
    private static final long DAY = Duration.ofDays(1).toMillis();

    /** An outage is declared some time after the last frame: scrapes may be far apart, and may have to time out. */
    private static final long DELAY = 5 * MINUTE;

    private record Outage(String target, Span span) {}

    private Downtimes() {}

    static List<Downtime> in(SiteHistory history, Span span) {
        // A fleet can lose many replicas at once, and those share their queries.
        return outages(history, span.widened(0, DELAY)).stream()
                .collect(Collectors.groupingBy(outage -> outage.span().from() / MINUTE))
                .values()
                .stream()
                .flatMap(together -> withGpus(history, together).stream())
                .toList();
    }

    private static List<Outage> outages(SiteHistory history, Span span) {
        Map<String, List<Span>> byTarget = new HashMap<>();
        for (Incident incident : history.incidents(span, MOST_INCIDENTS)) {
            Stream.concat(incident.sources().stream(), incident.affected().stream())
                    .distinct()
                    .forEach(target -> byTarget.computeIfAbsent(target, unused -> new ArrayList<>())
                            .addAll(incident.outages(target, Long.MAX_VALUE)));
        }
        List<Event> events =
                byTarget.values().stream().allMatch(List::isEmpty) ? List.of() : history.events(span.widened(DAY, 0));
        return byTarget.entrySet().stream()
                .flatMap(its -> joined(its.getValue()).stream().map(down -> untilItLeft(its.getKey(), down, events)))
                .filter(outage -> outage.span().overlaps(span))
                .toList();
    }

    /** An incident that several targets share outlasts one that is scaled in. */
    private static Outage untilItLeft(String target, Span down, List<Event> events) {
        long end = events.stream()
                .filter(event -> event.kind() == Event.Kind.LEFT
                        && down.holds(event.time())
                        && event.replicas().contains(target))
                .mapToLong(Event::time)
                .min()
                .orElse(down.to());
        return new Outage(target, new Span(down.from(), end));
    }

    /** Each new verdict begins a span of its own. */
    private static List<Span> joined(List<Span> spans) {
        Deque<Span> joined = new ArrayDeque<>();
        for (Span next :
                spans.stream().sorted(Comparator.comparingLong(Span::from)).toList()) {
            Span before = !joined.isEmpty() && next.from() <= joined.getLast().to() ? joined.removeLast() : next;
            joined.add(new Span(before.from(), Math.max(before.to(), next.to())));
        }
        return List.copyOf(joined);
    }

    private static List<Downtime> withGpus(SiteHistory history, List<Outage> together) {
        long minute = together.get(0).span().from() / MINUTE * MINUTE;
        Span before = new Span(minute - DELAY, minute + MINUTE);
        Map<String, List<Outage>> byTarget = together.stream().collect(Collectors.groupingBy(Outage::target));
        Set<String> names = history.database.subjects(history::holds, before).stream()
                .filter(subject -> subject.device().isEmpty() && byTarget.containsKey(subject.target()))
                .map(Subject::name)
                .collect(Collectors.toSet());
        Map<Outage, List<Observation>> lastSeen = new HashMap<>();
        history.frames(names::contains, before, History.Detail.WHOLE, stored -> {
            for (Outage outage : byTarget.getOrDefault(stored.get(0).subject().target(), List.of())) {
                stored.stream()
                        .filter(one -> one.frame().time() <= outage.span().from())
                        .reduce((earlier, later) -> later)
                        .ifPresent(last -> lastSeen.computeIfAbsent(outage, unused -> new ArrayList<>())
                                .add(last));
            }
        });
        List<Downtime> downtimes = new ArrayList<>();
        lastSeen.forEach((outage, replicas) -> {
            // One that its target's last answer no longer held had left before.
            long answered = replicas.stream()
                    .mapToLong(last -> last.frame().time())
                    .max()
                    .orElseThrow();
            replicas.stream()
                    .filter(last -> last.frame().time() == answered)
                    .forEach(last -> downtimes.add(new Downtime(
                            last.subject(),
                            last.frame().value(Signal.GPU_COUNT),
                            new Span(answered, outage.span().to()))));
        });
        return downtimes;
    }
}

package dev.kvetch.capacity.review;

import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Event;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;

/** Changes that came close together, such as those of one rollout, and the times before and after them. */
final class Change {
    private static final Set<Event.Kind> KINDS =
            EnumSet.of(Event.Kind.SETTING, Event.Kind.ROLLOUT, Event.Kind.SCALING, Event.Kind.CHANGE);

    private static final long TOGETHER_MILLIS = 600_000;
    private static final long COMPARED_MILLIS = 3_600_000;

    /** Each costs the reading of some hours in detail. */
    static final int MOST = 40;

    final List<Event> events;
    final Usage before = new Usage();
    final Usage after = new Usage();

    /** Empty for all of the model's. */
    final List<String> replicas;

    private final Span earlier;
    private final Span later;

    private Change(List<Event> events, Set<String> ofModel, long notBefore, long notAfter) {
        this.events = List.copyOf(events);
        long first = events.get(0).time();
        long last = events.get(events.size() - 1).time();
        this.earlier = new Span(Math.max(notBefore, first - COMPARED_MILLIS), first);
        this.later = new Span(last, Math.min(notAfter, last + COMPARED_MILLIS));
        // Among many replicas, a setting that only a few have would not show.
        this.replicas = events.stream()
                        .allMatch(event -> event.kind() == Event.Kind.SETTING && ofModel.contains(event.source()))
                ? events.stream().map(Event::source).distinct().sorted().toList()
                : List.of();
    }

    /** @param events those that concern the model, in order of time */
    static List<Change> of(List<Event> events, Set<String> replicas, Span span) {
        long together = Math.min(TOGETHER_MILLIS, span.length().toMillis() / 10);
        List<List<Event>> groups = new ArrayList<>();
        long last = Long.MIN_VALUE;
        for (Event event : events) {
            if (KINDS.contains(event.kind()) && span.holds(event.time())) {
                if (event.time() > last + together) {
                    groups.add(new ArrayList<>());
                }
                groups.get(groups.size() - 1).add(event);
                last = event.time();
            }
        }
        List<Change> changes = new ArrayList<>();
        long notBefore = span.from();
        for (int i = 0; i < groups.size(); i++) {
            List<Event> group = groups.get(i);
            changes.add(new Change(
                    group,
                    replicas,
                    notBefore,
                    i + 1 < groups.size() ? groups.get(i + 1).get(0).time() : span.to()));
            notBefore = group.get(group.size() - 1).time();
        }
        return changes;
    }

    boolean concerns(String replica) {
        return replicas.isEmpty() || replicas.contains(replica);
    }

    /** Where its times begin and end. The outer edges need not be exact in a long span. */
    LongStream cuts(boolean exact) {
        return exact
                ? LongStream.of(earlier.from(), earlier.to(), later.from(), later.to())
                : LongStream.of(earlier.to(), later.from());
    }

    /** A frame belongs to the side on which it ends, unless most of it lies across the change. */
    void add(WindowStats span, Usage.Source source) {
        Frame frame = span.frame();
        long middle = (frame.start() + frame.time()) / 2;
        long slack = Math.min(60_000, frame.time() - middle);
        if (earlier.holds(frame.time())) {
            before.add(span, source);
        } else if (frame.time() > later.from()
                && frame.start() >= later.from() - slack
                && frame.start() + slack < later.to()) {
            after.add(span, source);
        }
    }
}

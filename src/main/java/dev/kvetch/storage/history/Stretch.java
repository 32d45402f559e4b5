package dev.kvetch.storage.history;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Span;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What one console stored of a replica or a GPU in one minute, under one description.
 *
 * @param subject the id of that description
 */
record Stretch(long subject, long minute, List<Frame> frames) {
    /** One replica's stretches, with those cut at their gaps whose minute has several descriptions of it. */
    static List<Stretch> apart(List<Stretch> stretches) {
        Map<Long, Set<Long>> subjects =
                stretches.stream().collect(groupingBy(Stretch::minute, mapping(Stretch::subject, toSet())));
        return stretches.stream()
                .flatMap(one -> subjects.getOrDefault(one.minute, Set.of()).size() > 1
                        ? one.betweenGaps().stream()
                        : Stream.of(one))
                .toList();
    }

    /** Where two consoles watched a replica at once, the shorter stretch loses the frames that the longer one covers. */
    static List<Stretch> withoutOverlaps(List<Stretch> stretches) {
        List<Stretch> kept = new ArrayList<>();
        List<Span> taken = new ArrayList<>();
        for (Stretch stretch : stretches.stream()
                .filter(one -> !one.frames.isEmpty())
                .sorted(Comparator.comparingLong(Stretch::minute)
                        .thenComparing(one -> one.span().length().negated()))
                .toList()) {
            if (!kept.isEmpty() && kept.get(kept.size() - 1).minute != stretch.minute) {
                taken.clear();
            }
            kept.add(taken.isEmpty() ? stretch : stretch.outside(taken));
            taken.add(stretch.span().widened(1, 0));
        }
        return kept;
    }

    /** A gap may hold the replica's frames under another description, and they must not pass for a second console's. */
    List<Stretch> betweenGaps() {
        return Runs.split(frames, (before, next) -> next.start() - before.time() <= next.seconds() * 1000 / 2).stream()
                .map(this::with)
                .toList();
    }

    Stretch rolledUp() {
        return with(List.of(Frame.over(frames)));
    }

    private Stretch outside(List<Span> spans) {
        return with(frames.stream()
                .filter(frame -> spans.stream().noneMatch(span -> span.holds(middle(frame))))
                .toList());
    }

    private Stretch with(List<Frame> others) {
        return new Stretch(subject, minute, others);
    }

    private Span span() {
        return new Span(frames.get(0).start(), frames.get(frames.size() - 1).time());
    }

    private static long middle(Frame frame) {
        return frame.time() - Math.round(frame.seconds() * 500);
    }
}

package dev.kvetch.capacity.sweep;

import dev.kvetch.config.workload.RequestTrace;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** When a step's requests are due, in seconds from its start. Each stream ascends without end. */
final class Arrivals {
    private Arrivals() {}

    /** The times are random, but each span gets just its share of them, so that the rate offered is the rate asked for. */
    static DoubleStream random(double rate, double warmUp, double length, long seed) {
        long perSpan = Math.max(1, Math.round(rate * length));
        return IntStream.iterate(-1, span -> span + 1).boxed().flatMapToDouble(span -> {
            double from = span < 0 ? 0 : warmUp + span * length;
            double seconds = span < 0 ? warmUp : length;
            return new SplittableRandom(31 * seed + span)
                    .doubles(span < 0 ? Math.round(rate * warmUp) : perSpan)
                    .sorted()
                    .map(share -> from + share * seconds);
        });
    }

    /** The measured span begins with the trace's first request, and the warm-up plays the trace's end. */
    static DoubleStream replayed(RequestTrace trace, double speed, double warmUp) {
        return IntStream.iterate(firstReplayed(trace, speed, warmUp), place -> place + 1)
                .mapToDouble(place -> warmUp + time(trace, place) / speed);
    }

    /** The place of the warm-up's first request. Places before 0 count back from the trace's end. */
    static int firstReplayed(RequestTrace trace, double speed, double warmUp) {
        int place = 0;
        while (time(trace, place - 1) / speed >= -warmUp) {
            place--;
        }
        return place;
    }

    private static double time(RequestTrace trace, int place) {
        int count = trace.requests().size();
        return trace.requests().get(Math.floorMod(place, count)).at() + Math.floorDiv(place, count) * trace.period();
    }
}

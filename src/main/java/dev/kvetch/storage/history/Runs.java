package dev.kvetch.storage.history;

import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.observation.Observation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.LongUnaryOperator;

/** Merges successive frames, and keeps what a review needs: where the gaps are, and when the replica was idle. */
final class Runs {
    /** A frame's start is worked out from its length, which is rounded. */
    private static final long TOUCHING_MILLIS = 1500;

    private Runs() {}

    /**
     * @param frames one subject's, in order of time
     * @param part numbers the stretches of time. No run reaches over two.
     * @param byIdleness whether a run ends where the replica becomes idle or busy
     */
    static List<Observation> of(List<Observation> frames, LongUnaryOperator part, boolean byIdleness) {
        return split(frames, (last, next) -> continues(last, next, part, byIdleness)).stream()
                .map(run -> new Observation(
                        run.get(0).subject(),
                        Frame.over(run.stream().map(Observation::frame).toList())))
                .toList();
    }

    static <T> List<List<T>> split(List<T> all, BiPredicate<T, T> continues) {
        List<List<T>> runs = new ArrayList<>();
        for (int from = 0, to = 1; from < all.size(); to++) {
            if (to == all.size() || !continues.test(all.get(to - 1), all.get(to))) {
                runs.add(all.subList(from, to));
                from = to;
            }
        }
        return runs;
    }

    private static boolean continues(Observation last, Observation next, LongUnaryOperator part, boolean byIdleness) {
        Frame before = last.frame();
        Frame frame = next.frame();
        return frame.start() - before.time() <= TOUCHING_MILLIS
                && part.applyAsLong(before.time()) == part.applyAsLong(frame.time())
                && (!byIdleness || before.isIdle() == frame.isIdle())
                && last.subject().equals(next.subject());
    }
}

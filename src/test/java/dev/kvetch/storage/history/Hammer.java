package dev.kvetch.storage.history;

import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Histogram;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.model.topology.Placement;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/** Writes frames as fast as it can, one for each second of a virtual clock, and prints the last that is committed. */
public final class Hammer {
    static final long EPOCH = 1_800_000_000_000L;
    static final Subject SUBJECT = subject("m");

    private Hammer() {}

    static Subject subject(String model) {
        return new Subject(
                "a",
                "a",
                "vllm",
                "vllm",
                "vLLM",
                model,
                List.of(),
                Optional.empty(),
                List.of(),
                Map.of(),
                Map.of(),
                Map.of(),
                Map.of(),
                Placement.UNKNOWN);
    }

    static Observation frame(long second) {
        Random random = new Random(second);
        return new Observation(
                SUBJECT,
                new Frame.Builder(EPOCH + 1000 * second, 1)
                        .set(Signal.OUTPUT_TOKENS, (double) second)
                        .set(Signal.RUNNING, (double) (second % 60))
                        .set(Signal.KV_USAGE, random.nextDouble())
                        .add(
                                Signal.TTFT,
                                Distribution.of(new Histogram(
                                        new double[] {0.1, 1}, new double[] {2, 0, 1}, 3 + random.nextDouble())))
                        .build());
    }

    /** Arguments: the file, and the first second. It ends at the first warning, which it prints. */
    public static void main(String[] args) {
        try (History history = History.open(Path.of(args[0]), Long.MAX_VALUE - 1)) {
            for (long second = Long.parseLong(args[1]); history.warnings().isEmpty(); second++) {
                history.add("", frame(second));
                if (second % 37 == 0
                        && history.begins(origin -> true).isPresent()
                        && history.warnings().isEmpty()) {
                    System.out.println(second);
                }
            }
            System.out.println(history.warnings().get(0));
        }
    }
}

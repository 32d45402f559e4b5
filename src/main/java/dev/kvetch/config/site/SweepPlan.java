package dev.kvetch.config.site;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.LoadKind;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.text.Text;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/**
 * A sweep, as the operator asked for it.
 *
 * @param steps the loads to try; when empty, the load doubles up to {@code most}, and then closes in on the limits
 * @param length of each step's measured span
 */
public record SweepPlan(
        Target target,
        ProbeSpec request,
        Workload workload,
        LoadKind kind,
        List<Double> steps,
        double most,
        Duration warmUp,
        Duration length,
        Slo slo,
        OptionalDouble gpuPrice,
        OptionalDouble gpus) {
    public static final int USUAL_PROMPT_TOKENS = 256;
    public static final int USUAL_MAX_TOKENS = 128;
    public static final Duration USUAL_WARM_UP = Duration.ofSeconds(5);
    public static final Duration USUAL_LENGTH = Duration.ofSeconds(20);
    /** The steps that are added at the end, to find the knee and the edge of the SLO. */
    public static final int REFINING_STEPS = 3;

    private static final int MOST_STEPS = 40;
    private static final double MOST_RATE = 1000;

    public SweepPlan {
        if (kind == LoadKind.RATE && !steps.isEmpty() && steps.get(0) * length.toMillis() < 1000) {
            throw new ConfigException("at " + kind.format(steps.get(0)) + " a step of " + Quantities.format(length)
                    + " holds no request; lengthen the steps");
        }
    }

    public static double usualMost(LoadKind kind) {
        return kind == LoadKind.RATE ? 64 : 256;
    }

    public static double parseLoad(LoadKind kind, String text) {
        double load =
                kind == LoadKind.RATE ? Quantities.number(text) : Quantities.whole(text, 1, ProbePlan.MOST_AT_ONCE);
        if (load < 0.01 || (kind == LoadKind.RATE && load > MOST_RATE)) {
            throw new ConfigException("a rate is from 0.01 to 1000 requests a second");
        }
        return load;
    }

    /** Such as "1, 2, 4, 8". */
    public static List<Double> parseSteps(LoadKind kind, String text) {
        List<Double> steps = Arrays.stream(text.split("[\\s,;]+", -1))
                .filter(word -> !word.isEmpty())
                .map(word -> parseLoad(kind, word))
                .distinct()
                .sorted()
                .toList();
        if (steps.size() > MOST_STEPS) {
            throw new ConfigException("a sweep has " + MOST_STEPS + " steps at most");
        }
        return steps;
    }

    /** A part of a GPU, such as a MIG slice, may be given. */
    public static OptionalDouble parseGpus(String text) {
        if (Quantities.number(text) == 0) {
            throw new ConfigException("it must be more than 0");
        }
        return OptionalDouble.of(Quantities.number(text));
    }

    public static Duration parseLength(String text) {
        return Quantities.duration(text, Duration.ofSeconds(1), Duration.ofMinutes(30));
    }

    public static Duration parseWarmUp(String text) {
        return Quantities.duration(text, Duration.ZERO, Duration.ofMinutes(30));
    }

    public List<Double> loads() {
        if (!steps.isEmpty()) {
            return steps;
        }
        return Stream.concat(
                        Stream.iterate(kind == LoadKind.RATE ? 0.5 : 1, load -> load < most, load -> 2 * load),
                        Stream.of(most))
                .toList();
    }

    /** What the operator agrees to before any load is sent. */
    public String warning() {
        List<Double> loads = loads();
        int count = loads.size() + (steps.isEmpty() ? REFINING_STEPS : 0);
        return "This sends real load to " + target.name() + ", and its users will feel it: up to "
                + kind.format(loads.get(loads.size() - 1)) + ", in at most " + Text.count(count, "step") + " of "
                + Unit.SECONDS.format(warmUp.plus(length).toMillis() / 1000.0)
                + " (longer if requests are slow). The requests: "
                + workload.describe(request)
                + ". It stops early once the server is saturated, or when most requests fail.";
    }
}

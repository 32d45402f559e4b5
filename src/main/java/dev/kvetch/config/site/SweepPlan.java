package dev.kvetch.config.site;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.workload.BodyFields;
import dev.kvetch.config.workload.RequestTrace;
import dev.kvetch.config.workload.Workload;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.LoadKind;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.result.SweepTerms;
import dev.kvetch.model.text.Text;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/**
 * A sweep, as the operator asked for it.
 *
 * @param request gives the API, the model and the time-out
 * @param seed the same one gives the same lengths and arrival times
 * @param steps the loads to try; when empty, the load doubles up to {@code most}, and then closes in on the limits
 * @param length of each step's measured span
 */
public record SweepPlan(
        Target target,
        ProbeSpec request,
        Workload workload,
        BodyFields body,
        int seed,
        LoadKind kind,
        List<Double> steps,
        double most,
        Duration warmUp,
        Duration length,
        SweepTerms terms) {
    public static final int MOST_SEED = 999_999_999;
    public static final Duration USUAL_WARM_UP = Duration.ofSeconds(5);
    public static final Duration USUAL_LENGTH = Duration.ofSeconds(20);
    /** The steps that are added at the end, to find the knee and the edge of the SLO. */
    public static final int REFINING_STEPS = 3;

    private static final int MOST_STEPS = 40;
    private static final double MOST_RATE = 1000;
    private static final double MOST_SPEED = 100;

    public SweepPlan {
        if (kind == LoadKind.SPEED && !(workload instanceof RequestTrace trace && trace.hasTimes())) {
            throw new ConfigException(
                    "a replay needs a trace with the times of its requests, such as Azure's or Mooncake's");
        }
        double fastest = steps.isEmpty() ? most : steps.get(steps.size() - 1);
        if (kind == LoadKind.SPEED
                && workload instanceof RequestTrace trace
                && fastest * trace.requests().size() / trace.period() > MOST_RATE) {
            throw new ConfigException("at " + kind.format(fastest)
                    + " the trace has more than 1000 requests a second; choose lower speeds");
        }
        if (kind == LoadKind.RATE && !steps.isEmpty() && steps.get(0) * length.toMillis() < 1000) {
            throw new ConfigException("at " + kind.format(steps.get(0)) + " a step of " + Quantities.format(length)
                    + " holds no request; lengthen the steps");
        }
    }

    public static double usualMost(LoadKind kind) {
        return switch (kind) {
            case CONCURRENCY -> 256;
            case RATE -> 64;
            case SPEED -> 16;
        };
    }

    /** A short one, which is easy to type again. */
    public static int anySeed() {
        return ThreadLocalRandom.current().nextInt(100_000);
    }

    public static double parseLoad(LoadKind kind, String text) {
        if (kind == LoadKind.SPEED) {
            double speed = Quantities.number(text.strip().replaceFirst("(?i)[x×]$", ""));
            if (speed < 0.001 || speed > MOST_SPEED) {
                throw new ConfigException("a speed is from 0.001 to 100 times the trace's own");
            }
            return speed;
        }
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
        double first = switch (kind) {
            case CONCURRENCY -> 1;
            case RATE -> 0.5;
            case SPEED -> 0.125;
        };
        return Stream.concat(Stream.iterate(first, load -> load < most, load -> 2 * load), Stream.of(most))
                .toList();
    }

    public String requests() {
        return workload.describe() + (body.equals(BodyFields.NONE) ? "" : "; each with " + body.describe());
    }

    /** What the operator agrees to before any load is sent. */
    public String warning() {
        List<Double> loads = loads();
        int count = loads.size() + (steps.isEmpty() ? REFINING_STEPS : 0);
        return "This sends real load to " + target.name() + ", and its users will feel it: up to "
                + kind.format(loads.get(loads.size() - 1)) + ", in at most " + Text.count(count, "step") + " of "
                + Unit.SECONDS.format(warmUp.plus(length).toMillis() / 1000.0)
                + " (longer if requests are slow). The requests: "
                + requests()
                + ". It stops early once the server is saturated, or when most requests fail.";
    }
}

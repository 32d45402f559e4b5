package dev.kvetch.model.kpi;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Origin;
import dev.kvetch.model.metric.Quantiles;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Reading.Missing;
import dev.kvetch.model.metric.Reading.Reason;
import dev.kvetch.model.metric.Recorded;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Unit;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns frames into readings for one replica, GPU or fleet, and says where each comes from.
 *
 * @param engineName such as "vLLM", for saying what it does not report
 */
public record KpiReader(Exposure exposure, Options options, String engineName) {
    /**
     * @param gpuPrice for one GPU for one hour
     * @param ttftLimit the SLO's, as is {@code tpotLimit}
     */
    public record Options(
            Duration window,
            Quantiles.Method percentiles,
            OptionalDouble gpuPrice,
            OptionalDouble ttftLimit,
            OptionalDouble tpotLimit) {}

    private static final List<Signal> OUTCOMES =
            List.of(Signal.COMPLETED, Signal.TRUNCATED, Signal.ABORTED, Signal.FAILED);
    /** With a shorter queue on average, the gauge says too little about the wait. */
    private static final double SLIGHT_QUEUE = 0.5;

    /** The most of the overhead that may really be queue. */
    private static final double DOUBTFUL_SHARE = 0.25;

    private static final Missing WARMING_UP = new Missing(Reason.WARMING_UP, "a rate needs two scrapes");
    private static final Missing NO_REQUESTS = new Missing(Reason.NO_REQUESTS, "nothing was counted in the window");
    private static final Missing UNCOUNTED =
            new Missing(Reason.NO_REQUESTS, "this engine counts tokens when a request ends, and none has yet");
    private static final Missing MIXED = new Missing(
            Reason.NOT_EXPOSED, "its parts would come from different replicas; choose one model or replica");
    private static final Missing QUEUE_UNCOUNTED = new Missing(
            Reason.NOT_EXPOSED,
            "requests have queued for longer than the queue time shows yet, so the rest of TTFT cannot be told from the queue");
    private static final Missing NOT_STORED = new Missing(Reason.NOT_EXPOSED, "it was not stored for this time");
    private static final Missing NO_PRICE =
            new Missing(Reason.NOT_EXPOSED, "set the price of a GPU-hour in Settings, or as gpu-price in the site");

    private static final Missing NO_GPU_COUNT =
            new Missing(Reason.NOT_EXPOSED, "assign GPUs to every replica, or set gpu-count in the site");
    private static final Missing NO_POOL_SIZE =
            new Missing(Reason.NOT_EXPOSED, "set kv-memory, the size of the pool, for every replica in the site");

    public Readings read(Frame window, Frame latest) {
        return new Readings.Basis(this, List.of(window), latest, false).read();
    }

    /** The KPIs of a GPU alone. */
    public Readings readGpu(Frame latest) {
        return new Readings.Basis(this, List.of(latest), latest, true).read();
    }

    /** The window is added up only once a KPI is asked for, which a service that only passes it on never does. */
    Readings read(Readings.Basis basis, List<Frame> parts) {
        double seconds = 0;
        for (Frame part : parts) {
            seconds += part.seconds();
        }
        AtomicReference<@Nullable Frame> sum = new AtomicReference<>();
        Supplier<Frame> window =
                () -> requireNonNull(sum.updateAndGet(known -> known == null ? Frame.glance(parts) : known));
        Predicate<Kpi> wanted = kpi -> !basis.gpuOnly() || kpi.group() == Kpi.Group.GPU;
        return new Readings(
                basis.latest().time(),
                seconds,
                new LazyReadings(Optional.of(basis), wanted, kpi -> read(kpi, window.get(), basis.latest(), false)));
    }

    /** For a span of unknown length, such as a server's whole life: counters are totals and not rates. */
    public Readings totals(Frame span) {
        return new Readings(
                span.time(),
                span.seconds(),
                new LazyReadings(Optional.empty(), kpi -> true, kpi -> read(kpi, span, span, true)));
    }

    public Sources sources(Frame latest) {
        return new Sources(this, latest, StoredLabels.NONE);
    }

    /**
     * @param range of a counter in PromQL, in seconds
     * @param conditions what PromQL needs to pick the engine's series; a GPU's come from another target
     */
    Optional<Provenance> explain(Kpi kpi, Frame latest, long range, String conditions) {
        return formula(kpi, latest).map(formula -> {
            List<Origin> origins = formula.inputs().stream()
                    .flatMap(input -> exposure.origin(input).stream())
                    .toList();
            Object[] parts = formula.inputs().stream()
                    .map(input -> exposure.origin(input).map(Origin::promql).orElse("<" + input.id() + ">"))
                    .toArray();
            String buckets = formula.shape() == Formula.Shape.DISTRIBUTION
                    ? origins.get(0).bucketsPromql()
                    : "";
            String promql = buckets.isEmpty()
                    ? String.format(Locale.ROOT, formula.promql(), parts)
                    : "histogram_quantile(0.95, " + buckets;
            List<String> ofEngine = formula.inputs().stream()
                    .filter(input -> !input.ofGpu())
                    .flatMap(input -> exposure.origin(input).stream())
                    .flatMap(origin -> origin.series().stream())
                    .toList();
            // No Prometheus holds the series of a summary.
            boolean askable = !promql.contains("<label")
                    && ofEngine.stream().noneMatch(name -> name.startsWith("kvetch_summary_"));
            String placed = options.percentiles() == Quantiles.Method.FITTED
                    ? "placed inside its bucket with the help of the exact sum. PromQL interpolates evenly, so it can differ within the bounds"
                    : "interpolated evenly inside its bucket";
            String method = buckets.isEmpty()
                    ? formula.text()
                    : "each percentile comes from the buckets' rises over the window, " + placed;
            return new Provenance(
                    method,
                    origins.stream()
                            .flatMap(origin -> origin.series().stream())
                            .distinct()
                            .toList(),
                    askable
                            ? StoredLabels.narrowed(promql.replace(Origin.RANGE, range + "s"), ofEngine, conditions)
                            : "",
                    origins.stream()
                            .flatMap(origin -> origin.recorded().stream())
                            .map(Recorded::words)
                            .distinct()
                            .collect(joining(", and ")),
                    origins.stream()
                            .map(origin -> origin.note())
                            .filter(note -> !note.isEmpty())
                            .distinct()
                            .collect(joining(" ")));
        });
    }

    private Reading read(Kpi kpi, Frame window, Frame latest, boolean totals) {
        if (kpi == Kpi.COST_PER_GOOD_REQUEST && GoodRequests.lacksHistogram(exposure)) {
            return GoodRequests.NO_HISTOGRAM;
        }
        Formula.Inputs inputs = new Formula.Inputs(window, latest, options);
        return formula(kpi, latest)
                .map(formula -> read(kpi, formula, inputs, totals))
                .orElseGet(() -> whyNot(kpi, latest));
    }

    private Optional<Formula> formula(Kpi kpi, Frame latest) {
        for (Formula formula : kpi.formulas()) {
            boolean complete = true;
            for (Signal input : formula.inputs()) {
                complete &= exists(input, latest);
            }
            if (complete) {
                return Optional.of(formula);
            }
        }
        return Optional.empty();
    }

    /** Arrivals and the queue's age exist whenever their own inputs do. Other signals that no series gives show only in the frame. */
    private boolean exists(Signal signal, Frame latest) {
        return signal == Signal.ARRIVALS
                || signal == Signal.QUEUE_AGE
                || exposure.origin(signal).isPresent()
                || (signal.kind() == Signal.Kind.GAUGE && latest.has(signal));
    }

    private Missing whyNot(Kpi kpi, Frame latest) {
        List<Signal> lacking = kpi.usualFormula().inputs().stream()
                .filter(input -> !exists(input, latest))
                .toList();
        return switch (lacking.get(0)) {
            case GPU_COUNT, GPU_SECONDS -> NO_GPU_COUNT;
            case GPU_OWN_POWER -> exposure.whyNot(Signal.GPU_POWER).orElse(NO_GPU_COUNT);
            case KV_BYTES -> NO_POOL_SIZE;
            case QUEUE_AGE -> latest.seconds() > 0 ? NOT_STORED : WARMING_UP;
            default ->
                lacking.stream()
                        .flatMap(input -> exposure.whyNot(input).stream())
                        .findFirst()
                        .orElseGet(() -> notReported(lacking.get(0)));
        };
    }

    private Missing notReported(Signal signal) {
        return new Missing(
                Reason.NOT_EXPOSED, (signal.ofGpu() ? "the GPU exporter" : engineName) + " does not report it");
    }

    private Reading read(Kpi kpi, Formula formula, Formula.Inputs inputs, boolean totals) {
        if (kpi.unit() == Unit.MONEY && options.gpuPrice().isEmpty()) {
            return NO_PRICE;
        }
        // An increase is worked out for each replica before they are added up, so its parts never mix.
        if (formula.derived()
                && formula.shape() != Formula.Shape.COUNTED
                && formula.inputs().size() > 1
                && formula.inputs().stream().anyMatch(exposure.partial()::contains)) {
            return MIXED;
        }
        boolean overTime = formula.needsIncreases() && formula.derived() && formula.shape() != Formula.Shape.MEAN;
        if (totals ? overTime : formula.needsIncreases() && inputs.window().seconds() <= 0) {
            return WARMING_UP;
        }
        if (!totals && formula.inputs().contains(Signal.OUTPUT_TOKENS) && outputIsUncounted(inputs)) {
            double made = inputs.rate(Signal.STEPS) * inputs.window().mean(Signal.RUNNING);
            return kpi == Kpi.OUTPUT_TOKENS && made >= 0 ? new Reading.Value(made, true) : UNCOUNTED;
        }
        Signal first = formula.inputs().get(0);
        boolean estimated = formula.derived()
                || formula.inputs().stream()
                        .anyMatch(input ->
                                exposure.origin(input).filter(Origin::estimated).isPresent());
        double figure = formula.function().applyAsDouble(inputs);
        if (formula.shape() == Formula.Shape.DISTRIBUTION) {
            return distribution(inputs.window().distribution(first), estimated);
        }
        if (kpi == Kpi.COST_PER_GOOD_REQUEST) {
            Optional<Missing> unknown =
                    GoodRequests.whyNoCost(inputs, read(Kpi.TPOT, inputs.window(), inputs.latest(), totals));
            if (unknown.isPresent()) {
                return unknown.get();
            }
        }
        if (!Double.isFinite(figure) || figure < 0) {
            return formula.inputs().stream()
                    .filter(input -> input.kind() != Signal.Kind.DISTRIBUTION
                            && !(input.kind() == Signal.Kind.GAUGE ? inputs.latest() : inputs.window()).has(input))
                    .findFirst()
                    .map(input -> exposure.whyNot(input)
                            .orElse(new Missing(Reason.NOT_EXPOSED, "the server gives no number for it")))
                    .orElse(NO_REQUESTS);
        }
        if (kpi == Kpi.TTFT_OVERHEAD && !totals && queueIsUncounted(inputs, figure)) {
            return QUEUE_UNCOUNTED;
        }
        return switch (formula.shape()) {
            case MEAN -> new Reading.Mean(inputs.window().distribution(first).count(), figure, estimated);
            case COUNTED ->
                totals
                        ? new Reading.Total(figure, estimated)
                        : new Reading.Value(figure / inputs.window().seconds(), estimated);
            case LEVEL ->
                new Reading.Value(
                        figure,
                        estimated,
                        inputs.latest().low(first),
                        inputs.latest().high(first));
            case OUTCOMES -> outcomes(inputs.window());
            case DISTRIBUTION, OTHER -> new Reading.Value(figure, estimated);
        };
    }

    /**
     * Some engines record queue time only when a request ends, and none counts its router's queue. Little's law gives the
     * wait that the queue's length stands for.
     */
    private static boolean queueIsUncounted(Formula.Inputs inputs, double overhead) {
        double waiting = inputs.window().mean(Signal.WAITING);
        double wait = waiting
                * inputs.window().seconds()
                / inputs.window().distribution(Signal.TTFT).count();
        return waiting >= SLIGHT_QUEUE && wait - inputs.mean(Signal.QUEUE_TIME) > DOUBTFUL_SHARE * overhead;
    }

    /** Some engines count tokens only when a request ends. Their zero is false while requests run; a step gives each one. */
    private boolean outputIsUncounted(Formula.Inputs inputs) {
        return inputs.rise(Signal.OUTPUT_TOKENS) == 0
                && inputs.window().high(Signal.RUNNING) > 0
                && exposure.origin(Signal.OUTPUT_TOKENS)
                        .flatMap(origin -> origin.recorded())
                        .equals(Optional.of(Recorded.FINISH));
    }

    private Reading distribution(Distribution observed, boolean estimated) {
        Distribution bucketed = observed.bucketed();
        if (bucketed.count() > 0 && bucketed.consistent()) {
            Quantiles quantiles = new Quantiles(bucketed, options.percentiles());
            return new Reading.Spread(bucketed, quantiles.at(0.5), quantiles.at(0.95), quantiles.at(0.99), estimated);
        }
        return Double.isFinite(observed.mean())
                ? new Reading.Mean(observed.count(), observed.mean(), estimated)
                : NO_REQUESTS;
    }

    private static Reading outcomes(Frame window) {
        Map<Signal, Double> counts = new EnumMap<>(Signal.class);
        OUTCOMES.stream().filter(window::has).forEach(outcome -> counts.put(outcome, window.value(outcome)));
        Reading.Outcomes outcomes = new Reading.Outcomes(Collections.unmodifiableMap(counts));
        return outcomes.count() > 0 ? outcomes : NO_REQUESTS;
    }
}

package dev.kvetch.probe;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.CanaryPlan;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.metric.Exact;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.result.RequestFailure;
import dev.kvetch.net.Http;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Probes one target repeatedly, and writes its measurements as a page of metrics. That page is added to the target's scrapes, so that charts, diagnosis and recordings need no second kind of input. Thread-safe.
 */
public final class Canary implements AutoCloseable {
    private static final int PROMPT_TOKENS = 12;
    private static final int OUTPUT_TOKENS = 16;
    /** What a chat template adds, for a server that does not say. */
    private static final int TEMPLATE_TOKENS = 24;

    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    /** From 1 ms to a minute, each a quarter above the last. */
    private static final double[] BOUNDS = IntStream.range(0, 50)
            .mapToDouble(i -> Math.round(1000 * Math.pow(1.25, i)) / 1e6)
            .toArray();

    private final Consumer<ProbeRun.Side> onBuffering;
    private final Map<Measure, Tally> tallies =
            new EnumMap<>(Map.of(Measure.TTFT, new Tally(), Measure.ITL, new Tally(), Measure.TPOT, new Tally()));
    private @Nullable Prober running;
    private @Nullable ProbeSpec resolved;
    private long lastSent;
    private int lastCost;
    private int failures;
    private Optional<RequestFailure> lastError = Optional.empty();
    private int buffered;

    private static final class Tally {
        final long[] counts = new long[BOUNDS.length + 1];
        double sum;

        void add(double seconds) {
            int found = Arrays.binarySearch(BOUNDS, seconds);
            counts[found < 0 ? -found - 1 : found]++;
            sum += seconds;
        }

        void write(String name, StringBuilder page) {
            long below = 0;
            for (int i = 0; i < counts.length; i++) {
                below += counts[i];
                page.append(name + "_bucket{le=\"" + (i < BOUNDS.length ? String.valueOf(BOUNDS[i]) : "+Inf") + "\"} "
                        + below + "\n");
            }
            page.append(name + "_sum " + sum + "\n" + name + "_count " + below + "\n");
        }
    }

    /** @param onBuffering is called for each probe while its streams are buffered, and once when that ends */
    public Canary(Consumer<ProbeRun.Side> onBuffering) {
        this.onBuffering = onBuffering;
    }

    /** Sends a probe, on another thread, if one is due. The pace keeps to the budget, so that it never runs out. */
    public synchronized void sendIfDue(Http http, Target target, CanaryPlan plan, long now) {
        long wait = Math.max(plan.every().toMillis(), 3_600_000L * lastCost / plan.tokensPerHour());
        if (running != null || (now >= lastSent && now - lastSent < wait - 100)) {
            return;
        }
        Prober prober = new Prober(http, target);
        ProbeSpec known =
                resolved != null && (plan.model().isEmpty() || plan.model().equals(resolved.model())) ? resolved : null;
        running = prober;
        lastSent = now;
        ConcurrentRequests.onNewThread(() -> {
            ProbeSpec spec = known != null
                    ? known
                    : prober.resolve(
                            new ProbeSpec(ProbeSpec.Api.AUTO, plan.model(), "", PROMPT_TOKENS, OUTPUT_TOKENS, TIMEOUT));
            ProbeResult result = prober.fire(spec, chunk -> {});
            prober.close();
            if (completed(spec, result)) {
                onBuffering.accept(new ProbeRun.Side(ProbeRun.Role.SINGLE, target.name(), "", spec, List.of(result)));
            }
        });
    }

    /** Why it has failed so many times in a row, if it has. */
    public synchronized Optional<RequestFailure> failure(int times) {
        return failures >= times ? lastError : Optional.empty();
    }

    /** @param engine the profile that the server was recognised by without metrics, or empty */
    public synchronized String page(String engine) {
        StringBuilder page = new StringBuilder(
                Profiles.CANARY_SERIES + "{engine=\"" + engine.replaceAll("[^\\w.-]", "") + "\"} 1\n");
        tallies.forEach((measure, tally) -> tally.write("kvetch_canary_" + measure.id() + "_seconds", page));
        return page.toString();
    }

    /** Ends the probe in flight. The canary can still send more. */
    @Override
    public synchronized void close() {
        if (running != null) {
            running.close();
        }
    }

    /** Whether there is news about buffering. A single buffered stream may only be a pause of this machine. */
    private synchronized boolean completed(ProbeSpec spec, ProbeResult result) {
        running = null;
        lastCost = result.promptTokens().orElse(PROMPT_TOKENS + TEMPLATE_TOKENS)
                + (result.ok() ? result.tokens() : OUTPUT_TOKENS);
        resolved = result.ok() ? spec : null;
        if (!result.ok()) {
            lastError = result.error();
            failures = result.stopped() ? 0 : failures + 1;
            return false;
        }
        failures = 0;
        // Even a stream that is not clearly buffered gives no ITL or TPOT if most of it came at once.
        boolean paced =
                !result.buffered() && Exact.of(Measure.ITL.of(result)).median() > StreamReader.BUFFERED_GAP_SECONDS;
        tallies.forEach((measure, tally) -> measure.of(result)
                .filter(seconds -> measure == Measure.TTFT || paced)
                .forEach(tally::add));
        boolean wasBuffered = buffered >= 2;
        buffered = result.buffered() ? buffered + 1 : 0;
        return wasBuffered || buffered >= 2;
    }
}

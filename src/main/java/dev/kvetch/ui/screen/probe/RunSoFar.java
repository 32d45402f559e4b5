package dev.kvetch.ui.screen.probe;

import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.site.ProbePlan;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Exact;
import dev.kvetch.model.result.Chunk;
import dev.kvetch.model.result.Pairing;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.result.ProbeStep;
import dev.kvetch.model.result.RequestFailure;
import dev.kvetch.model.result.Waterfall;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.document.ProbeText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A run that is under way, put together from its steps. */
final class RunSoFar {
    private record Arrival(ProbeStep step, long nanos) {}

    private static final class Request {
        final ProbeStep.Sent sent;
        final int index;
        final long nanos;
        final List<Chunk> chunks = new ArrayList<>();

        @Nullable
        ProbeResult result;

        Request(ProbeStep.Sent sent, int index, long nanos) {
            this.sent = sent;
            this.index = index;
            this.nanos = nanos;
        }
    }

    private final ProbePlan plan;
    private final LongSupplier clock;
    private final Queue<Arrival> arriving = new ConcurrentLinkedQueue<>();
    private final Map<Integer, Request> requests = new LinkedHashMap<>();
    private final Map<ProbeRun.Role, Integer> counts = new EnumMap<>(ProbeRun.Role.class);

    /** @param clock in nanoseconds */
    RunSoFar(ProbePlan plan, LongSupplier clock) {
        this.plan = plan;
        this.clock = clock;
    }

    /** For the probes' threads. It only queues the step, so that drawing never delays their clocks. */
    void offer(ProbeStep step) {
        arriving.add(new Arrival(step, clock.getAsLong()));
    }

    List<Lane> lanes() {
        for (Arrival arrival; (arrival = arriving.poll()) != null; ) {
            take(arrival);
        }
        long now = clock.getAsLong();
        long first = requests.values().stream()
                .mapToLong(request -> request.sent.time())
                .min()
                .orElse(0);
        return requests.values().stream()
                .map(request -> new Lane(
                        request.sent.role(),
                        request.index,
                        (request.sent.time() - first) / 1000.0,
                        request.result != null
                                ? request.result
                                : unfinished(request.chunks, (now - request.nanos) / 1e9),
                        request.result != null))
                .sorted(Comparator.comparing(Lane::role))
                .toList();
    }

    /** Whether the lane's request goes to the target that is under suspicion. */
    static boolean isOfSubject(Lane lane) {
        return lane.role() != ProbeRun.Role.PEER && lane.role() != ProbeRun.Role.REPLICA;
    }

    /** @param queue the requests that the engine reports as waiting; NaN when unknown */
    Judgement judge(List<Lane> lanes, Slo slo, double queue) {
        String name = plan.subject().name();
        List<Lane> own = lanes.stream().filter(RunSoFar::isOfSubject).toList();
        List<Lane> waiting = own.stream().filter(Lane::isWaiting).toList();
        double longest = waiting.stream().mapToDouble(Lane::waited).max().orElse(0);
        Optional<Slo.Limit> broken = slo.shown(Kpi.TTFT)
                .filter(limit -> limit.judge(longest).abnormal() && plan.pairing() != Pairing.FREEZE);
        List<String> details = new ArrayList<>();
        if (!waiting.isEmpty() && Math.round(queue) > 0) {
            details.add("The engine reports " + Text.count(Math.round(queue), "request") + " in its queue.");
        }
        Exact others = Exact.of(lanes.stream()
                .filter(lane -> !isOfSubject(lane))
                .flatMapToDouble(lane -> lane.result().ttft().stream()));
        plan.other()
                .filter(other -> others.count() > 0)
                .ifPresent(other -> details.add(
                        "First tokens from " + other.name() + " took " + ProbeText.time(others.median()) + "."));
        details.add(lanes.stream().filter(Lane::ended).count() + " of " + Text.count(plan.total(), "request")
                + " done. Each may take " + Quantities.format(plan.spec().timeout()) + ".");
        String detail = String.join(" ", details);
        if (broken.isPresent()) {
            return new Judgement(
                    broken.get().judge(longest),
                    (waiting.size() == 1
                                    ? "A request to " + name + " has waited "
                                    : waiting.size() + " requests to " + name + " have waited up to ")
                            + ProbeText.time(longest) + " for a first token, past the SLO's "
                            + ProbeText.time(broken.get().first()),
                    detail);
        }
        return new Judgement(
                Health.UNKNOWN,
                waiting.size() == own.size()
                        ? "Waiting for the first token from " + name + "…"
                        : name + " is answering…",
                detail);
    }

    /** A result whose silence since its last chunk counts as a gap. */
    static ProbeResult unfinished(List<Chunk> chunks, double seconds) {
        return new ProbeResult(
                0,
                0,
                "",
                Waterfall.NONE,
                List.copyOf(chunks),
                chunks.isEmpty()
                        ? seconds
                        : Math.max(seconds, chunks.get(chunks.size() - 1).at()),
                OptionalInt.empty(),
                OptionalInt.empty(),
                0,
                0,
                Optional.empty(),
                Optional.of(RequestFailure.of("it has not ended yet")),
                List.of());
    }

    private void take(Arrival arrival) {
        Request request = requests.get(arrival.step().request());
        if (arrival.step() instanceof ProbeStep.Sent sent) {
            requests.put(
                    sent.request(), new Request(sent, counts.merge(sent.role(), 1, Integer::sum) - 1, arrival.nanos()));
        } else if (request != null && arrival.step() instanceof ProbeStep.Output output) {
            request.chunks.add(output.chunk());
        } else if (request != null && arrival.step() instanceof ProbeStep.Ended ended) {
            request.result = ended.result();
            request.chunks.clear();
        }
    }
}

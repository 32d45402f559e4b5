package dev.kvetch.diagnosis;

import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** What the rules may look at: one replica in trouble, against its past and its peers. */
final class Evidence {
    /** A large change shows in the shortest, and a small one needs the longest. */
    private static final List<Integer> SPANS = List.of(10, 20, 40);

    /** Traffic at any hour differs this much from a server's lifetime average, for no bad reason. */
    private static final double DAILY_SWING = 0.3;

    /** The spread of the logarithm of one request's length. */
    private static final double LENGTH_SPREAD = 0.5;

    private static final double FULL = 0.9;

    final Recent recent;
    final List<Harm> harms;
    final Peers peers;
    final Optional<Outage> outage;
    final Optional<Reference> reference;

    /** When the first harm showed. */
    final long began;

    /** The past as seen, even if idle; {@link #reference} is one that knows what a request is like. */
    final Optional<Reference> learnt;

    Evidence(Recent recent, List<Harm> harms, Baseline baseline, Peers peers, Optional<Outage> outage, long began) {
        this.recent = recent;
        this.harms = harms;
        this.peers = peers;
        this.outage = outage;
        this.began = began;
        this.learnt = baseline.learnt();
        this.reference = baseline.ofRequests(recent.now())
                .or(() -> peers.known().stream()
                        .filter(peer -> !peer.troubled())
                        .map(peer -> new Reference(Reference.Kind.PEER, peer.lately(), List.of()))
                        .filter(Reference::knowsRequests)
                        .findFirst());
    }

    WindowStats now() {
        return recent.last(10);
    }

    boolean has(Harm.Kind kind) {
        return harms.stream().anyMatch(harm -> harm.kind() == kind);
    }

    boolean sawHealth() {
        return reference.filter(past -> past.kind() == Reference.Kind.LEARNT).isPresent();
    }

    boolean queued() {
        return has(Harm.Kind.QUEUE) || now().frame().mean(Signal.WAITING) >= 1;
    }

    boolean cacheFull() {
        return has(Harm.Kind.KV) || now().frame().high(Signal.KV_USAGE) >= FULL;
    }

    /** Where requests are not counted, the tokens that they were given stand in for them. */
    Shift arrivals() {
        Reference past = learnt.or(() -> reference).orElse(null);
        if (past == null || !(past.vitals().seconds() > 0)) {
            return Shift.UNKNOWN;
        }
        boolean counted = !Double.isNaN(past.vitals().arrivals());
        return strongest(this::sinceAnyOutage, now -> {
            // One request is added on each side, so that a rise from an idle server is large and not infinite.
            double perRequest = counted ? 1 : 50;
            ToDoubleFunction<WindowStats> demand =
                    span -> (counted ? span.arrivals() : span.frame().value(Signal.OUTPUT_TOKENS)) / perRequest;
            double chance =
                    Math.sqrt(1 / (demand.applyAsDouble(now) + 1) + 1 / (demand.applyAsDouble(past.vitals()) + 1));
            return past.shift(
                    now,
                    span -> (demand.applyAsDouble(span) + 1) / span.seconds(),
                    past.kind() == Reference.Kind.LIFETIME ? Math.hypot(chance, DAILY_SWING) : chance);
        });
    }

    Shift promptLength() {
        return ofRequests(WindowStats::promptLength, recent::last);
    }

    Shift promptPerOutput() {
        return reference
                .map(past -> strongest(
                        recent::last,
                        now -> now.gaps() >= 100 ? past.shift(now, WindowStats::promptPerOutput, 0.2) : Shift.UNKNOWN))
                .orElse(Shift.UNKNOWN);
    }

    Shift outputLength() {
        return ofRequests(WindowStats::outputLength, recent::last);
    }

    Shift context() {
        return ofRequests(WindowStats::context, recent::last);
    }

    /** The share of prompt tokens that miss the cache. A full cache repeats its look-ups, so those frames are left out. */
    Shift missShare() {
        return ofRequests(span -> 1.01 - span.hitRate(), this::withRoom);
    }

    WindowStats withRoom(int seconds) {
        return recent.of(recent.frames(seconds - 0.5).stream()
                .filter(frame -> !(frame.value(Signal.KV_USAGE) >= FULL))
                .toList());
    }

    /** The time of a step against what this replica should need for the same work. */
    Shift slowness() {
        // Both ends of a stall and a cold start are one endless step, which says nothing about the device.
        WindowStats now = now().gaps() >= 150 ? now() : recent.last(30);
        boolean disturbed = outage.filter(last -> recent.now() - last.ended() < now.seconds() * 1000 + 2000)
                .isPresent();
        // Where gaps are shared out among a step's tokens, failing drafts lengthen them just as a slow step would.
        boolean perToken = !now.frame().has(Signal.DRAFT_TOKENS);
        return reference
                .filter(past -> !disturbed && now.gaps() >= 50)
                .filter(past ->
                        !(perToken && now.acceptance() < 0.85 * past.vitals().acceptance()))
                .map(past -> new Shift(
                        doesNoMoreWork(past)
                                ? Math.min(
                                        past.expectedStepTime(now),
                                        1.1 * past.vitals().stepTime())
                                : past.expectedStepTime(now),
                        workingStepTime(now),
                        !now.isTimely(Signal.ITL) ? 0.15 : past.kind() == Reference.Kind.LEARNT ? 0.06 : 0.1))
                .orElse(Shift.UNKNOWN);
    }

    /** Slow steps swell the batch, which must not excuse them. If no more gets done each second, the batch is an effect. */
    private boolean doesNoMoreWork(Reference past) {
        WindowStats usual = past.vitals();
        return past.kind() == Reference.Kind.LEARNT
                && usual.isTimely(Signal.OUTPUT_TOKENS)
                && Stream.of(now(), recent.last(30))
                        .allMatch(span -> span.frame().rate(Signal.OUTPUT_TOKENS)
                                        <= 1.1 * usual.frame().rate(Signal.OUTPUT_TOKENS)
                                && span.computedTokens() / span.seconds()
                                        <= 1.15 * usual.computedTokens() / usual.seconds()
                                && span.context() <= 1.15 * usual.context()
                                && !(span.acceptance() < 0.85 * usual.acceptance()));
    }

    boolean reportsHits() {
        return now().recorded().containsKey(Signal.PREFIX_HITS)
                || now().recorded().containsKey(Signal.PREFIX_HIT_RATE);
    }

    /** Steps can be cleared only against a past that was seen: the lifetime counters may hold the fault already. */
    Finding stepsFit() {
        return sawHealth()
                ? new Finding.RuledOut("the time of a step fits its work")
                : new Finding.CannotTell("steps are no slower than is usual for it, but it was not seen healthy");
    }

    /** Whether the typical request of the last seconds needs more prefill. One cold prefix does not make it so. */
    boolean prefillGrew() {
        WindowStats lately = withRoom(10).requests() >= 5 ? withRoom(10) : withRoom(30);
        double[] scrapes = recent.frames(lately.seconds()).stream()
                .map(recent::of)
                .mapToDouble(span -> span.computedTokens() / span.requests())
                .filter(Double::isFinite)
                .sorted()
                .toArray();
        double typical =
                scrapes.length >= 3 ? scrapes[scrapes.length / 2] : lately.computedTokens() / lately.requests();
        double usual = usualPrefill();
        // When the cache holds nearly all that was added, the rest varies by chance.
        double added = lately.promptLength() - promptLength().before();
        return !(typical < 1.35 * usual || typical - usual < 0.15 * added);
    }

    /** How many times more prefill has slowed than decoding has. A slow device slows both alike. */
    double prefillOutpacesSteps() {
        ToDoubleFunction<WindowStats> ratio =
                span -> span.frame().distribution(Signal.PREFILL_TIME).mean() / span.stepTime();
        return reference
                .map(past -> ratio.applyAsDouble(recent.last(20)) / ratio.applyAsDouble(past.vitals()))
                .orElse(Double.NaN);
    }

    /** How many times the usual prefill a request needs, had only the given part changed. */
    double prefillFactor(double extraTokens) {
        return 1 + extraTokens / usualPrefill();
    }

    private double usualPrefill() {
        return reference
                .map(past -> Math.max(
                        1, past.vitals().computedTokens() / past.vitals().requests()))
                .orElse(Double.NaN);
    }

    /** Whether the GPU's values were read after the trouble began. An exporter may refresh only every 30 s. */
    boolean gpuIsCurrent() {
        // A value that is new to us may have been there since the scrape before.
        double age = recent.latest().value(Signal.GPU_AGE) + recent.latest().seconds();
        return recent.now() - began >= (Double.isNaN(age) ? 35_000 : age * 1000);
    }

    double before(Signal gauge) {
        return reference.map(past -> past.vitals().frame().mean(gauge)).orElse(Double.NaN);
    }

    private Shift ofRequests(ToDoubleFunction<WindowStats> figure, IntFunction<WindowStats> spans) {
        return reference
                .map(past -> strongest(spans, now -> {
                    double requests =
                            Signal.Merge.MAX.of(now.requests(), now.frame().value(Signal.REQUESTS));
                    return requests >= 3
                            ? past.shift(
                                    now,
                                    figure,
                                    LENGTH_SPREAD
                                            * Math.sqrt(1 / requests
                                                    + 1 / past.vitals().requests()))
                            : Shift.UNKNOWN;
                }))
                .orElse(Shift.UNKNOWN);
    }

    /** Requests that piled up during an outage arrive in a burst after it, and belong to its whole length. */
    private WindowStats sinceAnyOutage(int seconds) {
        // Its two ends are known only to the nearest scrape.
        long scrape = (long) (recent.latest().seconds() * 1000);
        return outage.filter(
                        last -> !last.restart() && recent.now() - last.ended() < (seconds + 5) * 1000L + 2 * scrape)
                .map(last -> recent.of(recent.since(Math.min(last.began() - scrape, recent.now() - seconds * 1000L))))
                .orElseGet(() -> recent.last(seconds));
    }

    private static Shift strongest(IntFunction<WindowStats> spans, Function<WindowStats, Shift> shift) {
        return SPANS.stream()
                .map(spans::apply)
                .map(shift)
                .max(Comparator.comparingDouble(Shift::sureRise))
                .orElse(Shift.UNKNOWN);
    }

    /** The time of a step without the time that preempted requests spent waiting, which their gaps include. */
    private static double workingStepTime(WindowStats span) {
        Frame frame = span.frame();
        double counted = span.isTimely(Signal.STEPS) && span.isTimely(Signal.ITL) && frame.value(Signal.STEPS) > 0
                ? span.seconds() / frame.value(Signal.STEPS)
                : Double.NaN;
        boolean preempting = frame.value(Signal.PREEMPTIONS) > 0
                || frame.high(Signal.KV_USAGE) >= FULL
                || (!frame.has(Signal.KV_USAGE) && frame.mean(Signal.WAITING) >= 1 && !Double.isNaN(counted));
        return preempting ? Math.min(span.stepTime(), counted) : span.stepTime();
    }
}

package dev.kvetch.diagnosis.triage;

import dev.kvetch.diagnosis.threshold.ProbeLimits;
import dev.kvetch.model.metric.Exact;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.Chunk;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.Pairing;
import dev.kvetch.model.result.ProbeFinding;
import dev.kvetch.model.result.ProbeFinding.Outcome;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.result.ProbeRun.Side;
import dev.kvetch.model.result.RequestFailure;
import dev.kvetch.model.text.Text;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Says what a run of probes shows. A difference counts when it is large and the two sides hardly overlap. */
public final class ProbeJudge {

    private record Claim(
            Outcome outcome, String headline, String detail, boolean startsWithName, OptionalDouble addedDelay) {
        Claim(Outcome outcome, String headline, String detail, boolean startsWithName) {
            this(outcome, headline, detail, startsWithName, OptionalDouble.empty());
        }

        Claim withDelay(double seconds) {
            return outcome == Outcome.CONFIRMED
                    ? new Claim(outcome, headline, detail, startsWithName, OptionalDouble.of(seconds))
                    : this;
        }

        Claim(Outcome outcome, String headline, String detail) {
            this(outcome, headline, detail, false);
        }
    }

    private ProbeJudge() {}

    public static ProbeRun judge(long time, Pairing pairing, List<Side> sides) {
        return new ProbeRun(finding(time, pairing, sides), sides);
    }

    public static ProbeFinding finding(long time, Pairing pairing, List<Side> sides) {
        Claim claim = sides.stream()
                .flatMap(side -> failure(pairing, side, sides).stream())
                .findFirst()
                .orElseGet(() -> switch (pairing) {
                    case NONE -> single(sides.get(0));
                    case GATEWAY -> gateway(sides.get(0), sides.get(1));
                    case PEER -> peer(sides.get(0), sides.get(1));
                    case CACHE -> cache(sides.get(0), sides.get(1));
                    case FREEZE ->
                        freeze(
                                sides.get(0),
                                sides.get(1),
                                sides.get(sides.size() - 1).results().get(0));
                });
        return new ProbeFinding(
                time,
                pairing,
                sides.stream().map(Side::target).distinct().toList(),
                claim.outcome(),
                claim.headline(),
                claim.detail(),
                sides.get(0).over(Measure.TTFT).median(),
                claim.startsWithName(),
                claim.addedDelay());
    }

    private static Optional<Claim> failure(Pairing pairing, Side side, List<Side> sides) {
        return side.results().stream()
                .flatMap(result -> result.error().stream())
                .findFirst()
                .map(error -> failed(error, pairing, side, sides));
    }

    private static Claim failed(RequestFailure error, Pairing pairing, Side side, List<Side> sides) {
        if (error.kind() == RequestFailure.Kind.STOPPED) {
            return new Claim(Outcome.INCONCLUSIVE, "the probe was stopped", "");
        }
        String which = side.results().size() == 1
                ? "the request"
                : side.failed() + " of " + side.results().size() + " requests";
        String headline = (side.role() == ProbeRun.Role.HUGE_PROMPT ? "the huge prompt" : which) + " to "
                + side.target() + " failed";
        if (pairing != Pairing.PEER || sides.get(1).failed() > 0) {
            return new Claim(Outcome.INCONCLUSIVE, headline, Text.sentence(error.message()));
        }
        // A refusal may be about the key or the model's name. Only a time-out is the replica's own fault.
        return new Claim(
                error.kind() == RequestFailure.Kind.TIMED_OUT ? Outcome.CONFIRMED : Outcome.INCONCLUSIVE,
                headline + ", while " + sides.get(1).target() + " answered",
                Text.sentence(error.message()));
    }

    private static Claim single(Side side) {
        Exact ttft = side.over(Measure.TTFT);
        if (side.buffered()) {
            return new Claim(
                    Outcome.CONFIRMED,
                    "the stream from " + side.target() + " is buffered",
                    "A proxy on the way sends the chunks in bursts, and first tokens take " + time(ttft.median())
                            + ".");
        }
        Exact gaps = side.over(Measure.ITL);
        Outcome outcome =
                gaps.count() >= ProbeLimits.BUFFERING_GAPS * side.results().size()
                        ? Outcome.CLEARED
                        : Outcome.INCONCLUSIVE;
        if (ttft.count() == 0) {
            return new Claim(outcome, side.target() + " answered with no output", "", true);
        }
        String headline = side.target() + " gave " + (ttft.count() == 1 ? "its first token" : "first tokens")
                + " after " + time(ttft.median());
        if (gaps.count() == 0) {
            return new Claim(outcome, headline, "", true);
        }
        return new Claim(
                outcome,
                headline,
                "Each further token took " + time(side.over(Measure.TPOT).median()) + ", and the longest gap was "
                        + time(gaps.max()) + "."
                        + (ttft.count() == 1 ? "" : " These are medians of " + ttft.count() + "."),
                true);
    }

    private static Claim gateway(Side gateway, Side replica) {
        Exact through = gateway.over(Measure.TTFT);
        Exact direct = replica.over(Measure.TTFT);
        String figures = "First tokens take " + time(through.median()) + " through it, and " + time(direct.median())
                + " straight from " + replica.target() + ".";
        if (gateway.buffered()) {
            return replica.buffered()
                    ? new Claim(
                            Outcome.INCONCLUSIVE,
                            "both streams are buffered",
                            "The proxy that buffers them is on the way to both targets. " + figures)
                    : new Claim(
                            Outcome.CONFIRMED,
                            "the gateway buffers the stream",
                            "Its chunks arrive in bursts, while the replica's arrive one by one. " + figures);
        }
        double added = through.median() - direct.median();
        return judged(
                        through,
                        direct,
                        added
                                > Math.max(
                                        ProbeLimits.GATEWAY_DELAY_SECONDS,
                                        direct.median() * ProbeLimits.GATEWAY_DELAY_SHARE),
                        "the gateway adds " + time(added) + " to first tokens",
                        added > ProbeLimits.MEASURABLE_DELAY_SECONDS
                                ? "the gateway adds only " + time(added)
                                : "the gateway adds no delay",
                        figures,
                        false)
                .withDelay(added);
    }

    private static Claim peer(Side suspect, Side peer) {
        if (!suspect.spec().model().equals(peer.spec().model())) {
            return new Claim(
                    Outcome.INCONCLUSIVE,
                    "the two serve different models",
                    suspect.target() + " has " + suspect.spec().model() + ", and " + peer.target() + " has "
                            + peer.spec().model() + ".");
        }
        Measure worst = ratio(suspect, peer, Measure.TPOT)
                        >= Math.max(
                                ProbeLimits.SLOWER_TPOT_FACTOR,
                                ratio(suspect, peer, Measure.TTFT) / ProbeLimits.TTFT_OVER_TPOT_FACTOR)
                ? Measure.TPOT
                : Measure.TTFT;
        double ratio = ratio(suspect, peer, worst);
        String figures = "The median TTFT is " + time(suspect.over(Measure.TTFT).median()) + " against "
                + time(peer.over(Measure.TTFT).median()) + ", and TPOT "
                + time(suspect.over(Measure.TPOT).median()) + " against "
                + time(peer.over(Measure.TPOT).median()) + ".";
        boolean large =
                ratio >= (worst == Measure.TPOT ? ProbeLimits.SLOWER_TPOT_FACTOR : ProbeLimits.SLOWER_TTFT_FACTOR);
        if (large && worst == Measure.TTFT) {
            figures += " Only the first token is slow: check its queue and its prefill.";
        }
        return judged(
                suspect.over(worst),
                peer.over(worst),
                large,
                suspect.target() + " takes " + Unit.COUNT.format(ratio) + " times as long as " + peer.target()
                        + (worst == Measure.TPOT ? " for each token" : " to its first token"),
                suspect.target() + " is no slower than " + peer.target(),
                figures,
                true);
    }

    private static Claim cache(Side warm, Side cold) {
        Exact again = warm.over(Measure.TTFT);
        Exact first = cold.over(Measure.TTFT);
        String figures = "A new prompt's first token takes " + time(first.median()) + ", and a repeated one's "
                + time(again.median()) + ".";
        boolean counted =
                warm.results().stream().allMatch(result -> result.warnings().contains(ProbeResult.CACHED_PROMPT));
        if (counted
                || (again.median() < ProbeLimits.WARM_TTFT_SHARE * first.median()
                        && first.exceeds(again) >= ProbeLimits.WARM_SEPARATED_SHARE)) {
            return new Claim(
                    Outcome.CLEARED,
                    "the prefix cache works",
                    figures + " If real traffic misses it, the prompts' prefixes or the routing have changed.");
        }
        // Behind a queue, or with little to prefill, a hit would not show.
        boolean couldShow = first.count() >= ProbeLimits.LEAST_REQUESTS
                && first.median()
                        > ProbeLimits.VISIBLE_PREFILL_FACTOR
                                * cold.over(Measure.TPOT).median()
                && again.max() < ProbeLimits.STEADY_TTFT_FACTOR * again.at(0);
        return couldShow
                ? new Claim(
                        Outcome.CONFIRMED,
                        "a repeated prompt is no faster",
                        figures + " The prefix cache is off or is emptied at once, unless a queue hides its effect.")
                : new Claim(
                        Outcome.INCONCLUSIVE,
                        "the probe cannot tell whether the prefix cache works",
                        figures + " Try a longer prompt, or more requests.");
    }

    private static Claim freeze(Side beside, Side alone, ProbeResult huge) {
        double prefill = huge.ttft().orElse(huge.e2e());
        // Only a gap that overlaps the huge prompt's prefill can be its doing.
        double during = beside.results().stream()
                .flatMapToDouble(stream -> gapsWithin(stream, (huge.sent() - stream.sent()) / 1000.0, prefill))
                .max()
                .orElse(Double.NaN);
        if (beside.buffered()) {
            return new Claim(
                    Outcome.INCONCLUSIVE,
                    "the streams are buffered, which hides a freeze",
                    "Probe the replica itself.");
        }
        if (Double.isNaN(during)) {
            return new Claim(
                    Outcome.INCONCLUSIVE,
                    "the short answers ended before the huge prompt arrived",
                    "Allow them more output tokens.");
        }
        double usual = alone.over(Measure.ITL).at(Stat.P99.quantile());
        String figures = "Their longest gap was " + time(during) + ", against a p99 of " + time(usual)
                + " alone. Its own first token took " + time(prefill) + ".";
        if (during >= Math.max(ProbeLimits.FREEZE_SECONDS, ProbeLimits.FREEZE_FACTOR * usual)) {
            String how = during > ProbeLimits.UNCHUNKED_PREFILL_SHARE * prefill
                    ? " It is prefilled in one step."
                    : " It is prefilled in chunks, but they are large.";
            return new Claim(
                    Outcome.CONFIRMED, "one huge prompt froze the other answers for " + time(during), figures + how);
        }
        return usual >= ProbeLimits.FREEZE_SECONDS
                ? new Claim(Outcome.INCONCLUSIVE, "answers freeze even without the huge prompt", figures)
                : new Claim(Outcome.CLEARED, "a huge prompt does not freeze the other answers", figures);
    }

    private static DoubleStream gapsWithin(ProbeResult stream, double from, double length) {
        List<Chunk> chunks = stream.chunks();
        return IntStream.range(1, chunks.size())
                .filter(i -> chunks.get(i).at() > from && chunks.get(i - 1).at() < from + length)
                .mapToDouble(i -> chunks.get(i).at() - chunks.get(i - 1).at());
    }

    private static Claim judged(
            Exact suspect,
            Exact control,
            boolean large,
            String ifLarge,
            String ifSmall,
            String figures,
            boolean startsWithName) {
        if (Math.min(suspect.count(), control.count()) < ProbeLimits.LEAST_REQUESTS
                || (large && suspect.exceeds(control) < ProbeLimits.SEPARATED_SHARE)) {
            return new Claim(
                    Outcome.INCONCLUSIVE,
                    "the requests are too few, or vary too much, to tell",
                    figures + " Send more.");
        }
        return large
                ? new Claim(Outcome.CONFIRMED, ifLarge, figures, startsWithName)
                : new Claim(Outcome.CLEARED, ifSmall, figures, startsWithName);
    }

    private static double ratio(Side suspect, Side control, Measure measure) {
        return suspect.over(measure).median() / control.over(measure).median();
    }

    private static String time(double seconds) {
        return Double.isNaN(seconds) ? "an unknown time" : Unit.SECONDS.format(seconds);
    }
}

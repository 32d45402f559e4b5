package dev.kvetch.diagnosis.episode;

import dev.kvetch.diagnosis.rule.Result;
import dev.kvetch.diagnosis.rule.Result.Fits;
import dev.kvetch.diagnosis.rule.Result.NotChecked;
import dev.kvetch.diagnosis.rule.Result.RuledOut;
import dev.kvetch.diagnosis.symptom.Symptom;
import dev.kvetch.diagnosis.threshold.ChainLimits;
import dev.kvetch.diagnosis.threshold.Weights;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.cause.SymptomKind;
import dev.kvetch.model.kpi.Kpi;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The rules' results at one moment: which cause leads, and which others matter beside it. */
final class Ranking {
    /** Two names for the same requests, seen on one replica and across the fleet. */
    private static final Set<Cause> DEMAND = EnumSet.of(Cause.LOAD, Cause.ROUTING_SKEW);
    /** A backlog that drains can look like any other cause. */
    private static final Set<Cause> NEVER_AFTER_EFFECTS =
            EnumSet.of(Cause.LONG_PROMPTS, Cause.SPEC_DECODE, Cause.ERRORS, Cause.KV_LEAK, Cause.SETTING);

    private static final List<Cause> SLOW_TOKENS = List.of(
            Cause.LOAD, Cause.SLOW_DEVICE, Cause.LONG_PROMPTS, Cause.HOST_BOUND, Cause.BANDWIDTH, Cause.SPEC_DECODE);
    private static final List<Cause> LATE_FIRST_TOKENS = List.of(
            Cause.LOAD,
            Cause.KV_PRESSURE,
            Cause.LONG_PROMPTS,
            Cause.CACHE_MISS,
            Cause.FRONT_END,
            Cause.KV_TRANSFER,
            Cause.SLOW_DEVICE);

    private final Map<Cause, Result> results;
    private final List<Cause> fitting;

    Ranking(Map<Cause, Result> results) {
        this.results = results;
        this.fitting = results.keySet().stream()
                .filter(cause -> results.get(cause) instanceof Fits)
                .sorted(Comparator.comparingDouble(cause -> -weight(cause)))
                .toList();
    }

    Cause leader() {
        return fitting.isEmpty() ? Cause.UNEXPLAINED : fitting.get(0);
    }

    /** Whether the leader is seen so directly that nothing is gained by waiting. */
    boolean leaderIsCertain() {
        return leader() == Cause.STALL
                || (leader() == Cause.RESTART && weight(Cause.RESTART) >= Weights.FRESH_RESTART_WEIGHT);
    }

    boolean leaderMayBeAfterEffect() {
        return !NEVER_AFTER_EFFECTS.contains(leader());
    }

    /** A backlog outlasts its cause, and looks like a full batch or cache. Being faint, neither takes the cause's place. */
    boolean leaderOutweighs(Cause other) {
        return weight(leader()) > Math.max(Weights.FAINT_WEIGHT, Weights.TAKE_OVER_FACTOR * weight(other));
    }

    Optional<Fits> fit(Cause cause) {
        return results.get(cause) instanceof Fits fits ? Optional.of(fits) : Optional.empty();
    }

    boolean canOccur(Cause cause) {
        return !(results.get(cause) instanceof Result.NotApplicable);
    }

    /** Zero for a cause that does not fit. */
    double weight(Cause cause) {
        return results.get(cause) instanceof Fits fits ? fits.weight() : 0;
    }

    /** Another cause that acts on its own. Failures are one whenever no queue or late transfer explains them. */
    Optional<Cause> secondCause(Cause first, boolean queued) {
        return fitting.stream()
                .filter(other -> other != first
                        && (actsBeside(first, other)
                                || (other == Cause.ERRORS && !queued && first != Cause.KV_TRANSFER)))
                .findFirst();
    }

    private boolean actsBeside(Cause first, Cause other) {
        return other != Cause.RESTART
                && first != Cause.STALL
                && first != Cause.SETTING
                && !(DEMAND.contains(first) && DEMAND.contains(other))
                && weight(other)
                        >= Math.max(Weights.SECOND_CAUSE_WEIGHT, weight(first) / Weights.FIRST_OVER_SECOND_FACTOR);
    }

    /** The commonest causes of such a symptom among those that could not be checked. */
    List<Fact> candidates(Symptom symptom) {
        boolean tokens = symptom.kind() == SymptomKind.FREEZES
                || (symptom.facts().get(0) instanceof Fact.SlowLatency slow
                        && (slow.kpi() == Kpi.ITL || slow.kpi() == Kpi.TPOT));
        List<Cause> likely = tokens ? SLOW_TOKENS : LATE_FIRST_TOKENS;
        return likely.stream()
                .<Fact>flatMap(cause -> results.get(cause) instanceof NotChecked unknown
                        ? Stream.of(new Fact.Candidate(cause, unknown.reason()))
                        : Stream.empty())
                .limit(ChainLimits.CANDIDATES_COUNT)
                .toList();
    }

    List<Explanation.Note> ruledOut(Cause named) {
        List<Explanation.Note> notes = new ArrayList<>();
        results.forEach((cause, result) -> {
            if (cause != named && result instanceof RuledOut out) {
                notes.add(new Explanation.Note(cause, out.reason()));
            }
        });
        return List.copyOf(notes);
    }

    /** They include the causes that fit, and weigh too little to be named. */
    List<Explanation.Note> notChecked(Cause named, Optional<Cause> second) {
        List<Explanation.Note> notes = new ArrayList<>();
        results.forEach((cause, result) -> {
            if (cause == named || second.equals(Optional.of(cause))) {
                return;
            }
            if (result instanceof NotChecked unknown) {
                notes.add(new Explanation.Note(cause, unknown.reason()));
            } else if (weight(cause) > Weights.FAINT_WEIGHT) {
                notes.add(new Explanation.Note(cause, Condition.MINOR_CAUSE));
            }
        });
        return List.copyOf(notes);
    }
}

package dev.kvetch.diagnosis.episode;

import static dev.kvetch.diagnosis.feature.DemandFeatures.BURSTY;
import static dev.kvetch.diagnosis.feature.DemandFeatures.QUEUED;
import static dev.kvetch.diagnosis.feature.PoolFeatures.UNLIKE_PEERS;
import static dev.kvetch.diagnosis.feature.StateFeatures.PLANNED_RESTART;
import static dev.kvetch.diagnosis.feature.StateFeatures.RESTART;
import static dev.kvetch.diagnosis.feature.StateFeatures.SEEN_HEALTHY;
import static dev.kvetch.diagnosis.feature.StateFeatures.SYMPTOMS;
import static dev.kvetch.diagnosis.feature.StepFeatures.STEP_TIME_FOR_WORK;

import dev.kvetch.config.site.Site;
import dev.kvetch.diagnosis.baseline.Shift;
import dev.kvetch.diagnosis.feature.ReplicaFeatures;
import dev.kvetch.diagnosis.feature.StateFeatures;
import dev.kvetch.diagnosis.rule.Evaluator;
import dev.kvetch.diagnosis.rule.Result.Fits;
import dev.kvetch.diagnosis.symptom.Symptom;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.ChainLimits;
import dev.kvetch.diagnosis.threshold.Delays;
import dev.kvetch.diagnosis.threshold.Weights;
import dev.kvetch.diagnosis.threshold.Windows;
import dev.kvetch.diagnosis.verify.Verifier;
import dev.kvetch.model.cause.Advice;
import dev.kvetch.model.cause.CausalGraph;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Explanation.Confidence;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.cause.SymptomKind;
import dev.kvetch.model.incident.Cost;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.metric.Signal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;

/** One replica's time of trouble, from its first symptom. It names a cause, and keeps that verdict from flapping. */
final class Episode {
    enum State {
        /** There are symptoms, and no verdict yet. */
        PENDING,
        /** No cause was found in time. */
        UNEXPLAINED,
        /** The named cause fits. */
        ACTIVE,
        /** The named cause no longer fits, and its effects may last. */
        DRAINING,
        /** All that is left is a larger batch inside the SLO, which the baseline may learn. */
        RECOVERED
    }

    /** What is known at one examination. */
    private record Moment(long now, List<Symptom> symptoms, ReplicaFeatures features, Ranking ranking) {}

    private record Transition(Set<State> from, BiPredicate<Episode, Moment> when, State to) {}

    private static final Set<State> NAMED = EnumSet.of(State.ACTIVE, State.DRAINING, State.RECOVERED);

    /** While users are hurt, the first of these that applies makes the leader the named cause. */
    private static final List<Transition> NAMING = List.of(
            new Transition(
                    EnumSet.allOf(State.class),
                    (episode, moment) -> moment.ranking().leaderIsCertain(),
                    State.ACTIVE),
            new Transition(EnumSet.of(State.PENDING), Episode::noCauseFound, State.UNEXPLAINED),
            new Transition(EnumSet.of(State.PENDING, State.UNEXPLAINED), Episode::leaderConfirmed, State.ACTIVE),
            new Transition(NAMED, Episode::leaderTakesOver, State.ACTIVE));

    /** Then the first of these that applies follows the named cause's course. */
    private static final List<Transition> COURSE = List.of(
            new Transition(NAMED, Episode::causeFits, State.ACTIVE),
            new Transition(NAMED, Episode::recovered, State.RECOVERED),
            new Transition(NAMED, (episode, moment) -> true, State.DRAINING));

    private static final Set<Cause> MORE_WORK = EnumSet.of(Cause.LOAD, Cause.ROUTING_SKEW, Cause.LONG_ANSWERS);
    private static final Set<Cause> PASS_WITH_TRAFFIC = EnumSet.of(
            Cause.LOAD, Cause.LONG_PROMPTS, Cause.LONG_ANSWERS, Cause.BANDWIDTH, Cause.FRONT_END, Cause.UNEXPLAINED);
    private static final Set<SymptomKind> NEVER_HARMLESS =
            EnumSet.of(SymptomKind.STALL, SymptomKind.ERRORS, SymptomKind.KV, SymptomKind.MEMORY);

    private static final Fits NO_CAUSE =
            new Fits(0, Confidence.LOW, List.of(Condition.NO_CAUSE_FITS), CausalGraph.chain(Cause.UNEXPLAINED));

    final long began;
    private final Headline headline = new Headline();
    private final ChainTracker chain = new ChainTracker();
    private final SeverityTracker severity;
    private State state = State.PENDING;
    private Cause cause = Cause.UNEXPLAINED;
    /** The named cause's result when it last fitted. */
    private Fits fit = NO_CAUSE;

    private Optional<Cause> second = Optional.empty();
    private Cause leader = Cause.UNEXPLAINED;
    private long leadingSince;
    private long namedSince;
    private long lastSymptom;
    private long lastMoreThanBusy;
    private long lastMoreThanFaint = Long.MIN_VALUE;
    private Optional<Assessment> assessment = Optional.empty();

    Episode(long began) {
        this.began = began;

        this.severity = new SeverityTracker(began);
        this.leadingSince = began;
        this.lastSymptom = began;
        this.lastMoreThanBusy = began;
    }

    /** Empty while it is pending. */
    Optional<Assessment> assessment() {
        return assessment;
    }

    /** Whether it is worth no warning, so that the baseline may go on learning. */
    boolean harmless() {
        return state != State.PENDING && severity.current() == Severity.INFO;
    }

    boolean over(long now) {
        if (state == State.PENDING) {
            return now - lastSymptom > Delays.OPEN_MILLIS;
        }
        return now - lastSymptom > (cause == Cause.PREFILL_STALL ? Delays.SLOW_CLOSE_MILLIS : Delays.CLOSE_MILLIS);
    }

    /** @param remedies the engine's own advice for each cause */
    void examine(List<Symptom> symptoms, ReplicaFeatures features, Site site, Map<Cause, String> remedies, Cost cost) {
        long now = features.recent.now();
        Moment moment = new Moment(now, symptoms, features, new Ranking(Evaluator.evaluate(features)));
        if (hurting(moment)) {
            lastSymptom = now;
            name(moment);
        }
        if (state == State.PENDING) {
            return;
        }
        fit = moment.ranking().fit(cause).orElse(fit);
        if (moment.ranking().weight(cause) > Weights.FAINT_WEIGHT) {
            lastMoreThanFaint = now;
        }
        if (hurting(moment)) {
            severity.update(cause, symptoms, worthNoWarning(moment), now);
        }
        if (!onlyBusier(moment)) {
            lastMoreThanBusy = now;
        }
        follow(COURSE, moment);
        if (state == State.RECOVERED) {
            severity.lowerToInfo();
        }
        assessment = Optional.of(assess(moment, site, remedies, cost));
    }

    private void name(Moment moment) {
        if (moment.ranking().leader() != leader) {
            leader = moment.ranking().leader();
            leadingSince = moment.now();
        }
        if (follow(NAMING, moment) && cause != leader) {
            cause = leader;
            namedSince = moment.now();
        }
    }

    private boolean follow(List<Transition> table, Moment moment) {
        for (Transition transition : table) {
            if (transition.from().contains(state) && transition.when().test(this, moment)) {
                state = transition.to();
                return true;
            }
        }
        return false;
    }

    private static boolean hurting(Moment moment) {
        return !moment.symptoms().isEmpty() || justRestarted(moment);
    }

    private static boolean justRestarted(Moment moment) {
        return moment.features().get(RESTART) == StateFeatures.Restart.FRESH;
    }

    private boolean noCauseFound(Moment moment) {
        boolean pastLimit =
                moment.symptoms().stream().anyMatch(symptom -> symptom.kind().breaksALimit());
        return leader == Cause.UNEXPLAINED
                && moment.now() - began
                        >= (pastLimit ? Delays.WEAK_EVIDENCE_MILLIS : Delays.UNEXPLAINED_INSIDE_SLO_MILLIS);
    }

    private boolean leaderConfirmed(Moment moment) {
        // Without a baseline no root can be measured, so a faint cause has nothing to wait for.
        boolean weak = moment.ranking().weight(leader) <= Weights.FAINT_WEIGHT
                && moment.features().get(SEEN_HEALTHY);
        // A slow scrape's counters cover all the time since the one before, so it is no odd moment.
        boolean covered = moment.ranking().weight(leader) >= Weights.SECOND_CAUSE_WEIGHT
                && moment.features().recent.latest().seconds() >= Windows.SHORT_SECONDS;
        return leader != Cause.UNEXPLAINED
                && (covered
                        || moment.now() - leadingSince >= (weak ? Delays.WEAK_EVIDENCE_MILLIS : Delays.OPEN_MILLIS));
    }

    private boolean leaderTakesOver(Moment moment) {
        Ranking ranking = moment.ranking();
        double weight = ranking.weight(cause);
        // A cause that has just ended can still fit faintly, by its own traces.
        boolean ended = weight == 0
                || (weight <= Weights.FAINT_WEIGHT && lastMoreThanFaint > moment.now() - Delays.AFTER_EFFECT_MILLIS);
        boolean suspect = ended
                && ranking.canOccur(cause)
                && moment.now() - namedSince >= Delays.ESTABLISHED_MILLIS
                && ranking.leaderMayBeAfterEffect();
        // What is left when a fault has been mended is no new fault.
        boolean leftOver = MORE_WORK.contains(leader)
                && !MORE_WORK.contains(cause)
                && (SeverityTracker.onlySlightlySlower(moment.symptoms())
                        || (leader == Cause.LONG_ANSWERS && ranking.weight(leader) <= Weights.HINT_WEIGHT));
        // The requests that the API server held back reach the engine all at once.
        long afterEffect = cause == Cause.FRONT_END && leader == Cause.LOAD
                ? Delays.AFTER_ROOT_MILLIS
                : Delays.AFTER_EFFECT_MILLIS;
        // With slow scrapes the peers' figures come one later, and nothing more is learnt by waiting for another.
        boolean shownByPeers = cause == Cause.LOAD
                && leader == Cause.ROUTING_SKEW
                && moment.features().recent.latest().seconds() >= Windows.SHORT_SECONDS;
        return !leftOver
                && ranking.leaderOutweighs(cause)
                && (shownByPeers || moment.now() - leadingSince >= (suspect ? afterEffect : Delays.SWITCH_MILLIS));
    }

    private boolean causeFits(Moment moment) {
        return moment.ranking().fit(cause).isPresent();
    }

    /** More work that stays inside the SLO, a burst that passes, and a planned restart are only noted. */
    private boolean worthNoWarning(Moment moment) {
        boolean planned = cause == Cause.RESTART
                && moment.features().get(PLANNED_RESTART)
                && moment.symptoms().stream()
                        .noneMatch(symptom -> symptom.kind().breaksALimit());
        return planned
                || isBurst(moment)
                || (MORE_WORK.contains(cause) && SeverityTracker.onlySlightlySlower(moment.symptoms()));
    }

    private boolean isBurst(Moment moment) {
        boolean noFreeze =
                cause == Cause.PREFILL_STALL && !moment.features().get(SYMPTOMS).contains(SymptomKind.FREEZES);
        if (!(noFreeze || PASS_WITH_TRAFFIC.contains(cause))
                || moment.symptoms().stream().anyMatch(symptom -> NEVER_HARMLESS.contains(symptom.kind()))) {
            return false;
        }
        double weight = moment.ranking().weight(cause);
        boolean slight = moment.now() - began < Delays.PASSING_MILLIS
                && weight < Weights.SECOND_CAUSE_WEIGHT
                && cause != Cause.FRONT_END
                && moment.symptoms().stream()
                        .allMatch(symptom ->
                                symptom.severity() != Severity.CRITICAL && symptom.kind() != SymptomKind.QUEUE);
        // No swing of ordinary traffic makes requests several times as large.
        return slight
                || ((cause == Cause.LOAD || noFreeze || weight < Weights.STRONG_WEIGHT)
                        && moment.features().get(BURSTY));
    }

    private boolean onlyBusier(Moment moment) {
        Shift step = moment.features().get(STEP_TIME_FOR_WORK);
        return state != State.UNEXPLAINED
                && !causeFits(moment)
                && SeverityTracker.onlySlightlySlower(moment.symptoms())
                && step.known()
                && !step.roseBy(CauseLimits.SLOW_FOR_WORK_FACTOR);
    }

    private boolean recovered(Moment moment) {
        return moment.now() - lastMoreThanBusy >= Delays.RECOVERED_MILLIS && severity.current() != Severity.CRITICAL;
    }

    private Assessment assess(Moment moment, Site site, Map<Cause, String> remedies, Cost cost) {
        boolean causeEnded = state == State.DRAINING || state == State.RECOVERED;
        Ranking ranking = moment.ranking();
        // A second cause is named on clear evidence, and stays named on less.
        second = ranking.secondCause(cause, moment.features().get(QUEUED))
                .or(() -> second.filter(other -> other != cause && ranking.weight(other) > Weights.FAINT_WEIGHT))
                .filter(other -> !causeEnded);
        Optional<Symptom> worst = headline.choose(moment.symptoms(), moment.now());
        Fits told = second.flatMap(ranking::fit).map(fit::withRootOf).orElse(fit);
        List<Explanation.Link> links = chain.links(told.chain(), told.story(), moment.features(), site);

        Explanation explanation = new Explanation(
                cause,
                confidence(moment.now()),
                worst.map(Symptom::facts).orElse(List.of(withoutSymptoms(moment))),
                story(moment, told),
                links,
                ranking.ruledOut(cause),
                ranking.notChecked(cause, second),
                actions(moment, remedies),
                second,
                ChainTracker.caveat(links, moment.features()).stream().toList());
        return new Assessment(
                severity.current(),
                causeEnded || hasFaded(moment)
                        ? 0
                        : moment.symptoms().stream()
                                .findFirst()
                                .map(Symptom::excess)
                                .orElse(0.0),
                Verifier.verified(explanation),
                hurting(moment),
                Optional.empty(),
                cost);
    }

    private Condition withoutSymptoms(Moment moment) {
        if (!justRestarted(moment)) {
            return Condition.RECOVERING;
        }
        return isHarmlessRestart(moment) ? Condition.PEERS_TOOK_OVER : Condition.WARMING_UP;
    }

    private boolean isHarmlessRestart(Moment moment) {
        return cause == Cause.RESTART
                && severity.current() == Severity.INFO
                && moment.features().get(PLANNED_RESTART);
    }

    private List<Advice> actions(Moment moment, Map<Cause, String> remedies) {
        if (isHarmlessRestart(moment)) {
            return List.of(Advice.Step.NOTHING);
        }
        if (severity.current() == Severity.INFO && isBurst(moment)) {
            return List.of(Advice.Step.WATCH_BURSTS);
        }
        List<Advice> actions = new ArrayList<>();
        fit.story().stream()
                .filter(Fact.PeersLeft.class::isInstance)
                .map(Fact.PeersLeft.class::cast)
                .forEach(actions::add);
        actions.add(new Advice.Mitigate(cause));
        Optional.ofNullable(remedies.get(cause))
                .filter(remedy -> !remedy.isEmpty())
                .map(Fact.Text::new)
                .ifPresent(actions::add);
        second.map(Advice.Mitigate::new).ifPresent(actions::add);
        return List.copyOf(actions);
    }

    /** A backlog can peak after its cause has ended, and that moment would explain it poorly. */
    private boolean hasFaded(Moment moment) {
        return cause != Cause.ERRORS
                && lastMoreThanFaint >= namedSince
                && moment.ranking().weight(cause) <= Weights.FAINT_WEIGHT;
    }

    private Confidence confidence(long now) {
        boolean settled = now - namedSince >= Delays.SETTLED_MILLIS || cause == Cause.RESTART;
        return !settled && fit.confidence() == Confidence.HIGH ? Confidence.MEDIUM : fit.confidence();
    }

    private List<Fact> story(Moment moment, Fits told) {
        if (state == State.RECOVERED) {
            return List.of(Condition.ONLY_LARGER_BATCH);
        }
        boolean clearing = state == State.DRAINING
                && hurting(moment)
                && Double.isNaN(moment.features().recent.steadyRise(Signal.WAITING, Windows.SMALL_CHANGE_SECONDS));
        if (clearing) {
            return List.of(Condition.BACKLOG_CLEARING);
        }
        if (cause == Cause.UNEXPLAINED && moment.features().get(SYMPTOMS).equals(List.of(SymptomKind.MEMORY))) {
            return List.of(Condition.MEMORY_MAY_RUN_OUT);
        }
        List<Fact> story = new ArrayList<>(told.story());
        if (severity.current() == Severity.INFO && isBurst(moment)) {
            story.add(Condition.BURST);
        } else if (cause == Cause.UNEXPLAINED && !moment.symptoms().isEmpty()) {
            story.addAll(moment.ranking().candidates(moment.symptoms().get(0)));
        }
        if (cause != Cause.SETTING && cause != Cause.RESTART) {
            moment.features().get(UNLIKE_PEERS).stream()
                    .limit(ChainLimits.NAMED_SETTINGS_COUNT)
                    .forEach(story::add);
        }
        return List.copyOf(story);
    }
}

package dev.kvetch.diagnosis.episode;

import dev.kvetch.config.site.Site;
import dev.kvetch.diagnosis.baseline.BaselineLearner;
import dev.kvetch.diagnosis.baseline.RecentFrames;
import dev.kvetch.diagnosis.feature.Peers;
import dev.kvetch.diagnosis.feature.Progress;
import dev.kvetch.diagnosis.feature.ReplicaFeatures;
import dev.kvetch.diagnosis.symptom.Symptom;
import dev.kvetch.diagnosis.symptom.SymptomCheck;
import dev.kvetch.diagnosis.threshold.FleetLimits;
import dev.kvetch.diagnosis.threshold.Windows;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.SymptomKind;
import dev.kvetch.model.incident.Cost;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.SavedBaseline;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.model.topology.Replica;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that diagnosis remembers about one replica, or one of its ranks. */
public final class ReplicaState {

    /** How its last scrapes looked before it stopped answering. */
    public enum Exit {
        /** It had got no request for a while, and had finished most of those that it held. */
        DRAINED,
        /** It may have been drained too quickly for the scrapes to show it. */
        UNSURE,
        ABRUPT
    }

    private final RecentFrames recent;
    private final BaselineLearner learner = new BaselineLearner();
    private final ReplicaHistory history = new ReplicaHistory();
    private final Ranks ranks = new Ranks();
    private Subject subject;
    private Replica replica;
    private @Nullable Episode episode;

    /** The frames of the episode, added up. */
    private @Nullable Frame troubledFrames;

    private long lastJudged;

    public ReplicaState(Subject subject) {
        this.subject = subject;
        this.replica = subject.replica();
        this.recent = new RecentFrames(subject.name());
    }

    public Replica replica() {
        return replica;
    }

    /** @param pauseMillis how long a judgement stands */
    public Optional<Assessment> observe(
            Observation observation,
            Optional<SavedBaseline> saved,
            Absence absence,
            Supplier<Peers> peers,
            Site site,
            long pauseMillis) {
        long now = observation.frame().time();
        if (!subject.equals(observation.subject())) {
            subject = observation.subject();
            replica = subject.replica();
        }
        recent.add(observation, site.window());
        saved.ifPresent(past -> learner.restore(past, recent));
        observation.lifetime().ifPresent(counted -> learner.useLifetime(counted, recent, site.slo()));
        boolean restarted = history.note(observation, absence);
        troubledFrames = episode == null || troubledFrames == null
                ? observation.frame()
                : Frame.over(List.of(troubledFrames, observation.frame()));
        long pause = assessment().isPresent() ? FleetLimits.OPEN_INCIDENT_PAUSE_FACTOR * pauseMillis : pauseMillis;
        if (Math.abs(now - lastJudged) >= pause
                || absence != Absence.NONE
                || restarted
                || observation.lifetime().isPresent()) {
            lastJudged = now;
            judge(restarted, peers, site);
        }
        Optional<Assessment> ofRank = ranks.observe(observation, absence, site, pauseMillis);
        if (ofRank.filter(found -> found.cause() == Cause.STALL && found.hurting())
                .isPresent()) {
            history.stalled(new Span(now, now));
        }
        if (troubled()) {
            learner.discardRecent();
        } else {
            learner.learn(recent);
        }
        return ofRank.or(() -> assessment().map(own -> ranks.afterStall(own, now)));
    }

    private Optional<Assessment> assessment() {
        return episode == null ? Optional.empty() : episode.assessment();
    }

    private void judge(boolean restarted, Supplier<Peers> peers, Site site) {
        long now = recent.now();
        List<Symptom> symptoms = SymptomCheck.all(recent, learner.ofRequests(now), site);
        List<SymptomKind> kinds = symptoms.stream().map(Symptom::kind).toList();
        if (kinds.contains(SymptomKind.STALL)) {
            history.stalled(new Progress(recent).stallTime().now().span());
        }
        if (episode == null && !restarted && symptoms.isEmpty()) {
            return;
        }
        Episode current = episode != null ? episode : new Episode(now);
        current.examine(
                symptoms,
                new ReplicaFeatures(recent, kinds, learner, peers.get(), history.course(current.began)),
                site,
                subject.remedies(),
                cost(site));
        episode = current.over(now) || now < current.began ? null : current;
    }

    private Cost cost(Site site) {
        WindowStats span = recent.of(Objects.requireNonNull(troubledFrames));
        double late = site.slo()
                .shown(Kpi.TTFT)
                .map(limit -> span.frame().distribution(Signal.TTFT).countAbove(limit.first()))
                .orElse(0.0);
        double refused = Signal.Merge.SUM.of(span.frame().value(Signal.REJECTIONS), span.refusedInStreams());
        // Rounding turns a count that is not reported into 0.
        return new Cost(Math.round(late), Math.round(span.failures() - refused), Math.round(refused));
    }

    public void interrupt() {
        recent.interrupt();
        ranks.interrupt();
    }

    /** Whether it has been heard from lately, and has figures to compare with. */
    public boolean isLive(long now) {
        double fresh = Math.max(
                FleetLimits.PEER_FRESH_MILLIS,
                FleetLimits.PEER_FRESH_SCRAPES * 1000 * recent.latest().seconds());
        return now - recent.now() <= fresh
                && recent.last(Windows.MEDIUM_SECONDS).seconds() > 0;
    }

    public Peers.Peer asPeer() {
        return new Peers.Peer(
                recent.part(),
                recent.last(Windows.MEDIUM_SECONDS),
                recent.frames(Windows.LONG_SECONDS),
                troubled(),
                replica.placement().settings());
    }

    public Exit exit() {
        if (troubled()) {
            return Exit.ABRUPT;
        }
        WindowStats minute = recent.last(Windows.LONGEST_SECONDS);
        double held = recent.latest().value(Signal.RUNNING) + recent.latest().value(Signal.WAITING);
        double quiet = recent.heldFor(frame -> frame.value(Signal.ARRIVALS) <= 0)
                + recent.latest().seconds();
        double usualRate = Math.max(
                minute.arrivalRate(),
                learner.learnt().map(past -> past.stats().arrivalRate()).orElse(0.0));
        if (recent.latest().value(Signal.ARRIVALS) <= 0
                && quiet * usualRate >= FleetLimits.DRAIN_MISSED_REQUESTS
                && held <= FleetLimits.DRAINED_SHARE * minute.frame().mean(Signal.RUNNING)) {
            return Exit.DRAINED;
        }
        boolean emptying =
                recent.latest().value(Signal.ARRIVALS) <= 0 && recent.latest().value(Signal.REQUESTS) > 0;
        boolean couldHaveEnded = held <= 1 + usualRate * recent.latest().seconds()
                || recent.latest().seconds() > FleetLimits.DRAIN_SECONDS;
        return emptying || couldHaveEnded ? Exit.UNSURE : Exit.ABRUPT;
    }

    public boolean troubled() {
        return (episode != null && !episode.harmless()) || ranks.oneIsAtFault();
    }

    /** Whether the latest frame could show trouble at all. */
    public boolean canJudge() {
        return recent.latest().seconds() > 0
                && !(recent.latest().value(Signal.ASLEEP) > 0)
                && Stream.of(Signal.WAITING, Signal.TTFT, Signal.ITL, Signal.TPOT, Signal.E2E)
                        .anyMatch(recent.latest()::has);
    }
}

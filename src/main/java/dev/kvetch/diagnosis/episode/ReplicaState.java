package dev.kvetch.diagnosis.episode;

import dev.kvetch.config.site.Site;
import dev.kvetch.diagnosis.baseline.BaselineLearner;
import dev.kvetch.diagnosis.baseline.RecentFrames;
import dev.kvetch.diagnosis.feature.Outage;
import dev.kvetch.diagnosis.feature.Peers;
import dev.kvetch.diagnosis.feature.ReplicaFeatures;
import dev.kvetch.diagnosis.symptom.Symptom;
import dev.kvetch.diagnosis.symptom.SymptomCheck;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.Delays;
import dev.kvetch.diagnosis.threshold.FleetLimits;
import dev.kvetch.diagnosis.threshold.Windows;
import dev.kvetch.model.cause.SymptomKind;
import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.SavedBaseline;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that diagnosis remembers about one replica. */
public final class ReplicaState {
    public final String model;
    private final RecentFrames recent;
    private final BaselineLearner learner = new BaselineLearner();
    private Optional<Outage> outage = Optional.empty();
    private @Nullable Episode episode;
    private long lastJudged;
    private long lastAssessed = Long.MIN_VALUE;

    public ReplicaState(String name, String model) {
        this.model = model;
        this.recent = new RecentFrames(name);
    }

    /**
     * @param wasDown whether its scrapes were failing just before this one
     * @param pauseMillis how long a judgement stands
     */
    public Optional<Assessment> observe(
            Observation observation,
            Optional<SavedBaseline> saved,
            boolean wasDown,
            Supplier<Peers> peers,
            Site site,
            long pauseMillis) {
        long now = observation.frame().time();
        recent.add(observation, site.window());
        saved.ifPresent(past -> learner.restore(past, recent));
        observation.lifetime().ifPresent(counted -> learner.useLifetime(counted, recent, site.slo()));
        long pause = assessment().isPresent() ? FleetLimits.OPEN_INCIDENT_PAUSE_FACTOR * pauseMillis : pauseMillis;
        if (Math.abs(now - lastJudged) >= pause
                || wasDown
                || observation.frame().restarted()
                || observation.lifetime().isPresent()) {
            lastJudged = now;
            judge(observation, wasDown, peers, site);
        }
        if (troubled()) {
            learner.discardRecent();
        } else {
            learner.learn(recent);
        }
        return assessment();
    }

    private Optional<Assessment> assessment() {
        return episode == null ? Optional.empty() : episode.assessment();
    }

    private void judge(Observation observation, boolean wasDown, Supplier<Peers> peers, Site site) {
        long now = observation.frame().time();
        List<Symptom> symptoms = SymptomCheck.all(recent, learner.ofRequests(now), site);
        List<SymptomKind> kinds = symptoms.stream().map(Symptom::kind).toList();
        boolean restarted = noteOutage(observation, wasDown, kinds);
        if (episode == null && !restarted && symptoms.isEmpty()) {
            return;
        }
        Episode current = episode != null ? episode : new Episode(now, lastAssessed > now - Delays.RELAPSE_MILLIS);
        current.examine(
                symptoms,
                new ReplicaFeatures(recent, kinds, learner, peers.get(), outage, current.began),
                site,
                observation.remedies());
        if (current.assessment().isPresent()) {
            lastAssessed = now;
        }
        episode = current.over(now) || now < current.began ? null : current;
    }

    public void interrupt() {
        recent.interrupt();
    }

    /** Empty when it has not been heard from lately. */
    public Optional<Peers.Peer> asPeer(long now) {
        WindowStats lately = recent.last(Windows.MEDIUM_SECONDS);
        double fresh = Math.max(
                FleetLimits.PEER_FRESH_MILLIS,
                FleetLimits.PEER_FRESH_SCRAPES * 1000 * recent.latest().seconds());
        return now - recent.now() > fresh || !(lately.seconds() > 0)
                ? Optional.empty()
                : Optional.of(new Peers.Peer(recent.part(), lately, troubled()));
    }

    public boolean troubled() {
        return episode != null && !episode.harmless();
    }

    /** Whether the latest frame could show trouble at all. */
    public boolean canJudge() {
        return recent.latest().seconds() > 0
                && Stream.of(Signal.WAITING, Signal.TTFT, Signal.ITL, Signal.TPOT, Signal.E2E)
                        .anyMatch(recent.latest()::has);
    }

    /** Returns whether the replica has just restarted. */
    private boolean noteOutage(Observation observation, boolean wasDown, List<SymptomKind> symptoms) {
        Frame frame = observation.frame();
        long now = frame.time();
        double uptime =
                frame.has(Signal.UPTIME) ? frame.value(Signal.UPTIME) : now / 1000.0 - frame.value(Signal.START_TIME);
        // At first contact no counter can fall, so a young process that has just begun to answer counts as restarted.
        boolean young = observation.lifetime().isPresent() && uptime >= 0 && uptime * 1000 < CauseLimits.WARM_UP_MILLIS;
        if (frame.restarted() || (young && wasDown)) {
            outage = Optional.of(new Outage(
                    true,
                    now,
                    now,
                    observation.changes().stream().map(Event::text).toList()));
            return true;
        }
        if (young) {
            // Somebody has just started it. That is no incident, but would explain one.
            long started = now - Math.max((long) (uptime * 1000), CauseLimits.FRESH_RESTART_MILLIS);
            outage = Optional.of(new Outage(true, started, started, List.of()));
        }
        if (symptoms.contains(SymptomKind.STALL)) {
            outage = Optional.of(new Outage(false, now - (long) (recent.stalledFor() * 1000), now, List.of()));
        }
        return false;
    }
}

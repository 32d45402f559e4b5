package dev.kvetch.diagnosis;

import dev.kvetch.config.site.Site;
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
final class ReplicaCase {
    private static final long RELAPSE_MILLIS = 180_000;

    final String model;
    private final Recent recent = new Recent();
    private final Baseline baseline = new Baseline();
    private Optional<Outage> outage = Optional.empty();
    private @Nullable Spell spell;
    private long lastJudged;
    private long lastSpellEnded = Long.MIN_VALUE / 2;

    ReplicaCase(String model) {
        this.model = model;
    }

    /**
     * @param wasDown whether its scrapes were failing just before this one
     * @param pauseMillis so long after a judgement, it stands; twice as long once an incident is open
     */
    Optional<Opinion> observe(
            Observation observation,
            Optional<SavedBaseline> memory,
            boolean wasDown,
            Supplier<Peers> peers,
            Site site,
            long pauseMillis) {
        long now = observation.frame().time();
        recent.add(observation, site.window());
        memory.ifPresent(past -> baseline.recall(past, recent));
        observation.lifetime().ifPresent(counted -> baseline.remember(counted, recent, site.slo()));
        boolean settled = spell != null && spell.opinion().isPresent();
        if (Math.abs(now - lastJudged) >= (settled ? 2 * pauseMillis : pauseMillis)
                || wasDown
                || observation.frame().restarted()
                || observation.lifetime().isPresent()) {
            lastJudged = now;
            judge(observation, wasDown, peers, site);
        }
        if (spell == null || spell.harmless()) {
            baseline.healthy(recent);
        } else {
            baseline.troubled();
        }
        return spell == null ? Optional.empty() : spell.opinion();
    }

    private void judge(Observation observation, boolean wasDown, Supplier<Peers> peers, Site site) {
        long now = observation.frame().time();
        List<Harm> harms = HarmCheck.all(recent, baseline.ofRequests(now), site);
        boolean restarted = noteOutage(observation, wasDown, harms);
        Spell current = spell == null && (restarted || !harms.isEmpty())
                ? new Spell(now, now - lastSpellEnded < RELAPSE_MILLIS)
                : spell;
        if (current != null) {
            current.examine(
                    new Evidence(recent, harms, baseline, peers.get(), outage, current.began),
                    site,
                    observation.remedies());
        }
        lastSpellEnded = current != null && current.opinion().isPresent() ? now : lastSpellEnded;
        spell = current == null || current.over(now) || now < current.began ? null : current;
    }

    void interrupt() {
        recent.interrupt();
    }

    /** Empty when it has not been heard from lately. */
    Optional<Peer> asPeer(long now) {
        WindowStats lately = recent.last(Diagnoser.PEER_SECONDS);
        return now - recent.now() > Math.max(5000, 2000 * recent.latest().seconds()) || !(lately.seconds() > 0)
                ? Optional.empty()
                : Optional.of(new Peer(lately, troubled()));
    }

    boolean troubled() {
        return spell != null && !spell.harmless();
    }

    /** Whether the latest frame could show trouble at all. */
    boolean canJudge() {
        return recent.latest().seconds() > 0
                && Stream.of(Signal.WAITING, Signal.TTFT, Signal.ITL, Signal.TPOT, Signal.E2E)
                        .anyMatch(recent.latest()::has);
    }

    private boolean noteOutage(Observation observation, boolean wasDown, List<Harm> harms) {
        Frame frame = observation.frame();
        long now = frame.time();
        double uptime =
                frame.has(Signal.UPTIME) ? frame.value(Signal.UPTIME) : now / 1000.0 - frame.value(Signal.START_TIME);
        // With no earlier scrape to fall from, a young process that has just begun to answer tells the same story.
        boolean young = observation.lifetime().isPresent() && uptime >= 0 && uptime * 1000 < RestartRule.WARM_UP_MILLIS;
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
            long started = now - Math.max((long) (uptime * 1000), Spell.RESTART_SHOWN_MILLIS);
            outage = Optional.of(new Outage(true, started, started, List.of()));
        }
        if (harms.stream().anyMatch(harm -> harm.kind() == Harm.Kind.STALL)) {
            outage = Optional.of(new Outage(false, now - (long) (recent.stalledFor() * 1000), now, List.of()));
        }
        return false;
    }
}

package dev.kvetch.monitor;

import dev.kvetch.diagnosis.Diagnoser;
import dev.kvetch.kpi.Fleet;
import dev.kvetch.kpi.FleetReader;
import dev.kvetch.model.Event;
import dev.kvetch.model.Focus;
import dev.kvetch.model.Incident;
import dev.kvetch.model.Observation;
import dev.kvetch.model.ProbeFinding;
import dev.kvetch.model.Problem;
import dev.kvetch.model.Replica;
import dev.kvetch.model.Scope;
import dev.kvetch.model.Snapshot;
import dev.kvetch.profile.Profiles;
import dev.kvetch.profile.Site;
import dev.kvetch.source.Scrape;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Scrapes in, snapshots out. Live, recorded and simulated data all pass through it. It reads no clock; one thread. */
public final class Pipeline {
    private static final int MOST_EVENTS = 500;

    private final Fleet fleet;
    private final FleetReader reader;
    private final Diagnoser diagnoser;
    private final Deque<Event> events = new ArrayDeque<>();
    private final List<Consumer<Observation>> listeners = new ArrayList<>();
    private final Map<String, String> remarks = new HashMap<>();
    private Site site;
    private Optional<View> view = Optional.empty();
    private long scrapes;
    private long failedScrapes;

    /** What a console is looking at. */
    public record View(Scope scope, Duration range) {}

    /** @param forCharts whether to keep the past that charts draw */
    public Pipeline(Profiles profiles, Site site, boolean forCharts) {
        this.site = site;
        this.fleet = new Fleet(profiles, site, forCharts);
        this.reader = new FleetReader(fleet);
        this.diagnoser = new Diagnoser(site);
    }

    public void configure(Site newSite, long now) {
        site = newSite;
        fleet.configure(newSite);
        Set<String> watched = fleet.sources();
        diagnoser.configure(newSite, watched::contains, now);
        events.removeIf(event -> !watched.contains(event.source())
                && event.kind() != Event.Kind.XID
                && event.kind() != Event.Kind.THROTTLE);
    }

    public void accept(Scrape scrape) {
        String source = scrape.source();
        List<String> before = fleet.replicasAt(source);
        Fleet.Update update = scrape instanceof Scrape.Body body
                ? fleet.accept(source, scrape.time(), scrape.seconds(), body.text())
                : fleet.fail(
                        source,
                        scrape.time(),
                        scrape.seconds(),
                        ((Scrape.Failure) scrape).problem(),
                        ((Scrape.Failure) scrape).engine());
        scrapes++;
        failedScrapes += update.problem().isPresent() ? 1 : 0;
        update.events().forEach(this::mark);
        Problem problem = update.problem()
                .filter(found -> found.kind() != Problem.Kind.NO_METRICS)
                .orElse(null);
        if (problem != null) {
            before.forEach(name -> diagnoser.failed(
                    name, problem, !fleet.isExporter(source), fleet.allFailing(), scrape.seconds(), scrape.time()));
            return;
        }
        for (Observation observation : update.observations()) {
            listeners.forEach(listener -> listener.accept(observation));
            if (fleet.isBalanced(source, observation.replica())) {
                events.removeIf(event ->
                        event.kind() == Event.Kind.RESTART && event.source().equals(observation.replica()));
                diagnoser.relearn(observation.replica(), scrape.time());
            } else {
                diagnoser.observe(observation);
            }
        }
        before.stream()
                .filter(name -> update.observations().stream()
                        .noneMatch(observation -> observation.replica().equals(name)))
                .forEach(name -> diagnoser.answered(name, scrape.time()));
    }

    public void accept(ProbeFinding finding) {
        diagnoser.probed(finding);
    }

    /** Hears each replica's frames as they are made, on the pipeline's thread. */
    public void listen(Consumer<Observation> listener) {
        listeners.add(listener);
    }

    public void forget(Consumer<Observation> listener) {
        listeners.remove(listener);
    }

    /** Shown among the target's warnings until it is replaced. */
    void remark(String target, Optional<String> warning) {
        warning.ifPresentOrElse(text -> remarks.put(target, text), () -> remarks.remove(target));
    }

    /** Call it once an interval. */
    public void tick(long now) {
        fleet.tick(now);
    }

    public void mark(Event event) {
        events.add(event);
        if (events.size() > MOST_EVENTS) {
            events.removeFirst();
        }
    }

    public void relearn(List<String> replicas, long now) {
        replicas.forEach(replica -> diagnoser.relearn(replica, now));
    }

    public void look(View newView) {
        view = Optional.of(newView);
    }

    public List<Incident> incidents() {
        return diagnoser.incidents();
    }

    /** Every incident, each as it was at its worst. */
    public List<Incident> review() {
        return diagnoser.review();
    }

    public Snapshot snapshot(long now) {
        List<Replica> replicas = reader.replicas(now, diagnoser::health);
        return snapshot(now, replicas, view.map(chosen -> reader.focus(now, chosen.scope(), chosen.range(), replicas)));
    }

    /** A reader of its own keeps the console's trend from being worked out anew. */
    public Snapshot peek(long now, View other) {
        List<Replica> replicas = reader.replicas(now, diagnoser::health);
        return snapshot(
                now, replicas, Optional.of(new FleetReader(fleet).focus(now, other.scope(), other.range(), replicas)));
    }

    /** With totals in place of rates: over the last two scrapes, or the server's whole life when there was one. */
    public Snapshot totals(long now) {
        return snapshot(now, reader.totals(now), Optional.empty());
    }

    private Snapshot snapshot(long now, List<Replica> replicas, Optional<Focus> focus) {
        return new Snapshot(
                now,
                scrapes,
                failedScrapes,
                reader.targets().stream()
                        .map(target -> target.withWarning(Optional.ofNullable(remarks.get(target.name()))))
                        .toList(),
                replicas,
                reader.gpus(now),
                diagnoser.incidents(),
                List.copyOf(events),
                site.slo(),
                focus);
    }
}

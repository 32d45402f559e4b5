package dev.kvetch.runtime.pipeline;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Site;
import dev.kvetch.diagnosis.Diagnoser;
import dev.kvetch.ingest.frames.FleetTracker;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.View;
import dev.kvetch.model.text.Text;
import dev.kvetch.runtime.series.LiveReadings;
import dev.kvetch.runtime.series.RecentFrames;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** Entries in, snapshots out. Live, recorded and simulated data all pass through it. It reads no clock; one thread. */
public final class Pipeline {
    private static final int MOST_EVENTS = 500;

    private final FleetTracker fleet;
    private final RecentFrames frames;
    private final LiveReadings reader;
    private final Diagnoser diagnoser;
    private final Deque<Event> events = new ArrayDeque<>();
    private final List<Subscriber> witnesses = new CopyOnWriteArrayList<>();
    private final Queue<Input.BaselineLoaded> offered = new ConcurrentLinkedQueue<>();
    private final Map<String, List<String>> remarks = new HashMap<>();
    private final Map<String, Long> framedUpTo = new HashMap<>();
    private Site site;
    private Optional<View> view = Optional.empty();
    private long scrapes;
    private long failedScrapes;
    private volatile long latestTime;

    /** @param forCharts whether to keep the recent past that charts draw */
    public Pipeline(Profiles profiles, Site site, boolean forCharts) {
        this.site = site;
        this.fleet = new FleetTracker(profiles, site);
        this.frames = new RecentFrames(fleet, forCharts);
        this.reader = new LiveReadings(fleet, frames);
        this.diagnoser = new Diagnoser(site);
    }

    public void add(Subscriber witness) {
        witnesses.add(witness);
    }

    public void remove(Subscriber witness) {
        witnesses.remove(witness);
    }

    /** From any thread. It enters before the next entry, so that a recording holds it at the moment it took effect. */
    public void offer(Input.BaselineLoaded recalled) {
        offered.add(recalled);
    }

    public void accept(Input entry) {
        for (Input.BaselineLoaded recalled; (recalled = offered.poll()) != null; ) {
            enter(new Input.BaselineLoaded(entry.time(), recalled.memory()));
        }
        enter(entry);
    }

    /** Shown among the target's warnings until it is replaced. */
    public void remark(String target, List<String> warnings) {
        remarks.put(target, warnings);
    }

    /** For one who enters faster than real time. Called from any thread, and without any lock, since it may wait for a disk. */
    public void letWitnessesCatchUp() {
        witnesses.forEach(Subscriber::catchUp);
    }

    /** Call it once an interval. */
    public void tick(long now) {
        fleet.tick(now);
        frames.tick(now);
    }

    public void look(View newView) {
        view = Optional.of(newView);
    }

    public long latestTime() {
        return latestTime;
    }

    public List<Incident> incidents() {
        return diagnoser.incidents();
    }

    /** Every incident, each as it was at its worst. */
    public List<Incident> review() {
        return diagnoser.review();
    }

    /** From now on no closed incident is dropped, for one who wants them all at the end. */
    public void keepAllIncidents() {
        diagnoser.keepAllIncidents();
    }

    public Snapshot snapshot(long now) {
        List<ReplicaStatus> replicas = reader.replicas(now, diagnoser::health);
        return snapshot(now, replicas, view.map(chosen -> reader.focus(now, chosen, replicas)));
    }

    /** With totals in place of rates: over the last two scrapes, or the server's whole life when there was one. */
    public Snapshot totals(long now) {
        return snapshot(now, reader.totals(now), Optional.empty());
    }

    private void enter(Input entry) {
        latestTime = entry.time();
        witnesses.forEach(witness -> witness.entered(entry));
        if (entry instanceof Scrape scrape) {
            scraped(scrape);
        } else if (entry instanceof Input.StoredFrame framed) {
            framed(framed.observation());
        } else if (entry instanceof Input.SiteChanged terms) {
            configure(terms.site(), terms.time());
        } else if (entry instanceof Input.BaselineLoaded recalled) {
            diagnoser.recall(recalled.memory());
        } else if (entry instanceof Input.Probed probed) {
            diagnoser.probed(probed.run().finding());
        } else if (entry instanceof Input.Marked marked) {
            mark(marked.event());
        } else if (entry instanceof Input.SourceChanged seam) {
            seam(seam);
        } else if (entry instanceof Input.Discovered found) {
            found(found);
        } else {
            framedUpTo.clear();
            fleet.interrupt();
            diagnoser.interrupt();
        }
        witnesses.forEach(witness -> witness.judged(entry.time(), diagnoser::incidents, diagnoser::review));
    }

    private void configure(Site newSite, long now) {
        Set<String> before = fleet.sources();
        site = newSite;
        if (fleet.targets().stream()
                .allMatch(target -> newSite.target(target.name).isEmpty())) {
            frames.forgetTotals();
        }
        fleet.configure(newSite);
        Set<String> watched = fleet.sources();
        Predicate<String> kept = source -> watched.contains(source) || !before.contains(source);
        diagnoser.configure(newSite, kept, now);
        events.removeIf(event -> !kept.test(event.source()));
    }

    private void scraped(Scrape scrape) {
        String source = scrape.source();
        List<String> before = fleet.replicasAt(source);
        FleetTracker.Update update = scrape instanceof Scrape.Body body
                ? fleet.accept(source, scrape.time(), scrape.seconds(), body.text())
                : fleet.fail(
                        source,
                        scrape.time(),
                        scrape.seconds(),
                        ((Scrape.Failure) scrape).problem(),
                        ((Scrape.Failure) scrape).engine());
        scrapes++;
        failedScrapes += update.problem().isPresent() ? 1 : 0;
        if (update.problem().isEmpty()) {
            frames.scraped(source);
        }
        update.events().forEach(this::mark);
        Problem problem = update.problem()
                .filter(found -> found.kind() != Problem.Kind.NO_METRICS)
                .orElse(null);
        if (problem != null) {
            boolean allFailing = fleet.allFailing();
            before.forEach(name -> diagnoser.failed(
                    name, problem, !fleet.isExporter(source), allFailing, scrape.seconds(), scrape.time()));
            return;
        }
        update.gpus().forEach(gpu -> witnesses.forEach(witness -> witness.observed(gpu)));
        for (Observation observation : update.observations()) {
            // Where a recording goes over from frames to scrapes, the first scrape only sets the counters' start.
            if (observation.frame().time() <= framedUpTo.getOrDefault(observation.replica(), Long.MIN_VALUE)) {
                continue;
            }
            witnesses.forEach(witness -> witness.observed(observation));
            if (fleet.isBalanced(source, observation.replica())) {
                events.removeIf(event ->
                        event.kind() == Event.Kind.RESTART && event.source().equals(observation.replica()));
                diagnoser.relearn(observation.replica(), scrape.time());
            } else {
                diagnoser.observe(observation);
            }
        }
        for (String name : before) {
            if (update.observations().stream()
                    .noneMatch(observation -> observation.replica().equals(name))) {
                diagnoser.answered(name, scrape.time());
            }
        }
    }

    private void seam(Input.SourceChanged seam) {
        if (seam.afresh()) {
            fleet.replicasAt(seam.source()).forEach(replica -> diagnoser.answered(replica, seam.time()));
        }
        fleet.seam(seam.source(), seam.afresh());
    }

    private void found(Input.Discovered found) {
        fleet.found(found.source(), found.finder(), found.count());
        diagnoser.answered(found.source(), found.time());
        if (found.count() == 0 && !found.left().isEmpty()) {
            diagnoser.allLeft(found.source(), found.time());
        }
        Map.of(Event.Kind.JOINED, found.joined(), Event.Kind.LEFT, found.left()).forEach((kind, names) -> {
            if (!names.isEmpty()) {
                mark(new Event(
                        found.time(),
                        found.source(),
                        kind,
                        Text.line(String.join(", ", names), 200) + (kind == Event.Kind.JOINED ? " joined" : " left")));
            }
        });
        if (found.joined().size() + found.left().size() > 0) {
            diagnoser.rosterChanged(
                    found.source(), found.joined().size(), found.left().size(), found.time());
        }
    }

    private void framed(Observation observation) {
        scrapes++;
        framedUpTo.put(observation.replica(), observation.frame().time());
        fleet.answered(observation.subject().target());
        witnesses.forEach(witness -> witness.observed(observation));
        if (observation.subject().device().isEmpty() && !observation.subject().summaryOnly()) {
            diagnoser.observe(observation);
        }
    }

    private void mark(Event event) {
        if (event.kind() == Event.Kind.ACCEPTED) {
            diagnoser.relearn(event.source(), event.time());
        }
        witnesses.forEach(witness -> witness.happened(event));
        events.add(event);
        if (events.size() > MOST_EVENTS) {
            events.removeFirst();
        }
    }

    private Snapshot snapshot(long now, List<ReplicaStatus> replicas, Optional<Focus> focus) {
        return new Snapshot(
                now,
                scrapes,
                failedScrapes,
                reader.targets().stream()
                        .map(target -> target.withWarnings(remarks.getOrDefault(target.name(), List.of())))
                        .toList(),
                replicas,
                reader.gpus(now),
                diagnoser.incidents(),
                List.copyOf(events),
                site.slo(),
                focus,
                witnesses.stream()
                        .flatMap(witness -> witness.warnings().stream())
                        .toList());
    }
}

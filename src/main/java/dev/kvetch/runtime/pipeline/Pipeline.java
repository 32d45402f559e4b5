package dev.kvetch.runtime.pipeline;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Site;
import dev.kvetch.diagnosis.Diagnoser;
import dev.kvetch.ingest.deployment.ChangeFinder;
import dev.kvetch.ingest.frames.FleetTracker;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.incident.Alert;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Response;
import dev.kvetch.model.incident.SavedAlerts;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.View;
import dev.kvetch.model.text.Text;
import dev.kvetch.runtime.alert.Alerts;
import dev.kvetch.runtime.alert.Responses;
import dev.kvetch.runtime.series.LiveReadings;
import dev.kvetch.runtime.series.RecentFrames;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Inputs in, events and snapshots out. Live, recorded and simulated data all pass through it. It reads no clock, and belongs to one thread. */
public final class Pipeline {
    private static final int MOST_EVENTS = 500;
    private static final double LONGEST_JUDGED_SECONDS = 300;
    private static final long JUDGED_EVERY_MILLIS = 500;

    private final FleetTracker fleet;
    private final RecentFrames frames;
    private final LiveReadings reader;
    private final Diagnoser diagnoser;
    private final Deque<Event> events = new ArrayDeque<>();
    private final ChangeFinder changes = new ChangeFinder();
    private final Alerts alerts = new Alerts();
    private final Responses responses = new Responses();
    private final List<Consumer<PipelineEvent>> listeners = new ArrayList<>();

    private final Map<String, List<String>> remarks = new HashMap<>();
    private final Map<String, Long> framedUpTo = new HashMap<>();
    private Site site;

    private long scrapes;
    private long failedScrapes;
    private long latestTime;
    private long lastJudged;
    private long alertedAt;
    private boolean thinned;

    /** @param forCharts whether to keep the recent past that charts draw */
    public Pipeline(Profiles profiles, Site site, boolean forCharts) {
        this.site = site;
        this.fleet = new FleetTracker(profiles, site);
        this.frames = new RecentFrames(fleet, forCharts);
        this.reader = new LiveReadings(fleet, frames);
        changes.configure(site);
        this.diagnoser = new Diagnoser(site);
    }

    /** The listener is called on the pipeline's thread. A runner's only queues the event. */
    public void listen(Consumer<PipelineEvent> listener) {
        listeners.add(listener);
    }

    /** For a past of which most scrapes are left out. Their counts are still made up, and nothing is judged from so long a frame. */
    public void expectStep(Duration every) {
        thinned = !every.isZero();
        fleet.expectStep(every);
    }

    /** Goes on from where an earlier run stopped. Call it before any input. */
    public void resume(SavedAlerts saved, long now) {
        diagnoser.carry(saved.open(), saved.time(), now);
        alerts.resume(saved);
    }

    public void accept(Input input) {
        // A note can be about any moment of the past.
        latestTime = input instanceof Input.Marked ? Math.max(latestTime, input.time()) : input.time();
        emit(new PipelineEvent.Entered(input));
        if (input instanceof Scrape scrape) {
            scraped(scrape);
        } else if (input instanceof Input.StoredFrame framed) {
            framed(framed.observation());
        } else if (input instanceof Input.SiteChanged changed) {
            configure(changed.site(), changed.time());
        } else if (input instanceof Input.BaselineLoaded loaded) {
            diagnoser.recall(loaded.baseline());
        } else if (input instanceof Input.Probing probing) {
            diagnoser.probing(probing.replica(), probing.atOnce(), probing.time());
        } else if (input instanceof Input.Probed probed) {
            diagnoser.probed(probed.run().finding());
        } else if (input instanceof Input.Marked marked) {
            mark(marked.event());
        } else if (input instanceof Input.Responded responded) {
            respond(responded);
        } else if (input instanceof Input.SourceChanged sourceChanged) {
            sourceChanged(sourceChanged);
        } else if (input instanceof Input.Discovered found) {
            found(found);
        } else {
            framedUpTo.clear();
            fleet.interrupt();
            diagnoser.interrupt();
        }
        if (Math.abs(latestTime - lastJudged) >= JUDGED_EVERY_MILLIS) {
            reportIncidents();
        }
    }

    /** Shown among the target's warnings until it is replaced. */
    public void remark(String target, List<String> warnings) {
        remarks.put(target, warnings);
    }

    /** Call it once an interval. */
    public void tick(long now) {
        fleet.tick(now);
        frames.tick(now);
    }

    public long latestTime() {
        return latestTime;
    }

    public List<Incident> incidents() {
        return responses.on(diagnoser.incidents());
    }

    /** Every incident, each as it was at its worst. */
    public List<Incident> review() {
        return responses.on(diagnoser.review());
    }

    /** From now on no closed incident is dropped, for a caller that wants them all at the end. */
    public void keepAllIncidents() {
        diagnoser.keepAllIncidents();
    }

    /** Raises the alerts that are due. The past raises none, so it is called only once the present has been reached. */
    public void raiseAlerts(long now) {
        alertedAt = now;
        List<Incident> incidents = incidents();
        List<Incident> open = incidents.stream().filter(Incident::open).toList();
        List<Alert> due = alerts.raise(incidents, fleet::modelsBySource, now);
        List<Incident> atWorst =
                open.isEmpty() ? open : review().stream().filter(Incident::open).toList();
        emit(new PipelineEvent.Alerted(site, due, open, alerts.saved(atWorst, now)));
    }

    public Alerts alerts() {
        return alerts;
    }

    /** Tells the listeners how the incidents stand now, as at the very end. */
    public void reportIncidents() {
        lastJudged = latestTime;
        if (!listeners.isEmpty()) {
            emit(new PipelineEvent.Judged(latestTime, incidents(), review()));
        }
    }

    public Snapshot snapshot(long now) {
        return snapshot(now, reader.replicas(now, diagnoser::health));
    }

    /** With the figures and charts of one view. */
    public Snapshot snapshot(long now, View view) {
        return focused(snapshot(now), view);
    }

    /** @param present a snapshot that has just been made, which the clients of several views can share */
    public Snapshot focused(Snapshot present, View view) {
        return present.with(
                present.incidents(), present.events(), reader.focus(present.time(), view, present.replicas()));
    }

    /** With totals in place of rates: over the last two scrapes, or the server's whole life when there was one. */
    public Snapshot totals(long now) {
        return snapshot(now, reader.totals(now));
    }

    private void configure(Site newSite, long now) {
        Set<String> before = fleet.sources();
        site = newSite;
        if (fleet.targets().stream()
                .allMatch(target -> newSite.target(target.name).isEmpty())) {
            frames.forgetTotals();
        }
        fleet.configure(newSite);
        changes.configure(newSite);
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
        if (update.leftOut() && !fleet.currentAt(source).isEmpty()) {
            return;
        }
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
        update.gpus().forEach(gpu -> emit(new PipelineEvent.Observed(gpu)));
        update.gpus().forEach(diagnoser::observeGpu);
        for (Observation observation : update.observations()) {
            // Where a recording goes over from frames to scrapes, the first scrape only sets the counters' start.
            if (observation.frame().time() <= framedUpTo.getOrDefault(observation.replica(), Long.MIN_VALUE)) {
                continue;
            }
            emit(new PipelineEvent.Observed(observation));
            changes.observe(observation).forEach(this::mark);
            if (fleet.isBalanced(source, observation.replica())) {
                events.removeIf(event ->
                        event.kind() == Event.Kind.RESTART && event.source().equals(observation.replica()));
                diagnoser.relearn(observation.replica(), scrape.time());
            } else if (thinned && observation.frame().seconds() > LONGEST_JUDGED_SECONDS) {
                diagnoser.relearn(observation.replica(), scrape.time());
            } else {
                diagnoser.observe(observation);
            }
        }
        for (String name : before) {
            if (update.observations().stream()
                    .noneMatch(observation -> observation.replica().equals(name))) {
                fleet.whyLost(source, name)
                        .ifPresentOrElse(
                                lost -> diagnoser.failed(name, lost, true, false, scrape.seconds(), scrape.time()),
                                () -> diagnoser.answered(name, scrape.time()));
            }
        }
    }

    private void sourceChanged(Input.SourceChanged sourceChanged) {
        if (sourceChanged.forgetPast()) {
            fleet.replicasAt(sourceChanged.source())
                    .forEach(replica -> diagnoser.answered(replica, sourceChanged.time()));
        }
        fleet.sourceChanged(sourceChanged.source(), sourceChanged.forgetPast());
    }

    private void found(Input.Discovered found) {
        fleet.found(found.source(), found.method(), found.count());
        changes.discovered(found);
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
                                Text.line(String.join(", ", names), 200)
                                        + (kind == Event.Kind.JOINED ? " joined" : " left"))
                        .concerning(names));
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
        emit(new PipelineEvent.Observed(observation));
        if (observation.subject().device().isPresent()) {
            diagnoser.observeGpu(observation);
        } else if (!observation.subject().summaryOnly()) {
            diagnoser.observe(observation);
        }
    }

    /** In a replay the incident may have another id, or be none. What was said is then kept as a note. */
    private void respond(Input.Responded responded) {
        List<Incident> all = incidents();
        Response response = responded.response();
        all.stream()
                .filter(incident -> incident.key().equals(responded.incident()))
                .findFirst()
                .or(() -> all.stream()
                        .filter(incident -> incident.affected().contains(responded.source()))
                        .max(Comparator.comparing(Incident::open).thenComparingLong(Incident::opened)))
                .ifPresentOrElse(
                        incident -> responses.add(incident, response),
                        () -> mark(new Event(response.at(), responded.source(), Event.Kind.NOTE, response.describe())));
        reportIncidents();
    }

    private void mark(Event event) {
        if (event.kind() == Event.Kind.ACCEPTED) {
            diagnoser.relearn(event.source(), event.time());
        }
        diagnoser.happened(event);
        emit(new PipelineEvent.Marked(event));
        events.add(event);
        if (events.size() > MOST_EVENTS) {
            events.removeFirst();
        }
    }

    private Snapshot snapshot(long now, List<ReplicaStatus> replicas) {
        return new Snapshot(
                now,
                scrapes,
                failedScrapes,
                reader.targets().stream()
                        .map(target -> target.withWarnings(remarks.getOrDefault(target.name(), List.of())))
                        .toList(),
                replicas,
                reader.gpus(now),
                incidents(), // A command comes between two rounds, and its silence is in force from then on.
                alerts.state(Math.max(now, alertedAt)),
                List.copyOf(events),
                site.slo(),
                diagnoser.pools(now),
                Optional.empty(),
                List.of());
    }

    private void emit(PipelineEvent event) {
        for (Consumer<PipelineEvent> listener : listeners) {
            listener.accept(event);
        }
    }
}

package dev.kvetch.runtime.run;

import dev.kvetch.ingest.input.Input;
import dev.kvetch.model.cause.Wording;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.runtime.pipeline.Subscriber;
import dev.kvetch.runtime.query.SiteHistory;
import dev.kvetch.storage.history.History;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Writes what a pipeline sees into history, and brings each replica's healthy past back to it. */
public final class HistoryWriter implements Subscriber {
    private static final long GPU_HEARTBEAT_MILLIS = 10_000;
    private static final long MOST_BETWEEN_STATES = 300_000;

    private record Noted(long time, int verdicts, int probes, int sources) {}

    private final SiteHistory archive;
    private final History history;
    private final Wording wording;
    private final Consumer<Observation> onFirstContact;
    private final Map<String, String> targets = new HashMap<>();
    private final Map<String, Long> gpusNoted = new HashMap<>();
    private final Map<Integer, Noted> open = new HashMap<>();
    private int lastClosed;
    private long lastJudged;

    public HistoryWriter(SiteHistory archive, History history, Wording wording, Consumer<Observation> onFirstContact) {
        this.wording = wording;
        this.archive = archive;
        this.history = history;
        this.onFirstContact = onFirstContact;
    }

    @Override
    public void entered(Input entry) {
        if (entry instanceof Input.SiteChanged terms) {
            archive.adopt(terms.site());
        } else if (entry instanceof Input.Probed probed) {
            history.add(origin(probed.run().finding().subject()), probed.run());
        }
    }

    @Override
    public void observed(Observation observation) {
        Subject subject = observation.subject();
        Frame frame = observation.frame();
        if (!subject.name().equals(subject.target())) {
            targets.put(subject.name(), subject.target());
        }
        // An exporter serves the same values for many scrapes.
        if (subject.device().isPresent()) {
            if (frame.value(Signal.GPU_AGE) != 0
                    && Math.abs(frame.time() - gpusNoted.getOrDefault(subject.name(), 0L)) < GPU_HEARTBEAT_MILLIS) {
                return;
            }
            gpusNoted.put(subject.name(), frame.time());
        }
        history.add(archive.origin(subject.target()), observation);
        if (observation.lifetime().isPresent() && !subject.summaryOnly()) {
            onFirstContact.accept(observation);
        }
    }

    @Override
    public void happened(Event event) {
        history.add(origin(event.source()), event);
    }

    @Override
    public void judged(long time, Supplier<List<Incident>> now, Supplier<List<Incident>> atWorst) {
        if (Math.abs(time - lastJudged) >= 500) {
            note(time, now, atWorst);
        }
    }

    @Override
    public void catchUp() {
        history.keepUp();
    }

    @Override
    public List<String> warnings() {
        return history.warnings();
    }

    public void note(long time, Supplier<List<Incident>> now, Supplier<List<Incident>> atWorst) {
        lastJudged = time;
        int newest = lastClosed;
        for (Incident incident : now.get()) {
            String origin = incident.open() || incident.id() > lastClosed || open.containsKey(incident.id())
                    ? origin(incident.rolloutOf().orElse(incident.sources().get(0)))
                    : null;
            newest = Math.max(newest, incident.id());
            if (origin == null) {
                continue;
            }
            if (!incident.open()) {
                open.remove(incident.id());
                history.add(origin, time, incident, Optional.empty(), wording);
            } else if (isDue(incident, time)) {
                open.put(
                        incident.id(),
                        new Noted(
                                time,
                                incident.verdicts().size(),
                                incident.probes().size(),
                                incident.sources().size()));
                history.add(
                        origin,
                        time,
                        atWorst.get().stream()
                                .filter(same -> same.id() == incident.id())
                                .findFirst()
                                .orElse(incident),
                        Optional.of(incident),
                        wording);
            } else {
                history.stillOpen(incident, time);
            }
        }
        lastClosed = newest;
    }

    /** Its wording is kept at each change, and ever less often while nothing changes. A replay has room for more. */
    private boolean isDue(Incident incident, long time) {
        Noted noted = open.get(incident.id());
        long steady =
                time - incident.verdicts().get(incident.verdicts().size() - 1).at();
        return noted == null
                || !noted.equals(new Noted(
                        noted.time(),
                        incident.verdicts().size(),
                        incident.probes().size(),
                        incident.sources().size()))
                || Math.abs(time - noted.time())
                        >= Math.min(MOST_BETWEEN_STATES, Math.max(archive.isScratch() ? 1900 : 9900, steady / 20));
    }

    private String origin(String source) {
        return archive.origin(targets.getOrDefault(source, source));
    }
}

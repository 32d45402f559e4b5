package dev.kvetch.runtime.run;

import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.cause.Wording;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.SavedBaseline;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.runtime.feed.Subscriber;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.runtime.pipeline.PipelineEvent;
import dev.kvetch.runtime.query.BaselineLoader;
import dev.kvetch.runtime.query.SiteHistory;
import dev.kvetch.storage.history.History;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;

/** Writes what a pipeline sees into history, and loads each replica's baseline from it. */
public final class HistoryWriter implements Subscriber {
    private static final long GPU_HEARTBEAT_MILLIS = 10_000;
    private static final long MOST_BETWEEN_STATES = 300_000;

    private record Noted(long time, int verdicts, int probes, int sources, int responses, boolean unconfirmed) {
        static Noted of(Incident incident, long time) {
            return new Noted(
                    time,
                    incident.verdicts().size(),
                    incident.probes().size(),
                    incident.sources().size(),
                    incident.details().responses().size(),
                    incident.isUnconfirmed());
        }
    }

    private final SiteHistory history;
    private final History database;
    private final Wording wording;
    private final Worker loader;
    private final Consumer<SavedBaseline> onBaseline;
    private final BlockingQueue<Observation> firstFrames = new LinkedBlockingQueue<>();
    private final Map<String, String> targets = new HashMap<>();
    private final Map<String, Long> gpusNoted = new HashMap<>();
    private final Map<Integer, Noted> open = new HashMap<>();
    /** The ids of the incidents that have just had a response, which one that is closed can have too. */
    private final Set<String> responded = new HashSet<>();

    private int lastClosed;

    /** @param onBaseline is called on the loader's thread */
    public HistoryWriter(SiteHistory history, Wording wording, Worker loader, Consumer<SavedBaseline> onBaseline) {
        this.history = history;
        this.database = history.database;
        this.wording = wording;
        this.loader = loader;
        this.onBaseline = onBaseline;
    }

    @Override
    public boolean wants(PipelineEvent event) {
        return !(event instanceof PipelineEvent.Alerted)
                && !(event instanceof PipelineEvent.Entered entered && entered.input() instanceof Scrape);
    }

    @Override
    public void accept(PipelineEvent event) {
        if (event instanceof PipelineEvent.Observed observed) {
            observed(observed.observation());
        } else if (event instanceof PipelineEvent.Marked marked) {
            database.add(origin(marked.event().source()), marked.event());
        } else if (event instanceof PipelineEvent.Judged judged) {
            history.advanceTo(judged.time());
            note(judged.time(), judged.incidents(), judged.atWorst());
        } else if (event instanceof PipelineEvent.Entered entered) {
            entered(entered.input());
        }
    }

    @Override
    public void afterBatch() {
        database.keepUp();
        if (!firstFrames.isEmpty()) {
            loader.execute(this::loadBaselines);
        }
    }

    @Override
    public boolean stores() {
        return true;
    }

    @Override
    public String name() {
        return "The history";
    }

    @Override
    public void finish() {
        firstFrames.clear();
        loader.stop(Duration.ZERO);
    }

    /** For all that wait at once, since a fleet's replicas share most of the work. */
    private void loadBaselines() {
        List<Observation> firsts = new ArrayList<>();
        firstFrames.drainTo(firsts);
        if (!firsts.isEmpty()) {
            BaselineLoader.before(firsts, history).forEach(onBaseline);
        }
    }

    private void entered(Input input) {
        if (input instanceof Input.SiteChanged changed) {
            history.adopt(changed.site());
        } else if (input instanceof Input.Responded response) {
            responded.add(response.incident());
        } else if (input instanceof Input.Probed probed) {
            database.add(origin(probed.run().finding().subject()), probed.run());
        }
    }

    private void observed(Observation observation) {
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
        database.add(history.origin(subject.target()), observation);
        if (observation.lifetime().isPresent() && !subject.summaryOnly() && !history.isScratch()) {
            firstFrames.add(observation);
        }
    }

    @Override
    public List<String> warnings() {
        return history.warnings();
    }

    private void note(long time, List<Incident> now, List<Incident> atWorst) {

        int newest = lastClosed;
        for (Incident incident : now) {
            String origin = incident.open()
                            || incident.id() > lastClosed
                            || open.containsKey(incident.id())
                            || responded.contains(incident.key())
                    ? origin(incident.rolloutOf().orElse(incident.sources().get(0)))
                    : null;
            newest = Math.max(newest, incident.id());
            if (origin == null) {
                continue;
            }
            if (!incident.open()) {
                open.remove(incident.id());
                database.add(origin, time, incident, Optional.empty(), wording);
            } else if (isDue(incident, time)) {
                open.put(incident.id(), Noted.of(incident, time));
                database.add(
                        origin,
                        time,
                        atWorst.stream()
                                .filter(same -> same.id() == incident.id())
                                .findFirst()
                                .orElse(incident),
                        Optional.of(incident),
                        wording);
            } else {
                database.stillOpen(incident, time);
            }
        }
        lastClosed = newest;
        responded.clear();
    }

    /** Its wording is kept at each change, and ever less often while nothing changes. A replay keeps it more often. */
    private boolean isDue(Incident incident, long time) {
        Noted noted = open.get(incident.id());
        long steady =
                time - incident.verdicts().get(incident.verdicts().size() - 1).at();
        return noted == null
                || !noted.equals(Noted.of(incident, noted.time()))
                || Math.abs(time - noted.time())
                        >= Math.min(MOST_BETWEEN_STATES, Math.max(history.isScratch() ? 1900 : 9900, steady / 20));
    }

    private String origin(String source) {
        return history.origin(targets.getOrDefault(source, source));
    }

    /** Stores all that the pipeline sees on the caller's own thread, so that nothing is dropped. It loads no baseline. */
    public static void follow(Pipeline pipeline, SiteHistory history, Wording wording) {
        HistoryWriter writer =
                new HistoryWriter(history, wording, new ThreadWorker("kvetch-baselines"), baseline -> {});
        pipeline.listen(event -> {
            writer.accept(event);
            history.database.keepUp();
        });
    }
}

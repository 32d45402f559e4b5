package dev.kvetch.runtime.run;

import dev.kvetch.capacity.sweep.EngineFrames;
import dev.kvetch.capacity.sweep.Sweep;
import dev.kvetch.config.site.SweepPlan;
import dev.kvetch.diagnosis.triage.BottleneckJudge;
import dev.kvetch.diagnosis.triage.SweepJudge;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Response;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.Pairing;
import dev.kvetch.model.result.ProbeFinding;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.result.SweepProgress;
import dev.kvetch.probe.Prober;
import dev.kvetch.runtime.feed.Command;
import dev.kvetch.runtime.feed.Feed;
import dev.kvetch.runtime.feed.Subscriber;
import dev.kvetch.runtime.pipeline.PipelineEvent;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Runs a sweep beside a feed, which gives it the engines' own figures and is told that the load is intended. */
final class SweepJob implements Subscriber {
    private final Feed feed;
    private final Set<String> expected;
    private final Predicate<String> underLoad;
    private final EngineFrames frames;
    private final Sweep sweep;
    private final Map<Integer, Severity> acknowledged = new HashMap<>();

    SweepJob(
            SweepPlan plan,
            Feed feed,
            Optional<Set<String>> engines,
            Consumer<SweepProgress> onProgress,
            Supplier<Prober> probers) {
        this.feed = feed;
        this.expected = engines.orElse(Set.of());
        this.underLoad = replica -> engines.isEmpty() || expected.contains(replica);
        this.frames = new EngineFrames(underLoad, feed.now() - System.currentTimeMillis());
        this.sweep = new Sweep(
                probers,
                plan,
                frames,
                new Sweep.Judge(SweepJudge::judge, BottleneckJudge::isAtBatchCap, BottleneckJudge::isOutOfCache),
                onProgress);
    }

    Capacity run(SetupReader setup) throws IOException, InterruptedException {
        Feed.Subscription subscription = feed.events(this);
        send(new Command.ExpectLoad(expected));
        try {
            return sweep.run(() -> setup.read(feed, underLoad));
        } finally {
            var unused = subscription.cancel();
            send(new Command.ExpectLoad(Set.of()));
        }
    }

    void stop() {
        sweep.stop();
    }

    @Override
    public boolean wants(PipelineEvent event) {
        return !(event instanceof PipelineEvent.Entered entered && entered.input() instanceof Scrape.Body);
    }

    @Override
    public void accept(PipelineEvent event) {
        if (event instanceof PipelineEvent.Observed observed) {
            frames.observed(observed.observation());
        } else if (event instanceof PipelineEvent.Entered entered
                && entered.input() instanceof Scrape.Failure failure) {
            frames.scrapeFailed(failure.source(), failure.time(), failure.seconds());
        } else if (event instanceof PipelineEvent.Judged judged) {
            judged.incidents().stream()
                    .filter(incident -> incident.open()
                            && expected.containsAll(incident.sources())
                            && incident.cause() != Cause.UNREACHABLE)
                    .forEach(this::explain);
        }
    }

    /** An incident that the sweep brings about says so, and needs nobody's attention. */
    private void explain(Incident incident) {
        if (acknowledged.put(incident.id(), incident.severity()) != incident.severity()) {
            send(new Command.Respond(incident.key(), Response.Kind.ACKNOWLEDGED, "a capacity sweep", ""));
            send(new Command.AddProbe(new ProbeRun(
                    new ProbeFinding(
                            feed.now(),
                            Pairing.NONE,
                            incident.sources(),
                            ProbeFinding.Outcome.INCONCLUSIVE,
                            "a capacity sweep from Kvetch is sending load to it",
                            "",
                            Double.NaN),
                    List.of())));
        }
    }

    private void send(Command command) {
        var unused = feed.send(command);
    }
}

package dev.kvetch.runtime.run;

import dev.kvetch.config.site.ProbePlan;
import dev.kvetch.diagnosis.triage.ProbeJudge;
import dev.kvetch.diagnosis.triage.TimeOuts;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.probe.Experiment;
import dev.kvetch.runtime.feed.Command;
import dev.kvetch.runtime.feed.Feed;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** Runs probes beside a feed, which is told of their load and knows what a server was doing when one timed out. */
record ProbeJob(ProbePlan plan, Feed feed, Experiment experiment) {
    private static final long SNAPSHOT_SECONDS = 2;

    ProbeRun run() throws InterruptedException {
        List<ProbeRun.Side> sides;
        announce(plan.mostAtOnce());
        try {
            sides = experiment.run();
        } finally {
            announce(0);
        }
        List<ProbeRun.Side> explained = sides.stream().anyMatch(side -> side.failed() > 0) ? explained(sides) : sides;
        return ProbeJudge.judge(System.currentTimeMillis(), plan.pairing(), explained);
    }

    void stop() {
        experiment.stop();
    }

    /** One request at a time is no load, and must not put off the news of a real one. */
    private void announce(int atOnce) {
        if (plan.mostAtOnce() > 1) {
            Stream.concat(Stream.of(plan.subject()), plan.other().stream()).forEach(target -> {
                var unused = feed.send(new Command.Probing(target.name(), atOnce));
            });
        }
    }

    private List<ProbeRun.Side> explained(List<ProbeRun.Side> sides) throws InterruptedException {
        try {
            Snapshot now = feed.snapshot().get(SNAPSHOT_SECONDS, TimeUnit.SECONDS);
            return sides.stream()
                    .map(side -> now.replica(side.target())
                            .map(replica -> TimeOuts.explained(side, replica.readings()))
                            .orElse(side))
                    .toList();
        } catch (ExecutionException | TimeoutException closed) {
            return sides;
        }
    }
}

package dev.kvetch.runtime.run;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Site;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.cause.Wording;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.TargetStatus;
import dev.kvetch.model.text.Text;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.runtime.pipeline.PipelineEvent;
import dev.kvetch.runtime.query.SiteHistory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.UnaryOperator;

/**
 * A recording that has been run through a pipeline, and can now be looked at like any history.
 *
 * @param warnings about what had to be left out
 */
public record Replay(SiteHistory archive, Span span, List<Incident> incidents, List<String> warnings)
        implements AutoCloseable {
    /**
     * @param overrides changes the settings that the recording holds
     * @throws IOException with a message for the user
     */
    public static Replay open(ReplaySource past, Profiles profiles, UnaryOperator<Site> overrides, Wording wording)
            throws IOException {
        Site site = overrides.apply(Site.of(List.of(), profiles));
        Pipeline pipeline = new Pipeline(profiles, site, false);
        SiteHistory archive = SiteHistory.ofRecording(site);
        HistoryWriter.follow(pipeline, archive, wording);
        pipeline.listen(event -> {
            if (event instanceof PipelineEvent.Entered entered
                    && entered.input() instanceof Input.SiteChanged changed) {
                archive.markSimulated(changed.simulated());
            }
        });
        try {
            Run run = run(past, pipeline, overrides);
            pipeline.reportIncidents();
            archive.omitted(run.warnings().stream().map(past::withoutFolder).toList());
            archive.begins();
            if (!archive.warnings().isEmpty()) {
                throw new IOException(
                        "there is no room to unpack " + past.name() + " in the folder for temporary files");
            }
            return new Replay(archive, run.span(), archive.incidents(run.span(), 1000), run.warnings());
        } catch (IOException | RuntimeException failure) {
            archive.close();
            throw failure;
        }
    }

    /** @param count the scrapes and frames */
    public record Run(Span span, long count, List<String> warnings) {}

    /** Feeds a recording to a pipeline at full speed, and keeps none of it. */
    public static Run run(ReplaySource past, Pipeline pipeline, UnaryOperator<Site> overrides) throws IOException {
        LongSummaryStatistics times = new LongSummaryStatistics();
        List<String> warnings = new ArrayList<>(past.read(entry -> {
            if (entry instanceof Scrape || entry instanceof Input.StoredFrame) {
                times.accept(entry.time());
            }
            pipeline.accept(
                    entry instanceof Input.SiteChanged changed
                            ? new Input.SiteChanged(
                                    changed.time(), overrides.apply(changed.site()), changed.simulated())
                            : entry);
        }));
        Snapshot end = pipeline.snapshot(times.getMax());
        for (TargetStatus target : end.targets()) {
            target.problem()
                    .filter(problem -> problem.kind() == Problem.Kind.NO_METRICS
                            && problem.reason() != Problem.Reason.ANSWERS_AGAIN)
                    .ifPresent(problem -> warnings.add(target.name() + " could not be judged: " + problem.message()));
            if (target.malformedLines() > 0) {
                warnings.add(target.name() + ": skipped " + Text.count(target.malformedLines(), "malformed line"));
            }
        }
        end.replicas()
                .forEach(replica ->
                        replica.warnings().forEach(warning -> warnings.add(replica.name() + ": " + warning)));
        return new Run(new Span(times.getMin() - 1, times.getMax()), times.getCount(), List.copyOf(warnings));
    }

    @Override
    public void close() {
        archive.close();
    }
}

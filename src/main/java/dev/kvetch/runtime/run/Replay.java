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
public record Replay(SiteHistory history, Span span, List<Incident> incidents, List<String> warnings)
        implements AutoCloseable {
    /**
     * @param overrides changes the settings that the recording holds
     * @throws IOException with a message for the user
     */
    public static Replay open(ReplaySource source, Profiles profiles, UnaryOperator<Site> overrides, Wording wording)
            throws IOException {
        Site site = overrides.apply(Site.of(List.of(), profiles));
        Pipeline pipeline = new Pipeline(profiles, site, false);
        SiteHistory history = SiteHistory.ofRecording(site);
        HistoryWriter.follow(pipeline, history, wording);
        pipeline.expectStep(source.step());
        history.thinnedTo(source.step());
        pipeline.listen(event -> {
            if (event instanceof PipelineEvent.Entered entered
                    && entered.input() instanceof Input.SiteChanged changed) {
                history.markSimulated(changed.simulated());
            }
        });
        try {
            Run run = run(source, pipeline, overrides);
            pipeline.reportIncidents();
            history.omitted(run.warnings().stream().map(source::withoutFolder).toList());
            history.begins();
            if (!history.warnings().isEmpty()) {
                throw new IOException(
                        "there is no space to unpack " + source.name() + " in the folder for temporary files");
            }
            return new Replay(history, run.span(), history.incidents(run.span(), 1000), run.warnings());
        } catch (IOException | RuntimeException failure) {
            history.close();
            throw failure;
        }
    }

    /** @param count the scrapes and frames */
    public record Run(Span span, long count, List<String> warnings) {}

    /** Feeds a recording to a pipeline at full speed, and keeps none of it. */
    public static Run run(ReplaySource source, Pipeline pipeline, UnaryOperator<Site> overrides) throws IOException {
        LongSummaryStatistics times = new LongSummaryStatistics();
        List<String> warnings = new ArrayList<>(source.read(input -> {
            if (input instanceof Scrape || input instanceof Input.StoredFrame) {
                times.accept(input.time());
            }
            pipeline.accept(
                    input instanceof Input.SiteChanged changed
                            ? new Input.SiteChanged(
                                    changed.time(), overrides.apply(changed.site()), changed.simulated())
                            : input);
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
        history.close();
    }
}

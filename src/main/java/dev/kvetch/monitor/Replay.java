package dev.kvetch.monitor;

import dev.kvetch.model.Incident;
import dev.kvetch.model.Problem;
import dev.kvetch.model.Snapshot;
import dev.kvetch.model.Span;
import dev.kvetch.model.TargetStatus;
import dev.kvetch.model.Text;
import dev.kvetch.profile.Profiles;
import dev.kvetch.profile.Site;
import dev.kvetch.source.Entry;
import dev.kvetch.source.Scrape;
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
public record Replay(Archive archive, Span span, List<Incident> incidents, List<String> warnings)
        implements AutoCloseable {
    /**
     * @param overrides changes the settings that the recording holds
     * @throws IOException with a message for the user
     */
    public static Replay open(Past past, Profiles profiles, UnaryOperator<Site> overrides) throws IOException {
        Site site = overrides.apply(Site.of(List.of(), profiles));
        Pipeline pipeline = new Pipeline(profiles, site, false);
        Archive archive = Archive.ofRecording(site);
        archive.follow(pipeline);
        pipeline.add(new Witness() {
            @Override
            public void entered(Entry entry) {
                archive.history.keepUp();
                if (entry instanceof Entry.Terms terms) {
                    archive.markSimulated(terms.simulated());
                }
            }
        });
        try {
            Run run = run(past, pipeline, overrides);
            archive.settle();
            archive.omitted(run.warnings());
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
    public static Run run(Past past, Pipeline pipeline, UnaryOperator<Site> overrides) throws IOException {
        LongSummaryStatistics times = new LongSummaryStatistics();
        List<String> warnings = new ArrayList<>(past.read(entry -> {
            if (entry instanceof Scrape || entry instanceof Entry.Framed) {
                times.accept(entry.time());
            }
            pipeline.accept(
                    entry instanceof Entry.Terms terms
                            ? new Entry.Terms(terms.time(), overrides.apply(terms.site()), terms.simulated())
                            : entry);
        }));
        Snapshot end = pipeline.snapshot(times.getMax());
        for (TargetStatus target : end.targets()) {
            target.problem()
                    .filter(problem -> problem.kind() == Problem.Kind.NO_METRICS
                            && !problem.what().equals(Export.BACK))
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

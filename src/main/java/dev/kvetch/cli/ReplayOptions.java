package dev.kvetch.cli;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.metric.Span;
import dev.kvetch.runtime.run.ReplaySource;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A recording, or a span of what a Prometheus holds. */
final class ReplayOptions {
    private static final Duration USUAL_SPAN = Duration.ofHours(1);

    @Parameters(
            arity = "0..1",
            paramLabel = "RECORDING",
            description = "JSON Lines, a line per scrape; may be gzipped.")
    @Nullable
    Path recording;

    @Mixin
    PrometheusOptions prometheus = new PrometheusOptions();

    @Mixin
    AccessOptions access = new AccessOptions();

    /** A site's Prometheus serves when neither is given. */
    ReplaySource resolve(SpanOptions span, AnalysisOptions analysis, Profiles profiles, Shell shell) {
        if (recording != null && prometheus.url == null) {
            return ReplaySource.of(recording);
        }
        Target source = prometheus(analysis, profiles, shell);
        Span wanted = span.within(new Span(0, System.currentTimeMillis()), shell.times());
        if (wanted.from() >= wanted.to()) {
            throw new ConfigException("--from lies in the future");
        }
        Span read = span.from == null ? Span.ending(wanted.to(), USUAL_SPAN) : wanted;
        return ReplaySource.of(source, read, shell.times().span(read), profiles);
    }

    Target prometheus(AnalysisOptions analysis, Profiles profiles, Shell shell) {
        return prometheus
                .target(access)
                .or(() -> analysis.site(profiles).targets().stream()
                        .filter(Target::isPrometheus)
                        .findFirst())
                .filter(any -> recording == null)
                .map(source -> SiteOptions.answered(source, shell))
                .orElseThrow(() -> new ConfigException("name a recording, or a Prometheus with --prometheus URL"));
    }

    void refuseSpanOfRecording(SpanOptions span) {
        if (recording != null && (span.from != null || span.to != null)) {
            throw new ConfigException(
                    "--from and --to go with --prometheus; cut a recording with kvetch report RECORDING -o PART.jsonl.gz");
        }
    }
}

package dev.kvetch.runtime.run;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.diagnosis.triage.SummaryJudge;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.ingest.prometheus.PrometheusSource;
import dev.kvetch.model.metric.Span;
import dev.kvetch.net.Http;
import dev.kvetch.net.ProblemException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Where a span of the past is read from: a recording, or a Prometheus. */
public interface ReplaySource {
    /**
     * @return warnings about what had to be left out
     * @throws IOException with a message for the user
     */
    List<String> read(Consumer<Input> sink) throws IOException;

    String name();

    /** A report is read on other machines, so it names a file without its folder. */
    default String withoutFolder(String warning) {
        return warning;
    }

    static ReplaySource of(Path recording) {
        return new ReplaySource() {
            @Override
            public List<String> read(Consumer<Input> sink) throws IOException {
                return ReadAhead.read(recording, sink);
            }

            @Override
            public String name() {
                return String.valueOf(recording.getFileName());
            }

            @Override
            public String withoutFolder(String warning) {
                return warning.replace(recording.toString(), name());
            }
        };
    }

    /** @param spanInWords for the message when the span holds nothing */
    static ReplaySource of(Target prometheus, Span span, String spanInWords, Profiles profiles) {
        return new ReplaySource() {
            @Override
            public List<String> read(Consumer<Input> sink) throws IOException {
                AtomicBoolean any = new AtomicBoolean();
                try (Http http = new Http()) {
                    PrometheusSource source = new PrometheusSource(
                            prometheus,
                            List.of(),
                            http,
                            profiles,
                            SummaryJudge::score,
                            new PrometheusSource.Listener() {
                                @Override
                                public void targets(List<Target> found, long time) {
                                    sink.accept(new Input.SiteChanged(time, Site.of(found, profiles), false));
                                }

                                @Override
                                public void input(Input input) {
                                    any.compareAndSet(false, input instanceof Scrape);
                                    sink.accept(input);
                                }
                            });
                    source.read(span);
                    if (!any.get()) {
                        throw new IOException(name() + " holds no engine or GPU exporter from "
                                + spanInWords
                                + (prometheus
                                                .discovery()
                                                .orElseThrow()
                                                .selector()
                                                .isEmpty()
                                        ? ""
                                        : " that the selector matches"));
                    }
                    return source.warnings().stream()
                            .map(warning -> name() + ": " + warning)
                            .toList();
                } catch (ProblemException failed) {
                    throw new IOException(name() + ": " + failed.getMessage(), failed);
                }
            }

            @Override
            public String name() {
                return prometheus.name();
            }
        };
    }
}

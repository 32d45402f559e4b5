package dev.kvetch.runtime.run;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.diagnosis.triage.SummaryJudge;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.ingest.prometheus.LongSpanReader;
import dev.kvetch.ingest.prometheus.PrometheusSource;
import dev.kvetch.model.metric.Span;
import dev.kvetch.net.Http;
import dev.kvetch.net.ProblemException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;

/** Where a span of the past is read from: a recording, or a Prometheus. */
public interface ReplaySource {
    /**
     * @return warnings about what had to be left out
     * @throws IOException with a message for the user
     */
    List<String> read(Consumer<Input> sink) throws IOException;

    String name();

    /** The time from one scrape to the next where most are left out on purpose; otherwise zero. */
    default Duration step() {
        return Duration.ZERO;
    }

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
        return of(prometheus, spanInWords, profiles, Duration.ZERO, source -> source.read(span));
    }

    /** For sums over a span of any length. Of a long one, only the times of trouble and change are read in full. */
    static ReplaySource ofLongSpan(
            Target prometheus, Span span, String spanInWords, Profiles profiles, DoubleConsumer progress) {
        return of(
                prometheus,
                spanInWords,
                profiles,
                LongSpanReader.stepOf(span),
                source -> new LongSpanReader(source, span, progress).read());
    }

    /** One way to read from a Prometheus. */
    interface Pull {
        void from(PrometheusSource source) throws ProblemException;
    }

    private static ReplaySource of(Target prometheus, String spanInWords, Profiles profiles, Duration step, Pull pull) {
        return new ReplaySource() {
            @Override
            public Duration step() {
                return step;
            }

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
                    pull.from(source);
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

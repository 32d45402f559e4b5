package dev.kvetch.service.server;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.status.ReceiverStatus;
import dev.kvetch.model.status.Snapshot;
import io.prometheus.metrics.config.EscapingScheme;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Kvetch's own health and its verdicts, in Prometheus's text format. What is not known has no series. */
final class MetricsPage {
    static final String TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

    /** @param lastRound when the pipeline last finished a round of scrapes */
    record Own(
            String version,
            long started,
            OptionalLong lastRound,
            OptionalLong lastHeartbeat,
            int consoles,
            boolean siteIsCurrent,
            int warnings,
            List<ReceiverStatus> receivers) {}

    private record Sample(double value, Labels labels) {
        static Sample of(double value, String... labels) {
            return new Sample(value, Labels.of(labels));
        }

        static Sample of(boolean value, String... labels) {
            return of(value ? 1 : 0, labels);
        }
    }

    private final MetricSnapshots.Builder families = MetricSnapshots.builder();

    private MetricsPage() {}

    /** @param present empty while the past is being read, or when the pipeline does not answer */
    static byte[] of(Own own, Optional<Snapshot> present) {
        MetricsPage page = new MetricsPage();
        page.health(own);
        page.delivery(own.receivers());
        present.ifPresent(page::verdicts);
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try {
            PrometheusTextFormatWriter.create().write(text, page.families.build(), EscapingScheme.UNDERSCORE_ESCAPING);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return text.toByteArray();
    }

    private void health(Own own) {
        gauge("build_info", "The version of Kvetch.", Stream.of(Sample.of(1, "version", own.version())));
        gauge("start_timestamp_seconds", "When the service started.", time(OptionalLong.of(own.started())));
        gauge(
                "last_round_timestamp_seconds",
                "When the pipeline last finished a round of scrapes.",
                time(own.lastRound()));
        gauge(
                "last_heartbeat_timestamp_seconds",
                "When the dead-man's switch last took a heartbeat.",
                time(own.lastHeartbeat()));
        gauge(
                "site_reload_successful",
                "0 while the site file has a mistake, and the site from before is watched.",
                Stream.of(Sample.of(own.siteIsCurrent())));
        gauge(
                "warnings",
                "The warnings about Kvetch itself that consoles show, such as a full disk.",
                Stream.of(Sample.of(own.warnings())));
        gauge("consoles", "The attached consoles.", Stream.of(Sample.of(own.consoles())));
        gauge("heap_used_bytes", "The Java heap in use, garbage included.", Stream.of(Sample.of((double)
                (Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory()))));
    }

    private void delivery(List<ReceiverStatus> receivers) {
        Function<ToDoubleFunction<ReceiverStatus>, Stream<Sample>> each = figure -> receivers.stream()
                .map(one -> Sample.of(figure.applyAsDouble(one), "receiver", one.name(), "kind", one.kind()));
        gauge(
                "receiver_failing",
                "1 when the last post to the receiver failed.",
                each.apply(one -> one.failure().isPresent() ? 1 : 0));
        gauge("pages_waiting", "The messages in the receiver's outbox.", each.apply(ReceiverStatus::waiting));
        counter("pages_delivered", "The messages that the receiver took.", each.apply(ReceiverStatus::delivered));
        counter("page_failures", "The posts to the receiver that failed.", each.apply(ReceiverStatus::failedTries));
        counter(
                "pages_dropped",
                "The messages that the receiver refused for good, or that found its outbox full.",
                each.apply(ReceiverStatus::dropped));
    }

    private void verdicts(Snapshot now) {
        counter("scrapes", "The scrapes of all targets.", Stream.of(Sample.of((double) now.scrapes())));
        counter("scrape_failures", "The scrapes that failed.", Stream.of(Sample.of((double) now.failedScrapes())));
        gauge(
                "target_up",
                "1 when the target's last scrape gave metrics.",
                now.targets().stream()
                        .filter(target ->
                                target.problem().isPresent() || !target.kind().isEmpty())
                        .map(target -> Sample.of(target.problem().isEmpty(), "target", target.name())));
        gauge(
                "replica_health",
                "1 for the verdict on the replica: fine, unknown, warning or critical.",
                now.replicas().stream()
                        .flatMap(replica -> Stream.of(Health.values())
                                .map(health -> Sample.of(
                                        replica.health() == health,
                                        "replica",
                                        replica.name(),
                                        "model",
                                        replica.model(),
                                        "health",
                                        health.word().toLowerCase(Locale.ROOT)))));
        List<Incident> open = now.openIncidents();
        gauge(
                "incidents_open",
                "The open incidents by their present severity. One that is recovering counts as info.",
                Stream.of(Severity.values())
                        .map(severity -> Sample.of(
                                (double) open.stream()
                                        .filter(incident -> incident.currentSeverity() == severity)
                                        .count(),
                                "severity",
                                severity.id())));
        gauge(
                "incident_info",
                "1 for each open incident.",
                open.stream()
                        .map(incident -> Sample.of(
                                1,
                                "id",
                                incident.key(),
                                "cause",
                                incident.cause().id(),
                                "severity",
                                incident.currentSeverity().id(),
                                "state",
                                incident.state().id(),
                                "source",
                                incident.source(),
                                "model",
                                String.join(",", now.alerts().modelsOf(incident)))));
        Function<ToDoubleFunction<Incident>, Stream<Sample>> each =
                figure -> open.stream().map(one -> Sample.of(figure.applyAsDouble(one), "id", one.key()));
        gauge(
                "incident_opened_timestamp_seconds",
                "When the incident opened.",
                each.apply(one -> one.opened() / 1000.0));
        gauge(
                "incident_acknowledged",
                "1 when somebody has taken the incident.",
                each.apply(one -> one.acknowledgement().isPresent() ? 1 : 0));
        gauge(
                "incident_silenced",
                "1 when a silence covers the incident.",
                each.apply(one -> now.alerts().silencing(one).isEmpty() ? 0 : 1));
        gauge(
                "silences",
                "The silences in force.",
                Stream.of(Sample.of(now.alerts().silences().size())));
    }

    private void gauge(String name, String help, Stream<Sample> samples) {
        GaugeSnapshot.Builder family =
                GaugeSnapshot.builder().name("kvetch_" + name).help(help);
        distinct(samples)
                .forEach(sample -> family.dataPoint(GaugeSnapshot.GaugeDataPointSnapshot.builder()
                        .value(sample.value())
                        .labels(sample.labels())
                        .build()));
        families.metricSnapshot(family.build());
    }

    private void counter(String name, String help, Stream<Sample> samples) {
        CounterSnapshot.Builder family =
                CounterSnapshot.builder().name("kvetch_" + name).help(help);
        distinct(samples)
                .forEach(sample -> family.dataPoint(CounterSnapshot.CounterDataPointSnapshot.builder()
                        .value(sample.value())
                        .labels(sample.labels())
                        .build()));
        families.metricSnapshot(family.build());
    }

    /** Two replicas whose names were cut to the same would otherwise spoil the whole page. */
    private static Collection<Sample> distinct(Stream<Sample> samples) {
        return samples.collect(Collectors.toMap(Sample::labels, sample -> sample, (one, other) -> one))
                .values();
    }

    private static Stream<Sample> time(OptionalLong millis) {
        return millis.stream().mapToObj(time -> Sample.of(time / 1000.0));
    }
}

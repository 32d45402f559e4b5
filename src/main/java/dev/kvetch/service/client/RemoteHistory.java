package dev.kvetch.service.client;

import static dev.kvetch.storage.format.FormatJson.each;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.kvetch.config.file.AtomicFile;
import dev.kvetch.config.file.ConfigException;
import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.status.GpuTrends;
import dev.kvetch.model.status.Review;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.wording.Times;
import dev.kvetch.runtime.query.HistoryReader;
import dev.kvetch.service.api.FleetV1;
import dev.kvetch.service.api.FocusV1;
import dev.kvetch.service.api.HistoryV1;
import dev.kvetch.service.api.ReviewV1;
import dev.kvetch.service.api.TrendV1;
import dev.kvetch.service.api.Wire;
import dev.kvetch.service.export.Exporter;
import dev.kvetch.service.export.SpanExport;
import dev.kvetch.storage.format.IdMapper;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;
import okhttp3.Response;

/** A service's history. A failure comes as a {@link ConfigException}, whose message is for the user. */
public final class RemoteHistory implements HistoryReader, SpanExport {
    /** A week of a large fleet takes a while, and another console's question may come first. */
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    private static final Duration EXPORT_TIMEOUT = Duration.ofMinutes(30);

    private final ServiceClient client;
    private final Supplier<Slo> slo;

    RemoteHistory(ServiceClient client, Supplier<Slo> slo) {
        this.client = client;
        this.slo = slo;
    }

    @Override
    public Snapshot at(Scope scope, Span span, boolean preferIncident) {
        return snapshot(HistoryV1.Question.of(scope, span, OptionalLong.empty(), preferIncident));
    }

    @Override
    public Snapshot at(Scope scope, Span span, long moment) {
        return snapshot(HistoryV1.Question.of(scope, span, OptionalLong.of(moment), false));
    }

    @Override
    public List<Readings> trend(Scope scope, Span span) {
        List<Readings> points = ask(
                        "trend", HistoryV1.Question.of(scope, span, OptionalLong.empty(), false), TrendV1.class)
                .toModel(List.of());
        Readings.prepare(points);
        return points;
    }

    @Override
    public GpuTrends gpuTrends(Span span) {
        return ask("gpus", HistoryV1.Question.of(span, 0), HistoryV1.Gpus.class).toModel();
    }

    @Override
    public boolean isEmpty(Span span) {
        return ask("empty", HistoryV1.Question.of(span, 0), HistoryV1.Emptiness.class)
                .empty();
    }

    @Override
    public List<Incident> incidents(Span span, int most) {
        return each(
                ask("incidents", HistoryV1.Question.of(span, most), HistoryV1.Incidents.class)
                        .incidents(),
                incident -> incident.toModel(new IdMapper()));
    }

    @Override
    public List<Event> events(Span span) {
        return each(
                ask("events", HistoryV1.Question.of(span, 0), HistoryV1.Events.class)
                        .events(),
                event -> event.toModel(new IdMapper()));
    }

    @Override
    public List<ProbeRun> probes(Span span, int most) {
        return each(
                ask("probes", HistoryV1.Question.of(span, most), HistoryV1.Probes.class)
                        .probes(),
                run -> run.toModel(new IdMapper()));
    }

    /** The service does not tell how far it has come. */
    @Override
    public Review review(Span span, boolean byPeriod, DoubleConsumer progress) {
        return Wire.read(
                        lines("review", HistoryV1.Question.ofReview(span, byPeriod), EXPORT_TIMEOUT)
                                .get(0),
                        ReviewV1.class)
                .toModel();
    }

    @Override
    public List<Pool> pools(Span span) {
        return each(
                ask("pools", HistoryV1.Question.of(span, 0), HistoryV1.Pools.class)
                        .pools(),
                pool -> pool.toModel(List.of(), slo.get(), new IdMapper()));
    }

    @Override
    public String write(Span span, Path file, boolean hideNames, Times times) {
        String ending = Exporter.check(file);
        HistoryV1.Export asked = new HistoryV1.Export(
                span.from(),
                span.to(),
                ending.equals("gz") ? "jsonl.gz" : ending,
                hideNames,
                times.zone().getId());
        try (Response response = client.answer(client.call("history/export", Optional.of(asked), EXPORT_TIMEOUT))) {
            AtomicFile.write(file, out -> response.body().byteStream().transferTo(out));
            return URLDecoder.decode(requireNonNullElse(response.header(Wire.NAMES_HEADER), ""), UTF_8);
        } catch (IOException failed) {
            throw new ConfigException(String.valueOf(failed.getMessage()), failed);
        }
    }

    private Snapshot snapshot(HistoryV1.Question question) {
        List<byte[]> lines = lines("snapshot", question, TIMEOUT);
        Snapshot then = Wire.read(lines.get(0), FocusV1.class)
                .on(Wire.read(lines.get(1), FleetV1.class).toModel(Optional.empty(), slo.get()), Optional.empty());
        Readings.prepare(then.focus().orElseThrow().trend());
        return then;
    }

    private <T extends Record> T ask(String what, HistoryV1.Question question, Class<T> answer) {
        return Wire.read(lines(what, question, TIMEOUT).get(0), answer);
    }

    private List<byte[]> lines(String what, HistoryV1.Question question, Duration timeout) {
        try {
            return client.lines(client.call("history/" + what, Optional.of(question), timeout));
        } catch (IOException failed) {
            throw new ConfigException(String.valueOf(failed.getMessage()), failed);
        }
    }
}

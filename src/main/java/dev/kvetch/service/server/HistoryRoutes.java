package dev.kvetch.service.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.net.DaemonThreads;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.present.wording.Times;
import dev.kvetch.runtime.query.SiteHistory;
import dev.kvetch.service.api.FleetV1;
import dev.kvetch.service.api.FocusV1;
import dev.kvetch.service.api.HistoryV1;
import dev.kvetch.service.api.PoolV1;
import dev.kvetch.service.api.ReviewV1;
import dev.kvetch.service.api.ScopeV1;
import dev.kvetch.service.api.TrendV1;
import dev.kvetch.service.api.Wire;
import dev.kvetch.service.export.SpanExport;
import dev.kvetch.storage.format.EventV1;
import dev.kvetch.storage.format.IdMapper;
import dev.kvetch.storage.format.IncidentV1;
import dev.kvetch.storage.format.ProbeV1;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.eclipse.jetty.io.Content;

/** Answers questions about the past, a few at a time, so that they leave the watching its share of the machine. */
final class HistoryRoutes implements AutoCloseable {
    private static final int THREADS = 2;
    private static final int MOST_WAITING = 40;
    private static final int MOST_LISTED = 2000;
    private static final Duration LONGEST_SPAN = Duration.ofDays(32);

    private final SiteHistory history;
    private final ExecutorService threads = new ThreadPoolExecutor(
            THREADS,
            THREADS,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MOST_WAITING),
            new DaemonThreads("kvetch-query"));

    HistoryRoutes(SiteHistory history) {
        this.history = history;
    }

    List<Route> routes() {
        return List.of(
                route("snapshot", this::snapshot),
                route(
                        "trend",
                        asked -> packed(TrendV1.from(history.trend(scope(asked), limited(asked.span())), List.of()))),
                route("gpus", asked -> packed(HistoryV1.Gpus.from(history.gpuTrends(limited(asked.span()))))),
                route("empty", asked -> packed(new HistoryV1.Emptiness(history.isEmpty(limited(asked.span()))))),
                route(
                        "incidents",
                        asked -> packed(new HistoryV1.Incidents(each(
                                history.incidents(asked.span(), most(asked)),
                                (incident, ids) -> IncidentV1.from(incident, IncidentWording::sentences, ids))))),
                route(
                        "events",
                        asked -> packed(new HistoryV1.Events(each(history.events(asked.span()), EventV1::from)))),
                route(
                        "probes",
                        asked -> packed(
                                new HistoryV1.Probes(each(history.probes(asked.span(), most(asked)), ProbeV1::from)))),
                route(
                        "review",
                        asked -> packed(
                                ReviewV1.from(history.review(limited(asked.span()), asked.byPeriod(), share -> {})))),
                route(
                        "pools",
                        asked -> packed(new HistoryV1.Pools(
                                PoolV1.from(history.pools(limited(asked.span())), List.of(), new IdMapper())))),
                Route.post(
                        "history/export",
                        Right.READ,
                        call -> CompletableFuture.supplyAsync(
                                () -> export(call.read(HistoryV1.Export.class)), threads)));
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    private Route route(String name, Function<HistoryV1.Question, Route.Reply> answer) {
        return Route.post(
                "history/" + name,
                Right.READ,
                call -> CompletableFuture.supplyAsync(
                        () -> answer.apply(call.read(HistoryV1.Question.class)), threads));
    }

    private Route.Reply snapshot(HistoryV1.Question asked) {
        Span span = limited(asked.span());
        Snapshot then = asked.moment().isPresent()
                ? history.at(scope(asked), span, asked.moment().getAsLong())
                : history.at(scope(asked), span, asked.preferIncident());
        return Route.Reply.packed(
                Wire.packed(FocusV1.from(then.focus().orElseThrow(), Optional.empty())),
                Wire.packed(FleetV1.from(then, Optional.empty())));
    }

    /** By way of a file, since a day's recording does not fit in memory. The file goes when it has been sent. */
    private Route.Reply export(HistoryV1.Export asked) {
        if (!asked.ending().matches("[a-z]{1,5}(\\.gz)?")) {
            throw new Refusal(400, "an export is html, md, csv, jsonl or jsonl.gz");
        }
        try {
            Times times = new Times(ZoneId.of(asked.zone()));
            Path file = Files.createTempFile("kvetch-export", "." + asked.ending());
            try {
                String names = SpanExport.of(history)
                        .write(limited(new Span(asked.from(), asked.to())), file, asked.hideNames(), times);
                Content.Source content =
                        Content.Source.from(Files.newInputStream(file, StandardOpenOption.DELETE_ON_CLOSE));
                return new Route.Reply(
                        200,
                        Map.of(
                                "Content-Type",
                                "application/octet-stream",
                                Wire.NAMES_HEADER,
                                URLEncoder.encode(names, UTF_8)),
                        (response, done) -> Content.copy(content, response, done));
            } catch (RuntimeException failed) {
                Files.deleteIfExists(file);
                throw failed;
            }
        } catch (DateTimeException unknown) {
            throw new Refusal(400, "the service does not know that time zone");
        } catch (IOException unwritable) {
            throw new Refusal(507, "the service cannot write the export: " + ConfigException.reason(unwritable));
        }
    }

    private static Span limited(Span span) {
        if (span.from() < 0 || span.to() < span.from() || span.length().compareTo(LONGEST_SPAN) > 0) {
            throw new Refusal(400, "a span begins before it ends, and lasts 32 days at most");
        }
        return span;
    }

    private static Scope scope(HistoryV1.Question asked) {
        return asked.scope().map(ScopeV1::toModel).orElse(Scope.FLEET);
    }

    private static int most(HistoryV1.Question asked) {
        return Math.max(0, Math.min(MOST_LISTED, asked.most()));
    }

    private static Route.Reply packed(Record value) {
        return Route.Reply.packed(Wire.packed(value));
    }

    private static <A, B> List<B> each(List<A> all, BiFunction<A, IdMapper, B> convert) {
        IdMapper ids = new IdMapper();
        return all.stream().map(one -> convert.apply(one, ids)).toList();
    }
}

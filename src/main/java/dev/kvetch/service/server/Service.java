package dev.kvetch.service.server;

import dev.kvetch.config.site.Site;
import dev.kvetch.model.status.ReceiverStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.present.view.AlertView;
import dev.kvetch.present.wording.Times;
import dev.kvetch.runtime.feed.Subscriber;
import dev.kvetch.runtime.pipeline.PipelineEvent;
import dev.kvetch.runtime.query.SiteHistory;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.runtime.run.Runner;
import dev.kvetch.runtime.run.ThreadWorker;
import dev.kvetch.runtime.run.Worker;
import dev.kvetch.service.api.ActionsV1;
import dev.kvetch.service.api.ServedSiteV1;
import dev.kvetch.service.api.Wire;
import dev.kvetch.service.paging.Notifier;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Kvetch with no window: it watches a site, keeps its history, pages, and answers consoles and scripts. */
public final class Service implements AutoCloseable {
    private static final long LEAST_STALL_MILLIS = 30_000;
    /** Reading a Prometheus's past comes before the first round. */
    private static final long LONGEST_START_MILLIS = 300_000;

    /**
     * @param site reads the site, at the start and at each reload
     * @param siteFile is watched for changes
     * @param state the folder of open incidents, silences and outboxes
     * @param log gets a line for each alert and each reload, on a thread that may block; {@code warn} gets each warning once
     */
    public record Setup(
            Listening listening,
            Supplier<Site> site,
            Optional<Path> siteFile,
            Function<Site, SiteHistory> history,
            Path state,
            String version,
            Times times,
            Consumer<String> log,
            Consumer<String> warn) {}

    private final Setup setup;
    private final HttpListener http;
    private final Runner runner;
    private final Notifier notifier;
    private final Consoles consoles;
    private final HistoryRoutes history;
    private final JobRoutes jobs;
    private final SiteReloader reloader;
    private final Worker answering = new ThreadWorker("kvetch-consoles");
    private final Worker reloading = new ThreadWorker("kvetch-reload");
    private final Worker logging = new ThreadWorker("kvetch-log");
    private final long started = System.currentTimeMillis();
    private volatile OptionalLong lastRound = OptionalLong.empty();
    private List<String> warned = List.of();

    /** @throws IOException when it cannot listen, with a message for the user. Nothing has been watched or sent by then. */
    public Service(FeedFactory feeds, Setup setup) throws IOException {
        this.setup = setup;
        Site site = setup.site().get();
        http = new HttpListener(setup.listening());
        SiteHistory stored = setup.history().apply(site);
        runner = feeds.runner(feeds.source(site, false), Optional.of(stored), true);
        notifier = Notifier.of(runner, Optional.of(setup.state()), feeds.http(), setup.times());
        consoles = new Consoles(runner, answering);
        history = new HistoryRoutes(stored);
        jobs = new JobRoutes(runner, feeds.jobs(), answering);
        runner.start();
        reloader = new SiteReloader(runner, setup.siteFile(), setup.site(), reloading, this::log);
        var unusedProgress = runner.events(new Progress());
        var unusedWarnings = logging.every(Duration.ZERO, Duration.ofSeconds(1), this::logWarnings);
        http.start(Stream.of(
                        ownRoutes(),
                        consoles.routes(),
                        history.routes(),
                        jobs.routes(),
                        new AlertRoutes(runner, notifier).routes())
                .flatMap(List::stream)
                .toList());
    }

    public String url() {
        return setup.listening().url(http.port());
    }

    public List<ReceiverStatus> receivers() {
        return notifier.statuses();
    }

    /** A mistake is logged, and shown in the consoles. */
    public void reload() {
        var unused = reloader.reload();
    }

    @Override
    public void close() {
        jobs.close();
        http.close();
        history.close();
        answering.stop(Duration.ZERO);
        reloading.stop(Duration.ZERO);
        runner.close();
        logging.stop(Duration.ofSeconds(1));
    }

    private List<Route> ownRoutes() {
        return List.of(
                Route.get(
                        "/",
                        Right.NONE,
                        call -> CompletableFuture.completedFuture(
                                Route.Reply.text(200, "This is a Kvetch service. Open it with: kvetch --attach URL"))),
                Route.get("/-/healthy", Right.NONE, call -> CompletableFuture.completedFuture(health())),
                Route.post("/-/reload", Right.ACT, call -> reloader.reload().thenApply(done -> Route.Reply.nothing())),
                Route.get(
                        "/metrics",
                        Right.READ,
                        call -> runner.snapshot()
                                .thenApply(Optional::of)
                                .completeOnTimeout(Optional.empty(), 2, TimeUnit.SECONDS)
                                .thenApplyAsync(this::metrics, answering)),
                Route.get(
                        "service",
                        Right.READ,
                        call -> CompletableFuture.completedFuture(Route.Reply.json(new ActionsV1.About(
                                Wire.VERSION,
                                setup.version(),
                                runner.now(),
                                call.rights().contains(Right.ACT),
                                call.rights().contains(Right.SEND_LOAD),
                                ServedSiteV1.from(runner.site()))))));
    }

    /** A target that is down, or a receiver, is no fault of the service's, and a restart would not mend it. */
    private Route.Reply health() {
        long allowed = lastRound.isPresent()
                ? Math.max(LEAST_STALL_MILLIS, 3 * runner.site().interval().toMillis())
                : LONGEST_START_MILLIS;
        long silence = runner.now() - lastRound.orElse(started);
        return silence > allowed
                ? Route.Reply.text(503, "Kvetch has finished no round of scrapes for " + silence / 1000 + " s.")
                : Route.Reply.text(200, "Kvetch is healthy.");
    }

    private Route.Reply metrics(Optional<Snapshot> present) {
        MetricsPage.Own own = new MetricsPage.Own(
                setup.version(),
                started,
                lastRound,
                notifier.lastHeartbeat(),
                consoles.count(),
                reloader.warning().isEmpty(),
                runner.warnings().size(),
                notifier.statuses());
        return Route.Reply.of(200, MetricsPage.TYPE, MetricsPage.of(own, present));
    }

    private void log(String line) {
        logging.execute(() -> setup.log().accept(line));
    }

    private void logWarnings() {
        List<String> now = runner.warnings();
        now.stream().filter(warning -> !warned.contains(warning)).forEach(setup.warn());
        warned = now;
    }

    /** Notes that the pipeline moves, logs its alerts, and shows a failed reload in the consoles. */
    private final class Progress implements Subscriber {
        @Override
        public boolean wants(PipelineEvent event) {
            return event instanceof PipelineEvent.Alerted;
        }

        @Override
        public void accept(PipelineEvent event) {
            PipelineEvent.Alerted alerted = (PipelineEvent.Alerted) event;
            lastRound = OptionalLong.of(alerted.saved().time());
            alerted.due()
                    .forEach(alert -> log(alert.incident().key() + " "
                            + AlertView.of(alert, "", setup.times(), alert.time())
                                    .title()));
        }

        @Override
        public List<String> warnings() {
            return reloader.warning().stream().toList();
        }
    }
}

package dev.kvetch.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.Fixtures;
import dev.kvetch.Processes;
import dev.kvetch.cli.Main;
import dev.kvetch.config.file.Home;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.View;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.net.DaemonThreads;
import dev.kvetch.net.Http;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.runtime.pipeline.Traces;
import dev.kvetch.runtime.query.SiteHistory;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.runtime.run.HistoryWriter;
import dev.kvetch.service.client.RemoteFeed;
import dev.kvetch.service.client.ServiceClient;
import dev.kvetch.ui.screen.fleet.FleetScreen;
import dev.kvetch.ui.screen.fleet.FleetViewModel;
import dev.kvetch.ui.screen.gpus.GpusScreen;
import dev.kvetch.ui.screen.gpus.GpusViewModel;
import dev.kvetch.ui.screen.incidents.IncidentsScreen;
import dev.kvetch.ui.screen.incidents.IncidentsViewModel;
import dev.kvetch.ui.screen.incidents.SilencesViewModel;
import dev.kvetch.ui.screen.metrics.MetricsScreen;
import dev.kvetch.ui.screen.metrics.SplitViewModel;
import dev.kvetch.ui.screen.overview.OverviewScreen;
import dev.kvetch.ui.screen.overview.OverviewViewModel;
import dev.kvetch.ui.shell.Console;
import dev.kvetch.ui.shell.ConsoleWindow;
import dev.kvetch.ui.shell.Start;
import dev.kvetch.ui.state.Background;
import dev.kvetch.ui.state.ConsoleState;
import dev.kvetch.ui.state.Page;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.state.TimeSelection;
import dev.kvetch.ui.theme.Theme;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.scene.Scene;
import javafx.scene.layout.StackPane;
import javafx.stage.Stage;

/**
 * Runs the console on 50 replicas that flap or develop faults, while its screens are switched and its window is minimised, and
 * fails if heap, threads or file handles grow. It needs a display with a window manager. Arguments: {@code real} or
 * {@code attached} and the minutes, or {@code virtual} and the days.
 */
public final class Soak {
    private static final int REPLICAS = 50;
    private static final int SERVICE_PORT = 20_998;
    private static final int SAMPLES = 30;
    private static final Duration VIRTUAL_INTERVAL = Duration.ofMinutes(1);
    private static final Problem REFUSED = new Problem(Problem.Kind.UNREACHABLE, "connection refused", "");

    private static final String FLEET = """
            replicas: 50
            duration: 4 min
            repeat: true
            settings: {rate: 0.7}
            faults:
              - {at: 10 s, for: 8 s, replica: 0, settings: {down: true}}
              - {at: 70 s, for: 8 s, replica: 0, settings: {down: true}}
              - {at: 40 s, for: 60 s, replica: 1, settings: {down: true}}
              - {at: 130 s, for: 3 s, replica: 2, settings: {down: true}}
              - {at: 100 s, for: 50 s, replica: 3, settings: {clock: 35%}}
              - {at: 150 s, for: 30 s, replica: 4, settings: {stalled: true}}
              - {at: 180 s, for: 40 s, replica: 5, settings: {user-tokens: 6000}}
            """;

    private final Home home =
            new Home(Files.createTempDirectory(Path.of("target"), "soak").toAbsolutePath());
    private final List<Footprint> footprints =
            new ArrayList<>(List.of(new Footprint("Window", ProcessHandle.current(), home.config())));
    private final FeedFactory feeds = new FeedFactory(Fixtures.PROFILES, IncidentWording::sentences);
    private final Stage stage = onFx(Stage::new);

    private Soak() throws IOException {}

    public static void main(String[] args) throws Exception {
        AtomicInteger faults = new AtomicInteger();
        Thread.setDefaultUncaughtExceptionHandler((thread, fault) -> {
            faults.incrementAndGet();
            fault.printStackTrace(System.out);
        });
        System.setProperty("prism.order", "sw");
        Console.startToolkit().ifPresent(why -> {
            throw new IllegalStateException(why);
        });
        Soak soak = new Soak();
        if (args[0].equals("virtual")) {
            soak.virtual(Duration.ofDays(Integer.parseInt(args[1])));
        } else {
            soak.real(Duration.ofMinutes(Integer.parseInt(args[1])), args[0].equals("attached"));
        }
        System.out.println(faults + " unexpected errors");
        long grown = soak.footprints.stream()
                .filter(footprint -> !footprint.stayedFlat())
                .count();
        System.exit(grown == 0 && faults.get() == 0 ? 0 : 1);
    }

    /** The whole window, against the simulator in a process of its own, or attached to a service that watches it. */
    private void real(Duration length, boolean attached) throws Exception {
        Path scenario = Files.writeString(home.config().resolve("fleet.yaml"), FLEET);
        Process fleet = Processes.start(
                Processes.java(Main.class, "simulate", scenario.toString(), "--for", (length.toMinutes() + 5) + "m"),
                home.config());
        try (Http http = new Http()) {
            List<String> targets = List.of(fleet.inputReader(UTF_8).readLine().split(" ", -1));
            Start start = attached
                    ? serve(http, targets)
                    : new Start.Watch(
                            Fixtures.SITE.withTargets(
                                    targets.stream().map(Target::parse).toList()),
                            Optional.empty());
            ConsoleState console = onFx(() -> {
                ConsoleWindow window = new ConsoleWindow(stage, feeds, home, true);
                window.open(start);
                return window.console();
            });
            long turns = length.toSeconds() / 5;
            for (int turn = 1; turn <= turns; turn++) {
                int step = turn;
                TimeUnit.SECONDS.sleep(5);
                Platform.runLater(() -> {
                    console.navigation().page.set(List.of(Page.values()).get(step % Page.values().length));
                    console.selection().time.range.set(TimeSelection.RANGES.get(step % 4));
                    console.selection()
                            .scope
                            .set(step % 7 < 4 ? Scope.FLEET : Scope.replica("vllm-" + step % REPLICAS));
                    stage.setIconified(step % 20 >= 14);
                });
                if (turn % Math.max(1, turns / SAMPLES) == 0) {
                    sample("minute " + turn / 12);
                }
            }
        } finally {
            ProcessHandle.current().children().forEach(ProcessHandle::destroy);
        }
    }

    private Start serve(Http http, List<String> targets) throws IOException {
        // Otherwise the serial collector leaves gaps in the heap, which are counted as live arrays.
        Stream<String> launcher = Stream.of("env", "KVETCH_JAVA_OPTIONS=-XX:MarkSweepDeadRatio=0", "./kvetch");
        Process service = Processes.start(
                Stream.of(launcher, Stream.of("serve", "--listen", "" + SERVICE_PORT), targets.stream())
                        .flatMap(words -> words)
                        .toList(),
                Files.createDirectories(home.config().resolve("service")));
        service.inputReader(UTF_8).readLine();
        new DaemonThreads("drain")
                .newThread(() -> service.inputReader(UTF_8).lines().forEach(line -> {}))
                .start();
        footprints.add(new Footprint("Service", service.toHandle(), home.config()));
        return new Start.Attach(
                new RemoteFeed(new ServiceClient(http, Target.parse("127.0.0.1:" + SERVICE_PORT), "soak")));
    }

    private void sample(String when) throws IOException {
        for (Footprint footprint : footprints) {
            footprint.sample(when);
        }
    }

    /** The pipeline, its history and the screens that show them, on real vLLM scrapes as fast as they can be taken. */
    private void virtual(Duration length) throws IOException {
        List<byte[]> bodies = Traces.bodies(Path.of("src/test/resources/traces"));
        Site site = Fixtures.SITE
                .withTargets(IntStream.range(0, REPLICAS)
                        .mapToObj(i -> Target.parse("r" + i + "=r" + i + ":1"))
                        .toList())
                .withTiming(VIRTUAL_INTERVAL, Duration.ofMinutes(3));
        Theme theme = Theme.all(home, mistake -> {}).get(0);
        StackPane page = new StackPane();
        List<Screen> screens = onFx(() -> {
            ConsoleState console =
                    ConsoleState.of(feeds, home, false, Background.ofJavaFx(), (name, folder) -> Optional.empty());
            console.display().theme.set(theme);
            stage.setScene(new Scene(page, 1440, 830));
            theme.applyTo(stage.getScene(), 1);
            stage.show();
            return List.of(
                    new OverviewScreen(
                            new OverviewViewModel(console.connection(), console.selection(), console.navigation()),
                            console.display()),
                    new MetricsScreen(new SplitViewModel(console.selection(), console.navigation()), console.display()),
                    new FleetScreen(
                            new FleetViewModel(
                                    console.connection(),
                                    console.selection(),
                                    console.navigation(),
                                    console.notices(),
                                    console.background()),
                            console.display()),
                    new GpusScreen(new GpusViewModel(console), () -> {}),
                    new IncidentsScreen(
                            new IncidentsViewModel(
                                    console.connection(),
                                    console.selection(),
                                    console.navigation(),
                                    console.exports(),
                                    console.incidentPast()),
                            new SilencesViewModel(console.connection(), console.selection()),
                            console.display()));
        });
        try (SiteHistory archive = SiteHistory.of(home, site)) {
            Pipeline pipeline = new Pipeline(Fixtures.PROFILES, site, true);
            View view = new View(Scope.FLEET, Duration.ofHours(1));
            HistoryWriter.follow(pipeline, archive, IncidentWording::sentences);
            long rounds = length.dividedBy(VIRTUAL_INTERVAL);
            long start = System.currentTimeMillis() - length.toMillis();
            for (int round = 1; round <= rounds; round++) {
                long now = start + round * VIRTUAL_INTERVAL.toMillis();
                for (int replica = 0; replica < REPLICAS; replica++) {
                    boolean down = replica < 5 && (round + 9 * replica) % 50 < 3;
                    pipeline.accept(
                            down
                                    ? new Scrape.Failure(now, "r" + replica, 0, REFUSED, "")
                                    : new Scrape.Body(
                                            now, "r" + replica, 0, bodies.get((round + 17 * replica) % bodies.size())));
                }
                pipeline.tick(now);

                if (round % 30 == 0) {
                    show(
                            screens.get(round / 30 % screens.size()),
                            page,
                            pipeline.snapshot(now, view),
                            round % 330 < 90);
                }
                if (round % (rounds / SAMPLES) == 0) {
                    sample("hour " + (now - start) / 3_600_000);
                }
            }
        }
    }

    private void show(Screen screen, StackPane page, Snapshot snapshot, boolean minimised) {
        var unused = onFx(() -> {
            stage.setIconified(minimised);
            page.getChildren().setAll(screen.node());
            screen.show(snapshot);
            return screen;
        });
    }

    private static <T> T onFx(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, Platform::runLater).join();
    }
}

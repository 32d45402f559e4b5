package dev.kvetch.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.Fixtures;
import dev.kvetch.Processes;
import dev.kvetch.config.file.Home;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.ui.shell.Console;
import dev.kvetch.ui.shell.ConsoleWindow;
import dev.kvetch.ui.shell.Start;
import dev.kvetch.ui.state.Page;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import javafx.animation.AnimationTimer;
import javafx.application.Platform;
import javafx.scene.control.skin.VirtualFlow;
import javafx.stage.Stage;

/**
 * Watches a large fleet in a real window, with software rendering, and prints what that costs, how true its rates are, and
 * how the Fleet screen scrolls. It needs a display. Arguments: the replicas, and the seconds to warm up and to measure.
 */
public final class CrowdBenchmark {
    private static final int PORT = Processes.FIRST_PORT;
    private static final int STARTING_SECONDS = 60;
    private static final int REPORTED_SECONDS = 180;
    private static final int SCROLL_SECONDS = 20;
    private static final double PIXELS_A_SECOND = 1000;

    private final Stage stage = new Stage();
    private final ConsoleWindow window;
    private final DoubleStream.Builder errors = DoubleStream.builder();
    private long checked;

    private CrowdBenchmark(FeedFactory feeds, Home home, Site site) {
        window = new ConsoleWindow(stage, feeds, home, true);
        window.open(new Start.Watch(site, Optional.empty()));
        window.console().navigation().page.set(Page.FLEET);
        window.console()
                .selection()
                .onRepaint(() -> window.console().connection().newest().ifPresent(this::checkRates));
    }

    public static void main(String[] args) throws Exception {
        System.setProperty("prism.order", "sw");
        int replicas = Integer.parseInt(args[0]);
        Path folder =
                Files.createTempDirectory(Path.of("target"), "crowd-benchmark").toAbsolutePath();
        Site site = Site.of(
                IntStream.range(0, replicas)
                        .mapToObj(i -> Target.parse("127.0.0.1:" + (PORT + i)))
                        .toList(),
                Fixtures.PROFILES);
        Process fleet = Processes.start(Processes.java(BenchmarkFleet.class, "" + PORT, args[0]), folder);
        try (FeedFactory feeds = new FeedFactory(Fixtures.PROFILES, IncidentWording::sentences)) {
            fleet.inputReader(UTF_8).readLine();
            Console.startToolkit().ifPresent(why -> {
                throw new IllegalStateException(why);
            });
            CrowdBenchmark run = inWindow(() -> new CrowdBenchmark(feeds, new Home(folder), site));
            TimeUnit.SECONDS.sleep(STARTING_SECONDS);
            for (int warming = Integer.parseInt(args[1]), done = STARTING_SECONDS;
                    done < warming;
                    done += REPORTED_SECONDS) {
                run.measure("From second " + done, replicas, Math.min(REPORTED_SECONDS, warming - done));
            }

            run.measure("At rest", replicas, Integer.parseInt(args[2]));
            DoubleStream.Builder frames = DoubleStream.builder();
            AnimationTimer scrolling = inWindow(() -> run.scroll(frames));
            run.measure("While scrolling", replicas, SCROLL_SECONDS);
            System.out.println(inWindow(() -> {
                scrolling.stop();
                run.window.close();
                return "A frame while scrolling, in ms: " + spread(frames.build())
                        + "\nError of a replica's output rate from the start on, in %: " + spread(run.errors.build());
            }));
        } finally {
            fleet.destroy();
            Platform.exit();
        }
    }

    private void measure(String title, int replicas, int seconds) throws InterruptedException {
        Supplier<Snapshot> newest =
                () -> inWindow(() -> window.console().connection().newest().orElseThrow());
        LongSupplier cpu = () ->
                ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis();
        Snapshot before = newest.get();
        long cpuBefore = cpu.getAsLong();
        TimeUnit.SECONDS.sleep(seconds);
        Snapshot after = newest.get();
        long due = Math.round((after.time() - before.time()) / 1000.0) * replicas;
        System.out.printf(
                Locale.ROOT,
                "%s: %.0f%% of a core, %.0f MB, %d of %d scrapes missed, %d incidents%n",
                title,
                (cpu.getAsLong() - cpuBefore) / 10.0 / seconds,
                Processes.megabytes(ProcessHandle.current(), "VmRSS"),
                Math.max(
                        0,
                        due - (after.scrapes() - after.failedScrapes()) + (before.scrapes() - before.failedScrapes())),
                due,
                after.incidents().size());
    }

    private void checkRates(Snapshot snapshot) {
        if (snapshot.time() != checked) {
            checked = snapshot.time();
            snapshot.replicas().stream()
                    .mapToDouble(
                            replica -> replica.readings().get(Kpi.OUTPUT_TOKENS).figure())
                    .filter(Double::isFinite)
                    .forEach(rate -> errors.add(100 * Math.abs(rate / SteadyScrapes.OUTPUT_TOKENS_A_SECOND - 1)));
        }
    }

    /** A pulse waits for the one before it to be drawn, so their distance is a whole frame. It is 16 ms at least. */
    private AnimationTimer scroll(DoubleStream.Builder frames) {
        VirtualFlow<?> rows = (VirtualFlow<?>) stage.getScene().lookup("#fleet .virtual-flow");
        AnimationTimer timer = new AnimationTimer() {
            private long last = System.nanoTime();
            private int direction = 1;

            @Override
            public void handle(long ignored) {
                long now = System.nanoTime();
                frames.add((now - last) / 1e6);
                direction = rows.getPosition() >= 1 ? -1 : rows.getPosition() <= 0 ? 1 : direction;
                rows.scrollPixels(Math.rint(direction * PIXELS_A_SECOND * (now - last) / 1e9));
                last = now;
            }
        };
        timer.start();
        return timer;
    }

    private static String spread(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return String.format(
                Locale.ROOT,
                "median %.1f, p95 %.1f, p99 %.1f, worst %.1f (of %d)",
                sorted[sorted.length / 2],
                sorted[(int) (sorted.length * 0.95)],
                sorted[(int) (sorted.length * 0.99)],
                sorted[sorted.length - 1],
                sorted.length);
    }

    private static <T> T inWindow(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, Platform::runLater).join();
    }
}

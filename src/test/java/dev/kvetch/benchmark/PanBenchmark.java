package dev.kvetch.benchmark;

import dev.kvetch.Fixtures;
import dev.kvetch.TestServer;
import dev.kvetch.config.file.Home;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.metric.Span;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.runtime.pipeline.Traces;
import dev.kvetch.runtime.query.SiteHistory;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.runtime.run.HistoryWriter;
import dev.kvetch.ui.shell.Console;
import dev.kvetch.ui.shell.ConsoleWindow;
import dev.kvetch.ui.shell.Start;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import javafx.application.Platform;
import javafx.stage.Stage;

/** Pans the Overview across a day of history in a real window, with software rendering, and prints the time of a frame. It needs a display. */
public final class PanBenchmark {
    private static final int FRAMES = 600;
    private static final Duration DAY = Duration.ofDays(1);

    /** A day is drawn from roll-ups of a minute, so closer scrapes would only take longer to prepare. */
    private static final int SCRAPE_MILLIS = 5000;

    private PanBenchmark() {}

    public static void main(String[] args) throws Exception {
        Map.of("prism.order", "sw", "javafx.animation.fullspeed", "true").forEach(System::setProperty);
        Home home = new Home(Files.createTempDirectory(Path.of("target"), "pan-benchmark"));
        Site site = Fixtures.SITE.withTargets(List.of(Target.parse("a=" + TestServer.deadAddress())));
        long end = System.currentTimeMillis() - 60_000;
        List<byte[]> bodies = Traces.bodies(Path.of("src/test/resources/traces"));
        try (SiteHistory archive = SiteHistory.of(home, site)) {
            Pipeline pipeline = new Pipeline(Fixtures.PROFILES, site, false);
            HistoryWriter.follow(pipeline, archive, IncidentWording::sentences);
            int scrapes = (int) (2 * DAY.toMillis() / SCRAPE_MILLIS);
            for (int i = 0; i < scrapes; i++) {
                pipeline.accept(new Scrape.Body(
                        end - (long) (scrapes - i) * SCRAPE_MILLIS, "a", 0, bodies.get(i % bodies.size())));
            }
        }
        CompletableFuture<double[]> frames = new CompletableFuture<>();
        try (FeedFactory feeds = new FeedFactory(Fixtures.PROFILES, IncidentWording::sentences)) {
            Console.startToolkit().ifPresent(why -> {
                throw new IllegalStateException(why);
            });
            Platform.runLater(() -> {
                ConsoleWindow window = new ConsoleWindow(new Stage(), feeds, home, true);
                window.open(new Start.Watch(site, Optional.empty()));
                pan(window, end, frames);
            });
            double[] millis = Arrays.stream(frames.get()).sorted().toArray();
            System.out.printf(
                    Locale.ROOT,
                    "A frame while panning a day: median %.0f ms, p95 %.0f ms%n",
                    millis[millis.length / 2],
                    millis[millis.length * 95 / 100]);
        }
        Platform.exit();
    }

    /** A pulse waits for the one before it to be drawn, so their distance is a whole frame. The first third is to warm up. */
    private static void pan(ConsoleWindow window, long end, CompletableFuture<double[]> frames) {
        long[] times = new long[FRAMES];
        new javafx.animation.AnimationTimer() {
            private int frame;

            @Override
            public void handle(long ignored) {
                if (window.console().selection().shown().isEmpty()) {
                    return;
                }
                times[frame] = System.nanoTime();
                window.console().selection().time.show(Span.ending(end - frame * DAY.toMillis() / FRAMES, DAY));
                if (++frame == FRAMES) {
                    stop();
                    window.close();
                    frames.complete(IntStream.range(FRAMES / 3, FRAMES)
                            .mapToDouble(i -> (times[i] - times[i - 1]) / 1e6)
                            .toArray());
                }
            }
        }.start();
    }
}

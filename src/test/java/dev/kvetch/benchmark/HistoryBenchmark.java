package dev.kvetch.benchmark;

import dev.kvetch.Fixtures;
import dev.kvetch.Processes;
import dev.kvetch.config.file.Home;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.metric.Exact;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.runtime.pipeline.Traces;
import dev.kvetch.runtime.query.SiteHistory;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.runtime.run.HistoryWriter;
import dev.kvetch.storage.recording.RecordingWriter;
import dev.kvetch.ui.screen.overview.OverviewScreen;
import dev.kvetch.ui.screen.overview.OverviewViewModel;
import dev.kvetch.ui.state.Background;
import dev.kvetch.ui.state.ConsoleState;
import dev.kvetch.ui.theme.Theme;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import javafx.application.Platform;
import javafx.scene.Scene;
import javafx.scene.layout.StackPane;
import org.testfx.util.WaitForAsyncUtils;

/**
 * Prints the figures of docs/history.md. The day is made of real vLLM recordings, one after another and again and again.
 * The argument is a folder of recordings.
 */
public final class HistoryBenchmark {
    private static final long EPOCH = 1_800_000_000_000L;
    private static final int DAY = 86_400;

    private HistoryBenchmark() {}

    public static void main(String[] args) throws Exception {
        List<byte[]> bodies = Traces.bodies(Path.of(args.length > 0 ? args[0] : "src/test/resources/traces"));
        Random jitter = new Random(1);
        IntFunction<Scrape> scrape = second -> new Scrape.Body(
                EPOCH + 1000L * second + jitter.nextInt(20), "a", 0, bodies.get(second % bodies.size()));
        Path folder = Files.createTempDirectory(Path.of("target"), "history-benchmark");
        Site site = Fixtures.SITE.withTargets(List.of(Target.parse("a=a:1")));
        try (SiteHistory archive = SiteHistory.of(new Home(folder), site)) {
            Pipeline pipeline = new Pipeline(Fixtures.PROFILES, site, false);
            HistoryWriter.follow(pipeline, archive, IncidentWording::sentences);
            for (int second = 0; second < DAY; second++) {
                pipeline.accept(scrape.apply(second));
            }
        }
        System.out.printf(Locale.ROOT, "A replica-day: %.1f MB%n", Files.size(folder.resolve("history.db")) / 1e6);
        drawADay(new Home(folder), site);
        for (int hours : List.of(1, 10)) {
            Path recording = folder.resolve(hours + ".jsonl.gz");
            try (RecordingWriter writer = new RecordingWriter(recording)) {
                IntStream.range(0, hours * 3600).mapToObj(scrape).forEach(writer::write);
            }
            diagnose(recording, hours);
            Files.delete(recording);
        }
    }

    /** From the question to history until the Overview's pixels are there, with software rendering. */
    private static void drawADay(Home home, Site site) throws Exception {
        Map.of("glass.platform", "Monocle", "monocle.platform", "Headless", "prism.order", "sw")
                .forEach(System::setProperty);
        org.testfx.api.FxToolkit.registerPrimaryStage();
        try (SiteHistory archive = SiteHistory.of(home, site);
                FeedFactory feeds = new FeedFactory(Fixtures.PROFILES, IncidentWording::sentences)) {
            Theme theme = Theme.all(home, mistake -> {}).get(0);
            OverviewScreen screen = WaitForAsyncUtils.waitForAsyncFx(60_000, () -> {
                ConsoleState console =
                        ConsoleState.of(feeds, home, false, Background.ofJavaFx(), (name, into) -> Optional.empty());
                console.display().theme.set(theme);
                return new OverviewScreen(
                        new OverviewViewModel(console.connection(), console.selection(), console.navigation()),
                        console.display());
            });
            Scene scene = WaitForAsyncUtils.waitForAsyncFx(60_000, () -> {
                Scene made = new Scene(new StackPane(screen.node()), 1440, 830);
                theme.applyTo(made, 1);
                made.snapshot(null);
                return made;
            });
            double[] millis = new double[21];
            for (int round = 0; round < millis.length; round++) {
                long started = System.nanoTime();
                Snapshot day = archive.at(Scope.FLEET, new Span(EPOCH + round * 1000L, EPOCH + 1000L * DAY), false);
                WaitForAsyncUtils.waitForAsyncFx(60_000, () -> {
                    screen.show(day);
                    return scene.snapshot(null);
                });
                millis[round] = (System.nanoTime() - started) / 1e6;
            }
            System.out.printf(
                    Locale.ROOT,
                    "A day read and drawn: median %.0f ms; the first time %.0f ms%n",
                    Exact.of(Arrays.stream(millis)).median(),
                    millis[0]);
        }
        Platform.exit();
    }

    private static void diagnose(Path recording, int hours) throws Exception {
        long started = System.nanoTime();
        Process process = new ProcessBuilder("./kvetch", "diagnose", recording.toString(), "--json")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        double peak = 0;
        while (!process.waitFor(50, TimeUnit.MILLISECONDS)) {
            peak = Math.max(peak, Processes.megabytes(process.toHandle(), "VmHWM"));
        }
        System.out.printf(
                Locale.ROOT,
                "diagnose of %d h: %.0f times real time, %.0f MB at most%n",
                hours,
                hours * 3600 / ((System.nanoTime() - started) / 1e9),
                peak);
    }
}

package dev.kvetch.runtime.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.cli.InProcess;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.SiteFile;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.Report;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.View;
import dev.kvetch.model.text.Aliases;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.document.SpanReport;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.present.wording.Times;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.runtime.run.HistoryWriter;
import dev.kvetch.storage.recording.RecordingReader;
import dev.kvetch.ui.screen.Replays;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Six replicas share 60 requests a second, however many of them answer. Replica 0 has two cards at twice the price. */
class DowntimeCostTest {
    private static final List<Kpi> COSTS =
            List.of(Kpi.COST_PER_GOOD_REQUEST, Kpi.COST_PER_REQUEST, Kpi.COST_PER_MILLION_TOKENS);
    private static final int REPLICAS = 6;

    /** In cents a second. */
    private static final double ALL = 2 * 2 + 5;

    @TempDir
    Path folder;

    private Site site;
    private SiteHistory history;
    private Pipeline pipeline;
    private final int[] served = new int[REPLICAS];
    private int second;

    @BeforeEach
    void watch() throws IOException {
        Path file = folder.resolve("site.yaml");
        Files.writeString(
                file,
                "gpu-price: 36\ncard-prices: {H100: 72}\ntargets:\n"
                        + IntStream.range(0, REPLICAS)
                                .mapToObj(i -> "  - {name: r" + i + ", url: '127.0.0.1:1/" + i + "', gpu-count: "
                                        + (i == 0 ? "2, card: H100" : "1") + "}\n")
                                .collect(Collectors.joining()));
        site = SiteFile.read(file, Fixtures.PROFILES);
        history = SiteHistory.scratch(site, false);
        pipeline = new Pipeline(Fixtures.PROFILES, site, true);
        HistoryWriter.follow(pipeline, history, IncidentWording::sentences);
        run(60, 0);
    }

    @AfterEach
    void close() {
        history.close();
    }

    private long now() {
        return Script.START + 1000L * second;
    }

    /** @param down so many of the first replicas do not answer */
    private void run(int seconds, int down) {
        for (int left = seconds; left > 0; left--) {
            second++;
            for (int i = 0; i < REPLICAS; i++) {
                if (i >= down) {
                    served[i] += 60 / (REPLICAS - down);
                    pipeline.accept(new Scrape.Body(
                            now() - 1, "r" + i, 0, (Replays.body(served[i], 0, 0) + "\n").getBytes(UTF_8)));
                } else if (site.target("r" + i).isPresent()) {
                    pipeline.accept(new Scrape.Failure(
                            now() - 1,
                            "r" + i,
                            0,
                            new Problem(Problem.Kind.UNREACHABLE, "connection refused", ""),
                            ""));
                }
            }
            pipeline.tick(now());
        }
        pipeline.reportIncidents();
    }

    private void removeTheFirst() {
        site = site.withTargets(site.targets().subList(1, REPLICAS));
        pipeline.accept(new Input.SiteChanged(now(), site, false));
    }

    private static void assertCosts(String where, Readings readings, double cents) {
        for (Kpi kpi : COSTS) {
            assertThat(readings.get(kpi).figure())
                    .as(where + " " + kpi.id())
                    .isCloseTo(cents / 100 / 60 * (kpi == Kpi.COST_PER_MILLION_TOKENS ? 1e4 : 1), withinPercentage(1));
        }
    }

    private void assertCostsLiveAndPast(double cents) {
        for (Scope scope : List.of(Scope.FLEET, Scope.model("m"))) {
            assertCosts(
                    "live",
                    pipeline.snapshot(now(), new View(scope, Duration.ZERO))
                            .focus()
                            .orElseThrow()
                            .now(),
                    cents);
            assertPast(scope, now(), cents);
        }
    }

    private void assertPast(Scope scope, long time, double cents) {
        Focus past = history.at(scope, Span.ending(time, Duration.ofSeconds(10)), false)
                .focus()
                .orElseThrow();
        assertCosts("past", past.now(), cents);
        assertThat(past.trend()).isNotEmpty().allSatisfy(point -> assertCosts("chart", point, cents));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4, 5})
    void replicasThatDoNotAnswerAreStillPaidForAndCountOnceWhenTheyReturn(int down) {
        run(60, down);
        assertCostsLiveAndPast(ALL);

        // By then their last frames lie far before the span that is read.
        run(400, down);
        assertCostsLiveAndPast(ALL);

        long during = now();
        run(50, 0);
        assertCostsLiveAndPast(ALL);
        run(200, 0);
        assertPast(Scope.FLEET, during, ALL);
    }

    @Test
    void oneThatIsRemovedWhileItIsDownStopsCounting() {
        run(60, 1);
        long during = now();
        removeTheFirst();
        run(60, 1);

        assertCostsLiveAndPast(ALL - 4);
        assertPast(Scope.FLEET, during, ALL);
    }

    @Test
    void soDoesOneThatIsScaledInOutOfAnIncidentThatGoesOn() {
        run(120, 4);
        long before = now();
        removeTheFirst();
        pipeline.accept(new Input.Discovered(now(), "r5", "dns", 5, List.of(), List.of("r0")));
        run(60, 4);
        long after = now();

        assertCostsLiveAndPast(ALL - 4);
        assertPast(Scope.FLEET, before, ALL);

        run(400, 1);
        assertPast(Scope.FLEET, before, ALL);
        assertPast(Scope.FLEET, after, ALL - 4);
    }

    @Test
    void oneThatReturnsOutOfAnIncidentThatGoesOnCountsOnceAllThrough() {
        run(120, 5);
        long before = now();
        run(60, 4);

        assertCostsLiveAndPast(ALL);
        assertPast(Scope.FLEET, before, ALL);

        run(400, 0);
        assertThat(history.report(new Span(Script.START + 10_000, now()), false).gpuSeconds())
                .isCloseTo(7 * 630, within(6.0));
    }

    @Test
    void aReportCountsTheOutageOnceAndSaysSo() {
        run(100, 1);
        run(40, 0);
        Report report = history.report(new Span(Script.START + 10_000, now()), false);

        assertThat(report.gpuSeconds()).isCloseTo(7 * 190, within(2.0));
        assertThat(report.gpuSeconds() * report.gpuPrice().orElseThrow() / 36).isCloseTo(ALL * 190, within(4.0));
        assertThat(SpanReport.of(report, "html", Aliases.NONE, Times.UTC))
                .contains(
                        "That includes the GPUs of replicas that did not answer.",
                        "a lower cost of a token in an incident is no saving",
                        "Cost per request inside the SLO");
    }

    /** In the second, the replicas that are left are overloaded, and their trouble joins the incident. */
    @ParameterizedTest
    @ValueSource(strings = {"unreachable", "lost-replica"})
    void inASimulatedOutageThePastHasTheCostsThatWereShownLive(String scenario) throws IOException {
        Path recording = folder.resolve("fleet.jsonl");
        assertThat(InProcess.run(
                                folder,
                                List.of("simulate", scenario, "--for", "200s", "--record", recording.toString()))
                        .status())
                .isZero();
        List<Input> inputs = new ArrayList<>();
        RecordingReader.read(recording, inputs::add);
        inputs.removeIf(Input.SiteChanged.class::isInstance);
        Site priced = Fixtures.SITE.withSloAndPrice(Fixtures.SITE.slo(), OptionalDouble.of(36));
        Pipeline watching = new Pipeline(Fixtures.PROFILES, priced, true);
        List<Snapshot> shown = new ArrayList<>();
        try (SiteHistory stored = SiteHistory.ofRecording(priced)) {
            HistoryWriter.follow(watching, stored, IncidentWording::sentences);
            long next = inputs.get(0).time() + 900;
            for (Input input : inputs) {
                for (; input.time() > next; next += 1000) {
                    watching.tick(next);
                    shown.add(watching.snapshot(next, new View(Scope.FLEET, Duration.ZERO)));
                }
                watching.accept(input);
            }
            watching.reportIncidents();

            assertThat(shown.get(140).replicas())
                    .anyMatch(replica -> replica.problem().isPresent());
            for (int at : List.of(60, 130, 140, 160, 190)) {
                Focus live = shown.get(at).focus().orElseThrow();
                Focus past = stored.at(Scope.FLEET, Span.ending(live.now().time(), Duration.ofMinutes(1)), false)
                        .focus()
                        .orElseThrow();
                for (Readings readings :
                        List.of(past.now(), past.trend().get(past.trend().size() - 1))) {
                    assertThat(gpus(readings))
                            .as("second " + at)
                            .isCloseTo(gpus(shown.get(60).focus().orElseThrow().now()), within(0.01))
                            .isCloseTo(gpus(live.now()), within(0.01));
                }
                Reading good = live.now().get(Kpi.COST_PER_GOOD_REQUEST);
                if (good instanceof Reading.Missing) {
                    assertThat(past.now().get(Kpi.COST_PER_GOOD_REQUEST)).isEqualTo(good);
                } else {
                    assertThat(past.now().get(Kpi.COST_PER_GOOD_REQUEST).figure())
                            .as("second " + at)
                            .isCloseTo(good.figure(), withinPercentage(2));
                }
            }
        }
    }

    /** Those that the costs stand for, at a cent a second. */
    private static double gpus(Readings readings) {
        return 100
                * readings.get(Kpi.COST_PER_REQUEST).figure()
                * readings.get(Kpi.REQUEST_RATE).figure();
    }

    @Test
    void replicasThatGoDownOneAfterAnotherAllCount() {
        List<Long> times = new ArrayList<>();
        for (int down = 1; down < REPLICAS; down++) {
            run(50, down);
            assertCostsLiveAndPast(ALL);
            times.add(now());
        }
        run(400, 0);

        times.forEach(time -> assertPast(Scope.FLEET, time, ALL));
    }
}

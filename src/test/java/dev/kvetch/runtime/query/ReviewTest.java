package dev.kvetch.runtime.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kvetch.Fixtures;
import dev.kvetch.Served;
import dev.kvetch.config.file.Home;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.SiteFile;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.status.ModelReview;
import dev.kvetch.model.status.Review;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.model.topology.Role;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.document.CapacityReports;
import dev.kvetch.present.view.Chart;
import dev.kvetch.present.view.ModelReviewView;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.present.wording.ReviewWording;
import dev.kvetch.present.wording.Times;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.runtime.run.HistoryWriter;
import dev.kvetch.service.api.ReviewV1;
import dev.kvetch.service.api.ServedSiteV1;
import dev.kvetch.service.api.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Five hours of two models, scraped every 15 s. */
class ReviewTest {
    private static final long MINUTE = 60_000;
    private static final long START = 1_800_000_000_000L;
    private static final Span ALL = new Span(START - 1, START + 300 * MINUTE);

    @TempDir
    static Path home;

    private static Site site;

    /**
     * chat-0 serves 30 requests a scrape. A third of them are slow from minute 100 to 110, and it restarts with less memory
     * at minute 200, after which one in 30 is. chat-1 is idle from minute 60 to 120. big has no data from minute 30 to 90.
     */
    @BeforeAll
    static void record() throws IOException {
        Files.writeString(home.resolve("site.yaml"), """
                gpu-price: 1
                card-prices: {H100: 4, h100 nvl: 5, L4: 0.5}
                models:
                  big: {limits: {ttft: {percentile: p99, warning: 3 s}}, period: 2 h}
                targets:
                  - {name: chat-0, url: "a:1", gpu-count: 1, card: NVIDIA L40S}
                  - {name: chat-1, url: "a:2", gpu-count: 1, card: NVIDIA L4}
                  - {name: big-0, url: "a:3", gpu-count: 2, card: NVIDIA H100 80GB HBM3}
                """);
        site = SiteFile.read(home.resolve("site.yaml"), Fixtures.PROFILES);
        Map<String, Served> replicas =
                Map.of("chat-0", new Served("chat"), "chat-1", new Served("chat"), "big-0", new Served("big"));
        try (SiteHistory history = SiteHistory.of(new Home(home), site)) {
            Pipeline pipeline = new Pipeline(Fixtures.PROFILES, site, false);
            HistoryWriter.follow(pipeline, history, IncidentWording::sentences);
            for (long time = START; time <= ALL.to(); time += 15_000) {
                double minute = (double) (time - START) / MINUTE;
                int slow = minute > 100 && minute <= 110 ? 10 : 0;
                slow += minute > 200 ? 1 : 0;
                replicas.get("chat-0").serve(30 - slow, slow).calm(slow < 10);
                if (minute == 200) {
                    replicas.get("chat-0").restart(time, "0.5");
                }
                replicas.get("chat-1").serve(minute > 60 && minute <= 120 ? 0 : 30, 0);
                replicas.get("big-0").serve(49, 1).calm(true).fail(minute == 250 ? 7 : 0);
                for (String name : List.of("chat-0", "chat-1", "big-0")) {
                    if (!name.equals("big-0") || minute <= 30 || minute >= 90) {
                        pipeline.accept(new Scrape.Body(
                                time, name, 0, replicas.get(name).page().getBytes(UTF_8)));
                    }
                }
                if (minute % 1 == 0.25) {
                    history.begins();
                }
            }
            pipeline.reportIncidents();
        }
    }

    private static Review review(Path from, Span span, boolean byPeriod) {
        try (SiteHistory history = SiteHistory.readOnly(new Home(from), site)) {
            return history.review(span, byPeriod, share -> {});
        }
    }

    @Test
    void itCountsWhatPlainArithmeticDoes() {
        ModelReview chat = review(home, ALL, false).models().get(0);
        // The scrape that shows the restart has no count.
        assertThat(chat.requests()).isEqualTo(30 * 1199 + 30 * (1200 - 240));
        assertThat(chat.objectives().get(0)).satisfies(ttft -> {
            assertThat(ttft.missed()).isCloseTo(40 * 10 + 400, within(1e-6));
            assertThat(ttft.attained().low()).isEqualTo(ttft.attained().high());
            assertThat(ttft.budgetLeft().value()).isCloseTo(1 - 800 / (0.05 * chat.requests()), within(1e-9));
        });
        assertThat(chat.incidents().get(0).missed().get(0)).isEqualTo(400);
        assertThat(chat.slices().stream()
                        .mapToDouble(slice -> slice.missed().get(0))
                        .sum())
                .isCloseTo(800, within(1e-6));
        assertThat(chat.spending().gpuHours()).isCloseTo(10, within(0.01));
        assertThat(chat.spending().cost()).isCloseTo(5 * 1 + 5 * 0.5, within(0.01));
        assertThat(chat.spending().costPerMillionTokens()).isCloseTo(7.5 / (100 * chat.requests()) * 1e6, within(0.01));
        assertThat(chat.spending().idleGpuHours()).isCloseTo(1, within(0.02));
        assertThat(chat.spending().idleCost()).isCloseTo(0.5, within(0.01));
    }

    @Test
    void aModelHasItsOwnLimitAndPeriodAndAGapIsStated() {
        ModelReview big = review(home, ALL, false).models().get(1);
        assertThat(big.coverage().share()).isCloseTo(0.8, within(0.001));
        assertThat(big.coverage().gaps()).containsExactly(new Span(START + 30 * MINUTE, START + 90 * MINUTE));
        assertThat(big.requests()).isEqualTo(50 * 960 + 7);
        assertThat(big.failed()).isEqualTo(7);
        assertThat(big.spending().cost()).isCloseTo(4 * 2 * 4, within(0.01));
        // Its limit of 3 s lies inside the bucket from 2.5 to 5 s.
        assertThat(big.objectives().get(0)).satisfies(ttft -> {
            assertThat(List.of(
                            ttft.limit(),
                            ttft.target(),
                            ttft.attained().low(),
                            ttft.attained().high()))
                    .containsExactly(3.0, 0.99, 0.98, 1.0);
            assertThat(ttft.health()).isEqualTo(Health.UNKNOWN);
        });
        assertThat(ReviewWording.headline(big))
                .isEqualTo(
                        "big may have missed its SLO in the 80% of the span that has data: 98% to 100% of requests were inside the TTFT limit of 3 s, against a target of 99%");
        assertThat(review(home, ALL, true).models())
                .extracting(model -> model.span().length().toMinutes())
                .containsExactly(300L, 120L);
    }

    @Test
    void aSpanThatIsMetOnlyWhereItHasDataIsNeverShownAsFine() {
        Review early = review(home, new Span(START - 60 * MINUTE, START + 20 * MINUTE), false);
        ModelReview chat = early.models().get(0);
        assertThat(early.coverage().share()).isCloseTo(0.25, within(0.001));
        assertThat(List.of(ReviewWording.health(chat), ReviewWording.tone(chat)))
                .containsExactly(Health.FINE, Health.UNKNOWN);
        assertThat(ModelReviewView.of(chat, Times.UTC).notes().get(0)).startsWith("There is no data for 60 min: ");
    }

    @Test
    void aSteadyRateIsDrawnSteadyInSlicesShorterThanAScrape() {
        assertThat(review(home, new Span(START + MINUTE, START + 3 * MINUTE), false)
                        .models()
                        .get(0)
                        .slices())
                .filteredOn(slice -> slice.coveredSeconds() > 1)
                .hasSizeGreaterThan(20)
                .allSatisfy(slice ->
                        assertThat(slice.requests() / slice.coveredSeconds()).isCloseTo(4, within(0.01)));
    }

    @Test
    void aFloorOfNoIdleHoursIsUnknown() {
        ModelReview.Spending spent = new ModelReview.Spending(9, 0, 9, 0, 1, true, 0);
        assertThat(List.of(ReviewWording.idle(spent, Unit.MONEY, 0), ReviewWording.idle(spent, Unit.MONEY, 2)))
                .containsExactly("unknown", "≥ $2.00");
    }

    @Test
    void aChangeIsComparedOnTheReplicaThatGotIt() {
        List<ModelReview> models = review(home, ALL, false).models();
        assertThat(models.get(1).changes()).isEmpty();
        assertThat(models.get(0).changes()).singleElement().satisfies(change -> {
            assertThat(change.replicas()).containsExactly("chat-0");
            assertThat(List.of(change.before().requests(), change.after().requests()))
                    .containsExactly(30.0 * 239, 30.0 * 240);
            assertThat(change.before().attained().get(0)).isEqualTo(1);
            assertThat(change.after().attained().get(0)).isCloseTo(29 / 30.0, within(1e-9));
        });
    }

    @Test
    void hoursThatAreSummedUpGiveWhatTheirMinutesDo(@TempDir Path older) throws Exception {
        Files.copy(home.resolve("history.db"), older.resolve("history.db"));
        try (java.sql.Connection file =
                        java.sql.DriverManager.getConnection("jdbc:sqlite:" + older.resolve("history.db"));
                java.sql.Statement sql = file.createStatement()) {
            assertThat(sql.executeUpdate("DELETE FROM summed_hours")).isEqualTo(4);
            sql.execute("DROP TABLE runs");
            sql.execute("DROP TABLE summed_hours");
        }
        Span odd = new Span(START + 7 * MINUTE + 20_000, ALL.to() - 40_000);
        assertThat(CapacityReports.of(review(home, odd, false), "md", Times.UTC))
                .isEqualTo(CapacityReports.of(review(older, odd, false), "md", Times.UTC));
        assertThat(review(home, odd, false).models().get(1).requests()).isEqualTo(50 * (960 - 29 - 3) + 7);
    }

    @Test
    void aServiceSendsAllOfIt() {
        Review own = review(home, ALL, false);
        Review sent = Wire.read(Wire.json(ReviewV1.from(own)), ReviewV1.class).toModel();
        assertThat(List.of("html", "json"))
                .allSatisfy(ending -> assertThat(CapacityReports.of(sent, ending, Times.UTC))
                        .isEqualTo(CapacityReports.of(own, ending, Times.UTC)));
    }

    @Test
    void theSiteKeepsItsModelsAndPricesWhenItIsSavedOrRecorded(@TempDir Path folder) {
        SiteFile.write(site, folder.resolve("again.yaml"), Fixtures.PROFILES);
        assertThat(List.of(
                        SiteFile.read(folder.resolve("again.yaml"), Fixtures.PROFILES),
                        Wire.read(Wire.json(ServedSiteV1.from(site)), ServedSiteV1.class)
                                .toModel()))
                .allSatisfy(again -> {
                    assertThat(again.slo()).isEqualTo(site.slo());
                    assertThat(again.prices()).isEqualTo(site.prices());
                });
        Function<String, OptionalDouble> price = size ->
                site.prices().of(new Placement(Role.BOTH, Optional.empty(), Map.of(Placement.SIZE, size), Map.of()));
        assertThat(price.apply("2 × NVIDIA H100 NVL")).hasValue(5);
        assertThat(price.apply("1 × NVIDIA H100 PCIe + 3 × NVIDIA A10")).hasValue(1.75);
    }

    @Test
    void inOneLongSliceTheChartsBeginWithTheDataAndTheLonePointShows() {
        ModelReview chat = review(home, new Span(START - 600 * MINUTE, START + 20 * MINUTE), false)
                .models()
                .get(0);
        ModelReview coarse = new ModelReview(
                chat.model(),
                chat.slo(),
                chat.span(),
                chat.coverage(),
                2,
                0,
                chat.requests(),
                0,
                0,
                false,
                chat.objectives(),
                chat.spending(),
                List.of(),
                List.of(),
                List.of(new ModelReview.Slice(
                        chat.span(), 1200, chat.requests(), chat.slices().get(0).missed())));
        List<Chart> charts = ModelReviewView.of(coarse, Times.UTC).charts();

        assertThat(charts.get(0).bands()).as("stretches with no data").isEmpty();
        assertThat(charts.get(1).lines().get(0).dotted()).isTrue();
    }

    @Test
    void theWaitForTheNextScrapeIsNoGap() {
        long from = ALL.to() - 2 * MINUTE;
        assertThat(review(home, new Span(from, ALL.to() + 12_000), false).coverage())
                .isEqualTo(new Review.Coverage(1, List.of(), 0));
        assertThat(review(home, new Span(from, ALL.to() + 3 * MINUTE), false)
                        .coverage()
                        .gapCount())
                .isEqualTo(1);
    }

    @Test
    void theLastRateDoesNotDiveWhereReplicasAreScrapedInTurn() {
        try (SiteHistory history = SiteHistory.scratch(site, false)) {
            Pipeline pipeline = new Pipeline(Fixtures.PROFILES, site, false);
            HistoryWriter.follow(pipeline, history, IncidentWording::sentences);
            List<Served> replicas = List.of(new Served("chat"), new Served("chat"));
            for (int turn = 0; turn <= 20; turn++) {
                replicas.get(turn % 2).serve(30, 0);
                pipeline.accept(new Scrape.Body(
                        START + 7500L * turn,
                        "chat-" + turn % 2,
                        0,
                        replicas.get(turn % 2).page().getBytes(UTF_8)));
            }
            assertThat(history.review(new Span(START + MINUTE, START + 151_000), false, share -> {})
                            .models()
                            .get(0)
                            .slices())
                    .filteredOn(slice -> slice.coveredSeconds() > 1)
                    .hasSizeGreaterThan(15)
                    .allSatisfy(slice -> assertThat(slice.requests() / slice.coveredSeconds())
                            .isCloseTo(4, within(0.3)));
        }
    }

    @Test
    void anIncidentThatThePrometheusStepsMissedIsListedOnce() {
        Review own = review(home, ALL, false);
        List<ModelReview.Harm> seen = own.models().get(0).incidents();
        Review blind = review(home, new Span(START, START + 20 * MINUTE), false);
        assertThat(blind.models().get(0).incidents()).isEmpty();
        for (Review read : List.of(blind, own)) {
            try (SiteHistory history = SiteHistory.readOnly(new Home(home), site)) {
                history.fillFrom(answering(read));
                assertThat(history.review(new Span(START - 600 * MINUTE, ALL.to()), false, share -> {})
                                .models()
                                .get(0)
                                .incidents())
                        .isNotEmpty()
                        .extracting(ModelReview.Harm::span)
                        .containsExactlyElementsOf(
                                seen.stream().map(ModelReview.Harm::span).toList());
            }
        }
    }

    private static RemotePast answering(Review read) {
        return new RemotePast() {
            @Override
            public Outline read(Site of, Scope scope, Span span, long leastStep) {
                return NONE.read(of, scope, span, leastStep);
            }

            @Override
            public Review review(Site of, Span span, boolean byPeriod, DoubleConsumer progress, Review own) {
                return read;
            }
        };
    }
}

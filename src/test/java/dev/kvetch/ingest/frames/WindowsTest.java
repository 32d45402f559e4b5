package dev.kvetch.ingest.frames;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Reading.Reason;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.topology.Scope;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Rates and percentiles through resets, gaps, idleness and changed buckets. */
class WindowsTest {
    private static final String LABELS = "model_name=\"m\"";

    private final Script script = new Script();

    private static String tokens(double total) {
        return "vllm:num_requests_running{" + LABELS + "} 1\nvllm:generation_tokens_total{" + LABELS + "} " + total
                + "\n";
    }

    private static String ttft(double sum, double... buckets) {
        return Script.histogram("vllm:time_to_first_token_seconds", LABELS, sum, buckets);
    }

    @Test
    void theFirstScrapeGivesGaugesButNoRate() {
        script.scrape(tokens(5000));
        assertThat(script.figure(Kpi.RUNNING)).isEqualTo(1);
        assertThat(script.whyMissing(Kpi.OUTPUT_TOKENS)).isEqualTo(Reason.WARMING_UP);
        assertThat(script.whyMissing(Kpi.KV_USAGE)).isEqualTo(Reason.NOT_EXPOSED);
        assertThat(script.snapshot().replicas().get(0).health()).isEqualTo(Health.UNKNOWN);
    }

    @Test
    void aRateCoversOnlyTheWindow() {
        for (int second = 0; second <= 60; second++) {
            script.after(1).scrape(tokens(second <= 30 ? 1000 * second : 30_000 + 10 * (second - 30)));
        }
        assertThat(script.figure(Kpi.OUTPUT_TOKENS)).isEqualTo(10);
    }

    @Test
    void rollUpsInAWindowGiveWhatItsFramesGive() {
        Script charted = new Script();
        charted.focus(Scope.FLEET, Duration.ofMinutes(2));
        Random random = new Random(1);
        double total = 0;
        for (int scrape = 0; scrape < 200; scrape++) {
            total += random.nextInt(1000);
            charted.after(0.5 + random.nextDouble()).scrape(tokens(total));
            if (scrape > 0) {
                List<Readings> trend =
                        charted.focus(Scope.replica("a"), Duration.ofMinutes(2)).trend();
                assertThat(charted.figure(Kpi.OUTPUT_TOKENS))
                        .isCloseTo(
                                trend.get(trend.size() - 1)
                                        .get(Kpi.OUTPUT_TOKENS)
                                        .figure(),
                                within(1e-6));
            }
        }
    }

    @Test
    void aResetIsARestartAndNoSpike() {
        script.scrape(tokens(9000))
                .after(1)
                .scrape(tokens(9100))
                .after(1)
                .scrape(tokens(40))
                .after(1)
                .scrape(tokens(140));
        assertThat(script.figure(Kpi.OUTPUT_TOKENS)).isEqualTo(100);
        assertThat(script.snapshot().events()).extracting(Event::kind).containsExactly(Event.Kind.RESTART);
    }

    @Test
    void aNewStartTimeIsARestartEvenWhenCountersHaveCaughtUp() {
        script.scrape(tokens(10) + "process_start_time_seconds 1000")
                .after(1)
                .scrape(tokens(5000) + "process_start_time_seconds " + Script.START / 1000);
        assertThat(script.whyMissing(Kpi.OUTPUT_TOKENS)).isEqualTo(Reason.WARMING_UP);
    }

    @Test
    void aShortGapIsBridgedAndALongOneIsDropped() {
        script.scrape(tokens(0)).after(1).scrape(tokens(100)).after(1).fail("a");
        assertThat(script.whyMissing(Kpi.RUNNING)).isEqualTo(Reason.UNREACHABLE);
        assertThat(script.after(1).fail("a").after(1).scrape(tokens(400)).figure(Kpi.OUTPUT_TOKENS))
                .isEqualTo(100);
        assertThat(script.after(600).scrape(tokens(900_000)).whyMissing(Kpi.OUTPUT_TOKENS))
                .isEqualTo(Reason.WARMING_UP);
    }

    @Test
    void anIdleServerHasZeroThroughputAndNoLatency() {
        script.scrape(tokens(70) + ttft(3, 1, 5, 5)).after(1).scrape(tokens(70) + ttft(3, 1, 5, 5));
        assertThat(script.figure(Kpi.OUTPUT_TOKENS)).isZero();
        assertThat(script.whyMissing(Kpi.TTFT)).isEqualTo(Reason.NO_REQUESTS);
    }

    @Test
    void percentilesComeFromTheRiseAndNotFromTheLifetime() {
        script.scrape(ttft(100, 1, 1000, 5, 1000, 1000)).after(1).scrape(ttft(130, 1, 1000, 5, 1010, 1010));
        Reading.Spread spread = (Reading.Spread) script.read(Kpi.TTFT);
        assertThat(List.of(
                        spread.observed().count(),
                        spread.observed().mean(),
                        spread.p50().low(),
                        spread.p50().high()))
                .containsExactly(10.0, 3.0, 1.0, 5.0);
    }

    @Test
    void aBoundThatJoinsARunningHistogramIsNotCountedFromZero() {
        script.scrape(ttft(100, 1, 900, 1000))
                .after(1)
                .scrape(ttft(102, 0.5, 700, 1, 904, 1004))
                .after(1)
                .scrape(ttft(103, 0.5, 704, 1, 908, 1008));
        Reading.Spread spread = (Reading.Spread) script.read(Kpi.TTFT);
        assertThat(spread.observed().count()).isEqualTo(8);
        assertThat(spread.p99().high()).isEqualTo(1);
    }

    @Test
    void bucketsThatChangeAtARestartShareOneWindow() {
        script.scrape(ttft(10, 1, 50, 50))
                .after(1)
                .scrape(ttft(12, 1, 54, 54))
                .after(1)
                .scrape(ttft(0, 2, 0, 8, 0, 0))
                .after(1)
                .scrape(ttft(20, 2, 0, 8, 4, 4));
        Reading.Spread spread = (Reading.Spread) script.read(Kpi.TTFT);
        assertThat(List.of(spread.p50().high(), spread.p99().low(), spread.p99().high()))
                .containsExactly(1.0, 2.0, 8.0);
    }

    @Test
    void aSeriesThatAppearsCountsFromZeroAndOneThatWasDamagedDoesNot() {
        String stop = "vllm:request_success_total{" + LABELS + ",finished_reason=\"stop\"} ";
        String abort = "vllm:request_success_total{" + LABELS + ",finished_reason=\"abort\"} ";
        script.scrape(tokens(1) + stop + 500)
                .after(1)
                .scrape(tokens(2) + stop + "rubbish\n" + abort + 1)
                .after(1)
                .scrape(tokens(3) + stop + "503\n" + abort + 1);
        assertThat(script.figure(Kpi.FINISH_REASONS)).isEqualTo(0.75);
        assertThat(script.snapshot().events()).isEmpty();
        assertThat(script.snapshot().targets().get(0).malformedLines()).isEqualTo(1);
    }

    @Test
    void aBodyCutInTheMiddleOfANumberIsNoRestart() {
        script.scrape(tokens(123_456)).after(1);
        script.pipeline.accept(new Scrape.Body(
                Script.START + 1000,
                "a",
                0,
                tokens(123_556).replaceFirst("556.0\n$", "").getBytes(UTF_8)));
        assertThat(script.snapshot().targets().get(0).problem().orElseThrow().what())
                .contains("cut off");
        assertThat(script.after(1).scrape(tokens(123_656)).figure(Kpi.OUTPUT_TOKENS))
                .isEqualTo(100);
    }

    @Test
    void aClockThatIsSetBackMakesNoSpike() {
        script.scrape(tokens(0))
                .after(1)
                .scrape(tokens(100))
                .after(-3600)
                .scrape(tokens(200))
                .after(1)
                .scrape(tokens(300));
        assertThat(script.figure(Kpi.OUTPUT_TOKENS)).isEqualTo(100);
    }

    @Test
    void silenceTurnsStale() {
        assertThat(script.scrape(tokens(0)).after(1).scrape(tokens(1)).after(20).whyMissing(Kpi.RUNNING))
                .isEqualTo(Reason.STALE);
    }

    @Test
    void arrivalsAreCompletionsPlusWhatPiledUp() {
        String state =
                "vllm:num_requests_running %d\nvllm:num_requests_waiting %d\nvllm:request_success_total{finished_reason=\"stop\"} %d\n";
        script.scrape(state.formatted(4, 0, 100)).after(2).scrape(state.formatted(6, 10, 104));
        assertThat(script.read(Kpi.ARRIVAL_RATE)).isEqualTo(new Reading.Value(8, true));
    }

    @Test
    void aFleetMergesBucketsAndSaysWhenItIsPartial() {
        script.scrape("a", tokens(0) + ttft(0, 0.1, 0, 10, 0, 0))
                .scrape("b", tokens(0) + ttft(0, 0.1, 0, 10, 0, 0))
                .fail("c")
                .after(1);
        script.scrape("a", tokens(30) + ttft(5, 0.1, 99, 10, 99, 99))
                .scrape("b", tokens(12) + ttft(9, 0.1, 0, 10, 1, 1))
                .fail("c");
        Focus fleet = script.focus(Scope.FLEET, Duration.ofMinutes(2));
        assertThat(fleet.now().get(Kpi.TTFT).figure(Stat.P95)).isLessThanOrEqualTo(0.1);
        assertThat(fleet.now().get(Kpi.OUTPUT_TOKENS).figure()).isEqualTo(42);
        assertThat(fleet.partial(Kpi.TTFT)).contains("2 of 3");
    }

    @Test
    void aLargeFleetsChartsBeginWhenItsScrapesAreIn() {
        List<String> names =
                IntStream.range(0, 100).mapToObj(i -> "r" + i + ":8000").toList();
        Script large = new Script(
                Fixtures.SITE.withTargets(names.stream().map(Target::parse).toList()));
        for (int second = 0; second < 6; second++) {
            String body = tokens(10 * second);
            long time = Script.START + 1000L * second;
            names.stream()
                    .limit(30L * (second + 1))
                    .forEach(name -> large.pipeline.accept(new Scrape.Body(time, name, 0.01, body.getBytes(UTF_8))));
            large.snapshot();
            large.after(1);
        }
        assertThat(large.focus(Scope.FLEET, Duration.ofMinutes(2)).trend())
                .isNotEmpty()
                .allMatch(point -> point.get(Kpi.OUTPUT_TOKENS).figure() >= 900);
    }

    @Test
    void aFleetsRateIsWholeAsSoonAsItsMembersAreBack() {
        for (int second = 0; second <= 100; second++) {
            script.after(1).scrape("a", tokens(10 * second));
            (second > 10 && second < 95 ? script.fail("b") : script.scrape("b", tokens(100 * second))).snapshot();
        }
        assertThat(script.focus(Scope.FLEET, Duration.ofMinutes(2))
                        .now()
                        .get(Kpi.OUTPUT_TOKENS)
                        .figure())
                .isEqualTo(110);
    }

    @Test
    void aSummaryCountsInTheFleetsPercentilesUntilTheNextComes() {
        for (int second = 0; second < 110; second++) {
            script.after(1).scrape("worst", ttft(5 * second, 0.1, 0, 10, second, second));
            if (second % 40 == 0) {
                script.scrape(
                        "summarised",
                        "kvetch_summary_up{engine=\"vllm\"} 1\n"
                                + Script.histogram(
                                        "kvetch_summary_ttft",
                                        "model=\"m\"",
                                        5 * second,
                                        0.1,
                                        100 * second,
                                        10,
                                        100 * second,
                                        100 * second));
            }
            Focus fleet = script.focus(Scope.FLEET, Duration.ofMinutes(2));
            if (second > 45) {
                assertThat(fleet.now().get(Kpi.TTFT).figure(Stat.P50)).isLessThanOrEqualTo(0.1);
            }
        }
    }

    @Test
    void aRecordedSummaryWithoutBucketsStillGivesItsMean() {
        String summary =
                "kvetch_summary_up{engine=\"vllm\"} 1\nkvetch_summary_ttft_count{model=\"m\"} %d\nkvetch_summary_ttft_sum{model=\"m\"} %d";
        script.scrape(summary.formatted(0, 0)).after(30).scrape(summary.formatted(10, 2));
        assertThat(script.read(Kpi.TTFT)).isEqualTo(new Reading.Mean(10, 0.2, true));
    }

    @Test
    void aStallOutlastsAGapInTheScrapes() {
        for (int second = 0; second < 100; second++) {
            script.after(second == 80 ? 60 : 1).scrape(tokens(100 * Math.min(second, 40)));
        }
        assertThat(script.snapshot().incidents())
                .singleElement()
                .matches(incident -> incident.open() && incident.cause() == Cause.STALL);
    }

    @Test
    void aFinderThatLosesEverythingWarnsUntilItFindsAgain() {
        script.pipeline.accept(new Input.Discovered(Script.START, "f", "file", 0, List.of(), List.of("a")));
        assertThat(script.snapshot().openIncidents())
                .singleElement()
                .matches(incident -> incident.severity() == Severity.WARNING);
        script.pipeline.accept(new Input.Discovered(Script.START + 200_000, "f", "file", 1, List.of("b"), List.of()));
        assertThat(script.snapshot().openIncidents())
                .allMatch(incident -> incident.state() == Incident.State.RECOVERING);
    }

    @Test
    void aTrendBreaksAtAGapAndKeepsASpikeWhenRolledUp() {
        for (int second = 0; second < 300; second++) {
            if (second > 200 && second < 260) {
                script.after(1).fail("a");
            } else {
                script.after(1).scrape("vllm:num_requests_running " + (second == 183 ? 99 : 2));
            }
        }
        List<Reading> hour = script.focus(Scope.replica("a"), Duration.ofHours(1)).trend().stream()
                .map(point -> point.get(Kpi.RUNNING))
                .toList();
        assertThat(hour)
                .hasSizeLessThan(40)
                .anyMatch(reading -> reading instanceof Reading.Value value && value.high() == 99)
                .anyMatch(Reading.Missing.class::isInstance);
    }
}

package dev.kvetch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kvetch.Fixtures;
import dev.kvetch.config.profile.LabelMatcher;
import dev.kvetch.config.site.Target;
import dev.kvetch.diagnosis.triage.SummaryJudge;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.ingest.prometheus.PrometheusSource;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.net.Http;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.runtime.run.ReplaySource;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Real vLLM recordings, loaded into a real Prometheus: {@code -Dkvetch.prometheus=prometheus -Dkvetch.promtool=promtool}. */
class RealPrometheusTest {
    @TempDir
    static Path folder;

    private static LoadedPrometheus prometheus;
    private static String url;
    private static long end;

    @BeforeAll
    static void start() throws Exception {
        assumeTrue(!System.getProperty("kvetch.prometheus", "").isEmpty(), "needs -Dkvetch.prometheus=PROGRAM");
        prometheus = new LoadedPrometheus(folder);
        url = prometheus.url;
        end = prometheus.end;
    }

    @AfterAll
    static void stop() throws InterruptedException {
        if (prometheus != null) {
            prometheus.stop();
        }
    }

    private static Run through(String command, String trace, String... more) {
        return Run.of(Stream.concat(
                        Stream.of(
                                command,
                                "--prometheus",
                                url + "/graph",
                                "--selector",
                                trace.equals("vllm-03")
                                        ? "job=" + LabelMatcher.quoted(LoadedPrometheus.ODD)
                                        : "instance='" + trace + "'",
                                "--from",
                                "30m"),
                        Stream.of(more))
                .toArray(String[]::new));
    }

    @ParameterizedTest
    @FieldSource("dev.kvetch.cli.LoadedPrometheus#TRACES")
    void aRecordingGivesTheSameVerdictsAndRatesThroughIt(String trace) throws IOException {
        String recording = Fixtures.resource("traces/" + trace + ".jsonl.gz").toString();
        Function<Run, List<String>> verdicts = run -> run.json()
                .path("incidents")
                .valueStream()
                .flatMap(incident -> incident.path("verdicts").valueStream())
                .map(verdict -> verdict.path("cause") + " " + verdict.path("severity"))
                .toList();
        assertThat(verdicts.apply(through("diagnose", trace, "--json")))
                .isEqualTo(verdicts.apply(Run.of("diagnose", recording, "--json")));
        Path relayed = folder.resolve(trace + "-relayed.md");
        Path direct = folder.resolve(trace + "-direct.md");
        assertThat(List.of(
                        through("report", trace, "-o", relayed.toString()).err(),
                        Run.of("report", recording, "-o", direct.toString()).err()))
                .containsOnly("");
        Function<Path, String> rates = file -> Fixtures.text(file)
                .lines()
                .reduce((earlier, later) -> later)
                .orElseThrow()
                .replaceFirst("\\| [^|]* \\|", "");
        assertThat(rates.apply(relayed)).contains("tok/s").isEqualTo(rates.apply(direct));
    }

    @Test
    void watchFollowsItLiveAndGivesADirectTargetItsPast() {
        JsonNode relayed = Run.of("watch", "--prometheus", url, "--selector", "job=live", "--for", "6s", "--json")
                .json();
        assertThat(relayed.path("replicas")).singleElement().satisfies(replica -> {
            assertThat(replica.path("name").asString()).isEqualTo(prometheus.live.address());
            assertThat(replica.at("/kpis/output_tokens/value").isNumber()).isTrue();
        });
        JsonNode direct = Run.of(
                        "watch",
                        "own=" + prometheus.live.address(),
                        "--prometheus",
                        url,
                        "--selector",
                        "job=live",
                        "--for",
                        "5s",
                        "--json")
                .json();
        assertThat(direct.path("replicas")
                        .valueStream()
                        .map(replica -> replica.path("name").asString()))
                .containsExactly("own");
        assertThat(direct.path("scrapes").asInt()).isGreaterThan(12);
        assertThat(direct.path("events").toString()).doesNotContain("restart");
    }

    @Test
    void ofTooManyReplicasItReadsTheWorstWhole() {
        JsonNode run = Run.of(
                        "diagnose",
                        "--prometheus",
                        url,
                        "--selector",
                        "instance=~\"vllm-0[89]\"",
                        "--detail",
                        "1",
                        "--from",
                        "30m",
                        "--to",
                        String.valueOf(end),
                        "--json")
                .json();
        assertThat(run.path("incidents")
                        .valueStream()
                        .map(incident -> incident.path("source").asString()))
                .containsExactly("vllm-08");
        assertThat(run.path("warnings").toString()).contains("It has 2 replicas");
    }

    @Test
    void failuresEarnAPlaceAndOneThatGotNoneIsNamedAndNeverCalledFine() {
        Path file = folder.resolve("failing.md");
        Run.of(
                "report",
                "--prometheus",
                url,
                "--selector",
                "job=failing",
                "--detail",
                "1",
                "--from",
                String.valueOf(end - 300_000),
                "--to",
                String.valueOf(end),
                "-o",
                file.toString());
        assertThat(Fixtures.text(file))
                .contains(
                        "Failing requests on worse",
                        "1 more replica (bad) looked unhealthy but was not diagnosed",
                        "| bad | m | Requests fail |",
                        "| well | m | Summarised |");
    }

    @Test
    void aSummarySaysOfEveryEngineWhatItsScrapeSays() {
        Path samples = Fixtures.shared("samples/engines");
        List<JsonNode> rows = Run.of(
                        "watch",
                        "--prometheus",
                        url,
                        "--selector",
                        "job=samples",
                        "--detail",
                        "1",
                        "--for",
                        "2s",
                        "--json")
                .json()
                .path("replicas")
                .valueStream()
                .toList();
        assertThat(rows).hasSizeGreaterThan(8).allSatisfy(row -> {
            JsonNode direct = Run.of(
                            "inspect",
                            samples.resolve(row.path("name").asString()).toString(),
                            "--json")
                    .json();
            assertThat(row.path("engine")).isEqualTo(direct.path("engine"));
            for (String kpi : List.of("running", "waiting", "kv_usage")) {
                String value = "/kpis/" + kpi + "/value";
                assertThat(row.at(value))
                        .as(kpi + " of " + row.path("name"))
                        .isEqualTo(direct.at("/replicas/0" + value));
            }
        });
    }

    @Test
    void aReplicaThatIsOnlySummarisedGetsAPastToo() throws IOException {
        List<Scrape> scrapes = new ArrayList<>();
        try (Http http = new Http()) {
            new PrometheusSource(
                            Target.parse("prometheus+" + url + "?detail=1&selector=instance=~%22vllm-0[89]%22"),
                            List.of(),
                            http,
                            Fixtures.PROFILES,
                            SummaryJudge::score,
                            new PrometheusSource.Listener() {
                                @Override
                                public void targets(List<Target> found, long time) {}

                                @Override
                                public void input(Input input) {
                                    if (input instanceof Scrape scrape) {
                                        scrapes.add(scrape);
                                    }
                                }
                            })
                    .fillIn(end, () -> true);
        }

        List<Long> times = scrapes.stream()
                .filter(scrape -> scrape.source().equals("vllm-09"))
                .map(Scrape::time)
                .toList();
        // The recording lasts 94 s, and summaries fall on the clock's half minutes.
        assertThat(times)
                .hasSizeBetween(3, 4)
                .isSorted()
                .doesNotHaveDuplicates()
                .endsWith(end);
        assertThat(times.get(0)).isBetween(end - 95_000, end - 60_000);
    }

    @Test
    void aFleetsPercentilesCountTheSummarisedToo() {
        Path file = folder.resolve("summarised.md");
        assertThat(Run.of(
                                "report",
                                "--prometheus",
                                url,
                                "--selector",
                                "instance=~\"vllm-0[789]\"",
                                "--detail",
                                "1",
                                "--from",
                                "30m",
                                "--to",
                                String.valueOf(end),
                                "-o",
                                file.toString())
                        .status())
                .isZero();
        assertThat(Fixtures.text(file).lines().filter(line -> line.startsWith("| vllm-0")))
                .hasSize(3)
                .noneMatch(row -> row.contains("mean"));
    }

    @Test
    void oneThatDiedLongBeforeIsListed() {
        JsonNode run = Run.of(
                        "diagnose",
                        "--prometheus",
                        url,
                        "--selector",
                        "job=dead",
                        "--from",
                        String.valueOf(end - 120_000),
                        "--to",
                        String.valueOf(end),
                        "--json")
                .json();
        assertThat(run.path("incidents"))
                .singleElement()
                .satisfies(incident -> assertThat(List.of(
                                incident.path("source").asString(),
                                incident.path("cause").asString()))
                        .containsExactly("engine", "unreachable"));
    }

    @Test
    void givenAsAnEngineItSaysHowToReadIt() {
        assertThat(Run.of("inspect", url + "/metrics").out()).contains("--prometheus");
    }

    @Test
    void aSelectorThatMatchesNothingSaysSo() {
        assertThat(Run.of("diagnose", "--prometheus", url, "--selector", "job=\"a.*\""))
                .matches(run -> run.status() == 1 && run.err().contains("holds no engine"));
    }

    @Test
    void kubeStateMetricsGivesNodesImagesScalingAndRollouts() throws IOException {
        Pipeline pipeline = new Pipeline(Fixtures.PROFILES, Fixtures.SITE, false);
        ReplaySource.of(
                        Target.parse("prometheus+" + url + "?selector=job=cluster"),
                        new Span(end - 301_000, end),
                        "then",
                        Fixtures.PROFILES)
                .read(pipeline::accept);
        Snapshot snapshot = pipeline.snapshot(end);
        assertThat(snapshot.replicas())
                .extracting(replica -> replica.placement().labels())
                .containsExactly(
                        Map.of("host", "n1", "pool", "chat", "zone", "z1"),
                        Map.of("host", "n2", "pool", "chat", "zone", "z1"));
        assertThat(snapshot.events())
                .extracting(Event::text)
                .containsExactly(
                        "Deployment chat was scaled from 1 to 2 replicas",
                        "Deployment chat began to replace its pods",
                        "New in its pool, with image vllm:v2 (was vllm:v1)",
                        "Deployment chat has no pod of an older revision left");
    }

    @Test
    void aNewImageUnderTheSameNameIsDatedToWhenItCame() throws IOException {
        Pipeline pipeline = new Pipeline(Fixtures.PROFILES, Fixtures.SITE, false);
        ReplaySource.of(
                        Target.parse("prometheus+" + url + "?selector=job=stateful"),
                        new Span(end - 301_000, end),
                        "then",
                        Fixtures.PROFILES)
                .read(pipeline::accept);
        assertThat(pipeline.snapshot(end).events())
                .containsExactly(new Event(
                        (end / 1000 - 100) * 1000,
                        "big-0",
                        Event.Kind.SETTING,
                        "image changed from vllm:v1 to vllm:v2"));
    }

    private static double promql(String query, long time) throws IOException {
        URI uri = URI.create(url + "/api/v1/query?time=" + time / 1000 + "&query=" + URLEncoder.encode(query, UTF_8));
        try (InputStream answer = uri.toURL().openStream()) {
            return Double.parseDouble(JsonMapper.shared()
                    .readTree(answer)
                    .at("/data/result/0/value/1")
                    .asString());
        }
    }

    @Test
    void aReviewOfALongSpanAgreesWithPromqlAndFindsItsIncidentAndItsChange() throws IOException {
        Span span = prometheus.longSpan;
        JsonNode review = Run.of(
                        "review",
                        "--prometheus",
                        url,
                        "--selector",
                        "job=long",
                        "--from",
                        "" + span.from(),
                        "--to",
                        "" + span.to(),
                        "--json")
                .json();
        JsonNode model = review.at("/models/0");
        String rise = "sum(increase(vllm:%s{job=\"long\"%s}[6h]))";
        assertThat(model.path("requests").asDouble())
                .isEqualTo(60 * (719 + 718 + 238))
                .isCloseTo(promql(rise.formatted("request_success_total", ""), span.to()), withinPercentage(0.5));
        assertThat(model.at("/objectives/0/attained/value").asDouble())
                .isCloseTo(
                        promql(
                                rise.formatted("time_to_first_token_seconds_bucket", ",le=~\"1|1.0\"") + " / "
                                        + rise.formatted("time_to_first_token_seconds_count", ""),
                                span.to()),
                        within(0.0001));
        assertThat(review.path("covered").asDouble()).isGreaterThan(0.995);
        assertThat(model.at("/incidents/0/missed/0").asDouble()).isEqualTo(20 * 40);
        assertThat(model.at("/changes/0/events/0/text").asString()).contains("--gpu-memory-utilization");
        assertThat(review.path("warnings").toString()).contains("read every 10 min");
    }
}

package dev.kvetch.ingest.prometheus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.TestServer;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.GpuStatus;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.View;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.net.Endpoint;
import dev.kvetch.net.Http;
import dev.kvetch.net.ProblemException;
import dev.kvetch.net.Problems;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.runtime.query.HistoryReader;
import dev.kvetch.runtime.query.SiteHistory;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.runtime.run.HistoryWriter;
import dev.kvetch.runtime.run.Runner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real servers on loopback: {@code -Dkvetch.victoria-metrics=PROGRAM}, and {@code -Dkvetch.prometheus} with {@code -Dkvetch.promtool}. */
class RealServicesTest {
    private static final long END = (System.currentTimeMillis() / 60_000 - 20) * 60_000;
    private static final int SCRAPES = 120;
    private static final long EVERY = 5000;

    @TempDir
    Path folder;

    private final Http http = new Http();
    private final List<Process> started = new ArrayList<>();
    private final Pipeline pipeline = new Pipeline(Fixtures.PROFILES, Fixtures.SITE, true);
    private List<Target> targets = List.of();

    @AfterEach
    void stop() throws InterruptedException {
        for (Process server : started) {
            server.destroyForcibly().waitFor();
        }
        http.close();
    }

    /** Ten minutes of an engine that runs 3 requests and makes 1000 tokens a second, with times in seconds. */
    private static String engine(String instance, String more, long shift) {
        return engine(instance, more, shift, 1, SCRAPES * EVERY, EVERY);
    }

    /** @param pace multiplies its 1000 tokens and 60 requests a second, and its TTFT of 0.1 s */
    private static String engine(String instance, String more, long shift, int pace, long length, long every) {
        String ttft = "vllm:time_to_first_token_seconds";
        Map<String, Integer> rates = Map.of(
                "vllm:generation_tokens_total{",
                1000,
                ttft + "_count{",
                60,
                ttft + "_sum{",
                6 * pace,
                ttft + "_bucket{le=\"0.01\",",
                0,
                ttft + "_bucket{le=\"0.5\",",
                60,
                ttft + "_bucket{le=\"+Inf\",",
                60);
        StringBuilder text = new StringBuilder();
        for (String series : Stream.concat(
                        Stream.of("up{", "vllm:num_requests_running{", "vllm:num_requests_waiting{"),
                        rates.keySet().stream().sorted())
                .toList()) {
            boolean up = series.equals("up{");
            long level = up ? 1 : 3;
            for (long age = shift; age <= length; age += every) {
                text.append("%sjob=\"llm\",instance=\"%s\"%s%s} %d %d\n"
                        .formatted(
                                series,
                                instance,
                                up ? "" : ",model_name=\"m\"",
                                more,
                                rates.containsKey(series) ? rates.get(series) * pace * (1000 + age / 1000) : level,
                                (END - length + age) / 1000));
            }
        }
        return text.toString();
    }

    private ProcessBuilder program(String property, String... arguments) {
        assumeTrue(!System.getProperty(property, "").isEmpty(), "needs -D" + property + "=PROGRAM");
        return new ProcessBuilder(Stream.concat(Stream.of(System.getProperty(property)), Stream.of(arguments))
                        .toList())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
    }

    /** Empty unless it is a success. */
    private Optional<String> ask(String address, String path, Request.Builder request) throws IOException {
        Endpoint endpoint = http.endpointOrProblem(Target.parse(address));
        try (Response response = endpoint.call(
                        request.url("http://" + address + path).build(), Duration.ofSeconds(30))
                .execute()) {
            return response.isSuccessful() ? Optional.of(response.body().string()) : Optional.empty();
        }
    }

    private void awaitAnswer(String address, String path, String holding) {
        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .until(() -> ask(address, path, new Request.Builder())
                        .filter(body -> body.contains(holding))
                        .isPresent());
    }

    private String victoriaMetrics(String limit, String samples) throws IOException {
        String address = TestServer.deadAddress();
        started.add(program(
                        "kvetch.victoria-metrics",
                        "-httpListenAddr=" + address,
                        "-storageDataPath=data",
                        "-memory.allowedBytes=200MB",
                        limit)
                .start());
        awaitAnswer(address, "/health", "OK");
        assertThat(ask(
                        address,
                        "/api/v1/import/prometheus",
                        new Request.Builder().post(RequestBody.create(samples.replace("\n", "000\n"), null))))
                .isPresent();
        await().atMost(Duration.ofMinutes(1)).until(() -> {
            ask(address, "/internal/force_flush", new Request.Builder());
            long stored = 0;
            // One at a time, since its limits hold for an export too.
            for (String instance : List.of("a", "b", "c", "d")) {
                stored += ask(
                                address,
                                "/api/v1/export?format=prometheus&match[]={instance='" + instance + "'}",
                                new Request.Builder())
                        .orElse("")
                        .lines()
                        .count();
            }
            return stored == samples.lines().count();
        });
        return address;
    }

    private String prometheus(String name, String config, String samples) throws IOException, InterruptedException {
        Files.writeString(folder.resolve(name + ".txt"), samples + "# EOF\n");
        Files.writeString(folder.resolve(name + ".yml"), config);
        assertThat(program("kvetch.promtool", "tsdb", "create-blocks-from", "openmetrics", name + ".txt", name)
                        .start()
                        .waitFor())
                .isZero();
        String address = TestServer.deadAddress();
        started.add(program(
                        "kvetch.prometheus",
                        "--config.file=" + name + ".yml",
                        "--storage.tsdb.path=" + name,
                        "--web.listen-address=" + address)
                .start());
        awaitAnswer(address, "/-/ready", "Ready");
        return address;
    }

    private PrometheusSource source(String address) throws ProblemException {
        Target source = Target.parse("prometheus+" + address);
        return new PrometheusSource(
                source, List.of(), http, Fixtures.PROFILES, figures -> 0, new PrometheusSource.Listener() {
                    @Override
                    public void targets(List<Target> found, long time) {
                        targets = found;
                        pipeline.accept(new Input.SiteChanged(
                                time,
                                Fixtures.SITE.withTargets(Stream.concat(Stream.of(source), found.stream())
                                        .toList()),
                                false));
                        pipeline.accept(new Input.Discovered(
                                time, source.name(), "Prometheus", found.size(), List.of(), List.of()));
                    }

                    @Override
                    public void input(Input input) {
                        pipeline.accept(input);
                    }
                });
    }

    private void assertTrueFigures(int replicas) {
        assertThat(pipeline.snapshot(END).replicas()).hasSize(replicas).allSatisfy(replica -> {
            assertThat(replica.readings().get(Kpi.RUNNING).figure())
                    .as(replica.name())
                    .isEqualTo(3);
            assertThat(replica.readings().get(Kpi.OUTPUT_TOKENS).figure())
                    .as(replica.name())
                    .isCloseTo(1000, within(1.0));
        });
        assertThat(pipeline.snapshot(END).events()).isEmpty();
    }

    @Test
    void victoriaMetricsHoldsAPairsDuplicatesAndEachEngineCountsOnce() throws IOException {
        String address = victoriaMetrics(
                "-dedup.minScrapeInterval=0",
                Stream.of("a", "b")
                        .map(instance -> engine(instance, ",prometheus_replica=\"0\"", 0)
                                + engine(instance, ",prometheus_replica=\"1\"", 2000))
                        .collect(Collectors.joining()));
        source(address + "?detail=1").read(new Span(END - 300_000, END));
        assertTrueFigures(2);
        assertThat(pipeline.snapshot(END).replicas())
                .extracting(ReplicaStatus::summarised)
                .containsExactlyInAnyOrder(true, false);
    }

    @Test
    void victoriaMetricsRefusesALargeQueryAndGetsSmallerOnes() throws IOException {
        String address = victoriaMetrics(
                "-search.maxSamplesPerQuery=2000",
                engine("a", "", 0) + engine("b", "", 0) + engine("c", "", 0) + engine("d", "", 0));
        QueryApi api = new QueryApi(http.endpointOrProblem(Target.parse("prometheus+" + address)));
        assertThatThrownBy(() -> api.query("{job=~\"" + "other|".repeat(100) + "llm\"}[10m]", END))
                .isInstanceOf(QueryApi.TooLarge.class)
                .hasMessageContaining("-search.maxSamplesPerQuery");
        source(address).read(new Span(END - 600_000, END));
        assertTrueFigures(4);
    }

    @Test
    void victoriaMetricsRefusesEvenTheSmallestAndItsReasonIsShown() throws IOException {
        PrometheusSource source =
                source(victoriaMetrics("-search.maxUniqueTimeseries=1", engine("a", "", 0) + engine("b", "", 0)));
        assertThatThrownBy(() -> source.read(new Span(END - 600_000, END)))
                .isInstanceOfSatisfying(
                        ProblemException.class,
                        refused -> assertThat(refused.problem().message())
                                .contains("HTTP 422", "exceeds 1", "narrower selector"));
    }

    /** Like Thanos with a store, Prometheus answers without a remote store that is down, and warns. */
    @Test
    void aStoreBehindPrometheusStopsAndItsEngineStays() throws Exception {
        String store = prometheus("store", "{}", engine("far", "", 0));
        PrometheusSource source = source(prometheus(
                "front",
                "remote_read: [{url: 'http://" + store + "/api/v1/read', read_recent: true}]",
                engine("near", "", 0)));
        source.poll(END - 300_000, name -> false);
        assertThat(targets).extracting(Target::name).containsExactlyInAnyOrder("near", "far");
        source.warnings();

        started.get(0).destroyForcibly().waitFor();
        source.poll(END, name -> false);
        assertThat(targets).extracting(Target::name).containsExactlyInAnyOrder("near", "far");
        assertThat(source.warnings())
                .anySatisfy(warning -> assertThat(warning).contains("may be incomplete", "refused"));
    }

    private Focus fleet(long now) {
        return pipeline.snapshot(now, new View(Scope.FLEET, Duration.ofMinutes(15)))
                .focus()
                .orElseThrow();
    }

    @Test
    void theQueryShownGivesTheFigureShown() throws Exception {
        String address = prometheus(
                "p",
                "{}",
                engine("a", ",pod=\"p-a\"", 0, 1, 600_000, 30_000)
                        + engine("b", ",pod=\"p-b\"", 0, 2, 600_000, 30_000)
                        + engine("c", ",pod=\"unwatched\"", 0, 4, 600_000, 30_000));
        source(address + "?selector=pod=~%22p-.%22").read(new Span(END - 300_000, END));
        QueryApi api = new QueryApi(http.endpointOrProblem(Target.parse("prometheus+" + address)));
        List<ReplicaStatus> replicas = pipeline.snapshot(END).replicas();
        assertThat(replicas).hasSize(2).allSatisfy(replica -> {
            for (Kpi kpi : List.of(Kpi.RUNNING, Kpi.OUTPUT_TOKENS)) {
                String shown = replica.sources().of(kpi).orElseThrow().promql();
                assertThat(api.query(shown, END + 10_000))
                        .as(shown)
                        .singleElement()
                        .satisfies(answer -> assertThat(answer.last())
                                .isCloseTo(replica.readings().get(kpi).figure(), within(0.01)));
            }
            assertThat(replica.sources().of(Kpi.TTFT).orElseThrow().promql())
                    .contains("_bucket{", "pod=\"" + replica.name() + "\"");
        });
        assertThat(api.query(
                                replicas.get(0)
                                        .sources()
                                        .ofGroup(Kpi.OUTPUT_TOKENS)
                                        .orElseThrow()
                                        .promql(),
                                END)
                        .get(0)
                        .last())
                .isCloseTo(3000, within(0.01));
    }

    /** Three rows of GPU figures that all differ. The third belongs to no replica. */
    private static String cards(String kind, int scrape) {
        StringBuilder page = new StringBuilder();
        for (String field : kind.equals("amd")
                ? List.of(
                        "gfx_activity 20",
                        "package_power 0",
                        "average_package_power 200",
                        "used_vram 900",
                        "junction_temperature 25",
                        "violation_hbm_thermal_residency_accumulated 5",
                        "violation_vr_thermal_residency_accumulated " + scrape)
                : List.of(
                        "GPU_UTIL 20",
                        "POWER_USAGE 200",
                        "FB_USED 900",
                        "FB_FREE 100",
                        "GPU_TEMP 25",
                        "SM_CLOCK 500",
                        "CLOCKS_EVENT_REASONS 11")) {
            for (int row = 1; row <= 3; row++) {
                String series = switch (kind) {
                    case "amd" -> "amd_gpu_%s{hostname=\"h\",gpu_id=\"" + row + "\"}";
                    case "mig" ->
                        "DCGM_FI_DEV_%s{UUID=\"GPU-0000000" + (row + 1) / 2 + "\",gpu=\"" + (row + 1) / 2
                                + "\",GPU_I_PROFILE=\"3g.40gb\",GPU_I_ID=\"" + row + "\"}";
                    default -> "DCGM_FI_DEV_%s{UUID=\"GPU-0000000" + row + "\",gpu=\"" + row + "\"}";
                };
                String[] parts = field.split(" ", -1);
                page.append(series.formatted(parts[0]) + " " + row * Integer.parseInt(parts[1]) + "\n");
            }
        }
        return page.toString();
    }

    @ParameterizedTest
    @CsvSource({"dcgm, 1 2, 600", "amd, 1 2, 600", "mig, 1, 400", "mig, 1 2, 1000"})
    void theQueryShownForSeveralCardsGivesTheFigureShown(String kind, String used, double watts) throws Exception {
        Target engine = Target.parse("h:8000");
        Script script = new Script(Fixtures.SITE.withTargets(List.of(
                Target.parse("h:9400"),
                new Target(
                        engine.name(),
                        engine.address(),
                        engine.access(),
                        new Target.Hardware(
                                List.of(used.split(" ", -1)), "", OptionalInt.empty(), OptionalDouble.empty())))));
        List<String> stored = new ArrayList<>();
        for (int scrape = 1; scrape <= 9; scrape++) {
            script.after(5).scrape("h:9400", cards(kind, scrape)).scrape("h:8000", "vllm:num_requests_running 1");
            String time = " " + (END / 1000 - 45 + 5L * scrape) + "\n";
            cards(kind, scrape).lines().forEach(line -> stored.add(line + time));
        }
        stored.sort(Comparator.comparing(line -> line.substring(0, line.indexOf(' '))));
        QueryApi api = new QueryApi(
                http.endpointOrProblem(Target.parse("prometheus+" + prometheus("p", "{}", String.join("", stored)))));
        ReplicaStatus replica = script.snapshot().replicas().get(0);
        GpuStatus card = script.snapshot().gpus().get(0);

        assertThat(replica.readings().get(Kpi.GPU_POWER).figure()).isEqualTo(watts);
        assertThat(replica.sources().of(Kpi.GPU_THROTTLE).orElseThrow().promql())
                .isEmpty();
        for (Kpi kpi : Kpi.in(Kpi.Group.GPU)) {
            for (boolean whole : kpi == Kpi.GPU_THROTTLE ? List.of(false) : List.of(true, false)) {
                double figure =
                        (whole ? replica.readings() : card.readings()).get(kpi).figure();
                if (Double.isFinite(figure)) {
                    String shown = (whole ? replica.sources() : card.sources())
                            .of(kpi)
                            .orElseThrow()
                            .promql();
                    assertThat(api.query(shown, END))
                            .as(shown)
                            .singleElement()
                            .satisfies(answer -> assertThat(answer.last()).isCloseTo(figure, within(1e-6)));
                }
            }
        }
    }

    @Test
    void afterACutTheFleetsChartHasNoHoleAndNoLump() throws Exception {
        String address = prometheus("p", "{}", engine("a", "", 0) + engine("b", "", 2000));
        PrometheusSource source = source(address);
        String name = Target.parse("prometheus+" + address).name();
        for (long now = END - 300_000; now <= END; now += 1000) {
            if (now > END - 200_000 && now < END - 40_000) {
                pipeline.accept(new Scrape.Failure(now, name, 0, Problems.cutOff(), ""));
            } else if (now % 5000 == 0) {
                source.poll(now, replica -> false);
                pipeline.accept(new Input.Discovered(now, name, "Prometheus", 2, List.of(), List.of()));
            }
            pipeline.tick(now);
            fleet(now);
        }
        List<Readings> points = fleet(END).trend().stream()
                .filter(point -> point.time() > END - 250_000)
                .toList();
        assertThat(points).hasSizeGreaterThan(240).allSatisfy(point -> {
            assertThat(point.get(Kpi.OUTPUT_TOKENS).figure()).isCloseTo(2000, within(1.0));
            assertThat(((Reading.Spread) point.get(Kpi.TTFT)).observed().count() / point.seconds())
                    .isCloseTo(120, within(1.0));
        });
    }

    @Test
    void aScalingIsMarkedWhileItIsWatchedLive() throws Exception {
        long now = System.currentTimeMillis() / 1000;
        String pod = "namespace=\"n\",pod=\"chat-6d5f7bb-x2k9z\"";
        String samples = Stream.of(
                        "up{job=\"llm\",instance=\"a\"," + pod + "} 1",
                        "vllm:num_requests_running{job=\"llm\",instance=\"a\"," + pod + "} 1",
                        "kube_pod_info{created_by_kind=\"ReplicaSet\"," + pod + "} 1",
                        "kube_deployment_spec_replicas{namespace=\"n\",deployment=\"chat\"} %d")
                .flatMap(line -> IntStream.range(0, 8)
                        .mapToObj(i -> line.formatted(1 + i / 4) + " " + (now - 80 + 10L * i) + "\n"))
                .collect(Collectors.joining());
        Site site = Fixtures.SITE.withTargets(List.of(Target.parse("prometheus+" + prometheus("p", "{}", samples))));
        try (FeedFactory feeds = new FeedFactory(Fixtures.PROFILES, IncidentWording::sentences);
                Runner runner = feeds.runner(site)) {
            runner.start();
            assertThat(runner.snapshot().join().events())
                    .extracting(Event::text, Event::replicas)
                    .containsExactly(
                            tuple("Deployment chat was scaled from 1 to 2 replicas", List.of("chat-6d5f7bb-x2k9z")));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"kvetch.prometheus", "kvetch.victoria-metrics"})
    void aLongRangeIsReadOnDemand(String server) throws Exception {
        long length = Duration.ofHours(5).toMillis();
        String samples = engine("a", "", 0, 1, length, 30_000) + engine("b", "", 0, 2, length, 30_000);
        Site site = Fixtures.SITE.withTargets(List.of(Target.parse("prometheus+"
                + (server.equals("kvetch.prometheus")
                        ? prometheus("p", "{}", samples)
                        : victoriaMetrics("-dedup.minScrapeInterval=0", samples)))));
        SiteHistory history = SiteHistory.scratch(site, false);
        try (FeedFactory feeds = new FeedFactory(Fixtures.PROFILES, IncidentWording::sentences);
                Runner runner = feeds.runner(feeds.source(site, false), Optional.of(history), true)) {
            HistoryReader reader = runner.history().orElseThrow();
            // The last 20 minutes are stored, as if they had been watched.
            HistoryWriter.follow(pipeline, history, IncidentWording::sentences);
            source(site.targets().get(0).server().shortName()).read(new Span(END - 1_200_000, END));
            Map.of(Duration.ofHours(6), 60_000, Duration.ofHours(24), 240_000, Duration.ofDays(7), 1_800_000)
                    .forEach((range, step) -> Map.of(
                                    Scope.FLEET, 3000.0, Scope.model("m"), 3000.0, Scope.replica("b"), 2000.0)
                            .forEach((scope, tokens) -> {
                                List<Readings> trend = reader.trend(scope, Span.ending(END, range));
                                assertThat(trend)
                                        .extracting(Readings::time)
                                        .isSorted()
                                        .doesNotHaveDuplicates();
                                assertThat(trend.stream()
                                                .filter(point -> point.time() > END - length + 4L * step
                                                        && point.time() < END - 1_200_000))
                                        .as(scope + " over " + range)
                                        .hasSizeGreaterThanOrEqualTo((int) ((length - 1_200_000) / step) - 6)
                                        .allSatisfy(point -> {
                                            assertThat(point.get(Kpi.OUTPUT_TOKENS)
                                                            .figure())
                                                    .isCloseTo(tokens, within(1.0));
                                            assertThat(point.get(Kpi.TTFT)).isInstanceOf(Reading.Spread.class);
                                        });
                            }));
            assertThat(history.warnings()).isEmpty();

            started.get(0).destroyForcibly().waitFor();
            assertThat(reader.trend(Scope.FLEET, Span.ending(END, Duration.ofHours(12))))
                    .isNotEmpty()
                    .allMatch(point -> point.time() > END - 1_400_000);
            assertThat(history.warnings()).singleElement().asString().contains("earlier past could not be read");
        }
    }

    @Test
    void aReplicaThatReturnsMakesNoSpikeInALongRange() throws Exception {
        long length = Duration.ofHours(3).toMillis();
        // Its first sample after the outage comes just before a point, which so has gauges and no rates.
        String samples = engine("a", "", 0, 1, length, 30_000)
                .lines()
                .filter(line -> {
                    long age = END / 1000 - Long.parseLong(line.substring(line.lastIndexOf(' ') + 1));
                    return age <= 3600 || age > 5400;
                })
                .collect(Collectors.joining("\n", "", "\n"));
        String prompts = samples.lines()
                .filter(line -> line.contains("generation_tokens"))
                .map(line -> line.replace("generation", "prompt") + "\n")
                .collect(Collectors.joining());
        Site site = Fixtures.SITE.withTargets(
                List.of(Target.parse("prometheus+" + prometheus("p", "{}", samples + prompts))));
        try (FeedFactory feeds = new FeedFactory(Fixtures.PROFILES, IncidentWording::sentences);
                Runner runner =
                        feeds.runner(feeds.source(site, false), Optional.of(SiteHistory.scratch(site, false)), true)) {
            List<Readings> trend =
                    runner.history().orElseThrow().trend(Scope.FLEET, Span.ending(END, Duration.ofHours(6)));
            for (Kpi kpi : List.of(Kpi.OUTPUT_TOKENS, Kpi.PROMPT_TOKENS)) {
                assertThat(trend.stream().map(point -> point.get(kpi).figure()).filter(Double::isFinite))
                        .as(kpi.id())
                        .hasSizeGreaterThan(130)
                        .allMatch(tokens -> tokens < 1001);
            }
        }
    }

    @Test
    void aSummaryAddsUpTheQueuesThatAWildcardMatches() throws Exception {
        String samples = Stream.of(
                        "up 1",
                        "sglang:num_running_reqs 1",
                        "sglang:num_queue_reqs 2",
                        "sglang:num_prefill_bootstrap_queue_reqs 30",
                        "sglang:num_prefill_inflight_queue_reqs 400",
                        "sglang:num_decode_prealloc_queue_reqs 0")
                .flatMap(line -> Stream.of("a", "b")
                        .flatMap(instance -> IntStream.rangeClosed(0, 30)
                                .mapToObj(i -> line.replace(
                                                " ",
                                                "{job=\"llm\",instance=\"" + instance
                                                        + (line.startsWith("up") ? "" : "\",engine_type=\"prefill")
                                                        + "\"} ")
                                        + " " + (END / 1000 - 300 + 10L * i) + "\n")))
                .collect(Collectors.joining());
        source(prometheus("p", "{}", samples) + "?detail=1").read(new Span(END - 120_000, END));

        assertThat(pipeline.snapshot(END).replicas())
                .extracting(
                        ReplicaStatus::summarised,
                        replica -> replica.readings().get(Kpi.WAITING).figure())
                .containsExactlyInAnyOrder(tuple(true, 432.0), tuple(false, 432.0));
    }

    @Test
    void aReplicaThatComesOnTheScreenOfALargeFleetHasItsLastTwoMinutes() throws Exception {
        PrometheusSource source = source(prometheus(
                        "p",
                        "{}",
                        IntStream.range(10, 62)
                                .mapToObj(i -> engine("r" + i, "", 0, 1, 300_000, EVERY))
                                .collect(Collectors.joining()))
                + "?detail=1");
        source.poll(END - 5000, name -> false);
        source.poll(END, "r50"::equals);
        List<Readings> trend = pipeline.snapshot(END, new View(Scope.replica("r50"), Duration.ofMinutes(2)))
                .focus()
                .orElseThrow()
                .trend();
        assertThat(trend)
                .hasSizeGreaterThanOrEqualTo(24)
                .allSatisfy(point ->
                        assertThat(point.get(Kpi.OUTPUT_TOKENS).figure()).isEqualTo(1000));
    }
}

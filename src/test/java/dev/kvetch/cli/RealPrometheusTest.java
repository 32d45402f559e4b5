package dev.kvetch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kvetch.Fixtures;
import dev.kvetch.TestServer;
import dev.kvetch.net.Http;
import dev.kvetch.profile.LabelMatcher;
import dev.kvetch.profile.Target;
import dev.kvetch.source.Entry;
import dev.kvetch.source.RecordingReader;
import dev.kvetch.source.Scrape;
import dev.kvetch.source.prometheus.PrometheusSource;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import tools.jackson.databind.JsonNode;

/** Real vLLM recordings, loaded into a real Prometheus: {@code -Dkvetch.prometheus=prometheus -Dkvetch.promtool=promtool}. */
class RealPrometheusTest {
    private static final List<String> TRACES = List.of("vllm-03", "vllm-07", "vllm-08", "vllm-09");
    private static final String ODD = "a\"b\\c.*|(d";

    @TempDir
    static Path folder;

    private static Process prometheus;
    private static String url;
    private static TestServer live;
    private static long end;

    @BeforeAll
    static void start() throws Exception {
        assumeTrue(!System.getProperty("kvetch.prometheus", "").isEmpty(), "needs -Dkvetch.prometheus=PROGRAM");
        end = System.currentTimeMillis() - 20 * 60_000;
        Map<String, List<String>> families = new TreeMap<>();
        for (String trace : TRACES) {
            // The first is stored as a Prometheus 3 would, with underscores, and under labels that are not plain.
            stored(
                    trace,
                    trace.equals("vllm-03")
                            ? "job=" + LabelMatcher.quoted(ODD) + ",instance=\"10.0.0.3:8000\",pod=\"vllm-03\""
                            : "job=\"llm\",instance=\"" + trace + "\"",
                    trace.equals("vllm-03"),
                    families);
        }
        // One answered as an engine half an hour before the end, and the other was never one.
        families.get("vllm:num_requests_running")
                .add("vllm:num_requests_running{job=\"dead\",instance=\"engine\"} 1 " + (end / 1000 - 1800));
        for (String instance : List.of("engine", "other")) {
            LongStream.range(0, 30)
                    .forEach(i -> families.get("up")
                            .add("up{job=\"dead\",instance=\"" + instance + "\"} 0 " + (end / 1000 - 300 + 10 * i)));
        }
        Files.writeString(
                folder.resolve("in.txt"),
                families.values().stream().flatMap(List::stream).collect(joining("\n", "", "\n# EOF\n")));
        assertThat(new ProcessBuilder(
                                System.getProperty("kvetch.promtool"),
                                "tsdb",
                                "create-blocks-from",
                                "openmetrics",
                                "in.txt",
                                "data")
                        .directory(folder.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                        .start()
                        .waitFor())
                .isZero();
        List<String> bodies = Fixtures.bodies("vllm-09");
        long began = System.currentTimeMillis();
        live = new TestServer()
                .on(
                        "/metrics",
                        exchange -> TestServer.metrics(bodies.get(
                                        (int) Math.min(bodies.size() - 1, (System.currentTimeMillis() - began) / 1000)))
                                .handle(exchange));
        Files.writeString(
                folder.resolve("p.yml"),
                "scrape_configs: [{job_name: live, scrape_interval: 1s, static_configs: [{targets: ['" + live.address()
                        + "'], labels: {engine: clash}}]}, {job_name: samples, scrape_interval: 1s, static_configs: ["
                        + serveSamples() + "]}]");
        String address = TestServer.deadAddress();
        url = "http://" + address + "/base";
        prometheus = new ProcessBuilder(
                        System.getProperty("kvetch.prometheus"),
                        "--config.file=p.yml",
                        "--storage.tsdb.path=data",
                        "--web.listen-address=" + address,
                        "--web.external-url=" + url,
                        "--query.max-samples=60000")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        for (int attempt = 0;
                attempt < 240
                        && Run.of("diagnose", "--prometheus", url, "--selector", "job=live", "--from", "1m", "--json")
                                .out()
                                .matches("(?s)|.*\"scrapes\":\\d,.*");
                attempt++) {
            Thread.sleep(500);
        }
    }

    /** The published scrapes of every engine, where there are any, each as a target that is named for its file. */
    private static String serveSamples() {
        if (System.getProperty("kvetch.shared", "").isEmpty()) {
            return "";
        }
        return Stream.of(Fixtures.shared("samples/engines").toFile().list((parent, name) -> name.endsWith(".prom")))
                .map(name -> {
                    live.on("/" + name, TestServer.metrics(Fixtures.text(Fixtures.shared("samples/engines/" + name))));
                    return "{targets: ['%s'], labels: {instance: %s, __metrics_path__: /%2$s}}"
                            .formatted(live.address(), name);
                })
                .collect(joining(", "));
    }

    @AfterAll
    static void stop() throws InterruptedException {
        if (prometheus != null) {
            prometheus.destroyForcibly().waitFor();
            live.close();
        }
    }

    private static void stored(String trace, String labels, boolean underscores, Map<String, List<String>> families)
            throws IOException {
        List<Scrape> scrapes = new ArrayList<>();
        RecordingReader.read(Fixtures.resource("traces/" + trace + ".jsonl.gz"), entry -> scrapes.add((Scrape) entry));
        for (Scrape scrape : scrapes) {
            String time = " "
                    + BigDecimal.valueOf(
                                    scrape.time()
                                            - scrapes.get(scrapes.size() - 1).time()
                                            + end,
                                    3)
                            .toPlainString();
            families.computeIfAbsent("up", name -> new ArrayList<>()).add("up{" + labels + "} 1" + time);
            new String(((Scrape.Body) scrape).text(), UTF_8)
                    .lines()
                    .filter(line -> line.startsWith("vllm:") && !line.contains("_created"))
                    .forEach(line -> {
                        String name = line.substring(0, line.indexOf('{')).replace(":", underscores ? "_" : ":");
                        families.computeIfAbsent(name, unused -> new ArrayList<>())
                                .add(name + "{" + labels + "," + line.substring(line.indexOf('{') + 1) + time);
                    });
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
                                        ? "job=" + LabelMatcher.quoted(ODD)
                                        : "instance='" + trace + "'",
                                "--from",
                                "30m"),
                        Stream.of(more))
                .toArray(String[]::new));
    }

    @ParameterizedTest
    @FieldSource("TRACES")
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
            assertThat(replica.path("name").asString()).isEqualTo(live.address());
            assertThat(replica.at("/kpis/output_tokens/value").isNumber()).isTrue();
        });
        JsonNode direct = Run.of(
                        "watch",
                        "own=" + live.address(),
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
        assertThat(run.path("warnings").toString()).contains("It holds 2 replicas");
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
                            new PrometheusSource.Listener() {
                                @Override
                                public void targets(List<Target> found, long time) {}

                                @Override
                                public void entry(Entry entry) {
                                    if (entry instanceof Scrape scrape) {
                                        scrapes.add(scrape);
                                    }
                                }
                            })
                    .fillIn(end, () -> true);
        }

        assertThat(scrapes.stream()
                        .filter(scrape -> scrape.source().equals("vllm-09"))
                        .map(Scrape::time))
                .hasSizeBetween(4, 12)
                .isSorted()
                .doesNotHaveDuplicates()
                .endsWith(end);
    }

    @Test
    void aFleetsPercentilesCountTheSummarisedToo() {
        Function<String, String> report = detail -> {
            Path file = folder.resolve("detail-" + detail + ".md");
            assertThat(Run.of(
                                    "report",
                                    "--prometheus",
                                    url,
                                    "--selector",
                                    "instance=~\"vllm-0[789]\"",
                                    "--detail",
                                    detail,
                                    "--from",
                                    "30m",
                                    "--to",
                                    String.valueOf(end),
                                    "-o",
                                    file.toString())
                            .status())
                    .isZero();
            return Fixtures.text(file);
        };
        assertThat(report.apply("1").lines().filter(line -> line.startsWith("| vllm-0")))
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
}

package dev.kvetch.ingest.prometheus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpHandler;
import dev.kvetch.Fixtures;
import dev.kvetch.TestServer;
import dev.kvetch.config.profile.Profile;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Span;
import dev.kvetch.net.Http;
import dev.kvetch.net.ProblemException;
import dev.kvetch.runtime.pipeline.Pipeline;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

/** Stand-ins for the ways in which query services differ, each written from that service's source or its API's docs. */
class QueryServicesTest {
    private static final long NOW = 1_700_000_000_000L;
    private static final String TTFT = "vllm:time_to_first_token_seconds";
    private static final String WHOSE = "\"job\":\"j\",\"instance\":\"a\"";
    private static final String EMPTY = answer("", "");
    private static final String PARTIAL = answer("", ",\"warnings\":[\"store 2 timed out\"]");

    private final Http http = new Http();
    private final TestServer server;
    private final Pipeline pipeline = new Pipeline(Fixtures.PROFILES, Fixtures.SITE, false);
    private final List<String> targets = new ArrayList<>();
    private final List<String> pages = new ArrayList<>();
    private final List<String> asked = new CopyOnWriteArrayList<>();
    private volatile List<String> names =
            List.of("up", "vllm:num_requests_running", "vllm:num_requests_waiting", "vllm:generation_tokens_total");
    private volatile Function<String, Optional<HttpHandler>> quirk = query -> Optional.empty();
    private volatile String histograms = "";

    QueryServicesTest() throws IOException {
        server = new TestServer();
        server.on(
                "/api/v1/label/__name__/values",
                exchange -> json(
                                200,
                                "{\"status\":\"success\",\"data\":"
                                        + JsonMapper.shared().writeValueAsString(names) + "}")
                        .handle(exchange));
        server.on("/api/v1/query", exchange -> {
            HttpUrl form = HttpUrl.get(
                    "http://form/?" + server.seen.get(server.seen.size() - 1).body());
            String query = form.queryParameter("query");
            asked.add(query);
            quirk.apply(query)
                    .orElse(json(200, usual(query, (long) Double.parseDouble(form.queryParameter("time")))))
                    .handle(exchange);
        });
    }

    @AfterEach
    void stop() {
        server.close();
        http.close();
    }

    /** One engine with three requests running, which was scraped 30 s and 20 s ago. */
    private String usual(String query, long time) {
        if (query.startsWith("count")) {
            return query.contains("vllm:") && !query.contains("version")
                    ? answer("{\"metric\":{" + WHOSE + "},\"value\":[" + time + ",\"1\"]}", "")
                    : EMPTY;
        }
        Map<String, Integer> values = Map.of("up", 1, "vllm:num_requests_running", 3);
        return answer(
                Stream.concat(
                                values.keySet().stream()
                                        .filter(name ->
                                                query.matches("\\{__name__=~?\"([^\"]*\\|)?" + name + "[|\"].*"))
                                        .map(name ->
                                                "{\"metric\":{\"__name__\":\"%s\",%s},\"values\":[[%d,\"%d\"],[%d,\"%4$d\"]]}"
                                                        .formatted(
                                                                name, WHOSE, time - 30, values.get(name), time - 20)),
                                Stream.of(histograms).filter(any -> query.startsWith("{") && query.contains(TTFT)))
                        .collect(Collectors.joining(",")),
                "");
    }

    private static String answer(String result, String more) {
        return "{\"status\":\"success\",\"data\":{\"result\":[" + result + "]}" + more + "}";
    }

    private static HttpHandler json(int status, String body) {
        return TestServer.answer(status, "application/json", body);
    }

    private static HttpHandler error(int status, String message) {
        return json(status, JsonMapper.shared().writeValueAsString(Map.of("status", "error", "error", message)));
    }

    private PrometheusSource source() throws ProblemException {
        return source("");
    }

    private PrometheusSource source(String options) throws ProblemException {
        return new PrometheusSource(
                Target.parse("prometheus+" + server.address() + options),
                List.of(),
                http,
                Fixtures.PROFILES,
                figures -> 0,
                new PrometheusSource.Listener() {
                    @Override
                    public void targets(List<Target> found, long time) {
                        targets.clear();
                        found.forEach(target -> targets.add(target.name()));
                    }

                    @Override
                    public void input(Input input) {
                        pipeline.accept(input);
                        if (input instanceof Scrape.Body body) {
                            pages.add(new String(body.text(), StandardCharsets.UTF_8));
                        }
                    }
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"count", "{"})
    void aPartialAnswerRemovesNoReplicaThoughTheNextIsWhole(String heavy) throws IOException {
        PrometheusSource source = source();
        source.poll(NOW, name -> false);
        assertThat(targets).containsExactly("a");

        quirk = query -> Optional.of(json(200, PARTIAL)).filter(any -> query.startsWith(heavy));
        for (int minute = 1; minute <= 5; minute++) {
            source.poll(NOW + minute * 60_000L, name -> false);
        }
        assertThat(targets).containsExactly("a");
        assertThat(source.warnings()).singleElement().asString().contains("store 2 timed out");

        // A remark on the expression leaves nothing out.
        quirk = query ->
                Optional.of(json(200, answer("", ",\"warnings\":[\"PromQL info: metric might not be a counter\"]")));
        source.poll(NOW + 6 * 60_000, name -> false);
        assertThat(targets).isEmpty();
    }

    @Test
    void aReasonAfterALongEchoOfTheQueryIsShownAndTheEchoIsNotTakenForOne() throws IOException {
        String echo = JsonMapper.shared().writeValueAsString("{__name__=~\"" + "gpu_power_limit|".repeat(3000) + "\"}");
        quirk = query -> Optional.of(error(
                422, "error when executing query=" + echo + ": " + "cannot go on: ".repeat(30) + "the disk is gone"));
        PrometheusSource source = source();
        assertThatThrownBy(() -> source.poll(NOW, name -> false))
                .isInstanceOfSatisfying(
                        ProblemException.class,
                        refused -> assertThat(refused.problem().message())
                                .contains("HTTP 422: … ", "the disk is gone")
                                .doesNotContain("gpu_power", "narrower"));
    }

    @Test
    void aServiceThatRefusesAPatternOnTheNameIsAskedForEachName() throws IOException {
        quirk = query -> Optional.of(error(400, "=~ is an unsupported matchtype for the __name__ label"))
                .filter(any -> query.contains("__name__=~"));
        source().poll(NOW, name -> false);
        assertThat(pages).isNotEmpty().containsOnly("vllm:num_requests_running{} 3\n");
        assertThat(asked).filteredOn(query -> query.contains("__name__=~")).hasSize(1);
    }

    private void holdNativeHistogram(String beside) {
        names = List.of("up", "vllm:num_requests_running", TTFT);
        histograms = """
                {"metric":{"__name__":"%s",%s},"histograms":[
                  [%d,{"count":"4","sum":"0.2","buckets":[[3,"-Inf","0.1","4"]]}],
                  [%d,{"count":"24","sum":"9.2","buckets":[[3,"-Inf","0.1","4"],[0,"0.25","0.5","19"],[0,"1","+Inf","1"]]}]]}%s
                """.formatted(TTFT, WHOSE, NOW / 1000 - 30, NOW / 1000 - 20, beside);
    }

    @Test
    void aNativeHistogramGivesItsBuckets() throws IOException {
        holdNativeHistogram("");
        source().read(new Span(NOW - 60_000, NOW));
        assertThat(pipeline.snapshot(NOW - 20_000).replicas().get(0).readings().get(Kpi.TTFT))
                .isInstanceOfSatisfying(Reading.Spread.class, ttft -> {
                    assertThat(ttft.observed().count()).isEqualTo(20);
                    assertThat(ttft.observed().sum()).isEqualTo(9);
                    assertThat(ttft.observed().countAbove(0.25)).isEqualTo(20);
                    assertThat(ttft.observed().countAbove(0.5)).isEqualTo(1);
                });
    }

    @Test
    void aHistogramThatIsStoredInBothFormsCountsOnce() throws IOException {
        holdNativeHistogram(",{\"metric\":{\"__name__\":\"%s_count\",%s},\"values\":[[%d,\"24\"]]}"
                .formatted(TTFT, WHOSE, NOW / 1000 - 20));
        source().read(new Span(NOW - 60_000, NOW));
        assertThat(pages.get(1)).containsOnlyOnce(TTFT + "_count");
    }

    @Test
    void aSummaryHasTheBucketsOfANativeHistogram() throws IOException {
        quirk = query -> Optional.of(json(
                        200,
                        answer(
                                "{\"metric\":{" + WHOSE
                                        + "},\"histogram\":[1,{\"count\":\"2\",\"sum\":\"0.8\",\"buckets\":[[0,\"0.25\",\"0.5\",\"2\"]]}]}",
                                "")))
                .filter(any -> query.contains("avg without") && query.contains("rate(" + TTFT + "{"));
        FleetQueries queries = new FleetQueries(
                new QueryApi(http.endpointOrProblem(Target.parse("prometheus+" + server.address()))),
                Fixtures.PROFILES,
                List.of(),
                List.of(TTFT),
                0);
        Profile vllm = Fixtures.PROFILES.engines().stream()
                .filter(profile -> profile.id().equals("vllm"))
                .findFirst()
                .orElseThrow();
        SignalQueries signals = new SignalQueries(queries, vllm, EvaluationTimes.only(NOW), "rate");
        assertThat(signals.of(Signal.TTFT, "_bucket"))
                .extracting(sum -> sum.bound() + ": " + sum.value())
                .containsExactly("0.25: 0.0", "0.5: 2.0", "Infinity: 2.0");
        assertThat(signals.of(Signal.TTFT, "_sum"))
                .extracting(SignalQueries.Sum::value)
                .containsExactly(0.8);
    }

    @Test
    void scrapesAreReadWhileASurveyIsSlowAndItsFindingsComeWhenItEnds() throws IOException {
        try (PrometheusSource source = source()) {
            source.poll(NOW, name -> false);
            CompletableFuture<Boolean> answer = new CompletableFuture<>();
            quirk = query -> Optional.<HttpHandler>of(exchange -> {
                        answer.join();
                        json(200, EMPTY).handle(exchange);
                    })
                    .filter(any -> query.startsWith("count"));
            pages.clear();

            source.poll(NOW + 60_000, name -> false);
            assertThat(pages).hasSize(2);
            assertThat(targets).containsExactly("a");

            answer.complete(true);
            await().until(() -> {
                source.poll(NOW + 65_000, name -> false);
                return targets.isEmpty();
            });
        }
    }

    @Test
    void aSurveyThatFailsIsAWarningUntilOneSucceedsAndScrapesAreStillRead() throws IOException {
        PrometheusSource source = source();
        source.poll(NOW, name -> false);
        quirk = query -> Optional.of(error(503, "the store is busy")).filter(any -> query.startsWith("count"));
        pages.clear();

        source.poll(NOW + 60_000, name -> false);
        assertThat(pages).hasSize(2);
        await().untilAsserted(() -> {
            source.poll(NOW + 65_000, name -> false);
            assertThat(source.warnings())
                    .singleElement()
                    .asString()
                    .contains("new ones are not found", "the store is busy");
        });

        quirk = query -> Optional.empty();
        await().untilAsserted(() -> {
            source.poll(NOW + 95_000, name -> false);
            assertThat(source.warnings()).isEmpty();
        });
    }

    private void holdTwoEngines(Function<String, Optional<HttpHandler>> summaries) {
        String two = Stream.of("a", "b")
                .map(name -> "{\"metric\":{\"job\":\"j\",\"instance\":\"" + name + "\"},\"value\":[1,\"1\"]}")
                .collect(Collectors.joining(","));
        quirk = query -> {
            if (query.startsWith("count")) {
                return Optional.of(
                        json(200, query.contains("vllm:") && !query.contains("version") ? answer(two, "") : EMPTY));
            }
            return query.startsWith("sum") ? summaries.apply(query) : Optional.empty();
        };
    }

    @Test
    void slowSummariesAreAskedForLessOftenAndAWarningSaysSoUntilTheyAreQuick() throws IOException {
        holdTwoEngines(query -> Optional.empty());
        PrometheusSource source = source("?detail=1");
        source.poll(NOW - Summaries.EVERY, name -> false);
        CompletableFuture<Boolean> answer = new CompletableFuture<>();
        holdTwoEngines(query -> Optional.of(exchange -> {
            answer.join();
            json(200, EMPTY).handle(exchange);
        }));
        Callable<String> warnings = () -> {
            source.poll(NOW, name -> false);
            return String.join(" ", source.warnings());
        };

        await().atMost(Duration.ofSeconds(40)).until(warnings, text -> text.contains("still waiting"));
        answer.complete(true);
        await().until(warnings, text -> text.contains("summaries are slow, so the figures"));

        asked.clear();
        source.poll(NOW + Summaries.EVERY, name -> false);
        assertThat(asked).isNotEmpty().noneMatch(query -> query.startsWith("sum"));

        await().untilAsserted(() -> {
            source.poll(NOW + 4 * Summaries.EVERY, name -> false);
            assertThat(source.warnings()).noneMatch(warning -> warning.contains("summaries are slow"));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"sum", "rate(" + TTFT})
    void whenSummariesFailTheDetailedReplicaIsStillReadAndAWarningSaysWhy(String heavy) throws IOException {
        holdNativeHistogram("");
        holdTwoEngines(query -> Optional.of(error(500, "out of memory")).filter(any -> query.contains(heavy)));
        PrometheusSource source = source("?detail=1");

        source.fillIn(NOW, () -> true);
        assertThat(source.warnings()).singleElement().asString().contains("1 is read in full", "out of memory");
        pages.clear();
        source.poll(NOW + 60_000, name -> false);
        assertThat(pages).hasSize(2);
        assertThat(source.warnings()).singleElement().asString().contains("out of memory");
    }
}

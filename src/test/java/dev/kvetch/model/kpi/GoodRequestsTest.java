package dev.kvetch.model.kpi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.SiteFile;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.View;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.storage.recording.RecordingReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A GPU costs $36 an hour, which is a cent a second. The limit on TTFT is 1 s. */
class GoodRequestsTest {
    private static final Kpi COST = Kpi.COST_PER_GOOD_REQUEST;

    @TempDir
    Path folder;

    private Site site(String more, String... targets) throws IOException {
        Path file = folder.resolve("site.yaml");
        Files.writeString(
                file,
                "gpu-price: 36\n" + more + "targets:\n"
                        + Stream.of(targets)
                                .map(name ->
                                        "  - {name: " + name + ", url: '127.0.0.1:1/" + name + "', gpu-count: 1}\n")
                                .collect(Collectors.joining()));
        return SiteFile.read(file, Fixtures.PROFILES);
    }

    /** Each is a number of requests a second. A late one takes 2 s to its first token. */
    private record Traffic(String model, int quick, int late, int stopped, int failed, int slowPace) {
        Traffic(int quick, int late, int stopped, int failed) {
            this("m", quick, late, stopped, failed, 0);
        }

        String page(int second) {
            String of = "model_name=\"" + model + "\"";
            int begun = (quick + late) * second;
            int even = (stopped - slowPace) * second;
            return Script.histogram(
                            "vllm:time_to_first_token_seconds",
                            of,
                            (0.5 * quick + 2 * late) * second,
                            1,
                            quick * second,
                            3,
                            begun,
                            begun)
                    + Script.histogram(
                            "vllm:request_time_per_output_token_seconds",
                            of,
                            0.05 * even + 0.2 * slowPace * second,
                            0.1,
                            even,
                            0.3,
                            stopped * second,
                            stopped * second)
                    + "vllm:num_requests_running{" + of + "} 8\n"
                    + "vllm:generation_tokens_total{" + of + "} " + 100 * begun + "\n"
                    + "vllm:request_success_total{" + of + ",finished_reason=\"stop\"} " + stopped * second + "\n"
                    + "vllm:request_success_total{" + of + ",finished_reason=\"error\"} " + failed * second;
        }
    }

    private Script serve(IntFunction<String> page) throws IOException {
        Script script = new Script(site("", "a"));
        IntStream.rangeClosed(0, 10).forEach(second -> script.after(1).scrape(page.apply(second)));
        return script;
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            all in time,                          10, 0, 10, 0, 0, 10
            some late,                             4, 6, 10, 0, 0,  4
            more are slow than late,               8, 2, 10, 0, 5,  5
            some fail after a quick first token,  10, 0,  7, 3, 0,  7
            the late ones fail,                    5, 5,  5, 5, 0,  5
            some fail with no token and some are late, 2, 3, 5, 5, 0, 2
            """)
    void itIsTheCostOfASecondOverTheGoodRequestsOfOne(
            String what, int quick, int late, int stopped, int failed, int slowPace, int good) throws IOException {
        assertThat(serve(new Traffic("m", quick, late, stopped, failed, slowPace)::page)
                        .figure(COST))
                .as(what)
                .isCloseTo(0.01 / good, withinPercentage(0.01));
    }

    @Test
    void withNoGoodRequestItSaysSoAndAnIdleEngineIsNotBlamed() throws IOException {
        assertThat(serve(new Traffic(0, 10, 10, 0)::page).read(COST))
                .isEqualTo(new Reading.Missing(Reading.Reason.NO_REQUESTS, "no request was served inside the SLO"));
        assertThat(serve(new Traffic(0, 0, 0, 10)::page).read(COST)).isEqualTo(GoodRequests.NONE);
        assertThat(serve(new Traffic(0, 0, 0, 0)::page).read(COST))
                .isEqualTo(new Reading.Missing(Reading.Reason.NO_REQUESTS, "nothing was counted in the window"));
    }

    @Test
    void anEngineWithNoHistogramOfTtftSaysSo() throws IOException {
        assertThat(serve(second -> "llamacpp:requests_processing 1\nllamacpp:tokens_predicted_total " + 100 * second)
                        .read(COST))
                .isEqualTo(GoodRequests.NO_HISTOGRAM);
        assertThat(serve(second -> "tgi_queue_size 0\ntgi_request_success " + 10 * second)
                        .read(COST))
                .isEqualTo(GoodRequests.NO_HISTOGRAM);
    }

    @Test
    void aMeanTpotOverItsLimitLeavesItUnknown() throws IOException {
        assertThat(serve(second -> new Traffic("m", 10, 0, 10, 0, 10)
                                .page(second)
                                .replaceAll("vllm:request_time_per_output_token_seconds_bucket.*\n", ""))
                        .read(COST))
                .isEqualTo(GoodRequests.SLOW_WITHOUT_HISTOGRAM);
    }

    private Focus twoModels(String limitsOfBig) throws IOException {
        Script script = new Script(site("models:\n  big: {limits: " + limitsOfBig + "}\n", "a", "b", "c"));
        for (int second = 0; second <= 10; second++) {
            script.after(1).scrape("a", new Traffic("chat", 4, 6, 10, 0, 0).page(second));
            script.scrape("b", new Traffic("big", 4, 6, 10, 0, 0).page(second));
            script.scrape("c", new Traffic("big", 4, 6, 10, 0, 0).page(second));
        }
        return script.focus(Scope.FLEET, Duration.ZERO);
    }

    @Test
    void eachModelIsHeldToItsOwnSloAndTheFleetToNoneWhereTheyDiffer() throws IOException {
        Focus fleet = twoModels("{ttft: {percentile: p95, warning: 3 s, critical: 4 s}}");

        assertThat(fleet.models().get("chat").get(COST).figure()).isCloseTo(0.01 / 4, withinPercentage(0.01));
        assertThat(fleet.models().get("big").get(COST).figure()).isCloseTo(0.02 / 20, withinPercentage(0.01));
        assertThat(fleet.now().get(COST)).isEqualTo(GoodRequests.NO_LIMIT);
        assertThat(twoModels(
                                "{ttft: {percentile: p95, warning: 1 s, critical: 2 s}, tpot: {percentile: p95, warning: 20 ms}}")
                        .now()
                        .get(COST))
                .isEqualTo(GoodRequests.NO_LIMIT);
    }

    private static List<Readings> replay(String recording, Site site, UnaryOperator<String> edit) throws IOException {
        Pipeline pipeline = new Pipeline(Fixtures.PROFILES, site, true);
        List<Input> inputs = new ArrayList<>();
        RecordingReader.read(Fixtures.resource(recording + ".jsonl.gz"), inputs::add);
        List<Readings> seconds = new ArrayList<>();
        long next = inputs.get(0).time() + 900;
        for (Input input : inputs) {
            for (; input.time() > next; next += 1000) {
                pipeline.tick(next);
                seconds.add(pipeline.snapshot(next, new View(Scope.FLEET, Duration.ZERO))
                        .focus()
                        .orElseThrow()
                        .now());
            }
            if (input instanceof Scrape.Body body) {
                pipeline.accept(new Scrape.Body(
                        body.time(),
                        body.source(),
                        body.seconds(),
                        edit.apply(new String(body.text(), UTF_8)).getBytes(UTF_8)));
            } else if (!(input instanceof Input.SiteChanged)) {
                pipeline.accept(input);
            }
        }
        return seconds;
    }

    @Test
    void inARealOverloadItRisesWhileTheCostOfATokenFalls() throws IOException {
        List<Readings> seconds = replay("traces/vllm-03", site("", "vllm-0"), page -> page);
        Readings calm = seconds.get(40);
        Readings overloaded = seconds.get(88);

        assertThat(calm.get(COST).figure())
                .isEqualTo(calm.get(Kpi.COST_PER_REQUEST).figure(), within(1e-9));
        assertThat(overloaded.get(COST).figure())
                .isGreaterThan(1.4 * calm.get(COST).figure());
        assertThat(overloaded.get(Kpi.COST_PER_MILLION_TOKENS).figure())
                .isLessThan(0.6 * calm.get(Kpi.COST_PER_MILLION_TOKENS).figure());
    }

    /** The engines' own TTFT stays under 100 ms all through. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void requestsThatWaitedInARouterAreNotGood(boolean routerHasTtft) throws IOException {
        List<Readings> seconds = replay(
                "cases/router-queue",
                site("", "vllm-0", "vllm-1"),
                page -> routerHasTtft ? page : page.replaceAll("(?m)^.*llm_d_epp_request_ttft.*\\n", ""));

        assertThat(seconds.get(96).get(COST).figure())
                .isGreaterThan(2 * seconds.get(40).get(COST).figure());
        assertThat(seconds.subList(120, 150))
                .extracting(readings -> readings.get(COST))
                .containsOnly(GoodRequests.NONE);
    }
}

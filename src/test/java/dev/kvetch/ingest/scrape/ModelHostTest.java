package dev.kvetch.ingest.scrape;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.TestServer;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.Standing;
import dev.kvetch.net.Http;
import dev.kvetch.runtime.pipeline.Pipeline;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ModelHostTest {
    private final Http http = new Http();
    private final MockModelHost host = new MockModelHost();
    private final Pipeline pipeline = new Pipeline(Fixtures.PROFILES, Fixtures.SITE, true);
    private long now = Script.START;
    private Fetcher fetcher = fetcher("");

    ModelHostTest() throws IOException {}

    @AfterEach
    void nothingWasLoadedOrWoken() {
        host.close();
        http.close();
        assertThat(host.disturbed).isEmpty();
    }

    private Fetcher fetcher(String path) {
        return Fetcher.of(
                Target.parse(host.server.address() + path).named("r"), http, Fixtures.PROFILES, InstantSource.system());
    }

    /** The model "a" makes 100 tokens a second, and every other 30. */
    private Snapshot watch(int seconds) {
        for (int second = 0; second < seconds; second++) {
            now += 1000;
            host.models.keySet().forEach(model -> host.tokens.merge(model, model.equals("a") ? 100 : 30, Integer::sum));
            Scrape scrape = fetcher.fetch();
            pipeline.accept(
                    scrape instanceof Scrape.Body body ? new Scrape.Body(now, "r", 0.01, body.text()) : scrape.at(now));
            pipeline.tick(now);
        }
        return pipeline.snapshot(now);
    }

    @Test
    void eachModelThatIsLoadedAndAwakeIsAReplica() {
        String odd = "org/b:Q4 \"$1\"&x=\\";
        host.models.putAll(Map.of("a", "loaded", odd, "loaded", "c", "sleeping", "d", "unloaded", "e", "loading"));

        assertThat(watch(5).replicas())
                .extracting(
                        ReplicaStatus::name,
                        ReplicaStatus::model,
                        ReplicaStatus::engine,
                        one -> one.readings().get(Kpi.OUTPUT_TOKENS).figure())
                .containsExactly(tuple("r/a", "a", "llamacpp", 100.0), tuple("r/" + odd, odd, "llamacpp", 30.0));
    }

    @Test
    void withNoModelLoadedItIsNeitherDownNorFine() {
        host.models.put("a", "loaded");
        watch(5);
        host.models.put("a", "sleeping");
        Snapshot snapshot = watch(30);

        assertThat(snapshot.incidents()).isEmpty();
        assertThat(snapshot.replicas()).singleElement().satisfies(row -> {
            assertThat(List.of(row.name(), row.engine(), row.state())).containsExactly("r", "llamacpp", "No metrics");
            assertThat(row.health()).isEqualTo(Health.UNKNOWN);
            assertThat(row.problem().orElseThrow().summary()).isEqualTo("none of its models is loaded and awake");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"unloaded", "sleeping", "leaving"})
    void aModelThatGoesAndComesBackIsNoOutageAndNoRestart(String state) {
        host.models.putAll(Map.of("a", "loaded", "b", "loaded"));
        watch(5);
        host.models.put("a", state);
        assertThat(watch(1).replicas()).extracting(ReplicaStatus::name).containsExactly("r/b");
        watch(20);
        host.tokens.remove("a");
        host.models.putAll(Map.of("a", "loaded", "b", state));
        Snapshot snapshot = watch(20);

        assertThat(snapshot.replicas()).extracting(ReplicaStatus::name).containsExactly("r/a");
        assertThat(snapshot.failedScrapes()).isZero();
        assertThat(snapshot.incidents()).isEmpty();
        assertThat(snapshot.events()).isEmpty();
    }

    @Test
    void aModelThatFailsIsNamedAndTheOthersGoOn() {
        host.models.putAll(Map.of("a", "loaded", "b", "loaded", "c", "failed", "d", "unmetered"));
        watch(5);
        host.models.put("b", "broken");
        Snapshot snapshot = watch(5);

        assertThat(snapshot.replicas())
                .extracting(ReplicaStatus::name, ReplicaStatus::isStale)
                .containsExactly(tuple("r/a", false), tuple("r/b", true));
        assertThat(snapshot.targets().get(0).warnings())
                .containsExactly(
                        "Ended with an error: model c. Check the server's log.",
                        "Loaded, and its metrics could not be read: model b.",
                        "Loaded, with no metrics: model d. Start llama-server with --metrics.");
        host.models.put("a", "broken");
        assertThat(watch(30).incidents())
                .extracting(Incident::cause)
                .containsOnly(Cause.UNREACHABLE)
                .isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"broken", "failed"})
    void aModelThatHangsOrCrashesBesideOneThatAnswersIsAnOutageUntilItIsBack(String state) {
        host.models.putAll(Map.of("a", "loaded", "b", "loaded"));
        watch(5);
        host.models.put("b", state);

        assertThat(watch(90).openIncidents()).singleElement().satisfies(incident -> {
            assertThat(List.of(incident.cause(), incident.sources()))
                    .containsExactly(Cause.UNREACHABLE, List.of("r/b"));
            assertThat(Standing.of(incident).isTrouble()).isTrue();
        });

        host.models.put("b", "loaded");
        assertThat(watch(30).openIncidents())
                .noneMatch(incident -> Standing.of(incident).isTrouble());
    }

    @Test
    void withItsMetricsOffItNamesTheFlag() {
        host.models.put("a", "unmetered");
        assertThat(watch(1).targets().get(0).problem().orElseThrow().message()).contains("switched off", "--metrics");
    }

    @Test
    void anAddressThatNamesAModelReadsOnlyThatAndDoesNotLoadIt() {
        host.models.putAll(Map.of("a", "loaded", "b", "unloaded"));
        fetcher = fetcher("/metrics?model=b");
        host.server.on("/props", TestServer.answer(503, "text/plain", "starting"));
        assertThat(watch(1).targets().get(0).problem().orElseThrow().httpStatus())
                .hasValue(503);
        host.server.on("/props", TestServer.answer(200, "application/json", "{\"role\": \"router\"}"));
        assertThat(watch(2).replicas()).extracting(ReplicaStatus::name).containsExactly("r");
        host.models.put("b", "loaded");
        assertThat(watch(2).replicas()).extracting(ReplicaStatus::name).containsExactly("r/b");
    }

    @Test
    void aListThatIsNoneIsNamedAndAServerWithOneModelMayTakeItsPlace() {
        host.models.put("a", "loaded");
        watch(2);
        host.server.on("/v1/models", TestServer.answer(200, "text/html", "<p>Sign in"));
        assertThat(watch(1).targets().get(0).problem().orElseThrow().summary())
                .isEqualTo("/v1/models is not a list of models");
        host.server
                .on("/v1/models", TestServer.answer(200, "application/json", "{\"data\":[{\"id\":\"a\"}]}"))
                .on("/metrics", TestServer.metrics("llamacpp:requests_processing 3\n"));
        assertThat(watch(1).replicas())
                .singleElement()
                .matches(one -> one.readings().get(Kpi.RUNNING).figure() == 3);
    }
}

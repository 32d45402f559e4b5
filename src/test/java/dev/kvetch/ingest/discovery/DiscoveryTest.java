package dev.kvetch.ingest.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.TestServer;
import dev.kvetch.config.site.Access;
import dev.kvetch.config.site.Declared;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.SiteFile;
import dev.kvetch.config.site.Target;
import dev.kvetch.config.site.Tunnel;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.scrape.Fetcher;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Role;
import dev.kvetch.net.Http;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.feed.Feed;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.runtime.run.FeedFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Kubernetes is played by its API's documented replies. */
class DiscoveryTest {
    private static final String PODS = "/api/v1/namespaces/llm/pods";

    private final Http http = new Http();
    private final TestServer api = new TestServer();
    private final Target finder = Target.parse("k8s+" + api.address() + "?namespace=llm&selector=app%20in%20(a,b%26c)");
    private final Discovery pods = Discovery.of(finder, http, Fixtures.PROFILES.platform());

    DiscoveryTest() throws IOException {}

    @AfterEach
    void close() {
        api.close();
        http.close();
    }

    private static String pod(String name, boolean ready, String metadata) {
        return """
{"metadata": {"name": "%s", "uid": "uid-%1$s"%s},
 "spec": {"containers": [{"ports": [{"name": "grpc", "containerPort": 9000}, {"name": "http", "containerPort": 8000}]}]},
 "status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "%s"}]}}""".formatted(name, metadata, ready ? "True" : "False");
    }

    private static HttpHandler list(String next, String... items) {
        return TestServer.answer(
                200,
                "application/json",
                "{\"kind\":\"PodList\",\"metadata\":{\"continue\":\"" + next + "\"},\"items\":["
                        + String.join(",", items) + "]}");
    }

    private static HttpHandler status(int code, String message) {
        return TestServer.answer(
                code,
                "application/json",
                "{\"kind\":\"Status\",\"status\":\"Failure\",\"message\":\"" + message + "\",\"code\":" + code + "}");
    }

    @Test
    void followsPagesAndBeginsAgainWhenAListingExpires() throws IOException {
        Iterator<HttpHandler> replies = List.of(
                        list("t1", pod("stale", true, "")),
                        status(410, "too old"),
                        list("t2", pod("a", true, "")),
                        list(
                                "",
                                pod(
                                        "b",
                                        true,
                                        ",\"annotations\":{\"prometheus.io/port\":\"9400\",\"prometheus.io/path\":\"/../../../secrets\"}")))
                .iterator();
        List<String> queries = new CopyOnWriteArrayList<>();
        api.on(PODS, exchange -> {
            queries.add(exchange.getRequestURI().getQuery());
            replies.next().handle(exchange);
        });
        assertThat(pods.find())
                .extracting(Target::page)
                .containsExactly(
                        "http://" + api.address() + PODS + "/a:8000/proxy/metrics",
                        "http://" + api.address() + PODS + "/b:9400/proxy/metrics");
        assertThat(queries.get(3)).contains("continue=t2", "labelSelector=app in (a,b&c)");
    }

    @Test
    void aRefusalSaysWhichRightsAreNeeded() {
        api.on(PODS, status(403, "pods is forbidden: User cannot list resource pods"));
        assertThatThrownBy(pods::find).hasMessageContainingAll("pods is forbidden", "pods/proxy in llm");
    }

    /** The messages are those of kube-apiserver 1.34. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            403 | pods \\"POD:8000\\" is forbidden: User \\"u\\" cannot get resource \\"pods/proxy\\" in API group \\"\\" in the namespace \\"llm\\" | "get" on pods/proxy
            503 | error trying to reach service: dial tcp 10.244.0.POD:8000: connect: connection refused | --pod-port
            """)
    void podsThatFailInOneWayShareAnIncidentThatSaysWhatToDo(int code, String message, String advice)
            throws IOException {
        List<String> names = List.of("1", "2", "3", "4");
        api.on(PODS, list("", names.stream().map(name -> pod(name, true, "")).toArray(String[]::new)));
        names.forEach(
                name -> api.on(PODS + "/" + name + ":8000/proxy/metrics", status(code, message.replace("POD", name))));
        Pipeline pipeline = new Pipeline(Fixtures.PROFILES, Fixtures.SITE, false);
        pipeline.accept(
                new Input.Discovered(Script.START, finder.name(), "Kubernetes", names.size(), List.of(), List.of()));
        for (long time : List.of(Script.START, Script.START + 3000)) {
            for (Target pod : pods.find()) {
                pipeline.accept(Fetcher.of(pod, http, Fixtures.PROFILES, InstantSource.system())
                        .fetch()
                        .at(time));
            }
        }

        assertThat(pipeline.incidents()).singleElement().satisfies(incident -> {
            assertThat(incident.sources()).hasSameElementsAs(names);
            assertThat(IncidentWording.sentences(incident.explanation()).actions())
                    .singleElement()
                    .asString()
                    .contains(advice);
        });
    }

    @Test
    void aPodCountsFromReadyUntilItIsDeleted() throws IOException {
        api.on(PODS, list("", pod("old", true, ""), pod("sick", true, ""), pod("new", false, "")));
        assertThat(pods.find()).extracting(Target::name).containsExactly("old", "sick");
        api.on(
                PODS,
                list(
                        "",
                        pod("old", true, ",\"deletionTimestamp\":\"2026-01-01T00:00:00Z\""),
                        pod("sick", false, ""),
                        pod("new", true, "")));
        assertThat(pods.find()).extracting(Target::name).containsExactly("sick", "new");
    }

    @Test
    @Timeout(300) // Only a hang comes near it.
    void aRolloutReadsAsOneAndRaisesNoAlarm() throws Exception {
        HttpHandler metrics = TestServer.metrics(Fixtures.bodies("vllm-09").get(0));
        api.on(PODS, list("", pod("old", true, "")))
                .on(PODS + "/old:8000/proxy/metrics", metrics)
                .on(PODS + "/new:8000/proxy/metrics", metrics);
        Site site =
                Fixtures.SITE.withTargets(List.of(finder)).withTiming(Duration.ofMillis(250), Duration.ofSeconds(30));
        BlockingQueue<Snapshot> snapshots = new LinkedBlockingQueue<>();
        try (FeedFactory feeds = new FeedFactory(Fixtures.PROFILES, IncidentWording::sentences);
                Feed feed = feeds.runner(site)) {
            feed.snapshots(Duration.ZERO, Runnable::run, snapshots::add);
            feed.start();
            Snapshot seen = snapshots.take();
            for (String awaited : List.of("old", "new")) {
                while (seen.replica(awaited)
                        .filter(replica -> replica.health() == Health.FINE)
                        .isEmpty()) {
                    seen = snapshots.take();
                }
                api.on(PODS + "/old:8000/proxy/metrics", status(503, "no endpoints"))
                        .on(PODS, list("", pod("new", true, "")));
            }
            assertThat(seen.replicas()).extracting(ReplicaStatus::name).containsExactly("new");
            assertThat(seen.incidents())
                    .singleElement()
                    .matches(incident -> incident.severity() == Severity.INFO)
                    .extracting(IncidentWording::headline)
                    .asString()
                    .startsWith("Rollout on kubernetes llm")
                    .endsWith("1 replica joined and 1 left");
        }
    }

    @Test
    void everyAddressOfANameIsATarget() throws IOException {
        List<InetAddress> addresses = List.of(
                InetAddress.getByAddress(new byte[] {127, 0, 0, 3}),
                InetAddress.getByAddress(new byte[] {127, 0, 0, 2}),
                InetAddress.getByAddress(new byte[16]));
        assertThat(new DnsAddresses(Target.parse("dns+llm.svc:8000"), name -> addresses).find())
                .extracting(Target::name)
                .containsExactly("127.0.0.2:8000", "127.0.0.3:8000");
    }

    @Test
    void aFileOfTargetsIsReadAsPeopleSaveItAndAMistakeIsNamed(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("targets.json"),
                "\uFEFF[\r\n\t{\"targets\": [\"a:8000\", \"b:8000\"]},\r\n\r\n\t{\"targets\": [\"c:443\"], \"labels\": {\"pod\": \"p\", \"__scheme__\": \"https\", \"__metrics_path__\": \"/m/metrics\"}}\r\n]\r\n");
        Discovery discovery = Discovery.of(Target.parse("file_sd+" + file), http, Fixtures.PROFILES.platform());
        assertThat(discovery.find())
                .extracting(target -> target.name() + " " + target.page())
                .containsExactly(
                        "a:8000 http://a:8000/metrics", "b:8000 http://b:8000/metrics", "p https://c/m/metrics");
        Files.writeString(file, "[]");
        assertThat(discovery.find()).isEmpty();
        Files.writeString(file, "- targets: [a:8000]\n- targets: ['b c']");
        assertThatThrownBy(discovery::find).hasMessageContainingAll("targets.json", "2", "is not an address");
    }

    @Test
    void findersAndTheProxySurviveTheSiteFile(@TempDir Path folder) {
        Site site = Fixtures.SITE
                .named("s")
                .withTargets(Stream.of(
                                finder,
                                Target.parse("prometheus+http://p:9090/base?selector=job=%22a%20b%22&detail=7"),
                                Target.parse("dns+n:1"),
                                Target.parse("file-sd+" + folder.resolve("t.json")))
                        .map(target -> target.withAccess(
                                Access.OPEN.withProxy(Optional.of(Tunnel.setting("socks5://127.0.0.1:1080")))))
                        .toList());
        SiteFile.write(site, folder.resolve("s.yaml"), Fixtures.PROFILES);
        assertThat(SiteFile.read(folder.resolve("s.yaml"), Fixtures.PROFILES).targets())
                .isEqualTo(site.targets());
    }

    @Test
    void aPodGivesItsPlaceItsImageAndKnownFlagsAndNothingSecret() throws IOException {
        api.on(PODS, list("", """
                {"metadata": {"name": "chat-6d5f7b-x2k", "labels": {"llm-d.ai/role": "prefill", "pod-template-hash": "6d5f7b", "team": "x"},
                              "ownerReferences": [{"kind": "ReplicaSet", "name": "chat-6d5f7b"}]},
                 "spec": {"nodeName": "n7", "containers": [
                   {"image": "shipper:1", "args": ["--dtype", "other"]},
                   {"image": "vllm:v0.11", "ports": [{"containerPort": 8000}], "env": [{"name": "HF_TOKEN", "value": "secret"}],
                    "command": ["sh", "-c", "vllm serve m --api-key secret --max_num_seqs=64 --max-model-len $LEN --enforce-eager"]}]},
                 "status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}"""));
        assertThat(pods.find())
                .extracting(Target::declared)
                .containsExactly(new Declared(
                        Optional.of(Role.PREFILL),
                        Map.of("host", "n7", "pool", "chat", "max-batch", "64"),
                        Map.of("image", "vllm:v0.11", "--max-num-seqs", "64", "--enforce-eager", "on")));
    }

    @Test
    void aFilesLabelsAreKeptWhereTheyMeanSomething(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("t.yaml"),
                "- {targets: [a:1], labels: {zone: z1, host: localhost, role: web, owner: x}}");
        assertThat(Discovery.of(Target.parse("file_sd+" + file), http, Fixtures.PROFILES.platform())
                        .find())
                .extracting(Target::declared)
                .containsExactly(new Declared(Optional.empty(), Map.of("zone", "z1"), Map.of()));
    }
}

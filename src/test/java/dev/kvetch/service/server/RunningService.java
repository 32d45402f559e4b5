package dev.kvetch.service.server;

import static org.awaitility.Awaitility.await;

import dev.kvetch.Fixtures;
import dev.kvetch.TestServer;
import dev.kvetch.config.file.Home;
import dev.kvetch.config.site.Access;
import dev.kvetch.config.site.Secret;
import dev.kvetch.config.site.SiteFile;
import dev.kvetch.config.site.Target;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.present.wording.Times;
import dev.kvetch.runtime.feed.Jobs;
import dev.kvetch.runtime.query.SiteHistory;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.service.client.RemoteFeed;
import dev.kvetch.service.client.ServiceClient;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A service in this process, on a free port of loopback. It watches a real vLLM's scrapes as "gpu", and "dead", which is down. */
public final class RunningService implements AutoCloseable {
    public static final String ENGINE_KEY = "SECRET-engine-key";

    public final TestServer engine;
    public final TestServer hook = new TestServer().on("/SECRET-hook-path", TestServer.metrics(""));
    public final Path siteFile;
    public final List<String> log = new CopyOnWriteArrayList<>();

    private final FeedFactory feeds = new FeedFactory(Fixtures.PROFILES, IncidentWording::sentences);
    private final Home home;
    private Listening listening;
    private Service service;

    public RunningService(Path folder) throws IOException {
        this(folder, listening("", ""));
    }

    public RunningService(Path folder, Listening listening) throws IOException {
        List<String> bodies = Fixtures.bodies("vllm-09").subList(0, 40);
        AtomicInteger next = new AtomicInteger();
        engine = new TestServer()
                .on(
                        "/SECRET-base/metrics",
                        exchange -> TestServer.metrics(bodies.get(Math.min(next.getAndIncrement(), bodies.size() - 1)))
                                .handle(exchange))
                .on(
                        "/SECRET-base/v1/chat/completions",
                        TestServer.answer(
                                200,
                                "text/event-stream",
                                Fixtures.text(Fixtures.resource("streams/vllm-0.10.2-chat.sse"))));
        home = new Home(folder);
        Files.writeString(folder.resolve("engine.key"), ENGINE_KEY);
        siteFile = Files.writeString(
                folder.resolve("site.yaml"), """
                name: lab
                interval: 200ms
                notify: [{webhook: 'http://%s/SECRET-hook-path'}]
                targets:
                  - {name: gpu, url: 'http://%s/SECRET-base', token: {file: engine.key}}
                  - dead=%s
                """.formatted(hook.address(), engine.address(), TestServer.deadAddress()));
        this.listening = listening;
        start();
    }

    /** An empty token is none. */
    public static Listening listening(String readToken, String actToken) {
        Function<String, Optional<Secret>> token =
                text -> Optional.of(text).filter(given -> !given.isEmpty()).map(Secret.Asked::new);
        return new Listening(
                Listening.parseAddress("0"),
                token.apply(readToken),
                token.apply(actToken),
                Optional.empty(),
                false,
                Set.of());
    }

    /** Again, it takes the same port. */
    public void start() throws IOException {
        service = new Service(
                feeds,
                new Service.Setup(
                        listening,
                        () -> SiteFile.read(siteFile, Fixtures.PROFILES),
                        Optional.of(siteFile),
                        site -> SiteHistory.of(home, site),
                        home.serviceState(),
                        "1.2.3",
                        Times.UTC,
                        log::add,
                        log::add));
        listening = new Listening(
                Listening.parseAddress(String.valueOf(port())),
                listening.readToken(),
                listening.actToken(),
                listening.tls(),
                false,
                listening.names());
    }

    public void stop() {
        service.close();
    }

    public String url() {
        return service.url();
    }

    public int port() {
        return URI.create(url()).getPort();
    }

    public RemoteFeed attach(String user, String token) throws IOException {
        Target target = Target.parse(url());
        return new RemoteFeed(new ServiceClient(
                feeds.http(),
                token.isEmpty() ? target : target.withAccess(Access.OPEN.withLogin("", new Secret.Asked(token))),
                user));
    }

    public Jobs localJobs() {
        return feeds.jobs();
    }

    /** The bodies that the webhook has had. */
    public List<JsonNode> pages() {
        return hook.seen.stream()
                .map(seen -> JsonMapper.shared().readTree(seen.body()))
                .toList();
    }

    /** Waits for the incident of "dead" to page, and gives its id. */
    public String outage() {
        await().atMost(Duration.ofMinutes(1))
                .until(() -> pages().stream()
                        .anyMatch(page -> page.at("/incident/source").asString().equals("dead")));
        return pages().stream()
                .filter(page -> page.at("/incident/source").asString().equals("dead"))
                .findFirst()
                .orElseThrow()
                .at("/incident/id")
                .asString();
    }

    @Override
    public void close() {
        stop();
        feeds.close();
        engine.close();
        hook.close();
    }
}

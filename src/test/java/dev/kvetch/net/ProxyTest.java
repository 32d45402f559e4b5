package dev.kvetch.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kvetch.Fixtures;
import dev.kvetch.TestServer;
import dev.kvetch.config.site.Access;
import dev.kvetch.config.site.Address;
import dev.kvetch.config.site.Secret;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.config.site.Tunnel;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.feed.Feed;
import dev.kvetch.runtime.run.FeedFactory;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import okhttp3.Response;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxyTest {
    /** A SOCKS5 proxy for which every name leads to one port on loopback. */
    private static final class Socks implements AutoCloseable {
        final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        final Set<String> names = ConcurrentHashMap.newKeySet();
        private final List<Socket> sockets = new CopyOnWriteArrayList<>();
        private final ExecutorService threads = Executors.newCachedThreadPool();

        Socks(int port) throws IOException {
            var unused = threads.submit(() -> {
                while (true) {
                    Socket client = server.accept();
                    var unusedRelay = threads.submit(() -> relay(client, port));
                    sockets.add(client);
                }
            });
        }

        private long relay(Socket client, int port) throws IOException {
            InputStream in = client.getInputStream();
            var methods = in.readNBytes(in.readNBytes(2)[1]);
            client.getOutputStream().write(new byte[] {5, methods[0]});
            names.add(new String(in.readNBytes(in.readNBytes(5)[4]), UTF_8));
            in.skipNBytes(2);
            Socket target = new Socket(InetAddress.getLoopbackAddress(), port);
            sockets.add(target);
            client.getOutputStream().write(new byte[] {5, 0, 0, 1, 0, 0, 0, 0, 0, 0});
            var unused = threads.submit(() -> target.getInputStream().transferTo(client.getOutputStream()));
            return in.transferTo(target.getOutputStream());
        }

        @Override
        public void close() throws IOException {
            server.close();
            for (Socket socket : sockets) {
                socket.close();
            }
            threads.shutdownNow();
        }
    }

    @Test
    @Timeout(300) // Only a hang comes near it.
    void namesAreResolvedAtTheFarEndAndADeadTunnelIsOneIncident() throws Exception {
        try (TestServer engine = new TestServer()
                        .on(
                                "/metrics",
                                TestServer.metrics(Fixtures.bodies("vllm-09").get(0)));
                Socks socks =
                        new Socks(Target.parse(engine.address()).server().base().port());
                FeedFactory feeds = new FeedFactory(Fixtures.PROFILES, IncidentWording::sentences)) {
            Access through = Access.OPEN.withProxy(
                    Optional.of(Tunnel.setting("socks5://127.0.0.1:" + socks.server.getLocalPort())));
            Site site = Fixtures.SITE
                    .withTiming(Duration.ofMillis(250), Duration.ofSeconds(30))
                    .withTargets(Stream.concat(
                                    IntStream.range(0, 12)
                                            .mapToObj(i -> Target.parse("gpu-" + i + ".invalid:8000")
                                                    .withAccess(through)),
                                    Stream.of(Target.parse(engine.address())))
                            .toList());
            BlockingQueue<Snapshot> snapshots = new LinkedBlockingQueue<>();
            try (Feed feed = feeds.runner(site)) {
                feed.snapshots(Duration.ZERO, Runnable::run, snapshots::add);
                feed.start();
                Snapshot seen = snapshots.take();
                while (!seen.replicas().stream().allMatch(replica -> replica.health() == Health.FINE)) {
                    seen = snapshots.take();
                }
                assertThat(socks.names).hasSize(12).contains("gpu-7.invalid");
                socks.close();
                while (seen.incidents().stream()
                                .mapToInt(incident -> incident.sources().size())
                                .sum()
                        < 12) {
                    seen = snapshots.take();
                }
                assertThat(seen.incidents())
                        .singleElement()
                        .extracting(IncidentWording::headline)
                        .isEqualTo("Cannot scrape 12 targets: the proxy 127.0.0.1:" + socks.server.getLocalPort()
                                + " is down");
            }
        }
    }

    @Test
    void anHttpProxyGetsItsLoginAndTheWholeUrl(@TempDir Path folder) throws IOException {
        try (Http http = new Http();
                TestServer proxy = new TestServer()) {
            proxy.on(
                    "/metrics",
                    exchange -> TestServer.answer(
                                    exchange.getRequestHeaders().containsKey("Proxy-Authorization") ? 200 : 407,
                                    "text/plain",
                                    exchange.getRequestURI().toString())
                            .handle(exchange));
            Address far = Target.parse("gpu.invalid:8000").server();
            Endpoint endpoint = http.endpoint(
                    far,
                    Access.OPEN.withProxy(Optional.of(new Secret.FromFile(
                            Files.writeString(folder.resolve("proxy"), "http://ops:pw@" + proxy.address())))));
            try (Response response = endpoint.get(far.resolve("/metrics"), "*/*", Duration.ofSeconds(30))) {
                assertThat(response.body().string()).isEqualTo("http://gpu.invalid:8000/metrics");
            }
            assertThatThrownBy(() -> Tunnel.setting("http://ops:pw@proxy:3128"))
                    .hasMessageContaining("variable")
                    .hasMessageNotContaining("pw");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "http://gpu-3:8000, plain:3128",
        "https://gpu-3, secure:1080",
        "http://a.corp:8000,",
        "http://notcorp:8000, plain:3128",
        "http://10.1.2.3:8000,",
        "http://11.1.2.3:8000, plain:3128",
        "http://127.0.0.1:8001,",
        "http://one:81,",
        "http://one:82, plain:3128"
    })
    void theUsualVariablesChooseTheProxy(String url, String proxy) {
        Map<String, String> environment = Map.of(
                "HTTP_PROXY", "plain:3128", "all_proxy", "socks5h://secure", "no_proxy", ".CORP, 10.0.0.0/8,one:81");
        assertThat(Tunnel.fromEnvironment(HttpUrl.get(url), name -> Optional.ofNullable(environment.get(name)))
                        .map(Tunnel::name))
                .isEqualTo(Optional.ofNullable(proxy));
    }
}

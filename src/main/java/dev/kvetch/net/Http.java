package dev.kvetch.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.site.Access;
import dev.kvetch.config.site.Address;
import dev.kvetch.config.site.Target;
import dev.kvetch.config.site.Tunnel;
import dev.kvetch.model.cause.Problem;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.tls.HandshakeCertificates;

/** Opens connections to targets. One instance serves the whole program, so that connections and threads are shared. */
public final class Http implements AutoCloseable {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(4);

    /** OkHttp searches a whole pool for each request, so one pool for a fleet would cost more than the request itself. */
    private static final int POOLS = 32;

    private final List<ConnectionPool> pools =
            Stream.generate(Pools::newPool).limit(POOLS).toList();
    /** Built in the background, because reading the system's certificates would hold up the window. */
    private final CompletableFuture<OkHttpClient> shared =
            CompletableFuture.supplyAsync(() -> new OkHttpClient.Builder()
                    .connectionPool(Pools.newPool())
                    .eventListenerFactory(call -> requireNonNullElse(
                            call.request().tag(okhttp3.EventListener.class), okhttp3.EventListener.NONE))
                    .connectTimeout(CONNECT_TIMEOUT)
                    .readTimeout(Duration.ZERO)
                    .writeTimeout(Duration.ZERO)
                    .followRedirects(false)
                    .proxy(Proxy.NO_PROXY)
                    .build());

    public Http() {
        EarliestTimeout.start();
    }

    /** @throws ConfigException when a certificate file or the proxy's address cannot be used */
    public Endpoint endpoint(Address address, Access access) {
        boolean ownTls = access.authority().isPresent() || access.certificate().isPresent();
        OkHttpClient client = (ownTls ? trusting(Pem.certificates(access)) : shared.join())
                .newBuilder()
                .connectionPool(pools.get(Math.floorMod(
                        address.base().host().hashCode() + address.base().port(), POOLS)))
                .build();
        Optional<Tunnel> tunnel = access.proxy().isPresent()
                ? Tunnel.parse(access.proxy().get().reveal())
                : Tunnel.fromEnvironment(address.base(), name -> Optional.ofNullable(System.getenv(name)));
        return new Endpoint(tunnel.map(proxy -> through(proxy, client)).orElse(client), address, access, tunnel);
    }

    public Endpoint endpointOrProblem(Target target) throws ProblemException {
        try {
            return endpoint(target.server(), target.access());
        } catch (ConfigException unusable) {
            throw new ProblemException(new Problem(Problem.Kind.DENIED, unusable.getMessage(), ""));
        }
    }

    private static OkHttpClient through(Tunnel tunnel, OkHttpClient client) {
        Proxy proxy = tunnel.socks()
                ? new Proxy(Proxy.Type.SOCKS, new InetSocketAddress(tunnel.host(), tunnel.port()))
                : new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(tunnel.host(), tunnel.port()));
        return client.newBuilder()
                .proxy(proxy)
                .proxyAuthenticator((route, refusal) -> tunnel.login()
                        .filter(untried -> refusal.request().header("Proxy-Authorization") == null)
                        .map(login -> refusal.request()
                                .newBuilder()
                                .header(
                                        "Proxy-Authorization",
                                        "Basic "
                                                + Base64.getEncoder()
                                                        .encodeToString(
                                                                login.reveal().getBytes(UTF_8)))
                                .build())
                        .orElse(null))
                .build();
    }

    /** For a server in this process. */
    public Endpoint loopback(Address address, Optional<HandshakeCertificates> tls) {
        return new Endpoint(tls.map(this::trusting).orElseGet(shared::join), address, Access.OPEN, Optional.empty());
    }

    private OkHttpClient trusting(HandshakeCertificates certificates) {
        return shared.join()
                .newBuilder()
                .sslSocketFactory(certificates.sslSocketFactory(), certificates.trustManager())
                .build();
    }

    @Override
    public void close() {
        shared.join().dispatcher().cancelAll();
        shared.join().connectionPool().evictAll();
        pools.forEach(ConnectionPool::evictAll);
    }
}

package dev.kvetch.net;

import static java.util.Objects.requireNonNullElse;

import dev.kvetch.profile.Access;
import dev.kvetch.profile.Address;
import java.net.Proxy;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.tls.HandshakeCertificates;

/** Opens connections to targets. One instance serves the whole program, so that connections and threads are shared. */
public final class Http implements AutoCloseable {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(4);

    private final OkHttpClient shared = new OkHttpClient.Builder()
            .connectionPool(newPool())
            .eventListenerFactory(call ->
                    requireNonNullElse(call.request().tag(okhttp3.EventListener.class), okhttp3.EventListener.NONE))
            .connectTimeout(CONNECT_TIMEOUT)
            .readTimeout(Duration.ZERO)
            .writeTimeout(Duration.ZERO)
            .followRedirects(false)
            .proxy(Proxy.NO_PROXY)
            .build();

    /** @throws ConfigException when a certificate file cannot be used */
    public Endpoint endpoint(Address address, Access access) {
        boolean ownTls = access.authority().isPresent() || access.certificate().isPresent();
        return new Endpoint(ownTls ? trusting(Pem.certificates(access)) : shared, address, access);
    }

    /** For a server in this process. */
    public Endpoint loopback(Address address, Optional<HandshakeCertificates> tls) {
        return new Endpoint(tls.map(this::trusting).orElse(shared), address, Access.OPEN);
    }

    /** Idle connections are dropped before uvicorn's 5 s keep-alive runs out, so that none is reused as it closes. */
    static ConnectionPool newPool() {
        return new ConnectionPool(2000, 4, TimeUnit.SECONDS);
    }

    private OkHttpClient trusting(HandshakeCertificates certificates) {
        return shared.newBuilder()
                .sslSocketFactory(certificates.sslSocketFactory(), certificates.trustManager())
                .build();
    }

    @Override
    public void close() {
        shared.dispatcher().cancelAll();
        shared.connectionPool().evictAll();
    }
}

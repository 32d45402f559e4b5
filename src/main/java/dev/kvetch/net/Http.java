package dev.kvetch.net;

import dev.kvetch.profile.Access;
import dev.kvetch.profile.Address;
import java.net.Proxy;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.tls.HandshakeCertificates;

/** Opens connections to targets. One instance serves the whole program, so that connections and threads are shared. */
public final class Http implements AutoCloseable {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(4);

    // Idle connections are dropped before uvicorn's 5 s keep-alive runs out, so that none is reused as it closes.
    private final OkHttpClient shared = new OkHttpClient.Builder()
            .connectionPool(new ConnectionPool(2000, 4, TimeUnit.SECONDS))
            .connectTimeout(CONNECT_TIMEOUT)
            .readTimeout(Duration.ZERO)
            .writeTimeout(Duration.ZERO)
            .followRedirects(false)
            .proxy(Proxy.NO_PROXY)
            .build();

    /** @throws ConfigException when a certificate file cannot be used */
    public Endpoint endpoint(Address address, Access access) {
        boolean ownTls = access.authority().isPresent() || access.certificate().isPresent();
        if (!ownTls) {
            return new Endpoint(shared, address, access);
        }
        HandshakeCertificates certificates = Pem.certificates(access);
        return new Endpoint(
                shared.newBuilder()
                        .sslSocketFactory(certificates.sslSocketFactory(), certificates.trustManager())
                        .build(),
                address,
                access);
    }

    @Override
    public void close() {
        shared.dispatcher().cancelAll();
        shared.connectionPool().evictAll();
    }
}

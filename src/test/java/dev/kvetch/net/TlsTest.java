package dev.kvetch.net;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.config.site.Access;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.ingest.scrape.Fetcher;
import java.io.IOException;
import java.net.InetAddress;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import okhttp3.internal.http2.ConnectionShutdownException;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A private CA and client certificates, over a real socket. */
class TlsTest {
    private static final HeldCertificate AUTHORITY =
            new HeldCertificate.Builder().certificateAuthority(0).build();

    @TempDir
    Path folder;

    private final MockWebServer server = new MockWebServer();
    private final Http http = new Http();

    @BeforeEach
    void start() throws IOException {
        HeldCertificate own = new HeldCertificate.Builder()
                .addSubjectAlternativeName("127.0.0.1")
                .signedBy(AUTHORITY)
                .build();
        server.useHttps(new HandshakeCertificates.Builder()
                .heldCertificate(own)
                .addTrustedCertificate(AUTHORITY.certificate())
                .build()
                .sslSocketFactory());
        server.enqueue(
                new MockResponse.Builder().body("vllm:num_requests_running 1\n").build());
        server.start(InetAddress.getLoopbackAddress(), 0);
    }

    @AfterEach
    void close() {
        http.close();
        server.close();
    }

    private String fetch(String authority, String certificate, String key) throws IOException {
        Optional<Path> ca = authority == null
                ? Optional.empty()
                : Optional.of(Files.writeString(
                        folder.resolve("ca.pem"), "\uFEFF# ours\n" + authority.replace("\n", "\r\n")));
        Optional<Access.ClientCertificate> client = certificate == null
                ? Optional.empty()
                : Optional.of(new Access.ClientCertificate(
                        Files.writeString(folder.resolve("me.pem"), certificate),
                        Files.writeString(folder.resolve("me.key"), key)));
        Target target = Target.parse("https://127.0.0.1:" + server.getPort())
                .withAccess(new Access("", Optional.empty(), Map.of(), ca, client, Optional.empty()));
        return Fetcher.of(target, http, Fixtures.PROFILES, InstantSource.system())
                                .fetch()
                        instanceof Scrape.Failure failure
                ? failure.problem().message()
                : "ok";
    }

    @Test
    void aPrivateAuthorityIsTrustedOnlyWhenItIsNamed() throws IOException {
        assertThat(fetch(null, null, null)).contains("not trusted", "--ca");
        assertThat(fetch(AUTHORITY.certificatePem(), null, null)).isEqualTo("ok");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ec", "rsa", "rsa-pkcs1"})
    void aClientCertificateIsPresented(String kind) throws Exception {
        server.requireClientAuth();
        HeldCertificate.Builder builder =
                new HeldCertificate.Builder().commonName("operator").signedBy(AUTHORITY);
        HeldCertificate client = (kind.equals("ec") ? builder : builder.rsa2048()).build();
        assertThat(fetch(
                        AUTHORITY.certificatePem(),
                        client.certificatePem(),
                        kind.endsWith("pkcs1") ? client.privateKeyPkcs1Pem() : client.privateKeyPkcs8Pem()))
                .isEqualTo("ok");
        assertThat(server.takeRequest().getHandshake().peerPrincipal().getName())
                .isEqualTo("CN=operator");
    }

    @Test
    void withoutOneTheServerRefuses() throws IOException {
        server.requireClientAuth();
        assertThat(fetch(AUTHORITY.certificatePem(), null, null)).contains("client certificate");
    }

    @Test
    void aRefusalThatComesBeforeTheRequestIsWrittenGetsTheSameAdvice() throws IOException {
        Endpoint endpoint = http.endpointOrProblem(Target.parse("https://127.0.0.1:" + server.getPort()));
        assertThat(List.of(
                        new IOException("closed"),
                        new SocketException("Connection or outbound has closed"),
                        new ConnectionShutdownException()))
                .allSatisfy(failure -> assertThat(Problems.of(failure, endpoint, Duration.ofSeconds(5))
                                .message())
                        .contains("client certificate"));
    }

    @Test
    void aFileThatIsNoPemIsNamed() throws IOException {
        assertThat(fetch("hello", null, null)).contains("ca.pem holds no PEM certificate");
        assertThat(fetch(AUTHORITY.certificatePem(), AUTHORITY.certificatePem(), "hello"))
                .contains("me.key holds no PEM private key");
        assertThat(fetch(
                        AUTHORITY.certificatePem(),
                        AUTHORITY.certificatePem(),
                        new HeldCertificate.Builder().build().privateKeyPkcs8Pem()))
                .contains("me.key is not the key of the certificate");
    }
}

package dev.kvetch.service.paging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kvetch.TestServer;
import dev.kvetch.config.site.Access;
import dev.kvetch.config.site.Receiver;
import dev.kvetch.config.site.Secret;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.net.Http;
import dev.kvetch.storage.state.StateStore;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Against the Alertmanager that {@code -Dkvetch.alertmanager} names, which the test starts and stops. */
class RealAlertmanagerTest {
    private static final Duration RESEND = Duration.ofSeconds(1);

    private final Http http = new Http();
    private final TestServer behind = new TestServer().on("/notified", TestServer.metrics(""));
    private final String address = TestServer.deadAddress();
    private Process alertmanager;

    RealAlertmanagerTest() throws IOException {}

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        String program = System.getProperty("kvetch.alertmanager", "");
        assumeTrue(!program.isEmpty(), "needs -Dkvetch.alertmanager=PROGRAM");
        Path config = Files.writeString(folder.resolve("alertmanager.yml"), """
                global: {resolve_timeout: 2s}
                route: {receiver: hook, group_by: ['...'], group_wait: 0s, group_interval: 1s}
                receivers: [{name: hook, webhook_configs: [{url: 'http://%s/notified'}]}]
                """.formatted(behind.address()));
        alertmanager = new ProcessBuilder(
                        program,
                        "--config.file=" + config,
                        "--storage.path=" + folder.resolve("data"),
                        "--web.listen-address=" + address,
                        "--cluster.listen-address=")
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        await().atMost(Duration.ofMinutes(1)).ignoreExceptions().until(() -> firing().isEmpty());
    }

    @AfterEach
    void stop() throws InterruptedException {
        if (alertmanager != null) {
            alertmanager.destroyForcibly().waitFor();
        }
        behind.close();
        http.close();
    }

    private List<JsonNode> firing() throws IOException {
        try (InputStream in =
                URI.create("http://" + address + "/api/v2/alerts").toURL().openStream()) {
            return JsonMapper.shared().readTree(in).valueStream().toList();
        }
    }

    private List<String> notified() {
        return behind.seen.stream()
                .map(seen -> JsonMapper.shared().readTree(seen.body()))
                .map(body -> body.path("status").asString() + " "
                        + body.at("/commonLabels/alertname").asString() + " "
                        + body.at("/commonLabels/severity").asString())
                .toList();
    }

    /** Its scrapes lie in the last minutes, so that an incident can run its course at once. Its alerts keep real time. */
    private PagedSite site(boolean watchdog) {
        Receiver receiver = new Receiver(
                "am",
                Receiver.Kind.ALERTMANAGER,
                new Secret.Open("http://" + address),
                Access.OPEN,
                Severity.WARNING,
                Set.of(),
                Optional.empty(),
                new Receiver.AlertmanagerOptions(Map.of("team", "ml"), RESEND, watchdog));
        return new PagedSite(
                PagedSite.site(receiver), StateStore.NONE, Transport.over(http), System.currentTimeMillis() - 600_000);
    }

    private static void scrape(PagedSite site, int waiting, int seconds) {
        for (int second = 0; second < seconds; second++, site.now += 1000) {
            site.answers("a", "m", waiting);
        }
        tick(site);
    }

    private static void tick(PagedSite site) {
        site.feed.setClock(System.currentTimeMillis());
        site.feed.endRound();
    }

    @Test
    void anAlertFiresStaysFiringPastItsTimeOutChangesItsSeverityAndResolves() throws IOException {
        PagedSite site = site(false);
        scrape(site, 0, 5);
        scrape(site, 20, 40);
        JsonNode fired = firing().get(0);
        assertThat(fired.path("labels").toString())
                .isEqualTo("{\"alertname\":\"KvetchIncident\",\"cause\":\"load\",\"incident\":\""
                        + site.incident().key()
                        + "\",\"model\":\"m\",\"severity\":\"warning\",\"site\":\"lab\",\"team\":\"ml\"}");
        assertThat(fired.at("/annotations/summary").asString()).startsWith("Warning: ");

        Instant firstEnd = Instant.parse(fired.path("endsAt").asString());
        await().atMost(Duration.ofMinutes(1)).pollInSameThread().until(() -> {
            tick(site);
            return Instant.now().isAfter(firstEnd.plusMillis(1500));
        });
        assertThat(firing()).hasSize(1);
        assertThat(notified()).containsExactly("firing KvetchIncident warning");

        scrape(site, 80, 30);
        assertThat(firing())
                .map(alert -> alert.at("/labels/severity").asString())
                .containsExactly("critical");
        await().atMost(Duration.ofMinutes(1)).until(() -> notified().contains("firing KvetchIncident critical"));

        scrape(site, 0, 150);
        assertThat(firing()).isEmpty();
        await().atMost(Duration.ofMinutes(1)).until(() -> notified().contains("resolved KvetchIncident critical"));
        assertThat(site.notifier.statuses().get(0).failedTries()).isZero();
    }

    @Test
    void aTestPageAndTheWatchdogAreTaken() throws IOException {
        PagedSite site = site(true);
        tick(site);

        assertThat(site.notifier.test(Optional.empty(), "ana").join())
                .allMatch(tested -> tested.failure().isEmpty());

        assertThat(firing())
                .map(alert -> alert.at("/labels/alertname").asString())
                .containsExactlyInAnyOrder("KvetchTest", "KvetchWatchdog");
    }
}

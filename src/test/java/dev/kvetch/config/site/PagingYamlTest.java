package dev.kvetch.config.site;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.kvetch.Fixtures;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.model.kpi.Severity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PagingYamlTest {
    private static final String SITE = """
            targets: [gpu-3:8000]
            heartbeat: {url: {env: BEAT}, every: 2m}
            notify:
              - alertmanager: http://am-1:9093
                labels: {team: ml}
                resend: 30s
                watchdog: yes
                user: kvetch
                password: {file: am.password}
              - alertmanager: http://am-2:9093
              - Slack: {env: SLACK_URL}
                name: chat
                models: llama-70b
              - pagerduty: https://events.pagerduty.com/v2/enqueue
                routing-key: {env: PD_KEY}
                severity: Critical
            """;

    @TempDir
    Path folder;

    private Site read(String yaml) throws IOException {
        return SiteFile.read(Files.writeString(folder.resolve("site.yaml"), yaml), Fixtures.PROFILES);
    }

    @Test
    void receiversAreReadAndSurviveBeingSavedFromTheConsole() throws IOException {
        Site site = read("\uFEFF" + SITE.replace("\n", "\r\n"));

        assertThat(site.receivers())
                .extracting(Receiver::name, Receiver::severity, Receiver::models)
                .containsExactly(
                        tuple("alertmanager", Severity.WARNING, Set.of()),
                        tuple("alertmanager-2", Severity.WARNING, Set.of()),
                        tuple("chat", Severity.WARNING, Set.of("llama-70b")),
                        tuple("pagerduty", Severity.CRITICAL, Set.of()));
        assertThat(site.receivers().get(0).alertmanager())
                .isEqualTo(new Receiver.AlertmanagerOptions(Map.of("team", "ml"), Duration.ofSeconds(30), true));
        assertThat(site.paging().heartbeat())
                .hasValue(new Paging.Heartbeat(new Secret.FromEnvironment("BEAT"), Duration.ofMinutes(2)));

        SiteFile.write(site, folder.resolve("again.yaml"), Fixtures.PROFILES);
        assertThat(SiteFile.read(folder.resolve("again.yaml"), Fixtures.PROFILES)
                        .paging())
                .isEqualTo(site.paging());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            severity: Critical           | severity: info               | :16: | warning
            {env: PD_KEY}                | SECRET                       | :15: | must not hold a secret
            Slack:                       | slak:                        | :11: | one of webhook
            name: chat                   | name: alertmanager           | :11: | repeats the name
            {team: ml}                   | {severity: page}             | :5:  | sets the label
            name: chat                   | resend: 1m                   | :12: | resend
            http://am-2:9093             | am-2:9093                    | :10: | http://
            """)
    void aMistakeNamesItsLine(String right, String wrong, String line, String words) {
        assertThatThrownBy(() -> read(SITE.replace(right, wrong)))
                .hasMessageContainingAll("site.yaml" + line, words)
                .hasMessageNotContaining("SECRET");
    }

    @Test
    void aSecretThatIsMissingIsFoundBeforeAPageIsDue() {
        Paging paging = Paging.NONE.with(Receiver.parse("slack=env:KVETCH_TEST_NOT_SET"));

        assertThatThrownBy(paging::check)
                .hasMessage("the receiver slack: the environment variable KVETCH_TEST_NOT_SET is not set");
    }

    @Test
    void aFlagWithoutItsKindDoesNotRepeatItsUrl() {
        assertThatThrownBy(() -> Receiver.parse("https://hooks.example/SECRET?token=SECRET"))
                .hasMessageContaining("KIND=URL")
                .hasMessageNotContaining("SECRET");
    }

    @ParameterizedTest
    @CsvSource({
        "22:00, 2027-01-10T22:00:00Z",
        "09:30, 2027-01-11T09:30:00Z",
        "12:30, 2027-01-10T12:30:00Z",
        "2h, 2027-01-10T14:00:00Z",
        "2027-02-01 06:00, 2027-02-01T06:00:00Z"
    })
    void plannedWorkBeginsAtTheNextSuchTime(String typed, Instant meant) {
        assertThat(Quantities.comingMoment(
                        typed, Instant.parse("2027-01-10T12:00:00Z").toEpochMilli(), ZoneOffset.UTC))
                .isEqualTo(meant.toEpochMilli());
    }
}

package dev.kvetch.config.profile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kvetch.Fixtures;
import dev.kvetch.config.file.Home;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.runtime.pipeline.Pipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProfilesTest {
    @TempDir
    Path home;

    private Profiles with(String file, String yaml) throws IOException {
        Files.writeString(
                Files.createDirectories(home.resolve("profiles/engines")).resolve(file), yaml);
        return Profiles.load(new Home(home));
    }

    @Test
    void aNewEngineIsOneFileInTheUsersFolder() throws IOException {
        Pipeline pipeline = new Pipeline(
                with(
                        "Acme.YML",
                        "Name: Acme\ndetect: acme_*\nsignals:\n  KV-Usage: (acme_used + acme_pinned) / acme_size"),
                Fixtures.SITE,
                false);
        pipeline.accept(new Scrape.Body(0, "a", 0, "acme_used 2\nacme_pinned 1\nacme_size 4\n".getBytes(UTF_8)));
        ReplicaStatus replica = pipeline.snapshot(0).replicas().get(0);
        assertThat(replica.engine()).isEqualTo("acme");
        assertThat(replica.readings().get(Kpi.KV_USAGE).figure()).isEqualTo(0.75);
    }

    @Test
    void theUsersFileReplacesTheBuiltInOneOfItsName() throws IOException {
        assertThat(with("tgi.yaml", "name: Mine").engines())
                .extracting(Profile::name)
                .contains("Mine")
                .doesNotContain("TGI");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            signals: {runing: a}                   | unknown signal "runing"; did you mean "running"?
            signals: {running: a +}                | expected a metric name
            signals: {running: {value: a, when: x}} | unknown moment
            extends: acme                          | "acme" extends itself
            """)
    void aMistakeNamesItsPlace(String line, String message) {
        assertThatThrownBy(() -> with("acme.yaml", "name: Acme\n" + line))
                .hasMessageContaining("acme.yaml:")
                .hasMessageContaining(message);
    }

    @Test
    void everyEngineSaysWhenItRecordsEachSeries() {
        for (Profile profile : Fixtures.PROFILES.engines()) {
            profile.signals()
                    .forEach((signal, mappings) -> assertThat(mappings)
                            .as(profile.id() + " " + signal)
                            .allMatch(mapping -> mapping.recorded().isPresent()
                                    || signal == Signal.START_TIME
                                    || signal == Signal.UPTIME));
        }
    }
}

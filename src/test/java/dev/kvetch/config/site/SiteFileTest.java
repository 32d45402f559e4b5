package dev.kvetch.config.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kvetch.Fixtures;
import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Home;
import dev.kvetch.config.file.Yaml;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Quantiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SiteFileTest {
    private static final Path FIXTURE = Fixtures.resource("formats/site-v1.yaml");

    @TempDir
    Path folder;

    private Site read(byte[] content) throws IOException {
        return SiteFile.read(Files.write(folder.resolve("site.yaml"), content), Fixtures.PROFILES);
    }

    private Site fixture() throws IOException {
        return read(Files.readAllBytes(FIXTURE));
    }

    @Test
    void aSiteOfVersion1OpensWhole() throws IOException {
        Site site = fixture();
        assertThat(site.name()).isEqualTo("東京 продакшн");
        assertThat(site.slo().on(Kpi.TTFT))
                .containsExactly(
                        new Slo.Limit(Kpi.TTFT, 0.5, 0.5, Double.POSITIVE_INFINITY),
                        new Slo.Limit(Kpi.TTFT, 0.999, 5, 120));
        assertThat(site.slo().on(Kpi.KV_USAGE).get(0).warning()).isEqualTo(0.9);
        assertThat(site.slo().on(Kpi.ITL))
                .isEqualTo(Fixtures.PROFILES.slo("rag").on(Kpi.ITL));
        assertThat(List.of(site.interval(), site.window(), site.gpuPrice(), site.percentiles(), site.webhook()))
                .containsExactly(
                        Duration.ofSeconds(5),
                        Duration.ofMinutes(1),
                        OptionalDouble.of(2.4),
                        Quantiles.Method.LINEAR,
                        Optional.of(new Secret.FromEnvironment("HOOK")));
        assertThat(site.targets())
                .extracting(Target::name)
                .containsExactly("模型-0", "gateway", "gpu-3:9400", "nvidia-smi");
        assertThat(site.targets().get(0).hardware())
                .isEqualTo(new Target.Hardware(
                        List.of("0", "gpu-4/1"), "chat-0", OptionalInt.of(2), OptionalDouble.of(0x1p34)));
        assertThat(site.targets().get(0).access().secret()).contains(new Secret.FromFile(folder.resolve("chat.key")));
        assertThat(site.targets().get(1).access())
                .isEqualTo(new Access(
                        "ops",
                        Optional.of(new Secret.Asked("")),
                        Map.of("X-Tenant", new Secret.Open("a"), "X-Api-Key", new Secret.FromEnvironment("KEY")),
                        Optional.of(folder.resolve("ca.pem")),
                        Optional.of(new Access.ClientCertificate(folder.resolve("me.pem"), folder.resolve("me.key"))),
                        Optional.empty()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsLikeACleanOneHoweverItWasSaved(String charset) throws IOException {
        String untidy = Pattern.compile("(?m)^([ -]*)([a-z-]+):(?= |$)")
                .matcher(Fixtures.text(FIXTURE))
                .replaceAll(key ->
                        key.group(1) + key.group(2).toUpperCase(Locale.ROOT).replace('-', '_') + ":")
                .replace("\n", "  \r\n\r\n");
        assertThat(read(("\uFEFF" + untidy).getBytes(charset))).isEqualTo(fixture());
        assertThat(read(untidy.getBytes(charset))).isEqualTo(fixture());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            name: a~tragets: [h:1]                             | site.yaml:2: unknown key "tragets"; did you mean "targets"?
            slo: chatt                                         | site.yaml:1: unknown SLO profile "chatt"; did you mean "chat"?
            name: a~~window: soon                              | site.yaml:3: "soon" is not a duration
            limits:~  kv_usage: {warning: 90}                  | site.yaml:2: "90" is not a share
            limits:~  ttfb: {warning: 1s}                      | site.yaml:2: unknown KPI "ttfb"; did you mean "ttft"?
            limits:~  ttft: {warning: 2s, critical: 1s}        | site.yaml:2: the critical level of ttft is below
            targets:~- url: h:1~  token: hunter2               | site.yaml:3: a site must not hold a secret
            targets:~- url: h:1~  headers: {Api-Key: hunter2}  | site.yaml:3: a site must not hold a secret
            targets:~- http://u:hunter2@h:1                    | site.yaml:2: a site must not hold a password
            targets:~- h:1~- http://h:1/                       | site.yaml:3: "h:1" repeats
            window: 5s~Window: 6s                              | site.yaml:2: "Window" is given twice
            version: 2                                         | site.yaml:1: version 2 needs a newer Kvetch
            name: a~targets: [token: hunter2                   | site.yaml:2: not valid YAML
            """)
    void aMistakeNamesItsFileAndLineAndNoSecret(String yaml, String message) {
        assertThatThrownBy(() -> read(yaml.replace('~', '\n').getBytes(UTF_8)))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(message)
                .message()
                .doesNotContain("hunter2");
    }

    @Test
    void inputPastItsLimitsIsRefused() {
        assertThatThrownBy(() -> read(new byte[Yaml.MAX_BYTES + 1])).hasMessageContaining("larger than 1 MB");
        assertThatThrownBy(() -> read(("targets: " + "[".repeat(50_000)).getBytes(UTF_8)))
                .hasMessageContaining("nested too deeply");
    }

    @Test
    void whatIsSavedReadsBackAndHoldsNoSecret() throws IOException {
        Site site = fixture();
        Path file = folder.resolve("saved.yaml");
        SiteFile.write(
                site.withTargets(site.targets().stream()
                        .map(target -> target.withAccess(target.access().answered(what -> "hunter2")))
                        .toList()),
                file,
                Fixtures.PROFILES);
        assertThat(SiteFile.read(file, Fixtures.PROFILES)).isEqualTo(site);
        assertThat(file).content(UTF_8).doesNotContain("hunter2", folder.toString());
    }

    @Test
    void savingReplacesTheFileWholeAndKeepsItsLinkAndPermissions() throws IOException {
        Path real = Files.writeString(folder.resolve("real.yaml"), "name: old");
        Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-r-----"));
        try (InputStream reader = Files.newInputStream(real)) {
            SiteFile.write(
                    Fixtures.SITE.named("new"),
                    Files.createSymbolicLink(folder.resolve("link.yaml"), real),
                    Fixtures.PROFILES);
            assertThat(reader).as("a reader of the old file").hasContent("name: old");
        }
        assertThat(SiteFile.read(real, Fixtures.PROFILES).name()).isEqualTo("new");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
                .isEqualTo("rw-r-----");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("real.yaml", "link.yaml");
    }

    @ParameterizedTest
    @ValueSource(strings = {"workstation", "production"})
    void theExamplesAreValid(String name) {
        assertThat(SiteFile.read(Path.of("profiles/sites", name + ".yaml"), Fixtures.PROFILES)
                        .targets())
                .isNotEmpty();
    }

    @Test
    void preferencesOfVersion1Open() throws IOException {
        Files.copy(Fixtures.resource("formats/console-v1.yaml"), folder.resolve("console.yaml"));
        assertThat(Preferences.load(new Home(folder)))
                .isEqualTo(new Preferences(
                        "light", Optional.of(Path.of("/srv/sites/east.yaml")), false, 2e9, Optional.empty()));
    }
}

package dev.kvetch.ui.screen.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.config.site.DiscoveryConfig;
import dev.kvetch.config.site.Secret;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.SiteFile;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.ui.screen.connect.ConnectViewModel.Field;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConnectViewModelTest {
    private static final DiscoveryConfig.Kind PROMETHEUS = DiscoveryConfig.Kind.PROMETHEUS;

    @Test
    void aPlainAddressThatIsAPrometheusIsReadAsOneWithItsLogin() {
        Site site = Fixtures.SITE.withTargets(TargetList.parse("http://ops:pw@prom:9090 gpu:8000", List.of()));
        Snapshot seen = new Script(site)
                .scrape("prom:9090", "up 1\nprometheus_build_info{version=\"2.42.0\"} 1")
                .scrape("gpu:8000", "unknown_series 1")
                .snapshot();

        Site read = ConnectViewModel.recognised(site, seen).orElseThrow();

        assertThat(read.targets())
                .extracting(Target::typed, target -> target.access().user())
                .containsExactly(tuple("http://gpu:8000", ""), tuple("prometheus+http://prom:9090", "ops"));
        assertThat(ConnectViewModel.recognised(read, seen)).isEmpty();
        assertThat(TargetList.parse("http://prom:9090/graph?g0.expr=up&g0.tab=1", List.of()))
                .extracting(Target::typed)
                .containsExactly("prometheus+http://prom:9090");
    }

    @Test
    void theFormsGiveTargetsThatASiteKeepsWithoutTheirSecret(@TempDir Path folder) {
        Target prometheus = ConnectViewModel.discovery(
                PROMETHEUS,
                Map.of(
                        Field.ADDRESS,
                        " prom:9090 ",
                        Field.SELECTOR,
                        "job=\"vllm\"",
                        Field.SECRET,
                        "SECRET",
                        Field.TENANT,
                        "team-a"));
        Target pods = ConnectViewModel.discovery(
                DiscoveryConfig.Kind.KUBERNETES,
                Map.of(
                        Field.ADDRESS,
                        "127.0.0.1:8001",
                        Field.NAMESPACE,
                        "llm",
                        Field.SELECTOR,
                        "app=vllm",
                        Field.PORT,
                        ""));
        assertThat(prometheus.access().secret().orElseThrow().reveal()).isEqualTo("SECRET");

        Path file = folder.resolve("site.yaml");
        SiteFile.write(Fixtures.SITE.withTargets(List.of(prometheus, pods)), file, Fixtures.PROFILES);

        assertThat(Fixtures.text(file)).doesNotContain("SECRET");
        assertThat(SiteFile.read(file, Fixtures.PROFILES).targets())
                .extracting(Target::typed, target -> target.access().headers())
                .containsExactly(
                        tuple(
                                "prometheus+http://prom:9090?selector=job%3D%22vllm%22",
                                Map.of("X-Scope-OrgID", new Secret.Open("team-a"))),
                        tuple("kubernetes+http://127.0.0.1:8001?namespace=llm&selector=app%3Dvllm", Map.of()));
    }

    @Test
    void aFormThatIsWrongSaysWhy() {
        assertThatThrownBy(() -> ConnectViewModel.discovery(PROMETHEUS, Map.of()))
                .hasMessage("give the address");
        assertThatThrownBy(() ->
                        ConnectViewModel.discovery(PROMETHEUS, Map.of(Field.ADDRESS, "prom:9090", Field.USER, "ops")))
                .hasMessageContaining("password");
    }
}

package dev.kvetch.ui.screen.overview;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.config.site.DiscoveryConfig;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.wording.Times;
import dev.kvetch.ui.screen.Replays;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class VerdictTest {
    /** One replica is down from the start, and the other's first tokens take seconds from the given second on. */
    private static Verdict withSlowdownAt(int onset) {
        Script script = new Script();
        for (int second = 0; second < onset + 40; second++) {
            int quick = 3 * Math.min(second, onset);
            int all = 3 * second;
            script.after(1)
                    .fail("dead")
                    .scrape(Script.histogram(
                            "vllm:time_to_first_token_seconds",
                            "model_name=\"m\"",
                            0.05 * quick + 4.0 * (all - quick),
                            0.1,
                            quick,
                            2.5,
                            quick,
                            5,
                            all,
                            all));
        }
        Focus focus = script.focus(Scope.FLEET, Duration.ofMinutes(5));
        return Verdict.of(script.snapshot(), focus, Fixtures.SITE, false, Times.UTC);
    }

    @Test
    void aLostReplicaHeadsTheTroubleThatSoonFollows() {
        Verdict verdict = withSlowdownAt(20);
        assertThat(verdict.headline()).startsWith("Cannot scrape dead");
        assertThat(verdict.others()).isEqualTo(1);
    }

    @Test
    void oneThatHasLongBeenDownGivesWayToWhatHurtsUsers() {
        Verdict verdict = withSlowdownAt(200);
        assertThat(verdict.headline()).startsWith("Unexplained slowdown on a");
        assertThat(verdict.others()).isEqualTo(1);
        assertThat(verdict.notes().toString()).contains("dead: ");
    }

    @Test
    void aLostPrometheusHeadsTheOlderIncidentsOfItsReplicas() {
        Target prometheus =
                DiscoveryConfig.target(DiscoveryConfig.Kind.PROMETHEUS, "127.0.0.1:9090", option -> Optional.empty());
        Site site = Fixtures.SITE.withTargets(List.of(prometheus));
        Script script = new Script(site);
        script.pipeline.accept(
                new Input.Discovered(Script.START, prometheus.name(), "any label", 2, List.of(), List.of()));
        for (int second = 0; second < 20; second++) {
            script.after(1).fail("dead").scrape("vllm:num_requests_running{model_name=\"m\"} 3");
        }
        for (int second = 0; second < 60; second++) {
            script.after(1).fail(prometheus.name());
        }
        Focus focus = script.focus(Scope.FLEET, Duration.ofMinutes(5));
        Verdict verdict = Verdict.of(script.snapshot(), focus, site, false, Times.UTC);
        assertThat(verdict.incident().orElseThrow().sources()).containsExactly(prometheus.name());
        assertThat(verdict.others()).isEqualTo(1);
    }

    private static Verdict of(Script script, Scope scope) {
        Focus focus = script.focus(scope, Duration.ofMinutes(5));
        return Verdict.of(script.snapshot(), focus, Fixtures.SITE, false, Times.UTC);
    }

    @Test
    void aReplicaThatIsAnEffectShowsTheRootsIncident() {
        Verdict verdict = of(Replays.lostReplica(160, 1000), Scope.replica("a"));
        assertThat(verdict.health()).isEqualTo(Health.CRITICAL);
        assertThat(verdict.incident().orElseThrow().sources()).containsExactly("b");
        assertThat(verdict.notes())
                .anyMatch(section -> section.heading().equals("Effects")
                        && section.lines().get(0).text().endsWith(" on a."));
    }

    @Test
    void aRecoveringIncidentSaysSoAndIsNoTrouble() {
        Verdict verdict = of(Replays.lostReplica(240, 160), Scope.FLEET);
        assertThat(verdict.detail()).startsWith("Recovering");
        assertThat(verdict.health()).isEqualTo(Health.UNKNOWN);
    }
}

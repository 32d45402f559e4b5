package dev.kvetch.ui.screen.overview;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.config.site.DiscoveryConfig;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.Standing;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.wording.Times;
import dev.kvetch.ui.screen.Replays;
import dev.kvetch.ui.widget.Census;
import dev.kvetch.ui.widget.Notes;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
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

    @Test
    void aRouterIsNoReplica() throws IOException {
        Snapshot calm = Replays.calm("router-queue");
        Census census = Census.of(calm.replicas());
        assertThat(census.routers()).hasSize(1);
        assertThat(Verdict.of(calm, calm.focus().orElseThrow(), Fixtures.SITE, false, Times.UTC)
                        .headline())
                .isEqualTo("Both replicas are serving normally");
        assertThat(List.of(census.words(), census.reporting()))
                .containsExactly("2 replicas and 1 router", "2 of 2 replicas · 1 router");
    }

    @Test
    void adviceIsNotGivenOnceTheSymptomsHaveStopped() {
        Script script = Replays.lostReplica(175, 150);
        Verdict verdict = of(script, Scope.FLEET);
        Incident incident = verdict.incident().orElseThrow();
        assertThat(Standing.of(incident)).isEqualTo(Standing.RECOVERING);
        assertThat(verdict.notes().get(0).lines())
                .filteredOn(line -> !line.muted())
                .extracting(Notes.Line::text)
                .containsExactly("Its symptoms have stopped. Watch that they stay away.");
        assertThat(Notes.of(incident.as(1, OptionalLong.of(incident.opened() + 1)), script.snapshot(), Times.UTC)
                        .get(0)
                        .heading())
                .isEqualTo("The advice at the time");
    }

    @Test
    void aCalmFleetSaysThatNothingChanged() {
        assertThat(of(Replays.lostReplica(50, 1000), Scope.FLEET).notes())
                .filteredOn(section -> section.heading().equals("What changed"))
                .flatExtracting(Notes.Section::lines)
                .extracting(Notes.Line::text)
                .singleElement()
                .asString()
                .startsWith("No restart");
    }
}

package dev.kvetch.ui.screen.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.config.site.SiteFile;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.ui.map.ReplicaStanding;
import dev.kvetch.ui.screen.Replays;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FleetRowsTest {
    private static FleetRows.Group group(Script script) {
        return FleetViewModel.Content.of(
                        script.snapshot().withFocus(script.focus(Scope.FLEET, Duration.ofMinutes(5))), false)
                .groups()
                .get(0);
    }

    private static List<FleetRows.Row> rows(Script script) {
        return group(script).replicas();
    }

    @Test
    void theRootComesBeforeItsEffects() {
        assertThat(rows(Replays.lostReplica(160, 1000)))
                .extracting(row -> row.name() + ": " + row.note())
                .containsExactly("b: root, with 1 effect", "a: effect of b");
    }

    @Test
    void aReplicaThatIsRecoveringIsNoTrouble() {
        assertThat(rows(Replays.lostReplica(240, 160)))
                .noneMatch(row -> row.health().abnormal())
                .anyMatch(row -> row.state().equals("Recovering"));
    }

    /** "a" is sound, "b" has never had a request, and a few of the requests of "c" fail. */
    private static FleetRows.Group mixed() {
        Script script = new Script();
        for (int second = 0; second < 40; second++) {
            String failed = "\nvllm:request_success_total{model_name=\"m\",finished_reason=\"error\"} ";
            script.after(1)
                    .scrape("a", Replays.body(30 * second, 0, 0) + failed + 0)
                    .scrape("b", Replays.body(0, 0, 0).replace("} 8", "} 0") + failed + 0)
                    .scrape("c", Replays.body(30 * second, 0, 0) + failed + second / 15);
        }
        return group(script);
    }

    @Test
    void neitherAnIdleReplicaNorOneThatFailsHasTheBestRow() {
        FleetRows.Group model = mixed();
        assertThat(model.replicas())
                .extracting(row -> row.name() + " " + row.state())
                .containsExactly("b Idle", "c Fine", "a Fine");
        assertThat(model.model().state()).isEqualTo("2 of 3 fine");
    }

    @Test
    void aModelsRowHoldsItsTotals() {
        int running =
                FleetRows.COLUMNS.stream().map(FleetRows.Column::kpi).toList().indexOf(Kpi.RUNNING);
        assertThat(mixed().model().cells().get(running).text().get()).isEqualTo("16");
        assertThat(group(Replays.lostReplica(160, 1000))
                        .model()
                        .cells()
                        .get(running)
                        .text()
                        .get())
                .isEqualTo("8 *");
    }

    @Test
    void aModelsRowDoesNotCountItsRouter() throws IOException {
        Snapshot calm = Replays.calm("router-queue");
        assertThat(FleetRows.of(calm, ReplicaStanding.of(calm, false)))
                .extracting(group -> group.model().state())
                .containsExactly("2 of 2 fine");
    }

    @Test
    void aSearchFindsAReplicaByItsLabel(@TempDir Path folder) throws IOException {
        Script script =
                new Script(SiteFile.read(Files.writeString(folder.resolve("site.yaml"), """
        version: 1
        targets:
          - {name: a, url: "a:1", zone: east}
          - {name: b, url: "b:1", zone: west}
        """), Fixtures.PROFILES));
        script.scrape("a", Replays.body(0, 0, 0)).scrape("b", Replays.body(0, 0, 0));
        assertThat(rows(script))
                .filteredOn(row -> row.words().contains("zone=west"))
                .extracting(FleetRows.Row::name)
                .containsExactly("b");
    }
}

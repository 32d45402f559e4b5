package dev.kvetch.ui.map;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Script;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.ui.screen.Replays;
import dev.kvetch.ui.state.HeadlessConsole;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.geometry.Rectangle2D;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeploymentMapTest {
    private static DeploymentMap of(Snapshot snapshot) {
        return DeploymentMap.of(snapshot, ReplicaStanding.of(snapshot, false));
    }

    private static Stream<DeploymentMap.Tile> tiles(DeploymentMap map) {
        return map.lanes().stream().flatMap(lane -> lane.groups().stream()).flatMap(group -> group.tiles().stream());
    }

    @Test
    void prefillComesBeforeDecode() throws IOException {
        assertThat(of(Replays.inTrouble("pd-queues")).lanes().get(0).groups())
                .extracting(group -> group.title().replaceFirst(".* ", ""))
                .containsExactly("prefill", "decode");
    }

    @Test
    void aRouterStandsInFrontOfItsEngines() throws IOException {
        DeploymentMap map = of(Replays.inTrouble("router-queue"));
        assertThat(map.routers()).isPresent();
        assertThat(map.lanes()).isNotEmpty().allMatch(DeploymentMap.Lane::routed);
    }

    @Test
    void onlyTheRankAtTheRootIsLit() throws IOException {
        assertThat(tiles(of(Replays.inTrouble("rank-hung"))).flatMap(tile -> tile.ranks().stream()))
                .hasSizeGreaterThan(1)
                .filteredOn(rank -> rank.state().part() == ReplicaStanding.Part.ROOT)
                .hasSize(1);
    }

    @Test
    void trafficThatLacksAReplicaIsAFloor() {
        DeploymentMap.Group group = of(Replays.lostReplica(160, 1000).snapshot())
                .lanes()
                .get(0)
                .groups()
                .get(0);
        assertThat(group.traffic()).isEqualTo("≥ 3 /s");
        assertThat(group.root()).endsWith(": b");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 36, 200, 1000})
    void everyReplicaHasATileOfItsOwnInTheSmallestWindow(int replicas) {
        DeploymentMap.Tile tile = tiles(
                        of(new Script().scrape(Replays.body(1, 0, 0)).snapshot()))
                .findFirst()
                .orElseThrow();
        DeploymentMap.Lane lane = new DeploymentMap.Lane(
                List.of(new DeploymentMap.Group("m", "m", Collections.nCopies(replicas / 2, tile), 1, false)), false);
        MapLayout layout = MapLayout.of(new DeploymentMap(Optional.empty(), List.of(lane, lane)), 1096, 230);
        assertThat(layout.size().width).isGreaterThanOrEqualTo(10);
        assertThat(layout.boxes().stream().flatMap(box -> box.tiles().stream()))
                .hasSize(replicas)
                .doesNotHaveDuplicates()
                .allMatch(new Rectangle2D(0, 0, 1096, 230)::contains);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aFewReplicasShareTheWholeWidthOfTheSmallestWindow(int replicas) {
        DeploymentMap.Tile tile = tiles(
                        of(new Script().scrape(Replays.body(1, 0, 0)).snapshot()))
                .findFirst()
                .orElseThrow();
        DeploymentMap.Lane lane = new DeploymentMap.Lane(
                List.of(new DeploymentMap.Group("m", "m", Collections.nCopies(replicas, tile), 1, false)), false);

        List<Rectangle2D> laid = MapLayout.of(new DeploymentMap(Optional.empty(), List.of(lane)), 1096, 140)
                .boxes()
                .get(0)
                .tiles();

        assertThat(laid).allMatch(one -> one.getHeight() == MapLayout.Size.LARGEST.height);
        assertThat(laid.get(replicas - 1).getMaxX()).isBetween(1080.0, 1096.0);
    }

    @Test
    void aTileGivesTheWaitInTheQueueWhileTtftHasNotCaughtUp() throws IOException {
        try (HeadlessConsole console = new HeadlessConsole("vllm-07")) {
            assertThat(Stream.generate(() -> of(console.play(1)))
                            .limit(90)
                            .flatMap(DeploymentMapTest::tiles)
                            .flatMap(DeploymentMap.Tile::figures)
                            .map(DeploymentMap.Figure::words))
                    .anyMatch(figure -> figure.matches("In queue ≈ .* s"));
        }
    }

    @Test
    void aSmallTileKeepsItsStateWhole() {
        ReplicaStanding failing =
                new ReplicaStanding("Failing requests", "", Health.CRITICAL, ReplicaStanding.Part.EFFECT);
        assertThat(MapPainter.state(failing, MapLayout.Size.MEDIUM, 136)).isEqualTo("Failing requests");
        assertThat(MapPainter.state(failing, MapLayout.Size.LARGE, 184)).isEqualTo("Effect: Failing requests");
    }
}

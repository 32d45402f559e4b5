package dev.kvetch.ui.screen.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Script;
import dev.kvetch.ui.screen.Replays;
import java.util.List;
import org.junit.jupiter.api.Test;

class FleetRowsTest {
    private static List<FleetRows.Row> rows(Script script) {
        return FleetRows.of(script.snapshot(), false).get(0).replicas();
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
}

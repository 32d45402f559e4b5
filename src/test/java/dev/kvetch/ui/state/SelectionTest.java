package dev.kvetch.ui.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Scope;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class SelectionTest {
    @Test
    void aPauseHoldsThePictureWhileTheWatchingGoesOn() throws IOException {
        try (HeadlessConsole console = new HeadlessConsole("vllm-09")) {
            Snapshot paused = console.play(5);
            console.state.selection().paused.set(true);

            assertThat(console.play(3)).isSameAs(paused);
            assertThat(console.state.connection().newest().orElseThrow().scrapes())
                    .isEqualTo(8);

            console.state.selection().paused.set(false);
            assertThat(console.state.selection().shown().orElseThrow().scrapes())
                    .isEqualTo(8);
        }
    }

    @Test
    void aScopeWhoseReplicaIsGoneGivesWayToTheFleet() throws IOException {
        try (HeadlessConsole console = new HeadlessConsole("vllm-09")) {
            console.play(2);
            console.state.navigation().showReplica("vllm-0");
            assertThat(console.play(1).focus().orElseThrow().scope()).isEqualTo(Scope.replica("vllm-0"));

            console.state.navigation().showReplica("gone");
            assertThat(console.play(1).focus().orElseThrow().scope()).isEqualTo(Scope.FLEET);
        }
    }

    @Test
    void aDrillHidesTheVerdictFromAllThatIsShown() throws IOException {
        try (HeadlessConsole console = new HeadlessConsole("vllm-03")) {
            assertThat(console.play(88).incidents()).hasSize(1);

            console.state.connection().blind.set(true);

            assertThat(console.play(1).incidents()).isEmpty();
            assertThat(console.state.connection().newest().orElseThrow().incidents())
                    .isEmpty();
        }
    }
}

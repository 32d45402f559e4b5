package dev.kvetch.ui.screen.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.model.topology.Scope;
import dev.kvetch.ui.state.ConsoleState;
import dev.kvetch.ui.state.HeadlessConsole;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class FleetViewModelTest {
    @Test
    void whileTheTableScrollsOnlyTheRowsThatHaveATrendKeepOne() {
        try (HeadlessConsole console = HeadlessConsole.ofTwoModels()) {
            ConsoleState state = console.state;
            console.play(8 * 40);
            FleetViewModel fleet = new FleetViewModel(
                    state.connection(), state.selection(), state.navigation(), state.notices(), state.background());
            AtomicInteger repaints = new AtomicInteger();
            fleet.trend(Scope.replica("s0"));
            state.selection().onRepaint(repaints::incrementAndGet);

            fleet.scrolling(true);
            assertThat(fleet.trend(Scope.replica("s0"))).isNotEmpty();
            assertThat(fleet.trend(Scope.replica("s1"))).isEmpty();
            assertThat(repaints).hasValue(0);

            fleet.scrolling(false);
            assertThat(repaints).hasValue(1);
            assertThat(fleet.trend(Scope.replica("s1"))).isNotEmpty();
        }
    }
}

package dev.kvetch.ui.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Script;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.ui.screen.Replays;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NavigationTest {
    @Test
    void backUndoesOneMoveAtATime() {
        try (HeadlessConsole console = HeadlessConsole.ofTwoModels()) {
            Navigation navigation = console.state.navigation();
            Supplier<String> place = () -> navigation.page.get() + " "
                    + console.state.selection().scope.get().name();
            console.play(8 * 3);
            navigation.page.set(Page.FLEET);
            navigation.showChart(Scope.replica("s1"), Kpi.TTFT);
            assertThat(place.get()).isEqualTo("METRICS s1");
            navigation.back();
            assertThat(place.get()).isEqualTo("FLEET ");
            navigation.back();
            assertThat(place.get()).isEqualTo("OVERVIEW ");
            assertThat(navigation.canGoBack()).isFalse();
        }
    }

    @Test
    void theFirstRangeSuitsSlowScrapes() {
        List<Input> scrapes = IntStream.range(0, 4)
                .<Input>mapToObj(i -> new Scrape.Body(
                        Script.START + 15_000L * i, "a", 0, (Replays.body(30 * i, 0, 0) + "\n").getBytes(UTF_8)))
                .toList();
        try (HeadlessConsole console = new HeadlessConsole(scrapes)) {
            console.play(4);
            assertThat(console.state.selection().time.range.get()).isEqualTo(Duration.ofMinutes(15));
        }
    }
}

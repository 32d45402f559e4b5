package dev.kvetch.ui.screen.gpus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.status.GpuTrends;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.query.SiteHistory;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.runtime.run.VirtualFeed;
import dev.kvetch.service.api.HistoryV1;
import dev.kvetch.service.api.Wire;
import dev.kvetch.ui.state.Background;
import dev.kvetch.ui.state.ConsoleState;
import dev.kvetch.ui.state.HeadlessConsole;
import dev.kvetch.ui.widget.Notes;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GpusViewModelTest {
    private static final Site SITE = Fixtures.SITE.withTargets(List.of(Target.parse("dcgm=127.0.0.1:1")));

    private final FeedFactory feeds = new FeedFactory(Fixtures.PROFILES, IncidentWording::sentences);
    private final VirtualFeed feed = new VirtualFeed(SITE, SiteHistory.scratch(SITE, false));
    private final ConsoleState console = ConsoleState.of(
            feeds,
            Fixtures.NO_HOME,
            false,
            new Background(Runnable::run, Runnable::run),
            (name, folder) -> Optional.empty());
    private final GpusViewModel model = new GpusViewModel(console);
    private long now = Script.START;

    @BeforeEach
    void follow() {
        HeadlessConsole.follow(console, feed);
    }

    @AfterEach
    void close() {
        console.connection().close();
        feeds.close();
    }

    /** Twelve GPUs on two hosts, of which one is at 91 °C and is not throttled. */
    private List<Notes.Section> watch(int seconds, int hot) {
        for (int second = 0; second < seconds; second++) {
            now += 1000;
            feed.give(new Scrape.Body(
                    now,
                    "dcgm",
                    0,
                    IntStream.range(0, 12)
                            .mapToObj(i -> """
                    DCGM_FI_DEV_GPU_UTIL{gpu="%1$d",UUID="GPU-%2$d",Hostname="node%3$d"} 50
                    DCGM_FI_DEV_GPU_TEMP{gpu="%1$d",UUID="GPU-%2$d",Hostname="node%3$d"} %4$d
                    """.formatted(i % 6, i, i / 6, i == hot ? 91 : 60))
                            .collect(Collectors.joining())
                            .getBytes(UTF_8)));
            feed.endRound();
        }
        return model.update(console.selection().shown().orElseThrow());
    }

    private String top(boolean held) {
        return model.rows(state -> true, GpuState.FAULTS_FIRST, held)
                .get(0)
                .gpu()
                .name();
    }

    @Test
    void aHotCardIsAFaultThatComesFirstButMovesNoRowUnderThePointer() {
        assertThat(watch(3, 9).get(0).lines())
                .extracting(Notes.Line::text)
                .containsExactly("node1 GPU 3\nHot: 91 °C (from 85 °C)");
        assertThat(GpuState.tally(model.gpus())).isEqualTo("Hot: 1  ·  Fine: 11");
        assertThat(model.chosen(state -> true).orElseThrow().health(Kpi.GPU_TEMPERATURE))
                .isEqualTo(Health.WARNING);
        assertThat(top(false)).isEqualTo("node1 GPU 3");

        watch(3, 2);
        assertThat(top(true)).isEqualTo("node1 GPU 3");
        assertThat(top(false)).isEqualTo("node0 GPU 2");
    }

    @Test
    void eachCardHasItsOwnTrendWithGapsThatAlsoCrossTheWire() {
        watch(60, -1);
        now += 120_000;
        watch(60, 9);
        GpuTrends trends = model.trends.get();
        double[] heat = trends.of("GPU-9", Kpi.GPU_TEMPERATURE);
        assertThat(List.of(heat[5], heat[30], heat[59])).containsExactly(60.0, Double.NaN, 91.0);
        assertThat(trends.of("GPU-8", Kpi.GPU_TEMPERATURE)).endsWith(60);
        assertThat(Wire.read(Wire.json(HistoryV1.Gpus.from(trends)), HistoryV1.Gpus.class)
                        .toModel())
                .isEqualTo(trends);
    }

    @ParameterizedTest
    @CsvSource({"1, 1, 46", "7, 6, 24", "30, 8, 13", "250, 8, 3"})
    void everyCardFitsOnTheMapOfASmallWindow(int hosts, int cards, int leastTile) {
        HostLayout layout = HostLayout.fit(Collections.nCopies(hosts, cards), 790, 158);
        assertThat(layout.height()).isLessThanOrEqualTo(158);
        assertThat(layout.tile()).isGreaterThanOrEqualTo(leastTile);
        assertThat(IntStream.range(0, hosts).mapToObj(host -> layout.x(host, cards - 1) + layout.tile()))
                .allMatch(right -> right <= 790);
    }
}

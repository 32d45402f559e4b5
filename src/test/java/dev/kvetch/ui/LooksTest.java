package dev.kvetch.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.kvetch.Fixtures;
import dev.kvetch.TestServer;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.result.Pairing;
import dev.kvetch.runtime.run.ReplaySource;
import dev.kvetch.ui.shell.Start;
import dev.kvetch.ui.state.Page;
import dev.kvetch.ui.widget.Ui;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javafx.geometry.Bounds;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.TreeTableColumn;
import javafx.scene.control.TreeTableView;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;

/** What a screen shows before it has anything to measure, and what must not be cut or covered. */
class LooksTest extends InWindow {
    private void connectToNothing() throws IOException {
        interact(() -> {
            stage.setWidth(1280);
            stage.setHeight(720);
        });
        connect("east=" + TestServer.deadAddress());
        await("#verdict", "Cannot scrape east");
    }

    private Bounds onScreen(String query) {
        return onFx(() -> {
            stage.getScene().getRoot().layout();
            Node node = lookup(query).query();
            return node.localToScreen(node.getLayoutBounds());
        });
    }

    @Test
    void aNewIncidentIsAnnouncedAboveTheScreenAndLeadsToItsPage() throws IOException {
        connectToNothing();
        await("#announcement", "Cannot scrape east");

        assertThat(onScreen("#announcement").getMaxY())
                .isLessThanOrEqualTo(onScreen("#banner").getMinY());
        assertThat(onScreen("#announcement").contains(onScreen("#announcement .strong")))
                .isTrue();
        interact(() -> lookup("#announcement").query().getOnMouseClicked().handle(null));
        assertThat(onFx(window.console().navigation().page::get)).isEqualTo(Page.INCIDENTS);
    }

    @Test
    void withoutAnExporterTheGpusScreenSaysWhatToAddAndOpensTheTargets() throws IOException {
        connectToNothing();
        clickOn("#nav-gpus");

        assertThat(text("#gpu-guide")).contains("127.0.0.1:9400", "127.0.0.1:5000", "nvidia-smi", "85 °C");
        fire("#gpu-add");
        assertThat(text("#connect-targets")).contains("east=");
    }

    @Test
    void beforeTheFirstProbeEachKindIsOfferedWithItsQuestion() throws IOException {
        connectToNothing();
        clickOn("#nav-probe");

        assertThat(text("#probe-guide"))
                .contains(Stream.of(Pairing.values()).map(Pairing::question).toList());
        fire("#probe-choose-cache");
        assertThat(onFx(() -> lookup("#probe-pairing").queryComboBox().getValue()))
                .isEqualTo(Pairing.CACHE);
    }

    @Test
    void aSentenceKeepsEachUnitWithItsNumber() {
        Label sentence = onFx(() -> Ui.paragraph(""));
        interact(() -> sentence.setText("TTFT is ≈ 2 s, at 3 /s and 12k tok/s, on 3 servers"));

        assertThat(sentence.getText().replace('\u00a0', '~'))
                .isEqualTo("TTFT is ≈~2~s, at 3~/s and 12k~tok/s, on 3 servers");
    }

    @Test
    void theLogHasRoomForEveryCauseBesideTheDateOfAnotherDay() {
        interact(() -> {
            stage.setWidth(1280);
            window.open(new Start.Play(
                    ReplaySource.of(Fixtures.resource("traces/vllm-07.jsonl.gz")), UnaryOperator.identity()));
        });
        await("#verdict", "KV cache pressure");
        clickOn("#nav-incidents");
        await("#incidents", "KV cache pressure");

        List<String> causes = Stream.of(Cause.values()).map(Cause::label).toList();
        assertThat(onFx(() -> causes.stream()
                        .map(cause -> {
                            Label title = lookup("#incidents .strong").query();
                            title.setText(cause);
                            stage.getScene().getRoot().layout();
                            return ((javafx.scene.text.Text) title.lookup(".text")).getText();
                        })
                        .toList()))
                .isEqualTo(causes);
    }

    @Test
    void theSettingsListTheTargetsWithoutTheirQueries() throws IOException {
        connect("east=" + TestServer.deadAddress() + "/metrics?token=hunter2");
        await("#verdict", "Cannot scrape east");
        clickOn("#nav-settings");

        eventually(() -> assertThat(text("#settings-targets"))
                .contains("east", "127.0.0.1:", "connection refused")
                .doesNotContain("hunter2"));
    }

    @Test
    void theWallOfOneReplicaGivesTheRoomBelowItsMapToCharts() throws IOException {
        connect("east=" + TestServer.deadAddress());
        await("#verdict", "Cannot scrape east");
        push(KeyCode.F11);

        await("#wall-more", "Inter-token latency");
        eventually(() -> assertThat(onScreen("#wall-more").getHeight()).isGreaterThan(130));
    }

    @Test
    void aColumnThatComesBackInAWiderWindowHasItsWidth() throws IOException {
        connectToNothing();
        clickOn("#nav-fleet");
        TreeTableView<?> table = lookup("#fleet").query();
        eventually(() -> assertThat(onFx(() -> table.getVisibleLeafColumns().size()))
                .isLessThan(table.getColumns().size()));
        // The headless toolkit cannot paint a window that grows past its screen, so only the table does.
        interact(() -> table.setMinWidth(1740));

        eventually(() -> assertThat(onFx(() -> table.getVisibleLeafColumns().stream()
                        .map(TreeTableColumn::getWidth)
                        .toList()))
                .hasSameSizeAs(table.getColumns())
                .allMatch(width -> width >= 68));
    }
}

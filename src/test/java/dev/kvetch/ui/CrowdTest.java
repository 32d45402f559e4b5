package dev.kvetch.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.kvetch.TestServer;
import dev.kvetch.model.topology.Scope;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javafx.geometry.Point2D;
import javafx.scene.control.IndexedCell;
import javafx.scene.control.Labeled;
import javafx.scene.control.TreeTableView;
import javafx.scene.input.KeyCode;
import javafx.scene.text.Text;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.testfx.util.WaitForAsyncUtils;

/** The screens that list things, with more of them than fit. */
class CrowdTest extends InWindow {
    private static final int REPLICAS = 30;

    private final TestServer server;
    private volatile int longestQueue = 7;

    CrowdTest() throws IOException {
        server = new TestServer();
    }

    @AfterEach
    void stopServing() {
        server.close();
    }

    private void serve(String path, Supplier<String> body) {
        server.on(path, exchange -> TestServer.metrics(body.get()).handle(exchange));
    }

    private TreeTableView<?> table() {
        return lookup("#fleet").query();
    }

    /** The first replica's line, under its model's. */
    private String topRow() {
        return onFx(() -> lookup("#fleet .tree-table-row-cell").<IndexedCell<?>>queryAll().stream()
                .filter(row -> row.getIndex() == 1 && row.isVisible())
                .flatMap(row -> row.lookupAll(".hyperlink").stream())
                .map(name -> ((Labeled) name).getText())
                .findFirst()
                .orElse(""));
    }

    private void awaitOnTop(String name) throws TimeoutException {
        WaitForAsyncUtils.waitFor(60, TimeUnit.SECONDS, () -> topRow().equals(name));
    }

    @Test
    void theFleetIsSearchedAndSortedAndTheSelectionStaysWithItsReplica() throws TimeoutException {
        IntStream.range(0, REPLICAS)
                .forEach(i -> serve(
                        "/" + i + "/metrics",
                        () -> "vllm:num_requests_running{model_name=\"m\"} " + (i == longestQueue ? 90 : i) + "\n"));
        connect(IntStream.range(0, REPLICAS)
                .mapToObj(i -> "r" + i + "=" + server.address() + "/" + i + "/metrics")
                .collect(Collectors.joining("\n")));
        awaitFigure("#gauge-running");
        clickOn("#nav-fleet");
        await("#fleet-search", ": 30");

        push(KeyCode.SHORTCUT, KeyCode.F);
        write("R2");
        await("#fleet-search", "11 of 30 replicas");
        write("x");
        await("#fleet", "No replica matches");
        push(KeyCode.ESCAPE);
        await("#fleet-search", ": 30");

        clickOn("Running");
        awaitOnTop("r7");
        interact(() -> table().getSelectionModel().select(1));
        longestQueue = 3;
        awaitOnTop("r3");
        interact(() -> table().requestFocus());
        push(KeyCode.ENTER);
        assertThat(onFx(() -> window.console().selection().scope.get())).isEqualTo(Scope.replica("r7"));
    }

    @Test
    void manyGpusAreListedWithFaultsFirst() {
        serve(
                "/metrics",
                () -> IntStream.range(0, 100)
                        .mapToObj(i -> """
DCGM_FI_DEV_GPU_UTIL{gpu="%1$d",UUID="GPU-%2$d",Hostname="node%3$d"} 50
DCGM_FI_DEV_CLOCK_THROTTLE_REASONS{gpu="%1$d",UUID="GPU-%2$d",Hostname="node%3$d"} %4$d
""".formatted(i % 4, i, i / 4, i == 98 ? 64 : 0))
                        .collect(Collectors.joining()));
        connect(server.address());
        await("#verdict", "Watching 100 GPUs");
        clickOn("#nav-gpus");
        await("#gpu-search", "Throttled: 1  ·  Fine: 99");
        assertThat(text("#gpus")).contains("node24 GPU 2", "node0 GPU 0");
        assertThat(text(".gpu")).contains("node24 GPU 2");

        type("#gpu-search .text-field", "node13");
        assertThat(text(".gpu")).contains("node13 GPU 0");
        assertThat(text("#gpu-search")).contains("4 of 100 GPUs");
    }

    @Test
    void theResultsOfManyTestsAreWholeAndMoveNoButton() {
        server.on("/metrics", TestServer.answer(503, "text/plain", "a long reason ".repeat(12)));
        clickOn("#welcome-connect");
        type(
                "#connect-targets",
                IntStream.range(0, 8)
                        .mapToObj(i -> "a-long-name-".repeat(6) + i + "=" + server.address() + "/metrics?" + i)
                        .collect(Collectors.joining("\n")));
        Supplier<Point2D> place = () -> onFx(
                () -> lookup("#connect-test").query().getLocalToSceneTransform().transform(0, 0));
        Point2D before = place.get();
        clickOn("#connect-test");
        await("#connect-results", "a long reason");
        assertThat(place.get()).isEqualTo(before);
        assertThat(onFx(() -> lookup("#connect-results .label").<Labeled>queryAll().stream()
                        .filter(label -> label.lookup(".text") instanceof Text shown
                                && !shown.getText().equals(label.getText()))
                        .map(Labeled::getText)
                        .toList()))
                .isEmpty();
    }
}

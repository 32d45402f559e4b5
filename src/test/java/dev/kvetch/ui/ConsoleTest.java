package dev.kvetch.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.kvetch.Fixtures;
import dev.kvetch.TestServer;
import dev.kvetch.config.file.AtomicFile;
import dev.kvetch.config.file.Home;
import dev.kvetch.config.site.Preferences;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.SiteFile;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.runtime.run.ReplaySource;
import dev.kvetch.ui.widget.TimePlot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Slider;
import javafx.scene.control.ToggleButton;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;

class ConsoleTest extends InWindow {
    /** Some seconds into the overload in this recording. */
    private static final int OVERLOADED = 72;

    /** A real vLLM's overload, replayed at its own pace, and a real answer. */
    private static TestServer overloadedVllm() throws IOException {
        List<String> bodies = Fixtures.bodies("vllm-03");
        AtomicInteger next = new AtomicInteger(OVERLOADED);
        return new TestServer()
                .on(
                        "/metrics",
                        exchange -> TestServer.metrics(bodies.get(Math.min(next.getAndIncrement(), bodies.size() - 1)))
                                .handle(exchange))
                .on(
                        "/v1/chat/completions",
                        TestServer.answer(
                                200,
                                "text/event-stream",
                                Fixtures.text(Fixtures.resource("streams/vllm-0.10.2-chat.sse"))));
    }

    @Test
    void connectsSeesTheChainLitAndFiresAProbe() throws IOException {
        try (TestServer vllm = overloadedVllm()) {
            assertThat(stage.getTitle()).contains("Kvetch");
            connect("gpu_3=" + vllm.address());
            await("#verdict", "Overload on gpu_3");
            assertThat(lookup("#node-waiting").query().getPseudoClassStates())
                    .extracting(PseudoClass::getPseudoClassName)
                    .containsAnyOf("warning", "critical");
            assertThat(text("#evidence")).contains("Raise --max-num-seqs", "RULED OUT");
            assertThat(text("#gauge-gpu_bandwidth")).contains("not exposed").doesNotContain("0%");

            // The second click must not hand it back, nor land on another button.
            doubleClickOn("#acknowledge");
            await("#open-incident-card", "acknowledged by");
            assertThat(text("#acknowledge")).isEqualTo("Hand back");

            push(KeyCode.CONTROL, KeyCode.K).write("kv_usage").push(KeyCode.ENTER);
            assertThat(onFx(() -> lookup((Node node) -> node instanceof TimePlot).queryAll().stream()
                            .map(Node::getId)
                            .toList()))
                    .containsExactly("chart-kv-cache");
            push(KeyCode.CONTROL, KeyCode.B);
            push(KeyCode.CONTROL, KeyCode.K).write("changed").push(KeyCode.ENTER);
            await("#marks", "Nothing has changed in this range");
            push(KeyCode.CONTROL, KeyCode.B);

            clickOn("Confirm by probe");
            // The whole answer comes at once, which after a slow first token is rightly called buffered.
            String finding = "gpu_3 (gave its first token|is buffered)";
            eventually(() -> assertThat(text("#probe-status")).containsPattern(finding));
            assertThat(text("#probe-answer")).contains("feve");
            assertThat(text("#probe-ttft")).containsPattern("\\d");
            clickOn("#nav-incidents");
            eventually(() -> assertThat(text("#incident-notes")).containsPattern(finding));
        }
    }

    @Test
    void theConnectSheetNamesMistakesAndTestsEachTarget() throws IOException {
        try (TestServer vllm = overloadedVllm()) {
            connect("gpu-3");
            assertThat(text("#connect-complaint")).contains("Line 1", "no port");
            type("#connect-targets", vllm.address() + "\n" + TestServer.deadAddress());
            clickOn("#connect-targets").push(KeyCode.TAB);
            assertThat(onFx(() -> stage.getScene().getFocusOwner().getId())).isEqualTo("connect-key");
            clickOn("#connect-test");
            await("#connect-results", "vLLM, 1 replica");
            await("#connect-results", "Connection refused");
            assertThat(text("#connect-results")).contains("--speculative-config switches it on");
        }
    }

    @Test
    void aDeadTargetIsAnIncidentThatCanBeAcknowledgedAndIsRememberedAsTheLastSite() throws IOException {
        connect("east=" + TestServer.deadAddress());
        await("#verdict", "Cannot scrape east: connection refused");
        await("#announcement", "Cannot scrape east");
        assertThat(text("#gauge-running")).contains("unreachable");
        clickOn("#nav-review");
        await(".card", "Nothing was recorded in this span");
        clickOn("#nav-incidents").clickOn("#incident-acknowledge");
        assertThat(text("#incident-state")).contains("acknowledged");
        assertThat(lookup("#incident-count").query().isVisible()).isFalse();
        assertThat(SiteFile.read(Preferences.load(new Home(home)).lastSite().orElseThrow(), Fixtures.PROFILES)
                        .targets())
                .extracting(Target::name)
                .containsExactly("east");
    }

    @Test
    void stopEndsAProbeThatHangs() throws IOException {
        try (TestServer server = new TestServer()
                .on("/", TestServer.metrics("Ollama is running"))
                .on("/v1/chat/completions", TestServer.hanging("text/event-stream", ""))) {
            connect(server.address());
            await("#verdict", "Ollama has no metrics");
            clickOn("Probe it").clickOn("#probe-send").clickOn("#probe-stop");
            await("#probe-status", "stopped");
        }
    }

    @Test
    void aSweepAsksFirstAndIsKept() throws IOException {
        String word = "data: {\"choices\":[{\"delta\":{\"content\":\"a\"},\"finish_reason\":\"length\"}]}\n\n";
        try (TestServer server = new TestServer()
                .on("/", TestServer.metrics("Ollama is running"))
                .on("/v1/chat/completions", TestServer.paced(20, "", word))) {
            connect(server.address());
            await("#verdict", "Ollama has no metrics");
            clickOn("#nav-capacity").clickOn("#tab-sweep");
            type("#sweep-steps", "1, x");
            clickOn("#sweep-start");
            assertThat(text("#sweep-complaint")).contains("Steps: \"x\"");
            type("#sweep-steps", "2");
            type("#sweep-length", "1 s");
            type("#sweep-warm-up", "0");
            clickOn("#sweep-start");
            await(".sheet", "up to 2 at once");
            assertThat(server.seen).noneMatch(seen -> seen.path().contains("chat"));
            clickOn("#confirm");
            await("#sweep-table", "2 at once");
            await("#sweep-particulars", "256 tokens in");
            await(".banner", "could not be checked");

            // As the command line leaves one. It is newer than the run above, and so is shown at once.
            AtomicFile.write(
                    Files.createDirectories(new Home(home).sweeps()).resolve("9.json"),
                    Fixtures.text(Fixtures.resource("formats/sweep-v1.json"))
                            .replace("1798193924926", "9798193924926"));
            await("#sweep-verdict", "carries 6.9 requests/s");
            clickOn("#sweep-judge");
            BiConsumer<String, String> paste = (field, text) ->
                    interact(() -> lookup(field).queryTextInputControl().setText(text));
            paste.accept("#judge-ttft", "100 ms");
            paste.accept("#judge-required", "6/s");
            clickOn("#judge-apply");
            await("#sweep-verdict", "Pass: the requirement is 6 requests/s, and the SLO held at 6.85 /s");

            interact(() ->
                    lookup("#sweep-source").queryComboBox().getSelectionModel().selectLast());
            Path trace = Files.writeString(home.resolve("trace.csv"), "ContextTokens,GeneratedTokens\n900,70");
            paste.accept("#sweep-file", trace.toString());
            paste.accept("#sweep-longest-answer", "9");
            clickOn("#sweep-start");
            await(".sheet", "a mean of 900 tokens in (0% shared) and 9 out");
        }
    }

    @Test
    void aRecordingIsPlayedAndScrubbed() {
        interact(() -> window.console()
                .opener()
                .play(ReplaySource.of(Fixtures.resource("traces/vllm-07.jsonl.gz")), UnaryOperator.identity()));
        await("#verdict", "KV cache pressure on vllm-0");
        assertThat(text("#mode")).contains("REPLAY");
        interact(() -> lookup("#replay-scrubber").queryAs(Slider.class).setValue(40_000));
        await("#verdict", "serving normally");
        clickOn("#replay-next");
        await("#verdict", "KV cache pressure");
        clickOn("#nav-capacity");
        assertThat(lookup("#tab-sweep").query().isDisabled()).isTrue();

        assertThat(home.resolve("history.db")).doesNotExist();
    }

    @Test
    void afterARestartTheIncidentIsBackAndLeadsToItsTime() throws IOException {
        try (TestServer vllm = overloadedVllm()) {
            connect("gpu_3=" + vllm.address());
            await("#verdict", "Overload on gpu_3");
            Site site = onFx(() -> window.console().connection().site().get());
            String id = onFx(() -> window.console()
                    .selection()
                    .shown()
                    .orElseThrow()
                    .incidents()
                    .get(0)
                    .key());
            vllm.on("/metrics", TestServer.metrics(Fixtures.bodies("vllm-03").get(5)));
            interact(() -> {
                window.console().connection().disconnect();
                window.console().opener().connect(site);
            });
            awaitFigure("#gauge-running");
            clickOn("#nav-incidents");
            await("#incident-state", "id " + id);
            clickOn("#incident-show");
            interact(() -> window.console()
                    .selection()
                    .time
                    .show(
                            Span.ending(System.currentTimeMillis() - 1500, Duration.ofMinutes(2)),
                            window.console()
                                    .selection()
                                    .shown()
                                    .orElseThrow()
                                    .incidents()
                                    .get(0)
                                    .opened()));
            await("#verdict", "Overload on gpu_3");
            assertThat(text("#mode")).contains("PAST");
            clickOn("#pause");
            await("#mode", "LIVE");
        }
    }

    @Test
    void theDemoFillsEveryScreen() {
        clickOn("#welcome-demo");
        await("#gauge-ttft", " ms");
        assertThat(text("#mode")).contains("SIMULATED");
        assertThat(onFx(() -> window.console()
                        .selection()
                        .shown()
                        .orElseThrow()
                        .focus()
                        .orElseThrow()
                        .trend()))
                .hasSizeGreaterThan(110);

        clickOn("#gauge-ttft");
        await("#explanation", "histogram_quantile(0.95");
        push(KeyCode.ESCAPE);

        clickOn("#nav-settings");
        type("#settings-window", "soon");
        clickOn("#settings-apply");
        assertThat(text("#settings-outcome")).contains("Window: \"soon\" is not a duration");
        type("#settings-window", "20 s");
        type("#limit-ttft", "750 ms");
        clickOn("#settings-apply").clickOn("#nav-overview");
        await("#gauge-ttft", "750 ms");

        clickOn("#nav-metrics");
        for (String tab : List.of("Demand and throughput", "Scheduler and cache", "Outcomes", "GPU", "Economics")) {
            clickOn(lookup(".toggle-button")
                    .match(node -> node instanceof ToggleButton button
                            && button.getText().equals(tab))
                    .<Node>query());
        }
        assertThat(text(".card")).contains("Cost per million tokens", "$");
        clickOn("#nav-gpus");
        assertThat(text("#gpus")).contains("sim-0 GPU 3", "vllm-3");
        clickOn("#nav-fleet");
        await("#fleet", "KV cache pressure");
        clickOn(lookup("#fleet .hyperlink")
                .match((Hyperlink name) -> name.getText().equals("vllm-2"))
                .<Node>query());
        await("#verdict", "KV cache pressure on vllm-2");
        assertThat(onFx(() -> window.console().selection().scope.get())).isEqualTo(Scope.replica("vllm-2"));

        clickOn("#pause");
        Snapshot paused = onFx(() -> window.console().selection().shown().orElseThrow());
        eventually(() -> assertThat(onFx(() ->
                        window.console().connection().newest().orElseThrow().scrapes()))
                .isGreaterThan(paused.scrapes()));
        assertThat(onFx(() -> window.console().selection().shown().orElseThrow()))
                .isSameAs(paused);
        fire("#pause");
        assertThat(onFx(() -> window.console().selection().shown().orElseThrow().scrapes()))
                .isGreaterThan(paused.scrapes());
    }
}

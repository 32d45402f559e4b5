package dev.kvetch.ui;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.config.file.Home;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.ui.shell.ConsoleWindow;
import dev.kvetch.ui.shell.Start;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import javafx.scene.control.Labeled;
import javafx.scene.control.TextInputControl;
import javafx.stage.Stage;
import javafx.stage.Window;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.io.TempDir;
import org.testfx.framework.junit5.ApplicationTest;
import org.testfx.util.WaitForAsyncUtils;

/** The console in a headless window, to be driven as a user would. */
abstract class InWindow extends ApplicationTest {
    @TempDir
    Path home;

    final FeedFactory feeds = new FeedFactory(Fixtures.PROFILES, IncidentWording::sentences);
    ConsoleWindow window;
    Stage stage;

    @Override
    public void start(Stage ignored) {
        stage = new Stage();
        window = new ConsoleWindow(stage, feeds, new Home(home), true);
        window.open(new Start.Resume(UnaryOperator.identity()));
    }

    @Override
    public void stop() {
        window.close();
        feeds.close();
        List.copyOf(Window.getWindows()).forEach(Window::hide);
    }

    <T> T onFx(Callable<T> query) {
        return WaitForAsyncUtils.waitForAsyncFx(60_000, query);
    }

    /** All the text in and under the nodes that match. */
    String text(String query) {
        return onFx(() -> lookup(query).queryAll().stream()
                .flatMap(node -> node.lookupAll("*").stream())
                .map(node -> node instanceof Labeled label
                        ? label.getText()
                        : node instanceof TextInputControl field ? field.getText() : "")
                .filter(found -> found != null && !found.isEmpty())
                .collect(joining("\n"))
                .replace('\u00a0', ' '));
    }

    void await(String query, String expected) {
        assertThat(expected).as("every text contains an empty one").isNotEmpty();
        eventually(() -> assertThat(text(query)).contains(expected));
    }

    /** A gauge's title is there before it has a value, so this waits for a number. */
    void awaitFigure(String gauge) {
        eventually(() -> assertThat(text(gauge)).containsPattern("(?m)^(≈ )?\\d"));
    }

    /** The limit ends only a test that fails. */
    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .atMost(Duration.ofSeconds(90))
                .pollDelay(Duration.ZERO)
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .untilAsserted(assertion);
    }

    void type(String query, String text) {
        interact(() -> lookup(query).queryTextInputControl().setText(text));
    }

    void connect(String targets) {
        clickOn("#welcome-connect");
        type("#connect-targets", targets);
        clickOn("#connect-go");
    }

    /** For a button that has just come under the pointer, where a click at once would be dropped as half of a double click. */
    void fire(String button) {
        interact(() -> lookup(button).queryButton().fire());
    }
}

package dev.kvetch.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.kvetch.config.file.Home;
import dev.kvetch.ui.shell.ConsoleWindow;
import dev.kvetch.ui.shell.Start;
import dev.kvetch.ui.state.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.ComboBoxBase;
import javafx.scene.control.MenuButton;
import javafx.scene.control.ScrollBar;
import javafx.scene.control.TextInputControl;
import javafx.scene.input.KeyCode;
import javafx.stage.Stage;
import org.junit.jupiter.api.Test;

class FinishTest extends InWindow {
    @Test
    void theKeysAreListedAndAWallHasNoControls() {
        push(KeyCode.F1);
        assertThat(text("#keys")).contains("Wall display", "Overview");
        push(KeyCode.ESCAPE);
        clickOn("#welcome-demo");
        await("#gauge-ttft", " ms");
        clickOn("#pause").push(KeyCode.CONTROL, KeyCode.DIGIT9).push(KeyCode.F11);
        await("#wall #models", " ms");
        assertThat(onFx(() -> lookup((Node node) ->
                                node instanceof ScrollBar || node instanceof ComboBoxBase || node instanceof MenuButton)
                        .match((Node node) -> Stream.iterate(node, Objects::nonNull, Node::getParent)
                                .allMatch(Node::isVisible))
                        .queryAll()))
                .isEmpty();
        assertThat(lookup(".sidebar").queryAll()).isEmpty();
        assertThat(lookup("#export").query().isVisible()).isFalse();
        assertThat(text("#mode")).isEqualTo("SIMULATED");
        push(KeyCode.ESCAPE);
        assertThat(lookup(".sidebar").queryAll()).hasSize(1);
    }

    @Test
    void theWindowComesBackAsItWas() {
        interact(() -> {
            stage.setX(40);
            stage.setWidth(1300);
            stage.setHeight(700);
            window.close();
            stage = new Stage();
            window = new ConsoleWindow(stage, feeds, new Home(home), true);
            window.open(new Start.Resume(UnaryOperator.identity()));
        });
        assertThat(List.of(stage.getX(), stage.getWidth(), stage.getHeight())).containsExactly(40.0, 1300.0, 700.0);
    }

    @Test
    void allThatTabReachesHasAName() {
        clickOn("#welcome-demo");
        await("#gauge-ttft", " ms");
        List<String> nameless = new ArrayList<>();
        for (Page page : Page.values()) {
            interact(() -> window.console().navigation().page.set(page));
            interact(() -> lookup(Node::isFocusTraversable).queryAll().stream()
                    .filter(node -> Stream.iterate(node, Objects::nonNull, Node::getParent)
                                    .allMatch(Node::isVisible)
                            && !hasName(node))
                    .forEach(node -> nameless.add(page + ": " + node)));
        }
        assertThat(nameless).isEmpty();
    }

    private static boolean hasName(Node node) {
        // A field's text is its value, and not its name.
        Object own = node instanceof TextInputControl || node instanceof ComboBoxBase
                ? node.getAccessibleText()
                : node.queryAccessibleAttribute(javafx.scene.AccessibleAttribute.TEXT);
        return (own instanceof String name && !name.isBlank())
                || node.queryAccessibleAttribute(javafx.scene.AccessibleAttribute.LABELED_BY) != null
                || (node.getParent() instanceof ComboBoxBase && hasName(node.getParent()));
    }
}

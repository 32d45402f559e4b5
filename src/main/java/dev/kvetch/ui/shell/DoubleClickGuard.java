package dev.kvetch.ui.shell;

import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.control.ButtonBase;
import javafx.scene.input.MouseEvent;

/** Drops the second click of a double click when the first has put another button, or another word, under the pointer. */
final class DoubleClickGuard {
    private record Pressed(ButtonBase button, String text) {}

    private Optional<Pressed> first = Optional.empty();

    private DoubleClickGuard() {}

    static void install(Scene scene) {
        scene.addEventFilter(MouseEvent.MOUSE_PRESSED, new DoubleClickGuard()::filter);
    }

    private void filter(MouseEvent press) {
        Optional<Pressed> now = Stream.iterate(
                        press.getPickResult().getIntersectedNode(), Objects::nonNull, Node::getParent)
                .filter(ButtonBase.class::isInstance)
                .map(ButtonBase.class::cast)
                .map(button -> new Pressed(button, String.valueOf(button.getText())))
                .findFirst();
        if (press.getClickCount() == 1) {
            first = now;
        } else if (now.isPresent() && !now.equals(first)) {
            press.consume();
        }
    }
}

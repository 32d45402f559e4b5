package dev.kvetch.ui.theme;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.config.file.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import javafx.scene.paint.Color;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ThemeTest {
    private static double luminance(Color colour) {
        DoubleUnaryOperator linear = part -> part <= 0.04045 ? part / 12.92 : Math.pow((part + 0.055) / 1.055, 2.4);
        return 0.2126 * linear.applyAsDouble(colour.getRed())
                + 0.7152 * linear.applyAsDouble(colour.getGreen())
                + 0.0722 * linear.applyAsDouble(colour.getBlue());
    }

    private static double contrast(Theme theme, Token a, Token b) {
        double ratio = (luminance(theme.get(a)) + 0.05) / (luminance(theme.get(b)) + 0.05);
        return Math.max(ratio, 1 / ratio);
    }

    @Test
    void textHasEnoughContrastInEveryTheme() {
        List<Theme> themes = Theme.all(Fixtures.NO_HOME, Assertions::fail);
        assertThat(themes).extracting(Theme::id).contains("dark", "light");
        for (Theme theme : themes) {
            for (Token text : List.of(Token.TEXT, Token.MUTED, Token.ACCENT, Token.WARNING, Token.CRITICAL)) {
                for (Token ground : List.of(
                        Token.BACKGROUND,
                        Token.CARD,
                        Token.RAISED,
                        Token.SELECTED,
                        Token.WARNING_TINT,
                        Token.CRITICAL_TINT)) {
                    assertThat(contrast(theme, text, ground))
                            .as("%s: %s on %s", theme.id(), text, ground)
                            .isGreaterThanOrEqualTo(4.5);
                }
            }
            assertThat(contrast(theme, Token.ON_ACCENT, Token.ACCENT_FILL)).isGreaterThanOrEqualTo(4.5);
        }
    }

    @Test
    void aUsersThemeIsPickedUpAndItsMistakesAreNamed(@TempDir Path home) throws IOException {
        Files.writeString(
                Files.createDirectory(home.resolve("themes")).resolve("mine.css"),
                "\uFEFF.root {\r\n -KV-Card: #102030;\r\n -kv-txet: red;\r\n}");
        List<String> mistakes = new ArrayList<>();
        assertThat(Theme.all(new Home(home), mistakes::add))
                .filteredOn(theme -> theme.id().equals("mine"))
                .singleElement()
                .matches(theme -> theme.get(Token.CARD).equals(Color.web("#102030")));
        assertThat(mistakes).singleElement().asString().contains("did you mean \"-kv-text\"?");
    }
}

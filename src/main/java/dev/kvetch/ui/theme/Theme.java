package dev.kvetch.ui.theme;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Home;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.file.Spelling;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.text.Text;
import java.util.Base64;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javafx.application.Application;
import javafx.scene.Scene;
import javafx.scene.paint.Color;
import javafx.scene.text.Font;

/**
 * A set of colours. Canvases and TilesFX take theirs from here, and everything else through CSS.
 *
 * @param scale how much larger everything is drawn, as far as the window has room
 */
public record Theme(String id, Map<Token, Color> colours, double scale) {
    private static final String SCALE = "-kv-scale";
    public static final String FONT = "Kvetch Sans";

    private static final Pattern SETTING = Pattern.compile("(?i)(-kv-[a-z0-9-]+)\\s*:\\s*([^;}\\n]+)");

    /**
     * The built-in themes and the user's. A colour that a theme leaves out is the dark theme's. Only colours are taken
     * from the file, so that a theme cannot make the console load anything.
     */
    public static List<Theme> all(Home home, Consumer<String> onMistake) {
        Map<Token, Color> defaults =
                read(Home.builtIn("themes/dark.css"), Map.of(), onMistake).colours();
        return home.list("themes", ".css").stream()
                .map(file -> read(file, defaults, onMistake))
                .toList();
    }

    public Color get(Token token) {
        return requireNonNull(colours.get(token));
    }

    public Color of(Health health) {
        return get(
                switch (health) {
                    case CRITICAL -> Token.CRITICAL;
                    case WARNING -> Token.WARNING;
                    default -> Token.GAUGE;
                });
    }

    /** @param zoom that of the window, which its pop-ups lie outside of */
    public void applyTo(Scene scene, double zoom) {
        install();
        String css = colours.entrySet().stream()
                        .map(colour -> colour.getKey().cssName() + ": #"
                                + colour.getValue().toString().substring(2) + ";")
                        .collect(joining(" ", ".root { ", " }"))
                + (zoom == 1
                        ? ""
                        : " .context-menu .label, .tooltip, .combo-box-popup .list-cell, .popover .label { -fx-font-size: "
                                + 12.5 * zoom
                                + "px; } .combo-box-popup > .list-view > .virtual-flow > .clipped-container > .sheet > .list-cell { -fx-cell-size: "
                                + 30 * zoom + "; }");
        scene.getStylesheets()
                .setAll(
                        resource("base.css"),
                        "data:text/css;base64," + Base64.getEncoder().encodeToString(css.getBytes(UTF_8)));
        scene.setFill(get(Token.BACKGROUND));
    }

    /** What all themes build on: the font, and the look of the controls. */
    public static void install() {
        if (Application.getUserAgentStylesheet() == null
                || !Application.getUserAgentStylesheet().contains("primer")) {
            Stream.of("Regular", "Bold").forEach(style -> Font.loadFont(resource("KvetchSans-" + style + ".otf"), 13));
            Application.setUserAgentStylesheet(new atlantafx.base.theme.PrimerDark().getUserAgentStylesheet());
        }
    }

    private static Theme read(Home.Resource file, Map<Token, Color> defaults, Consumer<String> onMistake) {
        Map<Token, Color> colours = new EnumMap<>(Token.class);
        colours.putAll(defaults);
        double scale = 1;
        for (Matcher setting = SETTING.matcher(Text.decode(file.content()).replaceAll("(?s)/\\*.*?\\*/", ""));
                setting.find(); ) {
            try {
                if (setting.group(1).equalsIgnoreCase(SCALE)) {
                    scale = Quantities.number(setting.group(2));
                    continue;
                }
                colours.put(
                        Spelling.choose(setting.group(1), "colour", List.of(Token.values()), Token::cssName),
                        Color.web(setting.group(2).strip()));
            } catch (ConfigException | IllegalArgumentException wrong) {
                onMistake.accept(file.origin() + ": "
                        + (wrong instanceof ConfigException
                                ? wrong.getMessage()
                                : setting.group(1) + " is not a colour"));
            }
        }
        if (!SETTING.matcher(Text.decode(file.content())).find()) {
            onMistake.accept(file.origin() + ": it sets no -kv- colour");
        }
        return new Theme(file.id(), Collections.unmodifiableMap(colours), scale);
    }

    private static String resource(String name) {
        return requireNonNull(Theme.class.getResource(name), name).toExternalForm();
    }
}

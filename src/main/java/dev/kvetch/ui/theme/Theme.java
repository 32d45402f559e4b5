package dev.kvetch.ui.theme;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.kvetch.model.Health;
import dev.kvetch.profile.ConfigException;
import dev.kvetch.profile.Home;
import dev.kvetch.profile.Spelling;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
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

/** A set of colours. Canvases and TilesFX take theirs from here, and everything else through CSS. */
public record Theme(String id, Map<Token, Color> colours) {
    public static final String FONT = "Kvetch Sans";

    private static final Pattern SETTING = Pattern.compile("(?i)(-kv-[a-z0-9-]+)\\s*:\\s*([^;}\\n]+)");

    /**
     * The built-in themes and the user's. A colour that a theme leaves out is the dark theme's. Only colours are taken
     * from the file, so that a theme cannot make the console load anything.
     */
    public static List<Theme> all(Home home, Consumer<String> onMistake) {
        Map<Token, Color> defaults;
        try (InputStream dark = requireNonNull(Theme.class.getResourceAsStream("/themes/dark.css"))) {
            defaults = read("dark.css", dark.readAllBytes(), Map.of(), onMistake);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
        return home.list("themes", ".css").stream()
                .map(file -> new Theme(file.id(), read(file.origin(), file.content(), defaults, onMistake)))
                .toList();
    }

    public Color get(Token token) {
        return requireNonNull(colours.get(token));
    }

    public Color of(Health health) {
        return get(health == Health.CRITICAL ? Token.CRITICAL : health == Health.WARNING ? Token.WARNING : Token.GAUGE);
    }

    public void applyTo(Scene scene) {
        if (Application.getUserAgentStylesheet() == null
                || !Application.getUserAgentStylesheet().contains("primer")) {
            Stream.of("Regular", "Bold").forEach(style -> Font.loadFont(resource("KvetchSans-" + style + ".otf"), 13));
            Application.setUserAgentStylesheet(new atlantafx.base.theme.PrimerDark().getUserAgentStylesheet());
        }
        String css = colours.entrySet().stream()
                .map(colour -> colour.getKey().cssName() + ": #"
                        + colour.getValue().toString().substring(2) + ";")
                .collect(joining(" ", ".root { ", " }"));
        scene.getStylesheets()
                .setAll(
                        resource("base.css"),
                        "data:text/css;base64," + Base64.getEncoder().encodeToString(css.getBytes(UTF_8)));
        scene.setFill(get(Token.BACKGROUND));
    }

    private static Map<Token, Color> read(
            String origin, byte[] content, Map<Token, Color> defaults, Consumer<String> onMistake) {
        Map<Token, Color> colours = new EnumMap<>(Token.class);
        colours.putAll(defaults);
        for (Matcher setting =
                        SETTING.matcher(dev.kvetch.model.Text.decode(content).replaceAll("(?s)/\\*.*?\\*/", ""));
                setting.find(); ) {
            try {
                colours.put(
                        Spelling.choose(setting.group(1), "colour", List.of(Token.values()), Token::cssName),
                        Color.web(setting.group(2).strip()));
            } catch (ConfigException | IllegalArgumentException wrong) {
                onMistake.accept(origin + ": "
                        + (wrong instanceof ConfigException
                                ? wrong.getMessage()
                                : setting.group(1) + " is not a colour"));
            }
        }
        return Collections.unmodifiableMap(colours);
    }

    private static String resource(String name) {
        return requireNonNull(Theme.class.getResource(name), name).toExternalForm();
    }
}

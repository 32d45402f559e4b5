package dev.kvetch.config.site;

import dev.kvetch.config.file.AtomicFile;
import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Home;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.file.Yaml;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToIntFunction;

/**
 * What the console remembers between runs.
 *
 * @param lastSite the site that it opens when given no target
 */
public record Preferences(
        String theme, Optional<Path> lastSite, boolean utc, double historyBytes, Optional<Placement> window) {
    /** Where the window was, when it was not maximised. */
    public record Placement(int x, int y, int width, int height, boolean maximised) {}

    public static final Preferences DEFAULT = new Preferences("dark", Optional.empty(), false, 2e9, Optional.empty());

    private static final int VERSION = 1;

    public static Preferences load(Home home) {
        if (!Files.exists(file(home))) {
            return DEFAULT;
        }
        Yaml yaml = Yaml.read(file(home)).version(VERSION);
        return new Preferences(
                yaml.text("theme", DEFAULT.theme),
                yaml.get("last-site").map(site -> home.config().resolve(site.text())),
                yaml.flag("utc"),
                yaml.get("history-size", Quantities::bytes).orElse(DEFAULT.historyBytes),
                yaml.get("window").map(Preferences::placement));
    }

    /** If the file is damaged the cap is unknown, so no history is removed to meet it. */
    public static long historyCap(Home home) {
        try {
            return Math.max(1_000_000, (long) load(home).historyBytes);
        } catch (ConfigException damaged) {
            return Long.MAX_VALUE - 1;
        }
    }

    public Preferences withLook(String newTheme, boolean inUtc) {
        return new Preferences(newTheme, lastSite, inUtc, historyBytes, window);
    }

    public Preferences withLastSite(Optional<Path> site) {
        return new Preferences(theme, site, utc, historyBytes, window);
    }

    public Preferences withWindow(Placement placement) {
        return new Preferences(theme, lastSite, utc, historyBytes, Optional.of(placement));
    }

    public void save(Home home) {
        Map<String, Object> yaml = new LinkedHashMap<>();
        yaml.put("version", VERSION);
        yaml.put("theme", theme);
        lastSite.ifPresent(site -> yaml.put("last-site", site.toAbsolutePath().toString()));
        yaml.put("utc", utc);
        yaml.put("history-size", Math.round(historyBytes / 1e6) + " MB");
        window.ifPresent(place -> yaml.put(
                "window",
                new TreeMap<>(Map.of(
                        "x",
                        place.x(),
                        "y",
                        place.y(),
                        "width",
                        place.width(),
                        "height",
                        place.height(),
                        "maximised",
                        place.maximised()))));
        AtomicFile.write(file(home), Yaml.write(yaml));
    }

    private static Placement placement(Yaml yaml) {
        ToIntFunction<String> pixels = key -> yaml.require(key)
                .as(text -> text.startsWith("-")
                        ? -Quantities.whole(text.substring(1), 0, 100_000)
                        : Quantities.whole(text, 0, 100_000));
        return new Placement(
                pixels.applyAsInt("x"),
                pixels.applyAsInt("y"),
                pixels.applyAsInt("width"),
                pixels.applyAsInt("height"),
                yaml.flag("maximised"));
    }

    private static Path file(Home home) {
        return home.config().resolve("console.yaml");
    }
}

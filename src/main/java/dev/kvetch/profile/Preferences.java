package dev.kvetch.profile;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * What the console remembers between runs.
 *
 * @param lastSite the site that it opens when given no target
 */
public record Preferences(String theme, Optional<Path> lastSite) {
    public static final Preferences DEFAULT = new Preferences("dark", Optional.empty());

    private static final int VERSION = 1;

    public static Preferences load(Home home) {
        if (!Files.exists(file(home))) {
            return DEFAULT;
        }
        Yaml yaml = Yaml.read(file(home)).version(VERSION);
        return new Preferences(
                yaml.text("theme", DEFAULT.theme),
                yaml.get("last-site").map(site -> home.config().resolve(site.text())));
    }

    public void save(Home home) {
        Map<String, Object> yaml = new LinkedHashMap<>();
        yaml.put("version", VERSION);
        yaml.put("theme", theme);
        lastSite.ifPresent(site -> yaml.put("last-site", site.toAbsolutePath().toString()));
        AtomicFile.write(file(home), Yaml.write(yaml));
    }

    private static Path file(Home home) {
        return home.config().resolve("console.yaml");
    }
}

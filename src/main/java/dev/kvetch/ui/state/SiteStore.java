package dev.kvetch.ui.state;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Home;
import dev.kvetch.config.site.Preferences;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.SiteFile;
import dev.kvetch.model.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The user's saved sites, and the memory of the last one. A site's own file is written only when they say so. */
public final class SiteStore {
    private final ConsoleState console;
    private final Home home;
    private Preferences preferences;
    private Optional<Path> file = Optional.empty();
    private Optional<Site> saved = Optional.empty();

    public SiteStore(ConsoleState console, Home home, Preferences preferences) {
        this.console = console;
        this.home = home;
        this.preferences = preferences;
        Stream.of(console.display().theme, console.display().utc)
                .forEach(look -> look.addListener((unused, before, now) -> remember(this.preferences.withLook(
                        console.display().theme.get().id(),
                        console.display().utc.get()))));
        console.connection().site().addListener((unused, before, site) -> rememberSite());
    }

    public Optional<Preferences.Placement> lastWindow() {
        return preferences.window();
    }

    public void rememberWindow(Preferences.Placement placement) {
        remember(preferences.withWindow(placement));
    }

    public Optional<Path> lastSite() {
        return preferences.lastSite().filter(Files::exists);
    }

    public List<Path> savedSites() {
        try (Stream<Path> files = Files.list(folder())) {
            return files.filter(path -> path.toString().toLowerCase(Locale.ROOT).matches(".*\\.ya?ml"))
                    .sorted()
                    .toList();
        } catch (IOException noFolderYet) {
            return List.of();
        }
    }

    public Site read(Path path) {
        Site site = SiteFile.read(path, console.connection().profiles());
        return path.equals(unsavedFile()) && site.name().equals("last-site") ? site.named("") : site;
    }

    /** @param from the file that says exactly this, if any does */
    public void watch(Site site, Optional<Path> from) {
        console.connection().disconnect();
        file = from.filter(path -> !path.equals(unsavedFile()));
        saved = file.map(path -> site);
        console.opener().connect(site);
    }

    public void leave() {
        file = Optional.empty();
        saved = Optional.empty();
        console.connection().disconnect();
        remember(preferences.withLastSite(Optional.empty()));
    }

    /** Where a site of this name goes: the open file when the name is its own, else the user's folder. */
    public Path fileFor(String name) {
        return file.filter(path -> name.equals(console.connection().site().get().name()))
                .orElseGet(() -> folder().resolve(
                                name.strip().toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]+", "-") + ".yaml"));
    }

    public boolean isOpen(Path path) {
        return file.equals(Optional.of(path));
    }

    public void save(String name) {
        Site site = console.connection().site().get().named(name.strip());
        Path path = fileFor(name);
        SiteFile.write(site, path, console.connection().profiles());
        file = Optional.of(path);
        saved = Optional.of(site);
        console.connection().configure(site);
        rememberSite();
    }

    public boolean hasUnsavedChanges() {
        return console.connection().is(Connection.Mode.LIVE)
                && saved.filter(site -> !site.equals(console.connection().site().get()))
                        .isPresent();
    }

    /** A site that was never saved is kept in a file of Kvetch's own, so that the next start finds it. */
    private void rememberSite() {
        if (console.connection().mode().get() != Connection.Mode.LIVE
                || console.connection().site().get().targets().isEmpty()) {
            return;
        }
        try {
            if (file.isEmpty()) {
                SiteFile.write(
                        console.connection().site().get(),
                        unsavedFile(),
                        console.connection().profiles());
            }
            remember(preferences.withLastSite(Optional.of(file.orElse(unsavedFile()))));
        } catch (ConfigException unwritable) {
            console.notices().show(Text.capitalised(unwritable.getMessage()) + ". Monitoring continues.");
        }
    }

    private void remember(Preferences changed) {
        try {
            if (!changed.equals(preferences)) {
                preferences = changed;
                changed.save(home);
            }
        } catch (ConfigException unwritable) {
            console.notices().show(Text.capitalised(unwritable.getMessage()) + ".");
        }
    }

    private Path folder() {
        return home.config().resolve("sites");
    }

    private Path unsavedFile() {
        return home.config().resolve("last-site.yaml").toAbsolutePath();
    }
}

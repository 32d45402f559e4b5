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
    private final Session session;
    private final Home home;
    private Preferences preferences;
    private Optional<Path> file = Optional.empty();
    private Optional<Site> saved = Optional.empty();

    public SiteStore(Session session, Home home, Preferences preferences) {
        this.session = session;
        this.home = home;
        this.preferences = preferences;
        Stream.of(session.theme, session.utc)
                .forEach(look -> look.addListener((unused, before, now) ->
                        remember(this.preferences.withLook(session.theme.get().id(), session.utc.get()))));
        session.site().addListener((unused, before, site) -> rememberSite());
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
        Site site = SiteFile.read(path, session.backend().profiles());
        return path.equals(unsavedFile()) && site.name().equals("last-site") ? site.named("") : site;
    }

    /** @param from the file that says exactly this, if any does */
    public void watch(Site site, Optional<Path> from) {
        session.disconnect();
        file = from.filter(path -> !path.equals(unsavedFile()));
        saved = file.map(path -> site);
        session.opener.connect(site);
    }

    public void leave() {
        file = Optional.empty();
        saved = Optional.empty();
        session.disconnect();
        remember(preferences.withLastSite(Optional.empty()));
    }

    /** Where a site of this name goes: the open file when the name is its own, else the user's folder. */
    public Path fileFor(String name) {
        return file.filter(path -> name.equals(session.site().get().name()))
                .orElseGet(() -> folder().resolve(
                                name.strip().toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]+", "-") + ".yaml"));
    }

    public boolean isOpen(Path path) {
        return file.equals(Optional.of(path));
    }

    public void save(String name) {
        Site site = session.site().get().named(name.strip());
        Path path = fileFor(name);
        SiteFile.write(site, path, session.backend().profiles());
        file = Optional.of(path);
        saved = Optional.of(site);
        session.configure(site);
        rememberSite();
    }

    public boolean hasUnsavedChanges() {
        return session.mode().get() == Session.Mode.LIVE
                && saved.filter(site -> !site.equals(session.site().get())).isPresent();
    }

    /** A site that was never saved is kept in a file of Kvetch's own, so that the next start finds it. */
    private void rememberSite() {
        if (session.mode().get() != Session.Mode.LIVE
                || session.site().get().targets().isEmpty()) {
            return;
        }
        try {
            if (file.isEmpty()) {
                SiteFile.write(
                        session.site().get(), unsavedFile(), session.backend().profiles());
            }
            remember(preferences.withLastSite(Optional.of(file.orElse(unsavedFile()))));
        } catch (ConfigException unwritable) {
            session.notice.set(Text.capitalised(unwritable.getMessage()) + ". Watching goes on.");
        }
    }

    private void remember(Preferences changed) {
        try {
            if (!changed.equals(preferences)) {
                preferences = changed;
                changed.save(home);
            }
        } catch (ConfigException unwritable) {
            session.notice.set(Text.capitalised(unwritable.getMessage()) + ".");
        }
    }

    private Path folder() {
        return home.config().resolve("sites");
    }

    private Path unsavedFile() {
        return home.config().resolve("last-site.yaml").toAbsolutePath();
    }
}

package dev.kvetch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Home;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Preferences;
import dev.kvetch.config.site.Receiver;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.SiteFile;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.feed.Inspection;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.ui.theme.Theme;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** What {@code kvetch doctor} checks. No check that fails keeps another from running. */
final class DoctorChecks {
    private static final double LOW_DISK_BYTES = 500e6;
    private static final int TARGETS_AT_ONCE = 32;

    enum State {
        OK,
        WARN,
        FAIL
    }

    record Result(State state, String check, String detail) {}

    private final Shell shell;
    private final Home home;
    private final List<Result> results = new ArrayList<>();

    DoctorChecks(Shell shell) {
        this.shell = shell;
        this.home = shell.home();
    }

    List<Result> run(SiteOptions options) {
        add(
                State.OK,
                "Version",
                new Version().getVersion()[0] + " on Java " + Runtime.version().feature() + ", "
                        + System.getProperty("os.name") + " " + System.getProperty("os.arch"));
        new Desktop(shell)
                .obstacle()
                .ifPresentOrElse(
                        obstacle -> add(
                                State.WARN,
                                "Display",
                                Text.capitalised(obstacle) + ". The commands for a terminal work without one."),
                        () -> add(State.OK, "Display", "A window can open."));
        folder("Settings folder", home.config());
        folder("Data folder", home.data());
        history(home.data().resolve("history.db"));
        if (Files.exists(ErrorLog.newestLog(home))) {
            add(State.WARN, "Log", "Unexpected errors were logged in " + ErrorLog.newestLog(home));
        }
        Optional<Preferences> preferences = attempt("Preferences", () -> Preferences.load(home));
        attempt("Themes", () -> Theme.all(home, mistake -> add(State.FAIL, "Themes", mistake)));
        attempt("Profiles", () -> Profiles.load(home))
                .ifPresentOrElse(
                        profiles -> attempt(
                                        "Site",
                                        () -> site(options, profiles, preferences.flatMap(Preferences::lastSite)))
                                .ifPresent(site -> {
                                    targets(site, profiles);
                                    paging(site);
                                }),
                        () -> add(State.WARN, "Site", "It cannot be checked until the profiles load."));
        return List.copyOf(results);
    }

    /** It sends nothing, since that would page somebody. */
    private void paging(Site site) {
        List<String> names =
                site.paging().receivers().stream().map(Receiver::name).toList();
        if (!names.isEmpty()) {
            attempt("Paging", () -> {
                        site.paging().check();
                        return String.join(", ", names);
                    })
                    .ifPresent(all -> add(
                            State.OK,
                            "Paging",
                            "The secrets of " + all + " can be read. To try them, run kvetch test-page."));
        }
    }

    private void folder(String name, Path folder) {
        try {
            Files.delete(Files.createTempFile(Files.createDirectories(folder), "doctor", null));
            long free = Files.getFileStore(folder).getUsableSpace();
            add(
                    free < LOW_DISK_BYTES ? State.WARN : State.OK,
                    name,
                    folder + ", with " + Unit.BYTES.format((double) free) + " free");
        } catch (IOException unwritable) {
            add(
                    State.FAIL,
                    name,
                    folder + " cannot be written: " + ConfigException.reason(unwritable)
                            + ". KVETCH_HOME names another.");
        }
    }

    /** By its header alone, because opening a damaged file would set it aside. */
    private void history(Path file) {
        if (!Files.exists(file)) {
            return;
        }
        try (InputStream in = Files.newInputStream(file)) {
            boolean sound = "SQLite format 3".startsWith(new String(in.readNBytes(15), UTF_8));
            if (!sound) {
                add(State.FAIL, "History", file + " is damaged. The next run sets it aside and starts a new one.");
            } else if (!Files.isWritable(file)) {
                add(State.FAIL, "History", file + " is read-only.");
            } else {
                add(State.OK, "History", file + ", " + Unit.BYTES.format((double) Files.size(file)));
            }
        } catch (IOException unreadable) {
            add(State.FAIL, "History", file + ": " + ConfigException.reason(unreadable));
        }
    }

    private Site site(SiteOptions options, Profiles profiles, Optional<Path> last) {
        Site given = options.site(profiles);
        Optional<Path> file = Optional.ofNullable(options.analysis.siteFile)
                .or(() -> last.filter(path -> given.targets().isEmpty()));
        Site site = options.analysis.siteFile == null && file.isPresent()
                ? options.applyTo(SiteFile.read(file.get(), profiles), profiles)
                : given;
        if (site.targets().isEmpty()) {
            add(State.OK, "Site", "None yet. To check targets, name them, or a site with --site.");
        } else {
            add(
                    State.OK,
                    "Site",
                    Text.count(site.targets().size(), "target")
                            + file.map(path -> " in " + path).orElse(" given"));
        }
        return site;
    }

    private void targets(Site site, Profiles profiles) {
        List<Target> all = site.targets().stream()
                .flatMap(target -> attempt(target.name(), () -> SiteOptions.answered(target, shell)).stream())
                .toList();
        try (FeedFactory feeds = new FeedFactory(profiles, IncidentWording::sentences)) {
            for (int first = 0; first < all.size(); first += TARGETS_AT_ONCE) {
                all.stream()
                        .skip(first)
                        .limit(TARGETS_AT_ONCE)
                        .map(target -> examine(target, feeds))
                        .toList()
                        .forEach(result -> results.add(result.join()));
            }
        }
    }

    private static CompletableFuture<Result> examine(Target target, FeedFactory feeds) {
        CompletableFuture<Result> result = target.discovery().isPresent()
                ? feeds.jobs().find(target).thenApply(names -> discovered(target.name(), names.size()))
                : feeds.jobs().inspect(target).thenApply(inspection -> judge(target.name(), inspection));
        return result.exceptionally(failure -> new Result(
                State.FAIL,
                target.name(),
                Text.capitalised(Text.line(
                        String.valueOf(
                                requireNonNullElse(failure.getCause(), failure).getMessage()),
                        400))));
    }

    private static Result judge(String name, Inspection inspection) {
        Optional<Problem> problem = inspection.target().problem();
        if (problem.isPresent()) {
            return new Result(
                    problem.get().kind() == Problem.Kind.NO_METRICS ? State.WARN : State.FAIL,
                    name,
                    Text.capitalised(problem.get().message()));
        }
        Snapshot found = inspection.snapshot();
        String what = found.replicas().isEmpty()
                ? Text.count(found.gpus().size(), "GPU")
                : found.replicas().get(0).engineName() + ", "
                        + Text.count(found.replicas().size(), "replica");
        return new Result(
                inspection.warnings().isEmpty() ? State.OK : State.WARN,
                name,
                (what + ". " + String.join(" ", inspection.warnings())).strip());
    }

    private <T> Optional<T> attempt(String check, Supplier<T> work) {
        try {
            return Optional.of(work.get());
        } catch (ConfigException wrong) {
            add(State.FAIL, check, String.valueOf(wrong.getMessage()));
            return Optional.empty();
        }
    }

    private void add(State state, String check, String detail) {
        results.add(new Result(state, check, detail));
    }

    private static Result discovered(String name, int targets) {
        return new Result(
                targets == 0 ? State.WARN : State.OK, name, "It finds " + Text.count(targets, "target") + ".");
    }
}

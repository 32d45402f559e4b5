package dev.kvetch.ui.shell;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.training.fleet.Demo;
import dev.kvetch.ui.screen.connect.AttachSheet;
import dev.kvetch.ui.screen.connect.ConnectSheet;
import dev.kvetch.ui.screen.connect.ConnectViewModel;
import dev.kvetch.ui.screen.connect.QuestionSheet;
import dev.kvetch.ui.screen.connect.Welcome;
import dev.kvetch.ui.screen.training.TrainingViewModel;
import dev.kvetch.ui.state.Connection;
import dev.kvetch.ui.state.ConsoleState;
import dev.kvetch.ui.state.SiteStore;
import dev.kvetch.ui.widget.Ui;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import javafx.scene.control.CheckBox;
import javafx.scene.control.MenuItem;
import javafx.scene.control.PasswordField;
import javafx.scene.control.SeparatorMenuItem;
import javafx.scene.control.TextField;

/** Connecting, and opening and saving sites, with the questions that each needs. */
final class SiteActions {
    private interface Form {
        ConnectSheet of(ConnectViewModel model, Consumer<List<Target>> onConnect, Runnable onCancel);
    }

    private final ConsoleState console;
    private final SiteStore store;
    private final Sheets sheets;
    private final FileActions files;
    private final TrainingViewModel training;

    SiteActions(ConsoleState console, SiteStore store, Sheets sheets, FileActions files, TrainingViewModel training) {
        this.training = training;
        this.files = files;
        this.console = console;
        this.store = store;
        this.sheets = sheets;
        console.connection().listen(new Connection.Listener() {
            @Override
            public void received(Snapshot snapshot, Optional<Snapshot> previous) {
                // The other listeners must have this snapshot before its connection is replaced.
                console.background().window().execute(() -> recognise(snapshot));
            }
        });
    }

    Welcome welcome() {
        return new Welcome(
                this::editTargets,
                this::addPrometheus,
                this::addKubernetes,
                this::attach,
                this::demo,
                training::startTour,
                training::start,
                this::browse,
                files::openRecording,
                store.savedSites(),
                this::open);
    }

    List<MenuItem> menu() {
        boolean live = console.connection().is(Connection.Mode.LIVE);
        List<MenuItem> items = new ArrayList<>(List.of(Ui.item(live ? "Targets…" : "Connect…", this::editTargets)));
        items.add(Ui.item(live ? "Add a Prometheus…" : "Connect to Prometheus…", this::addPrometheus));
        items.add(Ui.item(live ? "Add Kubernetes pods…" : "Connect to Kubernetes…", this::addKubernetes));
        if (live) {
            items.add(Ui.item("Save site…", this::save));
        }
        items.add(Ui.item("Attach to a service…", this::attach));
        items.add(new SeparatorMenuItem());
        store.savedSites().forEach(file -> items.add(Ui.item("Open " + file.getFileName(), () -> open(file))));
        items.addAll(List.of(
                Ui.item("Open a site file…", this::browse),
                Ui.item("Open a recording…", files::openRecording),
                Ui.item(
                        console.connection().is(Connection.Mode.SIMULATED)
                                        && !console.connection().training()
                                ? "Restart the demo"
                                : "Start the demo",
                        this::demo),
                new SeparatorMenuItem(),
                Ui.item("Disconnect", store::leave)));
        return items;
    }

    String siteName() {
        Site site = console.connection().site().get();
        if (console.connection().training()) {
            return "Training";
        }
        if (console.connection().recording().get().isPresent()) {
            return console.connection().recording().get().orElseThrow().name();
        }
        String unnamed = console.connection()
                .service()
                .map(service -> service.client().name())
                .orElse("Unsaved site");
        String name = site.name().isEmpty() ? unnamed : site.name();
        return store.hasUnsavedChanges() ? name + " (changed)" : name;
    }

    void dropped(Path file) {
        if (file.toString().matches("(?i).*\\.ya?ml")) {
            open(file);
        } else {
            files.play(file);
        }
    }

    void editTargets() {
        connect(ConnectSheet::ofTargets);
    }

    private void addPrometheus() {
        connect(ConnectSheet::ofPrometheus);
    }

    private void addKubernetes() {
        connect(ConnectSheet::ofKubernetes);
    }

    /** A plain address that turns out to be a Prometheus is read as one, wherever it was given. */
    private void recognise(Snapshot seen) {
        if (!console.connection().is(Connection.Mode.LIVE)) {
            return;
        }
        ConnectViewModel.recognised(console.connection().site().get(), seen).ifPresent(site -> {
            // A fresh start takes the last hour as the past, so that its incidents raise no alert.
            if (site.name().isEmpty() && site.targets().size() == 1) {
                store.watch(site, Optional.empty());
            } else {
                console.opener().connect(site);
            }
        });
    }

    private void connect(Form form) {
        if (console.connection().training()) {
            console.notices()
                    .confirm(
                            "Leave training?",
                            "While it trains, this window contacts no real target.",
                            "Leave, and connect",
                            () -> {
                                console.connection().disconnect();
                                connect(form);
                            });
            return;
        }
        sheets.open(form.of(
                new ConnectViewModel(console.connection(), console.background()),
                targets -> {
                    sheets.close();
                    if (console.connection().is(Connection.Mode.LIVE)) {
                        console.opener()
                                .connect(console.connection().site().get().withTargets(targets));
                    } else {
                        store.watch(Site.of(targets, console.connection().profiles()), Optional.empty());
                    }
                },
                sheets::close));
    }

    private void open(Path file) {
        open(file, UnaryOperator.identity());
    }

    void open(Path file, UnaryOperator<Site> overrides) {
        try {
            Site saved = store.read(file);
            Site site = overrides.apply(saved);
            watch(site, Optional.of(file).filter(same -> site.equals(saved)));
        } catch (ConfigException wrong) {
            console.notices().show(wrong.getMessage());
        }
    }

    /** First asks, one by one, for the secrets that the site keeps nowhere. */
    void watch(Site site, Optional<Path> file) {
        for (Target target : site.targets()) {
            List<String> wanted = target.access().questions();
            if (!wanted.isEmpty()) {
                List<Target> alike = site.targets().stream()
                        .filter(one -> one.access().questions().contains(wanted.get(0)))
                        .toList();
                CheckBox forAll = new CheckBox("Use it for all " + alike.size() + " targets that ask for one");
                Ui.present(forAll, alike.size() > 1);
                sheets.open(new QuestionSheet(
                        target.name(),
                        "Enter the " + wanted.get(0) + ". It is kept in memory only.",
                        new PasswordField(),
                        "Continue",
                        secret -> {
                            UnaryOperator<Target> withSecret = one -> one.withAccess(
                                    one.access().answered(what -> what.equals(wanted.get(0)) ? secret : ""));
                            UnaryOperator<Target> answer =
                                    one -> forAll.isSelected() || one.equals(target) ? withSecret.apply(one) : one;
                            watch(
                                    site.withTargets(
                                            site.targets().stream().map(answer).toList()),
                                    file);
                        },
                        sheets::close,
                        forAll));
                return;
            }
        }
        sheets.close();
        store.watch(site, file);
        if (site.targets().isEmpty()) {
            editTargets();
        }
    }

    private void attach() {
        sheets.open(new AttachSheet(
                console.connection().user.get(),
                (service, user, onFailure) -> console.opener().attach(service, user, sheets::close, onFailure),
                sheets::close));
    }

    private void demo() {
        console.opener().startDemo(Demo.DEFAULT_SCENARIO, Demo.DEFAULT_SEED);
    }

    private void browse() {
        Ui.chooseFile(sheets.node(), "Open a site", "*.yaml", "*.yml").ifPresent(this::open);
    }

    private void save() {
        String question =
                "A site holds the targets and the settings. A key that you typed is not saved, and will be asked for again. Saving rewrites the file, without its comments.";
        sheets.open(new QuestionSheet(
                "Save site",
                question,
                new TextField(console.connection().site().get().name()),
                "Save",
                name -> {
                    Path file = store.fileFor(name);
                    if (Files.exists(file) && !store.isOpen(file)) {
                        throw new ConfigException("another site is saved as " + file + "; choose another name");
                    }
                    store.save(name);
                    sheets.close();
                    console.notices().show("Saved as " + file);
                },
                sheets::close));
    }
}

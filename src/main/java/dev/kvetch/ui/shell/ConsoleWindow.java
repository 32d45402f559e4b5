package dev.kvetch.ui.shell;

import static java.util.Objects.requireNonNull;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Home;
import dev.kvetch.config.site.Preferences;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.ui.screen.connect.Welcome;
import dev.kvetch.ui.screen.training.TrainingBar;
import dev.kvetch.ui.screen.training.TrainingViewModel;
import dev.kvetch.ui.state.Background;
import dev.kvetch.ui.state.Connection;
import dev.kvetch.ui.state.ConsoleState;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.state.SiteStore;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.theme.Token;
import dev.kvetch.ui.widget.ChartEvent;
import dev.kvetch.ui.widget.Ui;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.application.ConditionalFeature;
import javafx.application.Platform;
import javafx.beans.binding.Bindings;
import javafx.geometry.Insets;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.image.Image;
import javafx.scene.input.KeyCombination;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.TransferMode;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import javafx.stage.PopupWindow;
import javafx.stage.Stage;
import javafx.stage.Window;

/** The window. It gives each snapshot to the one screen in view, and to none while it is minimised. */
public final class ConsoleWindow implements AutoCloseable {
    private static final double WALL_SCALE = 1.5;

    private final Stage stage;

    private final ConsoleState console;

    private final BorderPane frame = new BorderPane();
    private final Sheets sheets = new Sheets(frame);
    private final SiteStore store;
    private final SiteActions sites;
    private final FileActions files;
    private final ReplayBar replayBar;
    private final Sidebar sidebar;
    private final TrainingViewModel training;
    private final TrainingBar trainingBar;
    private final Placement placement;
    private final TopBar topBar;
    private final MessageStrip messages;
    private final StackPane page = Ui.growing(new StackPane());
    private final VBox watching;
    private final Node waiting = Ui.emptyState("Starting…", "");
    private final Node fillingIn = Ui.emptyState(
            "Reading the last hour from Prometheus…", "For a large fleet this takes up to half a minute.");
    private final Screens screens;

    private boolean closed;

    private final javafx.beans.InvalidationListener backdrops = unused -> fillPopUps();

    public ConsoleWindow(Stage stage, FeedFactory feeds, Home home, boolean keepsHistory) {
        this.stage = stage;

        List<String> mistakes = new ArrayList<>();
        List<Theme> themes = Theme.all(home, mistakes::add);
        Preferences preferences = preferences(home, mistakes);
        console = ConsoleState.of(
                feeds,
                home,
                keepsHistory,
                Background.ofJavaFx(),
                (name, folder) -> Ui.chooseFileToSave(stage, name, folder));
        console.display()
                .theme
                .set(Stream.of(preferences.theme(), Preferences.DEFAULT.theme())
                        .flatMap(
                                id -> themes.stream().filter(theme -> theme.id().equals(id)))
                        .findFirst()
                        .orElseThrow());
        console.display().utc.set(preferences.utc());
        store = new SiteStore(console, home, preferences);
        files = new FileActions(console, sheets, frame);
        training = new TrainingViewModel(console, home);
        trainingBar = new TrainingBar(training, console.connection()::disconnect);
        sites = new SiteActions(console, store, sheets, files, training);
        screens = new Screens(console, home, training, themes, sites::editTargets);
        replayBar = new ReplayBar(console);
        Shortcuts shortcuts = new Shortcuts(console, sheets, sites, files, this::pause);
        sidebar = new Sidebar(console, shortcuts::list, shortcuts::find);
        placement = new Placement(stage, store);
        topBar = new TopBar(console, sites, files, () -> sheets.open(TimeRangeSheet.of(console, sheets::close)));
        page.setMinSize(0, 0);
        page.setPrefSize(0, 0);
        messages = new MessageStrip(console.messages());
        Announcer announcer = new Announcer(console, stage);
        StackPane top = new StackPane(topBar, announcer.node());
        watching = new VBox(Ui.GAP + 2, top, messages, page, replayBar, trainingBar);
        watching.setPadding(new Insets(10, 12, 12, 12));
        watching.setMinWidth(0);
        frame.setStyle("-fx-opacity: 1;");
        Zoom zoom = new Zoom(new StackPane(frame, NoticeBar.of(console.notices().text), sheets.node()));
        zoom.wanted.bind(Bindings.createDoubleBinding(
                () -> Math.max(
                        console.display().theme.get().scale(),
                        console.display().wall.get() ? WALL_SCALE : 0),
                console.display().theme,
                console.display().wall));
        Scene scene = new Scene(zoom, placement.width(), placement.height());
        console.display().theme.subscribe(theme -> theme.applyTo(scene, zoom.factor.get()));
        zoom.factor.addListener(
                (unused, before, now) -> console.display().theme.get().applyTo(scene, now.doubleValue()));
        shortcuts.install(scene);
        scene.addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            if (!sheets.isOpen()) {
                trainingBar.key(event);
            }
        });
        DoubleClickGuard.install(scene);
        acceptDrops(scene);
        scene.addEventHandler(ChartEvent.ANY, files::handle);
        stage.setScene(scene);
        stage.getIcons()
                .add(new Image(requireNonNull(ConsoleWindow.class.getResource("kvetch.png"))
                        .toExternalForm()));
        console.notices().show(String.join("\n", mistakes));
        console.selection().onRepaint(this::refresh);
        console.connection().listen(announcer);
        followWall();
        console.notices().onQuestion(sheets::confirm);
        Stream.of(
                        console.navigation().page,
                        console.display().wall,
                        console.display().theme,
                        console.display().utc,
                        console.connection().opening,
                        console.selection().paused,
                        console.connection().site(),
                        console.connection().mode(),
                        stage.iconifiedProperty())
                .forEach(state -> state.addListener((unused, before, now) -> refresh()));
        Window.getWindows().addListener(backdrops);
        watchStaleness();
    }

    /**
     * Staleness has a timer of its own, so that a dead collector cannot leave a fresh-looking screen. It is no animation,
     * since one of those keeps JavaFX waking sixty times a second.
     */
    private void watchStaleness() {
        console.background().after(1000, () -> {
            if (!closed) {
                watchStaleness();
                showStaleness();
            }
        });
    }

    public ConsoleState console() {
        return console;
    }

    public void open(Start start) {
        if (start instanceof Start.Simulate demo) {
            console.opener().startDemo(demo.scenario(), demo.seed());
        } else if (start instanceof Start.Tour) {
            training.startTour();
        } else if (start instanceof Start.Train train) {
            if (train.drill().isEmpty()) {
                training.start();
            } else {
                training.startDrill(train.drill());
            }
        }
        refresh();
        placement.show();

        if (start instanceof Start.Watch watch) {
            sites.watch(watch.site(), watch.file());
        } else if (start instanceof Start.Attach attach) {
            console.opener().attach(attach.service());
        } else if (start instanceof Start.Play play) {
            console.opener().play(play.recording(), play.overrides());
        } else if (start instanceof Start.Resume resume) {
            store.lastSite().ifPresent(file -> sites.open(file, resume.overrides()));
        }
    }

    @Override
    public void close() {
        closed = true;
        placement.remember();
        Window.getWindows().removeListener(backdrops);
        console.connection().close();
    }

    private static Preferences preferences(Home home, List<String> mistakes) {
        try {
            return Preferences.load(home);
        } catch (ConfigException damaged) {
            mistakes.add(damaged.getMessage());
            return Preferences.DEFAULT;
        }
    }

    private void refresh() {
        boolean idle = console.connection().is(Connection.Mode.IDLE);
        String site = console.connection().site().get().name();
        stage.setTitle(title(site));
        if (idle) {
            frame.setLeft(null);
            if (console.connection().opening.get()) {
                frame.setCenter(Ui.emptyState("Reading…", "Every scrape is being diagnosed, as it was live."));
            } else if (!(frame.getCenter() instanceof Welcome)) {
                frame.setCenter(sites.welcome());
            }
            return;
        }
        frame.setLeft(console.display().wall.get() || training.fillsWindow() ? null : sidebar);
        Ui.present(topBar, !training.fillsWindow());
        frame.setCenter(watching);
        if (stage.isIconified()) {
            return;
        }
        sidebar.refresh();
        showStaleness();
        Optional<Screen> screen = console.selection()
                .shown()
                .map(snapshot -> console.display().wall.get()
                        ? screens.wall()
                        : screens.of(console.navigation().page.get()));
        Node content = screen.map(Screen::node)
                .orElseGet(() ->
                        console.connection().targets().stream().anyMatch(Target::isPrometheus) ? fillingIn : waiting);
        boolean opening = !page.getChildren().contains(content);
        if (opening) {
            page.getChildren().setAll(content);
            // What lies in a scroll pane joins the scene only now, and could not take the focus before.
            content.applyCss();
        }
        // What acts on servers needs them as they are now.
        (console.navigation().page.get().actsNow()
                        ? console.connection().newest().or(console.selection()::shown)
                        : console.selection().shown())
                .ifPresent(snapshot -> screen.ifPresent(visible -> visible.show(snapshot)));
        screen.filter(shown -> opening).ifPresent(Screen::opened);
        trainingBar.refresh();
    }

    /** Without a compositor, as over VNC, whatever is transparent in a pop-up would show white. */
    private void fillPopUps() {
        if (!Platform.isSupported(ConditionalFeature.TRANSPARENT_WINDOW)) {
            Window.getWindows().stream()
                    .filter(PopupWindow.class::isInstance)
                    .forEach(popUp -> popUp.getScene()
                            .setFill(console.display().theme.get().get(Token.BACKGROUND)));
        }
    }

    private String title(String site) {
        if (console.connection().training()) {
            return "Kvetch – training";
        }
        if (console.connection().is(Connection.Mode.SIMULATED)) {
            return "Kvetch – simulated fleet";
        }
        return site.isEmpty() ? "Kvetch" : "Kvetch – " + site;
    }

    private void showStaleness() {
        topBar.refresh();
        messages.refresh(console.display().wall.get());
        page.setOpacity(
                console.connection().staleFor().isPresent()
                                && !console.selection().paused.get()
                                && !console.selection().inThePast()
                        ? 0.35
                        : 1);
    }

    private void pause() {
        if (console.connection().recording().get().isPresent()) {
            replayBar.toggle();
        } else if (console.connection().simulator().isPresent()
                && !console.selection().inThePast()) {
            trainingBar.togglePause();
        } else {
            topBar.pauseOrGoLive();
        }
    }

    /** Nobody stands at a wall to resume a paused screen, so it begins live. */
    private void followWall() {
        stage.setFullScreenExitHint("");
        stage.setFullScreenExitKeyCombination(KeyCombination.NO_MATCH);
        console.display().wall.addListener((unused, before, wall) -> {
            stage.setFullScreen(wall);
            if (wall && console.connection().recording().get().isEmpty()) {
                console.selection().goLive();
            }
            if (wall) {
                console.navigation().showOverview(Scope.FLEET);
                console.notices().show("");
            } else {
                console.navigation().back();
            }
        });
    }

    private void acceptDrops(Scene scene) {
        scene.setOnDragOver(event -> {
            if (event.getDragboard().hasFiles() && !sheets.isOpen()) {
                event.acceptTransferModes(TransferMode.COPY);
            }
        });
        scene.setOnDragDropped(event -> {
            event.getDragboard().getFiles().stream().findFirst().ifPresent(file -> sites.dropped(file.toPath()));
            event.setDropCompleted(true);
        });
    }
}

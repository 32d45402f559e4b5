package dev.kvetch.ui.shell;

import static java.util.Objects.requireNonNull;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Home;
import dev.kvetch.config.site.Preferences;
import dev.kvetch.config.site.Target;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.ui.screen.capacity.CapacityScreen;
import dev.kvetch.ui.screen.connect.Welcome;
import dev.kvetch.ui.screen.fleet.FleetScreen;
import dev.kvetch.ui.screen.gpus.GpusScreen;
import dev.kvetch.ui.screen.incidents.IncidentsScreen;
import dev.kvetch.ui.screen.metrics.MetricsScreen;
import dev.kvetch.ui.screen.overview.OverviewScreen;
import dev.kvetch.ui.screen.probe.ProbeScreen;
import dev.kvetch.ui.screen.settings.SettingsScreen;
import dev.kvetch.ui.screen.training.Course;
import dev.kvetch.ui.screen.training.TrainingBar;
import dev.kvetch.ui.screen.training.TrainingScreen;
import dev.kvetch.ui.state.Page;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.state.Session;
import dev.kvetch.ui.state.SiteStore;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.theme.Token;
import dev.kvetch.ui.widget.ChartEvent;
import dev.kvetch.ui.widget.Ui;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import javafx.animation.Animation;
import javafx.animation.KeyFrame;
import javafx.animation.Timeline;
import javafx.application.ConditionalFeature;
import javafx.application.Platform;
import javafx.beans.binding.Bindings;
import javafx.geometry.Insets;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.image.Image;
import javafx.scene.input.KeyCombination;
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
    private final Session session;
    private final List<Theme> themes;
    private final BorderPane frame = new BorderPane();
    private final Sheets sheets = new Sheets(frame);
    private final SiteStore store;
    private final SiteActions sites;
    private final FileActions files;
    private final ReplayBar replayBar;
    private final Sidebar sidebar;
    private final Course course;
    private final TrainingBar trainingBar;
    private final Placement placement;
    private final TopBar topBar;
    private final StackPane page = Ui.growing(new StackPane());
    private final VBox watching;
    private final Node waiting = Ui.emptyState("Starting…", "");
    private final Node fillingIn = Ui.emptyState(
            "Reading the last hour from Prometheus…", "For a large fleet this takes up to half a minute.");
    private final Map<Page, Screen> screens = new EnumMap<>(Page.class);

    /** Staleness has a timer of its own, so that a dead collector cannot leave a fresh-looking screen. */
    private final Timeline watchdog =
            new Timeline(new KeyFrame(javafx.util.Duration.seconds(1), event -> showStaleness()));

    private final javafx.beans.InvalidationListener backdrops = unused -> fillPopUps();

    public ConsoleWindow(Stage stage, FeedFactory backend, Home home, boolean keepsHistory) {
        this.stage = stage;
        List<String> mistakes = new ArrayList<>();
        themes = Theme.all(home, mistakes::add);
        Preferences preferences = preferences(home, mistakes);
        session = new Session(
                backend,
                home,
                Stream.of(preferences.theme(), Preferences.DEFAULT.theme())
                        .flatMap(
                                id -> themes.stream().filter(theme -> theme.id().equals(id)))
                        .findFirst()
                        .orElseThrow(),
                keepsHistory);
        session.utc.set(preferences.utc());
        store = new SiteStore(session, home, preferences);
        files = new FileActions(session, sheets, frame);
        course = new Course(session, home);
        trainingBar = new TrainingBar(course, session::disconnect);
        sites = new SiteActions(session, store, sheets, files, course);
        replayBar = new ReplayBar(session);
        Shortcuts shortcuts = new Shortcuts(session, sheets, sites, files, this::pause);
        sidebar = new Sidebar(session, shortcuts::list);
        placement = new Placement(stage, store);
        topBar = new TopBar(session, sites, files);
        page.setMinSize(0, 0);
        page.setPrefSize(0, 0);
        watching = new VBox(Ui.GAP + 2, topBar, page, replayBar, trainingBar);
        watching.setPadding(new Insets(10, 12, 12, 12));
        watching.setMinWidth(0);
        frame.setStyle("-fx-opacity: 1;");
        Zoom zoom = new Zoom(new StackPane(frame, NoticeBar.of(session.notice), sheets.node()));
        zoom.wanted.bind(Bindings.createDoubleBinding(
                () -> Math.max(session.theme.get().scale(), session.wall.get() ? WALL_SCALE : 0),
                session.theme,
                session.wall));
        Scene scene = new Scene(zoom, placement.width(), placement.height());
        session.theme.subscribe(theme -> theme.applyTo(scene, zoom.factor.get()));
        zoom.factor.addListener((unused, before, now) -> session.theme.get().applyTo(scene, now.doubleValue()));
        shortcuts.install(scene);
        acceptDrops(scene);
        scene.addEventHandler(ChartEvent.ANY, files::handle);
        stage.setScene(scene);
        stage.getIcons()
                .add(new Image(requireNonNull(ConsoleWindow.class.getResource("kvetch.png"))
                        .toExternalForm()));
        session.notice.set(String.join("\n", mistakes));
        session.onRepaint(this::refresh);
        session.onNews(new Announcer(session, stage)::announce);
        followWall();
        session.onQuestion(sheets::confirm);
        Stream.of(
                        session.page,
                        session.wall,
                        session.opening,
                        session.paused,
                        session.site(),
                        session.mode(),
                        stage.iconifiedProperty())
                .forEach(state -> state.addListener((unused, before, now) -> refresh()));
        Window.getWindows().addListener(backdrops);
        watchdog.setCycleCount(Animation.INDEFINITE);
    }

    public Session session() {
        return session;
    }

    public void open(Start start) {
        if (start instanceof Start.Simulate demo) {
            session.opener.startDemo(demo.scenario(), demo.seed());
        } else if (start instanceof Start.Train train) {
            if (train.drill().isEmpty()) {
                course.startSandbox();
            } else {
                course.startDrill(train.drill());
            }
        }
        refresh();
        placement.show();
        watchdog.play();
        if (start instanceof Start.Watch watch) {
            sites.watch(watch.site(), watch.file());
        } else if (start instanceof Start.Play play) {
            session.opener.play(play.recording(), play.overrides());
        } else if (start instanceof Start.Resume resume) {
            store.lastSite().ifPresent(file -> sites.open(file, resume.overrides()));
        }
    }

    @Override
    public void close() {
        watchdog.stop();
        placement.remember();
        Window.getWindows().removeListener(backdrops);
        session.close();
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
        boolean idle = session.mode().get() == Session.Mode.IDLE;
        String site = session.site().get().name();
        stage.setTitle(
                session.training()
                        ? "Kvetch – training"
                        : session.mode().get() == Session.Mode.SIMULATED
                                ? "Kvetch – simulated fleet"
                                : site.isEmpty() ? "Kvetch" : "Kvetch – " + site);
        if (idle) {
            frame.setLeft(null);
            frame.setCenter(
                    session.opening.get()
                            ? Ui.emptyState("Reading…", "Every scrape is being diagnosed, as it was live.")
                            : frame.getCenter() instanceof Welcome shown ? shown : sites.welcome());
            return;
        }
        frame.setLeft(session.wall.get() ? null : sidebar);
        frame.setCenter(watching);
        if (stage.isIconified()) {
            return;
        }
        sidebar.refresh();
        showStaleness();
        Optional<Screen> screen =
                session.shown().map(snapshot -> screens.computeIfAbsent(session.page.get(), this::create));
        Node content = screen.map(Screen::node)
                .orElseGet(() -> session.targets().stream().anyMatch(Target::isPrometheus) ? fillingIn : waiting);
        boolean opening = !page.getChildren().contains(content);
        if (opening) {
            page.getChildren().setAll(content);
            // What lies in a scroll pane joins the scene only now, and could not take the focus before.
            content.applyCss();
        }
        // What acts on servers needs them as they are now.
        (session.page.get().actsNow() ? session.newest().or(session::shown) : session.shown())
                .ifPresent(snapshot -> screen.ifPresent(visible -> visible.show(snapshot)));
        screen.filter(shown -> opening).ifPresent(Screen::opened);
        trainingBar.refresh();
    }

    /** Without a compositor, as over VNC, whatever is transparent in a pop-up would show white. */
    private void fillPopUps() {
        if (!Platform.isSupported(ConditionalFeature.TRANSPARENT_WINDOW)) {
            Window.getWindows().stream()
                    .filter(PopupWindow.class::isInstance)
                    .forEach(popUp ->
                            popUp.getScene().setFill(session.theme.get().get(Token.BACKGROUND)));
        }
    }

    private void showStaleness() {
        topBar.refresh();
        page.setOpacity(session.staleFor().isPresent() && !session.paused.get() && !session.inThePast() ? 0.35 : 1);
    }

    private Screen create(Page wanted) {
        return switch (wanted) {
            case OVERVIEW -> new OverviewScreen(session);
            case METRICS -> new MetricsScreen(session);
            case FLEET -> new FleetScreen(session);
            case GPUS -> new GpusScreen(session);
            case PROBE -> new ProbeScreen(session);
            case CAPACITY -> new CapacityScreen(session);
            case INCIDENTS -> new IncidentsScreen(session);
            case TRAINING -> new TrainingScreen(course);
            case SETTINGS -> new SettingsScreen(session, themes);
        };
    }

    private void pause() {
        if (session.tape.get().isPresent()) {
            replayBar.toggle();
        } else if (session.classroom().isPresent() && !session.inThePast()) {
            trainingBar.togglePause();
        } else {
            topBar.pauseOrGoLive();
        }
    }

    /** Nobody stands at a wall to resume a paused picture, so it begins live. */
    private void followWall() {
        stage.setFullScreenExitHint("");
        stage.setFullScreenExitKeyCombination(KeyCombination.NO_MATCH);
        session.wall.addListener((unused, before, wall) -> {
            stage.setFullScreen(wall);
            if (wall && session.tape.get().isEmpty()) {
                session.paused.set(false);
                session.lookback.end.set(OptionalLong.empty());
            }
            if (wall && !session.page.get().showsOnWall()) {
                session.page.set(Page.OVERVIEW);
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

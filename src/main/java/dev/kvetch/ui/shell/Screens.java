package dev.kvetch.ui.shell;

import dev.kvetch.config.file.Home;
import dev.kvetch.ui.screen.capacity.CapacityScreen;
import dev.kvetch.ui.screen.capacity.PlanViewModel;
import dev.kvetch.ui.screen.capacity.SweepViewModel;
import dev.kvetch.ui.screen.fleet.FleetScreen;
import dev.kvetch.ui.screen.fleet.FleetViewModel;
import dev.kvetch.ui.screen.gpus.GpusScreen;
import dev.kvetch.ui.screen.gpus.GpusViewModel;
import dev.kvetch.ui.screen.incidents.IncidentsScreen;
import dev.kvetch.ui.screen.incidents.IncidentsViewModel;
import dev.kvetch.ui.screen.incidents.SilencesViewModel;
import dev.kvetch.ui.screen.metrics.MetricsScreen;
import dev.kvetch.ui.screen.metrics.SplitViewModel;
import dev.kvetch.ui.screen.overview.OverviewScreen;
import dev.kvetch.ui.screen.overview.OverviewViewModel;
import dev.kvetch.ui.screen.overview.WallScreen;
import dev.kvetch.ui.screen.probe.ProbeScreen;
import dev.kvetch.ui.screen.probe.ProbeViewModel;
import dev.kvetch.ui.screen.review.ReviewScreen;
import dev.kvetch.ui.screen.review.ReviewViewModel;
import dev.kvetch.ui.screen.settings.SettingsScreen;
import dev.kvetch.ui.screen.settings.SettingsViewModel;
import dev.kvetch.ui.screen.training.TrainingScreen;
import dev.kvetch.ui.screen.training.TrainingViewModel;
import dev.kvetch.ui.state.Connection;
import dev.kvetch.ui.state.ConsoleState;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.state.Navigation;
import dev.kvetch.ui.state.Page;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.state.Selection;
import dev.kvetch.ui.theme.Theme;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes each screen when it is first opened, and keeps it. */
final class Screens {
    private final ConsoleState console;
    private final Home home;
    private final TrainingViewModel training;
    private final List<Theme> themes;
    private final Runnable editTargets;
    private final Map<Page, Screen> made = new EnumMap<>(Page.class);
    private @Nullable Screen wall;

    Screens(ConsoleState console, Home home, TrainingViewModel training, List<Theme> themes, Runnable editTargets) {
        this.editTargets = editTargets;
        this.console = console;
        this.home = home;
        this.training = training;
        this.themes = themes;
    }

    Screen of(Page page) {
        return made.computeIfAbsent(page, this::create);
    }

    Screen wall() {
        if (wall == null) {
            wall = new WallScreen(
                    new OverviewViewModel(console.connection(), console.selection(), console.navigation()),
                    console.display());
        }
        return wall;
    }

    private Screen create(Page wanted) {
        Connection connection = console.connection();
        Selection selection = console.selection();
        Navigation navigation = console.navigation();
        DisplaySettings display = console.display();
        return switch (wanted) {
            case OVERVIEW -> new OverviewScreen(new OverviewViewModel(connection, selection, navigation), display);
            case METRICS -> new MetricsScreen(new SplitViewModel(selection, navigation), display);
            case FLEET ->
                new FleetScreen(
                        new FleetViewModel(connection, selection, navigation, console.notices(), console.background()),
                        display);
            case GPUS -> new GpusScreen(new GpusViewModel(console), editTargets);
            case PROBE ->
                new ProbeScreen(
                        new ProbeViewModel(console.probeTargets(), navigation, console.notices(), console.probes()),
                        display);
            case CAPACITY ->
                new CapacityScreen(
                        new PlanViewModel(connection, selection, navigation, console.exports(), console.background()),
                        new SweepViewModel(
                                connection, console.notices(), console.exports(), console.background(), home),
                        console.probeTargets(),
                        display);
            case REVIEW ->
                new ReviewScreen(
                        new ReviewViewModel(connection, navigation, console.exports(), console.background()), display);
            case INCIDENTS ->
                new IncidentsScreen(
                        new IncidentsViewModel(
                                connection, selection, navigation, console.exports(), console.incidentPast()),
                        new SilencesViewModel(connection, selection),
                        display);
            case TRAINING -> new TrainingScreen(training, display);
            case SETTINGS ->
                new SettingsScreen(
                        new SettingsViewModel(connection, console.background()), display, themes, editTargets);
        };
    }
}

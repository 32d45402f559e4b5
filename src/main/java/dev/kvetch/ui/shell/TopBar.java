package dev.kvetch.ui.shell;

import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.ui.state.Connection;
import dev.kvetch.ui.state.ConsoleState;
import dev.kvetch.ui.state.OpenRecording;
import dev.kvetch.ui.widget.Census;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.geometry.Pos;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import org.kordamp.ikonli.feather.Feather;

/** The site, the scope, the mode, the time, and recording and export. */
final class TopBar extends HBox {
    /** Below this width there is no room to say how many replicas report, unless some do not. */
    private static final double ROOMY = 1300;

    private final ConsoleState console;
    private final SiteActions sites;
    private final MenuButton site = Ui.named("site", new MenuButton());
    private final ComboBox<Scope> scope = Ui.named("scope", new ComboBox<>());
    private final Label siteName = Ui.label("", "title");
    private final Label coverage = Ui.label("", "muted");
    private final Region light = Ui.glyph(Health.FINE, 8);
    private final Label mode = Ui.named("mode", Ui.keepWidth(Ui.label("", "mode", "toned")));
    private final Hyperlink zone;
    private final Button trouble;
    private final TimeControls time;
    private final Button pause;
    private final Button record;
    private final Button leaveWall;
    private final Label clock = Ui.keepWidth(Ui.label("", "strong"));
    private final MenuButton export = Ui.named("export", Ui.keepWidth(new MenuButton("Export")));

    TopBar(ConsoleState console, SiteActions sites, FileActions files, Runnable typeRange) {
        super(7);
        this.console = console;
        this.sites = sites;
        setAlignment(Pos.CENTER_LEFT);
        site.setMnemonicParsing(false);
        site.setMaxWidth(240);
        site.setMinWidth(84);
        site.getItems().setAll(sites.menu());
        site.setOnShowing(event -> site.getItems().setAll(sites.menu()));
        // Or it would lay out every replica's name to find its width.
        scope.getProperties().put("comboBoxRowsToMeasureWidth", 30);
        scope.setMinWidth(112);
        scope.setMaxWidth(250);
        scope.setAccessibleText("Scope");
        scope.setConverter(Ui.naming(Scope::label));
        scope.valueProperty()
                .addListener((unused, before, chosen) ->
                        Optional.ofNullable(chosen).ifPresent(console.selection().scope::set));
        time = new TimeControls(console.selection().time, typeRange);
        zone = Ui.named(
                "zone",
                Ui.keepWidth(Ui.styled(
                        Ui.link(
                                "",
                                () -> console.display()
                                        .utc
                                        .set(!console.display().utc.get())),
                        "small")));
        zone.setTooltip(new Tooltip("The zone of every time shown. Click to switch between it and UTC"));
        trouble = Ui.named(
                "trouble",
                Ui.iconButton(
                        Feather.ALERT_TRIANGLE, "Show the warnings that were dismissed", console.messages()::showAll));
        pause = Ui.named("pause", Ui.button("", this::pauseOrGoLive));
        pause.setMinWidth(70);
        record = Ui.named("record", Ui.button("", files::toggleRecording));
        export.getItems().setAll(files.exportMenu());
        export.setOnShowing(event -> export.getItems().setAll(files.exportMenu()));
        mode.setGraphic(light);
        leaveWall = Ui.named(
                "leave-wall",
                Ui.iconButton(
                        Feather.MINIMIZE,
                        "Leave the wall display (Esc)",
                        () -> console.display().wall.set(false)));
        getChildren()
                .addAll(
                        siteName,
                        site,
                        scope,
                        coverage,
                        Ui.spacer(),
                        trouble,
                        mode,
                        clock,
                        zone,
                        time,
                        pause,
                        record,
                        export,
                        leaveWall);
    }

    void pauseOrGoLive() {
        if (console.selection().inThePast()) {
            console.selection().time.end.set(OptionalLong.empty());
        } else {
            console.selection().paused.set(!console.selection().paused.get());
        }
    }

    void refresh() {
        boolean replay = console.connection().is(Connection.Mode.REPLAY);
        site.setText(sites.siteName());
        String live = console.selection().paused.get() ? "Resume" : "Pause";
        pause.setText(console.selection().inThePast() ? "Go live" : live);
        record.setText(console.recorder().file().isPresent() ? "■ Stop" : "Record");
        record.setTooltip(console.recorder()
                .file()
                .map(file -> new Tooltip("Recording to " + file))
                .filter(fresh -> record.getTooltip() == null)
                .orElse(console.recorder().file().isPresent() ? record.getTooltip() : null));
        // In training, the bar at the bottom pauses the simulator itself. A file would tell a drill's verdict.
        boolean wall = console.display().wall.get();
        Ui.present(
                pause,
                !replay
                        && !wall
                        && (!console.connection().training()
                                || console.selection().inThePast()));
        boolean attached = console.connection().is(Connection.Mode.ATTACHED);
        Ui.present(
                record,
                !replay && !attached && !wall && !console.connection().blind.get());
        Ui.present(export, !wall && !console.connection().blind.get());
        Ui.present(scope, console.navigation().page.get().hasCharts() && !wall);
        Ui.present(site, !wall);
        siteName.setText(sites.siteName());
        Ui.present(time, console.navigation().page.get().hasCharts() && !wall);

        Stream.of(siteName, clock, leaveWall).forEach(control -> Ui.present(control, wall));
        String charted = console.navigation().page.get().hasCharts()
                ? Quantities.format(console.selection().time.range.get()) + " to "
                : "";
        clock.setText(console.selection()
                .shown()
                .filter(snapshot -> wall)
                .map(snapshot -> charted + console.display().times().clock(snapshot.time()))
                .orElse(""));
        Ui.present(trouble, console.messages().hidesAny());
        zone.setText(console.display()
                .times()
                .zoneName(console.selection().time.span().to()));
        time.refresh();
        OptionalLong stale = console.connection().staleFor();
        String when = console.selection()
                .shown()
                .map(snapshot -> console.display().times().moment(snapshot.time()))
                .orElse("");
        String state = replay ? "REPLAY " + when : feedState(stale, when);
        boolean simulated = console.connection().is(Connection.Mode.SIMULATED)
                || console.connection()
                        .recording()
                        .get()
                        .filter(OpenRecording::simulated)
                        .isPresent();
        String shown = attached && state.isEmpty() ? "ATTACHED" : modeText(simulated, state);
        mode.setText(shown + (console.recorder().file().isPresent() ? " · REC" : ""));
        Health fresh = state.isEmpty() ? Health.FINE : Health.UNKNOWN;
        Health health = stale.isPresent() ? Health.CRITICAL : fresh;
        Ui.tone(mode, health);
        Ui.tone(light, health);
        console.selection().shown().ifPresent(this::show);
    }

    private void show(Snapshot snapshot) {
        boolean oneModel = snapshot.replicas().stream()
                        .map(ReplicaStatus::model)
                        .distinct()
                        .count()
                < 2;
        Scope chosen = console.selection().scope.get();
        List<Scope> scopes = Stream.concat(
                        snapshot.scopes().stream().filter(one -> !oneModel || one.kind() != Scope.Kind.MODEL),
                        Stream.of(chosen))
                .distinct()
                .toList();
        if (!scope.getItems().equals(scopes)) {
            scope.getItems().setAll(scopes);
        }
        scope.setValue(chosen);
        long gpus = snapshot.gpus().stream()
                .filter(gpu -> gpu.readings().byKpi().values().stream()
                        .anyMatch(reading -> !(reading instanceof Reading.Missing)))
                .count();
        // A discovery target that fails has a row, but is no replica.
        Set<String> finders = console.connection().targets().stream()
                .filter(target -> target.discovery().isPresent())
                .map(Target::name)
                .collect(Collectors.toSet());
        Census census = Census.of(snapshot.replicas().stream()
                .filter(replica -> replica.part().isPresent() || !finders.contains(replica.target()))
                .toList());
        boolean wide = getWidth() >= ROOMY
                || console.display().wall.get()
                || !console.navigation().page.get().hasCharts();
        if (wide) {
            String someOf = gpus < snapshot.gpus().size() ? gpus + " of " : "";
            String cards = snapshot.gpus().isEmpty()
                    ? ""
                    : " · " + someOf + Text.count(snapshot.gpus().size(), "GPU");
            coverage.setText(census.reporting() + cards + " reporting");
        } else {
            coverage.setText(census.shortfall());
        }
    }

    /** Empty while it is live and at normal speed. */
    private String feedState(OptionalLong stale, String when) {
        if (stale.isPresent()) {
            return "STALE for " + stale.getAsLong() + " s";
        }
        if (console.selection().inThePast()) {
            return "PAST " + when;
        }
        if (console.selection().paused.get()) {
            return "PAUSED at " + when;
        }
        return console.connection()
                .simulator()
                .map(simulator -> simulator.pace().rate())
                .filter(rate -> rate != 1)
                .map(rate -> rate == 0 ? "PAUSED" : Unit.COUNT.format(rate) + "× SPEED")
                .orElse("");
    }

    private static String modeText(boolean simulated, String state) {
        if (state.isEmpty()) {
            return simulated ? "SIMULATED" : "LIVE";
        }
        return simulated ? "SIM · " + state : state;
    }
}

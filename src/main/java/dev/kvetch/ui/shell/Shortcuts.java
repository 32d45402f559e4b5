package dev.kvetch.ui.shell;

import dev.kvetch.ui.state.ConsoleState;
import dev.kvetch.ui.state.Page;
import dev.kvetch.ui.state.TimeSelection;
import dev.kvetch.ui.widget.SearchBar;
import dev.kvetch.ui.widget.Ui;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.control.Button;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyCombination;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseButton;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/** The window's keys. One table gives both what they do and the list that the user reads. */
final class Shortcuts {
    private static final String GO = "Go to";
    private static final String TIME = "Time";
    private static final String DO = "Do";
    private static final String FIND = "Find anything";

    /** Keys that single controls take themselves. */
    private static final List<List<String>> ELSEWHERE = List.of(
            List.of("Tab, Enter", "Reach a number, and explain it"),
            List.of(KeyCombination.valueOf("Shortcut+Enter").getDisplayText(), "Send the probe"),
            List.of("Page Down, →", "Next step of a lesson or the tour"),
            List.of("Esc", "Stop a probe, or close what is open"));

    private record Key(String group, KeyCombination keys, String meaning, BooleanSupplier works, Runnable action) {}

    private final List<Key> table = new ArrayList<>();
    private final ConsoleState console;
    private final Sheets sheets;

    Shortcuts(ConsoleState console, Sheets sheets, SiteActions sites, FileActions files, Runnable pause) {
        this.console = console;
        this.sheets = sheets;
        TimeSelection time = console.selection().time;
        IncidentKeys incidents = new IncidentKeys(console);
        BooleanSupplier showing = () -> console.selection().shown().isPresent();
        BooleanSupplier charts =
                () -> showing.getAsBoolean() && console.navigation().page.get().hasCharts();
        for (Page page : Page.values()) {
            page.digit()
                    .ifPresent(digit -> add(
                            GO,
                            "Shortcut+" + digit,
                            page.title(),
                            () -> console.navigation().offers(page),
                            () -> console.navigation().page.set(page)));
        }
        add(GO, "Shortcut+K", FIND, () -> !console.display().wall.get(), this::find);
        add(GO, "Shortcut+J", "Next open incident", () -> incidents.next().isPresent(), incidents::showNext);
        add(GO, "Shortcut+B", "Back", console.navigation()::canGoBack, console.navigation()::back);
        add(TIME, "Shortcut+P", "Pause, play, or go live", showing, pause);
        add(TIME, "Alt+Left", "Earlier", charts, () -> time.pan(-0.5));
        add(TIME, "Alt+Right", "Later", charts, () -> time.pan(0.5));
        add(TIME, "Alt+Up", "Zoom in", charts, () -> time.zoom(0.5, time.span().to()));
        add(TIME, "Alt+Down", "Zoom out", charts, () -> time.zoom(2, time.span().to()));
        add(
                TIME,
                "Shortcut+G",
                "Type a time range",
                charts,
                () -> sheets.open(TimeRangeSheet.of(console, sheets::close)));
        add(
                TIME,
                "Shortcut+N",
                "Add a note",
                showing,
                () -> files.annotate(time.span().to()));
        add(
                DO,
                "Shortcut+Shift+A",
                "Acknowledge the incident",
                () -> incidents.toAcknowledge().isPresent(),
                incidents::acknowledge);
        add(
                DO,
                "Shortcut+F",
                "Search a long list",
                () -> searchField().isPresent(),
                () -> searchField().ifPresent(Node::requestFocus));
        add(DO, "Shortcut+T", "Edit the targets", () -> true, sites::editTargets);
        add(DO, "Shortcut+O", "Open a recording", () -> true, files::openRecording);
        add(
                DO,
                "F11",
                "Wall display, on or off",
                () -> true,
                () -> console.display().wall.set(!console.display().wall.get()));
        add(DO, "F1", "This list", () -> true, this::list);
    }

    void install(Scene scene) {
        scene.addEventFilter(MouseEvent.MOUSE_CLICKED, event -> {
            if (event.getButton() == MouseButton.BACK && !sheets.isOpen()) {
                event.consume();
                console.navigation().back();
            }
        });
        scene.addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            if (sheets.isOpen() && sheets.node().lookup("#keys") == null) {
                return;
            }
            if (event.getCode() == KeyCode.ESCAPE && !sheets.isOpen()) {
                console.display().wall.set(false);
                console.notices().show("");
            }
            table.stream()
                    .filter(key -> key.keys().match(event) && key.works().getAsBoolean())
                    .findFirst()
                    .ifPresent(key -> {
                        event.consume();
                        sheets.close();
                        key.action().run();
                    });
        });
    }

    void find() {
        Stream<PaletteEntries.Entry> actions = table.stream()
                .filter(key -> key.works().getAsBoolean() && !key.meaning().equals(FIND))
                .map(key -> new PaletteEntries.Entry(key.meaning(), key.keys().getDisplayText(), key.action()));
        sheets.open(new Palette(
                Stream.concat(
                                actions,
                                console.selection().shown().stream()
                                        .flatMap(snapshot -> PaletteEntries.of(console, snapshot)))
                        .toList(),
                sheets::close));
    }

    void list() {
        HBox columns = new HBox(32);
        for (String group : List.of(GO, TIME, DO)) {
            GridPane rows = new GridPane(12, 7);
            Stream.concat(
                            table.stream()
                                    .filter(key -> key.group().equals(group))
                                    .map(key -> List.of(key.keys().getDisplayText(), key.meaning())),
                            ELSEWHERE.stream().filter(row -> group.equals(DO)))
                    .forEach(row -> rows.addRow(
                            rows.getRowCount(),
                            Ui.keepWidth(Ui.label(row.get(0), "key")),
                            Ui.keepWidth(Ui.label(row.get(1)))));
            columns.getChildren().add(new VBox(8, Ui.heading(group), rows));
        }
        Button close = Ui.button("Close", sheets::close);
        VBox sheet = Ui.named(
                "keys",
                new VBox(
                        14,
                        Ui.label("Keys", "title"),
                        columns,
                        Ui.row(
                                8,
                                Ui.label("On a chart, drag to zoom in, and drag with Shift to pan.", "muted"),
                                Ui.spacer(),
                                close)));
        sheet.setMaxSize(Region.USE_PREF_SIZE, Region.USE_PREF_SIZE);
        sheets.open(sheet);
        close.requestFocus();
    }

    private Optional<Node> searchField() {
        return Optional.ofNullable(sheets.node().getScene().lookup("." + SearchBar.FIELD))
                .filter(field -> field.getParent().isVisible());
    }

    private void add(String group, String keys, String meaning, BooleanSupplier works, Runnable action) {
        table.add(new Key(group, KeyCombination.valueOf(keys), meaning, works, action));
    }
}

package dev.kvetch.ui.shell;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.ui.state.ConsoleState;
import dev.kvetch.ui.state.Page;
import dev.kvetch.ui.widget.Ui;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.AccessibleRole;
import javafx.scene.control.Label;
import javafx.scene.control.ToggleButton;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** The list of screens, with the count of incidents that need attention. */
final class Sidebar extends VBox {
    private final ConsoleState console;
    private final OpenIncidentCard incident;
    private final Map<Page, ToggleButton> buttons = new EnumMap<>(Page.class);
    private final Label badge = Ui.named("incident-count", Ui.label("", "badge"));

    Sidebar(ConsoleState console, Runnable listKeys, Runnable find) {
        this.console = console;
        incident = new OpenIncidentCard(console);
        VBox.setMargin(incident, new Insets(6, 0, 0, 0));
        getStyleClass().add("sidebar");
        setMinWidth(136);
        setPrefWidth(136);
        getChildren().add(Ui.label("Kvetch", "brand"));
        badge.setMouseTransparent(true);
        StackPane.setAlignment(badge, Pos.CENTER_RIGHT);
        StackPane.setMargin(badge, new Insets(0, 4, 0, 0));
        for (Page page : Page.values()) {
            ToggleButton button = Ui.named(
                    "nav-" + page.name().toLowerCase(Locale.ROOT),
                    Ui.styled(new ToggleButton(page.title(), new FontIcon(icon(page))), "nav"));
            button.setMaxWidth(Double.MAX_VALUE);
            page.digit().ifPresent(digit -> button.setTooltip(new Tooltip("Ctrl+" + digit)));
            button.setOnAction(event -> {
                button.setSelected(true);
                console.navigation().page.set(page);
            });
            buttons.put(page, button);
            if (page == Page.SETTINGS) {
                getChildren()
                        .addAll(
                                incident,
                                Ui.spacer(),
                                action("Find", Feather.SEARCH, "Ctrl+K", find),
                                action(
                                        "Wall display",
                                        Feather.MAXIMIZE,
                                        "F11",
                                        () -> console.display().wall.set(true)),
                                action("Keys", Feather.COMMAND, "F1", listKeys));
            }
            getChildren().add(page == Page.INCIDENTS ? new StackPane(button, badge) : button);
        }
    }

    void refresh() {
        incident.refresh();
        buttons.forEach((page, button) -> {
            button.setSelected(page == console.navigation().page.get());
            button.setDisable(!console.navigation().offers(page));
        });
        List<Incident> pressing = console.connection().newest().stream()
                .flatMap(snapshot -> snapshot.openIncidents().stream())
                .filter(console.connection().alerts()::needsAttention)
                .toList();
        badge.setVisible(!pressing.isEmpty());
        badge.setText(String.valueOf(pressing.size()));
        pressing.stream().findFirst().ifPresent(worst -> Ui.tone(badge, Health.of(worst.currentSeverity())));
    }

    private static ToggleButton action(String name, Feather icon, String key, Runnable action) {
        ToggleButton button =
                Ui.named("nav-" + Ui.id(name), Ui.styled(new ToggleButton(name, new FontIcon(icon)), "nav"));
        button.setMaxWidth(Double.MAX_VALUE);
        button.setAccessibleRole(AccessibleRole.BUTTON);
        button.setTooltip(new Tooltip(key));
        button.setOnAction(event -> {
            button.setSelected(false);
            action.run();
        });
        return button;
    }

    private static Feather icon(Page page) {
        return switch (page) {
            case OVERVIEW -> Feather.ACTIVITY;
            case METRICS -> Feather.BAR_CHART_2;
            case FLEET -> Feather.SERVER;
            case GPUS -> Feather.CPU;
            case PROBE -> Feather.CROSSHAIR;
            case CAPACITY -> Feather.TRENDING_UP;
            case REVIEW -> Feather.CLIPBOARD;
            case INCIDENTS -> Feather.BELL;
            case TRAINING -> Feather.BOOK_OPEN;
            case SETTINGS -> Feather.SLIDERS;
        };
    }
}

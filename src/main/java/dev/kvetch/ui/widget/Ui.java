package dev.kvetch.ui.widget;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Stat;
import java.io.File;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.animation.PauseTransition;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.collections.FXCollections;
import javafx.css.PseudoClass;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.MenuItem;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TextArea;
import javafx.scene.control.TextField;
import javafx.scene.control.Tooltip;
import javafx.scene.input.Clipboard;
import javafx.scene.input.DataFormat;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.ColumnConstraints;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import javafx.scene.text.TextAlignment;
import javafx.stage.FileChooser;
import javafx.stage.Window;
import javafx.util.StringConverter;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** Makes the small controls, all in the same way. Underscores in their text are never mnemonics. */
public final class Ui {
    /** The space between cards. */
    public static final double GAP = 8;

    public static final double FORM_WIDTH = 316;

    private static final double LARGE_WIDTH = 1300;
    private static final double LARGE_HEIGHT = 700;

    private static final Pattern WITHIN_FIGURE = Pattern.compile(
            "(?<=\\d[kMG]?) (?=(?:[µm]?s|min|h|/s|tok|[MG]i?B|k?W|[MG]Hz|°C)(?![\\p{L}\\d]))|(?<=[≈≥≤<>]) (?=[\\d$])");

    private Ui() {}

    public static <T extends Node> T styled(T node, String... classes) {
        node.getStyleClass().addAll(classes);
        return node;
    }

    public static <T extends Node> T named(String id, T node) {
        node.setId(id);
        return node;
    }

    public static Label label(String text, String... classes) {
        return styled(new Label(text), classes);
    }

    /** Wraps, but never between a number and its unit. */
    public static Label paragraph(String text, String... classes) {
        Label label = label(text, classes);
        label.setWrapText(true);
        label.setMinHeight(Region.USE_PREF_SIZE);
        label.textProperty().subscribe(now -> {
            if (now != null && !label.textProperty().isBound()) {
                label.setText(WITHIN_FIGURE.matcher(now).replaceAll("\u00a0"));
            }
        });
        return label;
    }

    public static Label heading(String text) {
        return label(text.toUpperCase(Locale.ROOT), "heading");
    }

    public static Button button(String text, Runnable action, String... classes) {
        Button button = styled(new Button(text), classes);
        button.setMnemonicParsing(false);
        button.setOnAction(event -> action.run());
        return keepWidth(button);
    }

    public static Button iconButton(Feather icon, String meaning, Runnable action) {
        Button button = button("", action, "icon");
        button.setGraphic(new FontIcon(icon));
        button.setTooltip(new Tooltip(meaning));
        button.setAccessibleText(meaning);
        return button;
    }

    public static Hyperlink link(String text, Runnable action) {
        Hyperlink link = new Hyperlink(text);
        link.setMnemonicParsing(false);
        link.setOnAction(event -> action.run());
        return link;
    }

    public static MenuItem item(String text, Runnable action) {
        MenuItem item = new MenuItem(text);
        item.setMnemonicParsing(false);
        item.setOnAction(event -> action.run());
        return item;
    }

    /** Never squeezed to an ellipsis. */
    public static <T extends Region> T keepWidth(T region) {
        region.setMinWidth(Region.USE_PREF_SIZE);
        return region;
    }

    public static <T extends Node> T growing(T node) {
        HBox.setHgrow(node, Priority.ALWAYS);
        VBox.setVgrow(node, Priority.ALWAYS);
        return node;
    }

    /** Its type is larger in a large window, where a page of words would be lost. The result tells when that is so. */
    public static ReadOnlyBooleanProperty enlarging(Region page) {
        BooleanProperty large = new SimpleBooleanProperty();
        page.layoutBoundsProperty().subscribe(size -> {
            large.set(size.getWidth() >= LARGE_WIDTH && size.getHeight() >= LARGE_HEIGHT);
            page.pseudoClassStateChanged(PseudoClass.getPseudoClass("large"), large.get());
        });
        styled(page, "enlarging");
        return large;
    }

    public static Region spacer() {
        return growing(new Region());
    }

    public static HBox row(double spacing, Node... children) {
        HBox row = new HBox(spacing, children);
        row.setAlignment(Pos.CENTER_LEFT);
        return row;
    }

    /** Equal columns that fill the width, whatever is in them. */
    public static GridPane columns(int count, List<? extends Region> cells) {
        GridPane grid = new GridPane(GAP, GAP);
        for (int column = 0; column < count; column++) {
            ColumnConstraints equal = new ColumnConstraints();
            equal.setPercentWidth(100.0 / count);
            grid.getColumnConstraints().add(equal);
        }
        for (int i = 0; i < cells.size(); i++) {
            cells.get(i).setMinWidth(0);
            cells.get(i).setPrefWidth(0);
            cells.get(i).setMaxWidth(Double.MAX_VALUE);
            GridPane.setVgrow(cells.get(i), Priority.ALWAYS);
            grid.add(cells.get(i), i % count, i / count);
        }
        return grid;
    }

    /** Tab leaves it, as it does every other field. */
    public static TextArea textArea() {
        TextArea area = new TextArea();
        keepSharp(area);
        area.addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            if (event.getCode() == KeyCode.TAB && !event.isControlDown()) {
                event.consume();
                area.fireEvent(new KeyEvent(
                        KeyEvent.KEY_PRESSED, "", "", KeyCode.TAB, event.isShiftDown(), true, false, false));
            }
        });
        return area;
    }

    public static VBox field(String name, Region control) {
        Label label = label(name, "muted", "small");
        label.setLabelFor(control);
        control.setMaxWidth(Double.MAX_VALUE);
        return new VBox(4, label, control);
    }

    public static ScrollPane scrolling(Node content) {
        ScrollPane pane = new ScrollPane(content);
        pane.setFitToWidth(true);
        keepSharp(pane);
        pane.setHbarPolicy(ScrollPane.ScrollBarPolicy.NEVER);
        return pane;
    }

    /** A viewport keeps its content as a bitmap, which blurs when the window is zoomed. */
    private static void keepSharp(javafx.scene.control.Control scroller) {
        scroller.widthProperty()
                .addListener((unused, before, now) -> javafx.application.Platform.runLater(
                        () -> scroller.lookupAll(".viewport").forEach(viewport -> viewport.setCache(false))));
    }

    /** Says that there is nothing to show, and what to do next. */
    public static VBox emptyState(String title, String advice, Node... actions) {
        Label text = paragraph(advice, "muted");
        text.setMaxWidth(520);
        text.setAlignment(Pos.CENTER);
        text.setTextAlignment(TextAlignment.CENTER);
        VBox box = new VBox(10, label(title, "title"), text);
        box.getChildren().addAll(actions);
        box.setAlignment(Pos.CENTER);
        return box;
    }

    /** A card that explains one thing, with whatever leads to it underneath. */
    public static VBox topic(String title, String text, Node... more) {
        VBox card = styled(new VBox(10, paragraph(title, "title"), paragraph(text, "muted")), "card", "roomy");
        card.getChildren().addAll(more);
        return card;
    }

    public static Region glyph(Health health, double size) {
        Region glyph = styled(new Region(), "glyph");
        glyph.setMinSize(size, size);
        glyph.setPrefSize(size, size);
        glyph.setMaxSize(size, size);
        return tone(glyph, health);
    }

    /** A state in words, with its shape and its colour. */
    public static Label toned(String text, Health health) {
        Label label = tone(label(text, "toned"), health);
        label.setGraphic(glyph(health, 9));
        label.setGraphicTextGap(7);
        return label;
    }

    /** Sets the pseudo-class by which the style sheet colours a state. */
    public static <T extends Node> T tone(T node, Health health) {
        for (Health one : Health.values()) {
            node.pseudoClassStateChanged(
                    PseudoClass.getPseudoClass(one.name().toLowerCase(Locale.ROOT)), one == health);
        }
        return node;
    }

    public static void present(Node node, boolean present) {
        node.setVisible(present);
        node.setManaged(present);
    }

    /** By a click, or by Enter or Space once Tab has reached it. */
    public static <T extends Node> T clickable(T node, Runnable action) {
        node.setFocusTraversable(true);
        node.setOnMouseClicked(event -> action.run());
        node.setOnKeyPressed(event -> {
            if (event.getCode() == KeyCode.ENTER || event.getCode() == KeyCode.SPACE) {
                action.run();
                event.consume();
            }
        });
        return styled(node, "clickable");
    }

    public static void copy(String text) {
        Clipboard.getSystemClipboard().setContent(Map.of(DataFormat.PLAIN_TEXT, text));
    }

    public static Button copyButton(Supplier<String> text) {
        return copyButton("Copy", text);
    }

    public static Button copyButton(String verb, Supplier<String> text) {
        Button button = button(verb, () -> {});
        PauseTransition revert = new PauseTransition(javafx.util.Duration.seconds(1.5));
        revert.setOnFinished(event -> button.setText(verb));
        button.setOnAction(event -> {
            copy(text.get());
            button.setText("Copied");
            revert.playFromStart();
        });
        return button;
    }

    /** Parses a field, and names it when it is wrong. */
    public static <T> T read(String name, TextField field, Function<String, T> parser) {
        try {
            return parser.apply(field.getText());
        } catch (ConfigException wrong) {
            field.requestFocus();
            throw new ConfigException(name + ": " + wrong.getMessage(), wrong);
        }
    }

    public static int wholeNumber(String name, TextField field, int most) {
        return read(name, field, text -> Quantities.whole(text, 1, most));
    }

    /** A card of fixed width at a screen's side, which scrolls when the window is low. */
    public static Region formCard(Region form) {
        form.setPadding(new Insets(10, 12, 10, 12));
        StackPane card = styled(new StackPane(scrolling(form)), "card");
        card.setStyle("-fx-padding: 4;");
        card.setMinWidth(FORM_WIDTH);
        card.setPrefWidth(FORM_WIDTH);
        return card;
    }

    /** For a list to choose from, where nothing is typed. */
    public static <T> StringConverter<T> naming(Function<T, String> name) {
        return new StringConverter<>() {
            @Override
            public String toString(@Nullable T option) {
                return option == null ? "" : name.apply(option);
            }

            @Override
            public T fromString(String text) {
                throw new UnsupportedOperationException("the list is not editable");
            }
        };
    }

    /** The figure, or the reason why there is none. */
    public static String figure(Readings readings, Kpi kpi, Stat stat) {
        return readings.get(kpi) instanceof Reading.Missing missing
                ? missing.reason().words()
                : readings.format(kpi, readings.best(kpi, stat));
    }

    public static <T> ComboBox<T> choice(List<T> options, Function<T, String> name) {
        ComboBox<T> box = new ComboBox<>(FXCollections.observableArrayList(options));
        box.setConverter(naming(name));
        return box;
    }

    /** A name as part of a node's id, by which lessons point at it. */
    public static String id(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    }

    /** @param patterns such as {@code *.yaml} */
    public static Optional<Path> chooseFile(Node from, String title, String... patterns) {
        FileChooser chooser = new FileChooser();
        chooser.setTitle(title);
        chooser.getExtensionFilters()
                .addAll(
                        new FileChooser.ExtensionFilter(String.join(" ", patterns), patterns),
                        new FileChooser.ExtensionFilter("All files", "*"));
        return Optional.ofNullable(chooser.showOpenDialog(from.getScene().getWindow()))
                .map(File::toPath);
    }

    public static Optional<Path> chooseFileToSave(Window owner, String name, Optional<Path> folder) {
        FileChooser chooser = new FileChooser();
        chooser.setTitle("Save as");
        chooser.setInitialFileName(name);
        folder.map(Path::toFile).filter(File::isDirectory).ifPresent(chooser::setInitialDirectory);
        return Optional.ofNullable(chooser.showSaveDialog(owner)).map(File::toPath);
    }

    /** Such as "Critical: 1  ·  Fine: 7", in the order in which the words first come. */
    public static String tally(Stream<String> words) {
        return words
                .collect(Collectors.groupingBy(word -> word, LinkedHashMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(count -> count.getKey() + ": " + count.getValue())
                .collect(Collectors.joining("  ·  "));
    }
}

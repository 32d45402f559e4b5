package dev.kvetch.ui.map;

import dev.kvetch.model.topology.Scope;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.widget.Surface;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.geometry.Point2D;
import javafx.scene.Cursor;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.control.Label;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** The map in a card. The line under it describes the replica under the pointer, and a click opens that one or its model. */
public final class MapPane extends VBox {
    private static final String KEY =
            "An arrow gives the requests that arrive. A bar, or a square's shade, is the KV cache in use. A thick frame marks the root.";

    /** The card's padding and the line under the map. */
    private static final double FRAME_HEIGHT = 42;

    private final Surface canvas = new Surface();
    private final Region area = Ui.growing(new Area());
    private final Label line = Ui.label(KEY, "small", "muted");
    private DeploymentMap map = new DeploymentMap(Optional.empty(), List.of());
    private Optional<MapLayout> layout = Optional.empty();
    private Optional<Point2D> pointer = Optional.empty();
    private Predicate<String> matches = name -> true;
    private @Nullable Theme theme;

    public MapPane(Consumer<Scope> open) {
        super(6);
        Ui.named("map", Ui.styled(this, "card"));
        setMinHeight(0);
        setAccessibleText("Map of the deployment");
        canvas.setOnMouseMoved(event -> point(Optional.of(new Point2D(event.getX(), event.getY()))));
        canvas.setOnMouseExited(event -> point(Optional.empty()));
        canvas.setOnMouseClicked(
                event -> scopeAt(new Point2D(event.getX(), event.getY())).ifPresent(open));
        getChildren().addAll(area, line);
    }

    /** @param newMatches the others are dimmed */
    public void show(DeploymentMap newMap, Predicate<String> newMatches, Theme colours) {
        map = newMap;
        matches = newMatches;
        theme = colours;
        paint();
    }

    /** The height at which each replica has a tile with its name and one figure, or with all of them. */
    public double heightFor(double width, boolean allFigures) {
        MapLayout.Size size = allFigures ? MapLayout.Size.LARGEST : MapLayout.Size.MEDIUM;
        return Math.min(Integer.MAX_VALUE, MapLayout.heightWith(size, map, width - 24)) + FRAME_HEIGHT;
    }

    private void paint() {
        GraphicsContext pen = canvas.clear();
        if (theme != null && canvas.getWidth() > 0 && canvas.getHeight() > 0) {
            layout = Optional.of(MapLayout.of(map, canvas.getWidth(), canvas.getHeight()));
            pen.scale(shrink(), shrink());
            new MapPainter(pen, theme, matches).paint(map, layout.get());
            point(pointer);
        }
    }

    /** With very many models, the whole map is made smaller. The table is then the better guide. */
    private double shrink() {
        return layout.map(laid -> Math.min(1, canvas.getHeight() / laid.height()))
                .orElse(1.0);
    }

    private void point(Optional<Point2D> at) {
        pointer = at;
        canvas.setCursor(at.flatMap(this::scopeAt).isPresent() ? Cursor.HAND : Cursor.DEFAULT);
        line.setText(at.flatMap(this::tileAt)
                .map(tile -> Stream.concat(
                                Stream.of(
                                        tile.name(),
                                        tile.state().word(),
                                        tile.state().note()),
                                tile.figures().map(DeploymentMap.Figure::words))
                        .filter(part -> !part.isEmpty())
                        .collect(Collectors.joining(" · ")))
                .orElse(KEY));
    }

    private Optional<Scope> scopeAt(Point2D at) {
        return tileAt(at)
                .map(tile -> Scope.replica(tile.name()))
                .or(() -> boxAt(at)
                        .map(box -> box.group().model())
                        .filter(model -> !model.isEmpty())
                        .map(Scope::model));
    }

    private Optional<MapLayout.Box> boxAt(Point2D at) {
        return layout.stream()
                .flatMap(laid -> laid.boxes().stream())
                .filter(box -> box.bounds().contains(at.multiply(1 / shrink())))
                .findFirst();
    }

    private Optional<DeploymentMap.Tile> tileAt(Point2D at) {
        return boxAt(at)
                .flatMap(box -> IntStream.range(0, box.tiles().size())
                        .filter(i -> box.tiles().get(i).contains(at.multiply(1 / shrink())))
                        .mapToObj(box.group().tiles()::get)
                        .findFirst());
    }

    private final class Area extends Region {
        Area() {
            getChildren().add(canvas);
            setMinSize(0, 0);
            setPrefSize(0, 0);
        }

        @Override
        protected void layoutChildren() {
            if (canvas.place(0, 0, getWidth(), getHeight())) {
                paint();
            }
        }
    }
}

package dev.kvetch.ui.map;

import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.text.Text;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.theme.Token;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javafx.geometry.Point2D;
import javafx.geometry.Rectangle2D;
import javafx.geometry.VPos;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.paint.Color;
import javafx.scene.text.Font;
import javafx.scene.text.FontWeight;
import javafx.scene.text.TextAlignment;

/** Draws a map. Amber and red are for what is abnormal, and each comes with its shape where a tile has room. */
record MapPainter(GraphicsContext pen, Theme colours, Predicate<String> matches) {
    private static final double LINE = 15;
    private static final Font PLAIN = Font.font(Theme.FONT, 11);
    private static final Font BOLD = Font.font(Theme.FONT, FontWeight.BOLD, 11.5);

    private static final Font LARGE = Font.font(Theme.FONT, FontWeight.BOLD, 16);
    private static final double FIGURE_WIDTH = 80;
    /** About, of both fonts. */
    private static final double LETTER_WIDTH = 6.4;

    void paint(DeploymentMap map, MapLayout layout) {
        pen.setTextBaseline(VPos.CENTER);
        double busiest = layout.boxes().stream()
                .mapToDouble(box -> box.group().rate())
                .filter(rate -> rate > 0)
                .max()
                .orElse(1);
        layout.boxes().forEach(box -> box.from().ifPresent(from -> edge(from, box, busiest)));
        if (map.routers().isEmpty()) {
            Rectangle2D origin = layout.origin();
            frame(origin, colours.get(Token.RAISED), colours.get(Token.BORDER), 1, origin.getHeight());
            pen.setTextAlign(TextAlignment.CENTER);
            text(
                    "Requests",
                    origin.getWidth() / 2,
                    origin.getMinY() + origin.getHeight() / 2,
                    origin.getWidth(),
                    BOLD,
                    Token.TEXT);
        }
        layout.boxes().forEach(this::box);
    }

    private void edge(Point2D from, MapLayout.Box box, double busiest) {
        DeploymentMap.Group group = box.group();
        double x = box.bounds().getMinX();
        double y = box.bounds().getMinY() + box.bounds().getHeight() / 2;
        double bend = Math.min(x - 6, from.getX() + 34);
        Color colour = group.health().abnormal() ? colours.of(group.health()) : colours.get(Token.GAUGE);
        pen.setStroke(colour);
        pen.setFill(colour);
        pen.setLineWidth(group.rate() > 0 ? 1 + 2.5 * group.rate() / busiest : 1);
        pen.setLineDashes(group.rate() > 0 ? 0 : 4);
        pen.beginPath();
        pen.moveTo(from.getX(), from.getY());
        pen.bezierCurveTo((from.getX() + bend) / 2, from.getY(), (from.getX() + bend) / 2, y, bend, y);
        pen.lineTo(x - 6, y);
        pen.stroke();
        pen.setLineDashes(0);
        pen.fillPolygon(new double[] {x, x - 8, x - 8}, new double[] {y, y - 4.5, y + 4.5}, 3);
        pen.setTextAlign(TextAlignment.RIGHT);
        text(group.traffic(), x - 6, y - 11, 70, PLAIN, Token.TEXT);
    }

    private void box(MapLayout.Box box) {
        DeploymentMap.Group group = box.group();
        Rectangle2D bounds = box.bounds();
        frame(bounds, colours.get(Token.BACKGROUND), colours.get(Token.BORDER), 1, 10);
        double y = bounds.getMinY() + MapLayout.HEADER / 2;
        String title = group.title() + " · "
                + (box.from().isEmpty()
                        ? group.traffic()
                        : Text.count(group.tiles().size(), "replica"));
        // A larger tile says it itself.
        String root =
                box.size().compareTo(MapLayout.Size.MEDIUM) > 0 && box.from().isPresent() ? group.root() : "";
        double forRoot = Math.min(bounds.getWidth() / 2, root.length() * LETTER_WIDTH);
        pen.setTextAlign(TextAlignment.LEFT);
        text(title, bounds.getMinX() + 8, y, bounds.getWidth() - 20 - forRoot, BOLD, Token.TEXT);
        pen.setTextAlign(TextAlignment.RIGHT);
        text(
                root,
                bounds.getMaxX() - 8,
                y,
                forRoot,
                BOLD,
                group.health() == Health.CRITICAL ? Token.CRITICAL : Token.WARNING);
        pen.setTextAlign(TextAlignment.LEFT);
        for (int i = 0; i < box.tiles().size(); i++) {
            DeploymentMap.Tile tile = group.tiles().get(i);
            pen.setGlobalAlpha(matches.test(tile.name()) ? 1 : 0.2);
            if (box.size().hasName()) {
                named(tile, box.tiles().get(i), box.size());
            } else {
                square(tile, box.tiles().get(i));
            }
        }
        pen.setGlobalAlpha(1);
    }

    private void named(DeploymentMap.Tile tile, Rectangle2D at, MapLayout.Size size) {
        Health health = tile.state().health();
        double thickness = tile.state().part() == ReplicaStanding.Part.ROOT ? 2.5 : 1;
        Token fill = switch (health) {
            case CRITICAL -> Token.CRITICAL_TINT;
            case WARNING -> Token.WARNING_TINT;
            case UNKNOWN -> Token.BACKGROUND;
            case FINE -> Token.RAISED;
        };
        frame(at, colours.get(fill), health.abnormal() ? colours.of(health) : colours.get(Token.BORDER), thickness, 6);
        boolean oneLine = size.compareTo(MapLayout.Size.MEDIUM) > 0;
        double x = at.getMinX() + (oneLine ? 5 : 8);
        double y = at.getMinY() + (oneLine ? 10 : 12);
        double width = at.getMaxX() - x - 4;
        glyph(health, x, y - 3.5, 7);
        text(tile.name(), x + 11, y, width - 11, oneLine ? PLAIN : BOLD, Token.TEXT);
        List<String> lines = oneLine ? List.of() : lines(tile, size, width);
        for (int i = 0; i < lines.size(); i++) {
            text(
                    cutAtEnd(lines.get(i), width),
                    x,
                    y + (i + 1) * LINE,
                    width,
                    PLAIN,
                    i == 0 && health.abnormal() ? Token.TEXT : Token.MUTED);
        }
        if (size == MapLayout.Size.LARGEST) {
            figures(tile, x, at.getMaxY() - 41, width);
        }
        // One bar for the replica, or one for each of its ranks.
        List<DeploymentMap.Tile> bars = tile.ranks().isEmpty() ? List.of(tile) : tile.ranks();
        double each = (at.getWidth() - 10) / bars.size();
        for (int i = 0; i < bars.size(); i++) {
            DeploymentMap.Tile bar = bars.get(i);
            double left = at.getMinX() + 6 + i * each;
            boolean lit = bar.state().health().abnormal();
            if (Double.isFinite(bar.load())) {
                pen.setFill(
                        lit && bars.size() > 1
                                ? colours.of(bar.state().health()).deriveColor(0, 1, 1, 0.45)
                                : colours.get(Token.BORDER));
                pen.fillRect(left, at.getMaxY() - 6, each - 2, 3);
                pen.setFill(lit ? colours.of(bar.state().health()) : colours.get(Token.GAUGE));
                pen.fillRect(left, at.getMaxY() - 6, Math.max(1, (each - 2) * Math.min(1, bar.load())), 3);
            }
        }
    }

    /** Side by side, as many as fit. */
    private void figures(DeploymentMap.Tile tile, double x, double y, double width) {
        List<DeploymentMap.Figure> figures =
                tile.figures().limit((long) (width / FIGURE_WIDTH)).toList();
        for (int i = 0; i < figures.size(); i++) {
            double each = width / figures.size();
            text(figures.get(i).name(), x + i * each, y, each - 6, PLAIN, Token.MUTED);
            text(figures.get(i).value(), x + i * each, y + 18, each - 6, LARGE, Token.TEXT);
        }
    }

    /** Its state, after its part in an incident where there is room for both. */
    static String state(ReplicaStanding state, MapLayout.Size size, double width) {
        // A smaller tile leaves it to its frame to say that it is the root.
        if (state.part() == ReplicaStanding.Part.NONE
                || (size == MapLayout.Size.MEDIUM && state.part() == ReplicaStanding.Part.ROOT)) {
            return state.word();
        }
        String both = Text.capitalised(state.part().name().toLowerCase(Locale.ROOT)) + ": " + state.word();
        return both.length() <= room(width) ? both : state.word();
    }

    private static int room(double width) {
        return Math.max(2, (int) Math.round(width / LETTER_WIDTH));
    }

    /** Unlike a name, a state or a reason is known by its beginning. */
    private static String cutAtEnd(String words, double width) {
        return words.length() <= room(width) ? words : words.substring(0, room(width) - 1) + "…";
    }

    private static List<String> lines(DeploymentMap.Tile tile, MapLayout.Size size, double width) {
        ReplicaStanding state = tile.state();
        if (size == MapLayout.Size.LARGEST) {
            // With no figures to show, there is room to say why.
            Stream<String> why = tile
                    .replica()
                    .problem()
                    .filter(any -> tile.figures().findAny().isEmpty())
                    .map(Problem::summary)
                    .stream();
            return Stream.concat(Stream.of(state(state, size, width)), why).toList();
        }
        return Stream.concat(
                        Stream.of(state(state, size, width)).filter(told -> state.health() != Health.FINE),
                        tile.figures().map(DeploymentMap.Figure::words))
                .limit((long) ((size.height - 27) / LINE))
                .toList();
    }

    /** Too small for words: the fuller its KV cache, the stronger its colour. */
    private void square(DeploymentMap.Tile tile, Rectangle2D at) {
        Health health = tile.state().health();
        if (health == Health.UNKNOWN) {
            frame(at, Color.TRANSPARENT, colours.get(Token.MUTED), 1, 2);
        } else if (health == Health.FINE) {
            pen.setFill(colours.get(Token.BORDER)
                    .interpolate(
                            colours.get(Token.GAUGE), Double.isFinite(tile.load()) ? 0.15 + 0.85 * tile.load() : 0));
            pen.fillRect(at.getMinX(), at.getMinY(), at.getWidth(), at.getHeight());
        } else {
            double inset = tile.state().part() == ReplicaStanding.Part.ROOT ? Math.floor(at.getWidth() / 5) : 0;
            if (inset > 0) {
                frame(at, Color.TRANSPARENT, colours.of(health), 2, 2);
            }
            glyph(health, at.getMinX() + inset, at.getMinY() + inset, at.getWidth() - 2 * inset);
        }
    }

    private void glyph(Health health, double x, double y, double side) {
        double half = side / 2;
        pen.setFill(health.abnormal() ? colours.of(health) : colours.get(Token.ACCENT));
        switch (health) {
            case FINE -> pen.fillOval(x, y, side, side);
            case UNKNOWN ->
                frame(new Rectangle2D(x, y, side, side), Color.TRANSPARENT, colours.get(Token.MUTED), 1.2, side);
            case WARNING ->
                pen.fillPolygon(
                        new double[] {x + half, x + side, x + half, x},
                        new double[] {y, y + half, y + side, y + half},
                        4);
            case CRITICAL ->
                pen.fillPolygon(new double[] {x + half, x + side, x}, new double[] {y, y + side, y + side}, 3);
        }
    }

    private void frame(Rectangle2D at, Color fill, Color line, double width, double corner) {
        pen.setFill(fill);
        pen.fillRoundRect(at.getMinX(), at.getMinY(), at.getWidth(), at.getHeight(), corner, corner);
        pen.setStroke(line);
        pen.setLineWidth(width);
        pen.strokeRoundRect(
                at.getMinX() + width / 2,
                at.getMinY() + width / 2,
                at.getWidth() - width,
                at.getHeight() - width,
                corner,
                corner);
    }

    /** What is too long loses its beginning, as the replicas of a pool differ at the end. */
    private void text(String words, double x, double y, double width, Font font, Token colour) {
        int room = room(width);
        pen.setFont(font);
        pen.setFill(colours.get(colour));
        pen.fillText(
                words.length() <= room ? words : "…" + words.substring(words.length() - room + 1),
                x,
                y,
                Math.max(1, width));
    }
}

package dev.kvetch.ui.screen.overview;

import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Root;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.QueuedWait;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.ui.screen.overview.GraphLayout.Edge;
import dev.kvetch.ui.screen.overview.GraphLayout.Place;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.theme.Token;
import dev.kvetch.ui.widget.Surface;
import dev.kvetch.ui.widget.Ui;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.control.Label;
import javafx.scene.layout.Region;
import org.jspecify.annotations.Nullable;

/** The KPIs from demand to what users feel, with the explaining chain lit and numbered in order of onset. */
final class CausalGraphPane extends Region {
    private static final double MARGIN = 14;
    private static final double TOP = 30;

    private static final class Box extends Region {
        final Label name = Ui.label("", "name");
        final Label value = Ui.label("", "value");
        final Label before = Ui.label("", "muted", "small");
        final Label order = Ui.label("", "badge");
        Kpi kpi = Kpi.TTFT;

        Box() {
            getStyleClass().add("graph-node");
            before.setAlignment(Pos.CENTER_RIGHT);
            getChildren().addAll(name, value, before, order);
        }

        @Override
        protected void layoutChildren() {
            double top = Math.rint((getHeight() - 35) / 2);
            name.resizeRelocate(9, top, getWidth() - (order.isVisible() ? 30 : 12), 16);
            value.resizeRelocate(9, top + 16, getWidth() - 12, 19);
            double freeWidth = getWidth() - 20 - value.prefWidth(-1);
            before.resizeRelocate(getWidth() - 8 - freeWidth, top + 18, freeWidth, 16);
            before.setVisible(before.prefWidth(-1) <= freeWidth);
            order.resizeRelocate(getWidth() - 23, Math.max(3, top - 2), 18, 18);
        }
    }

    private final Surface canvas = new Surface();
    private final List<Label> headings =
            GraphLayout.COLUMNS.stream().map(Ui::heading).toList();
    private final Map<Place, Box> boxes = new EnumMap<>(Place.class);
    private Set<Place> shown = Set.of();
    private List<Edge> lit = List.of();
    private Health health = Health.FINE;
    private @Nullable Theme theme;

    CausalGraphPane(BiConsumer<Node, Kpi> onSelect) {
        getStyleClass().add("card");
        getChildren().add(canvas);
        getChildren().addAll(headings);
        for (Place place : Place.values()) {
            Box box = Ui.named("node-" + place.name().toLowerCase(Locale.ROOT), new Box());
            boxes.put(place, Ui.clickable(box, () -> onSelect.accept(box, box.kpi)));
            getChildren().add(box);
        }
    }

    /** @param subject whose numbers these are, when that is not the whole scope; else empty */
    void show(Readings readings, Optional<Incident> incident, String subject, Slo slo, Theme newTheme) {
        List<Explanation.Link> chain =
                incident.map(open -> open.explanation().chain()).orElse(List.of());
        List<Explanation.Link> byOnset =
                incident.map(open -> open.explanation().byOnset()).orElse(List.of());
        Health newHealth = incident.filter(open -> open.currentSeverity() == Severity.CRITICAL)
                        .isPresent()
                ? Health.CRITICAL
                : Health.WARNING;
        headings.get(0).setText("DEMAND" + (subject.isEmpty() ? "" : " ON " + subject));
        List<Place> places =
                chain.stream().flatMap(link -> Place.of(link.kpi()).stream()).toList();
        Set<Place> newShown = GraphLayout.shown(readings, places);
        // Without the rank's readings, the lit boxes take their figures from the chain, and name the rank.
        Optional<String> rank = incident.filter(open -> open.details().root().kind() == Root.Kind.RANK
                        && !open.details().root().name().equals(subject))
                .map(open ->
                        open.details().root().name().replace(open.source(), "").strip());
        // A chain's lengths are those of requests still running, which the histograms do not have yet.
        Predicate<Explanation.Link> ahead =
                link -> link.kpi().unit() == Unit.TOKENS || readings.get(link.kpi()) instanceof Reading.Missing;
        List<Explanation.Link> off = GraphLayout.stillOff(chain, ahead.or(link -> rank.isPresent()), readings);
        boolean queued = QueuedWait.of(readings, slo).isPresent();
        boxes.forEach((place, box) -> {
            box.setVisible(newShown.contains(place));
            Optional<Explanation.Link> placed = chain.stream()
                    .filter(one -> Place.of(one.kpi()).equals(Optional.of(place)))
                    .findFirst();
            Optional<Explanation.Link> link = placed.filter(off::contains);
            Kpi kpi = placed.map(Explanation.Link::kpi)
                    .orElse(place == Place.FIRST_TOKEN && queued ? Kpi.QUEUE_AGE : place.kpi(readings));
            Stat stat = placed.map(Explanation.Link::stat)
                    .orElse(kpi == Kpi.TTFT || kpi == Kpi.ITL ? readings.best(kpi, Stat.P95) : Stat.MEAN);
            box.kpi = kpi;
            boolean namesStat = stat != Stat.MEAN
                    || (kpi.unit() == Unit.SECONDS && kpi != Kpi.QUEUE_AGE && kpi != Kpi.KV_TRANSFER_TIME);
            box.name.setText(namesStat ? kpi.shortLabel() + " " + stat.label() : kpi.shortLabel());
            box.value.setText(link.filter(ahead)
                    .map(found -> "≈ " + kpi.unit().format(found.now().value()))
                    .orElseGet(() -> Ui.figure(readings, kpi, stat)));
            box.before.setText(link.map(found -> found.before().value())
                    .filter(Double::isFinite)
                    .map(before -> "was " + kpi.unit().format(before).replaceFirst(" (tok/s|tok|/s)$", ""))
                    .orElse(""));
            if (link.isPresent() && rank.isPresent()) {
                box.value.setText(kpi.unit().format(link.get().now().value()));
                box.before.setText(rank.get());
            }
            box.order.setText(link.map(found -> String.valueOf(byOnset.indexOf(found) + 1))
                    .orElse(""));
            box.order.setVisible(link.isPresent());
            box.setAccessibleText(box.name.getText() + " " + box.value.getText() + " " + box.before.getText());
            Ui.tone(box.order, newHealth);
            Health unlit = readings.get(kpi) instanceof Reading.Missing ? Health.UNKNOWN : Health.FINE;
            Ui.tone(box, link.isPresent() ? newHealth : unlit);
        });
        if (getStyleClass().contains("explaining") == off.isEmpty()) {
            if (!getStyleClass().remove("explaining")) {
                getStyleClass().add("explaining");
            }
        }
        List<Edge> newLit = GraphLayout.lit(
                off.stream().flatMap(link -> Place.of(link.kpi()).stream()).toList());
        if (!newLit.equals(lit) || !newShown.equals(shown) || newHealth != health || !newTheme.equals(theme)) {
            lit = newLit;
            shown = newShown;
            health = newHealth;
            theme = newTheme;
            paint();
        }
    }

    @Override
    protected double computePrefWidth(double height) {
        return 600;
    }

    @Override
    protected double computePrefHeight(double width) {
        return 260;
    }

    @Override
    protected void layoutChildren() {
        for (int column = 0; column < headings.size(); column++) {
            headings.get(column).resizeRelocate(x(column), 9, boxWidth() + gutter() - 4, 16);
        }
        boxes.forEach((place, box) -> box.resizeRelocate(x(place.column), y(place.row), boxWidth(), boxHeight()));
        if (canvas.place(0, 0, getWidth(), getHeight())) {
            paint();
        }
    }

    private void paint() {
        GraphicsContext pen = canvas.clear();
        if (theme == null) {
            return;
        }
        pen.setStroke(theme.get(Token.BORDER).interpolate(theme.get(Token.MUTED), 0.25));
        pen.setLineWidth(1);
        GraphLayout.EDGES.stream()
                .filter(edge -> !lit.contains(edge) && shown.contains(edge.from()) && shown.contains(edge.to()))
                .forEach(edge -> trace(pen, edge, false));
        pen.setStroke(theme.of(health));
        pen.setFill(theme.of(health));
        pen.setLineWidth(2);
        lit.forEach(edge -> trace(pen, edge, true));
    }

    private void trace(GraphicsContext pen, Edge edge, boolean arrow) {
        double fromY = y(edge.from().row) + boxHeight() / 2;
        double toY = y(edge.to().row) + boxHeight() / 2;
        if (edge.from().column == edge.to().column) {
            double x = Math.rint(x(edge.to().column) + boxWidth() / 2);
            double tip = toY + boxHeight() / 2;
            pen.strokeLine(x, fromY, x, tip + (arrow ? 4 : 0));
            if (arrow) {
                pen.fillPolygon(new double[] {x, x - 4.5, x + 4.5}, new double[] {tip, tip + 6, tip + 6}, 3);
            }
            return;
        }
        double fromX = x(edge.from().column) + boxWidth();
        double tip = x(edge.to().column);
        double toX = tip - (arrow ? 6 : 0);
        double half = gutter() / 2;
        pen.beginPath();
        pen.moveTo(fromX, fromY);
        if (edge.to().column - edge.from().column > 1) {
            // A long edge runs between the rows, so that it never seems to pass through a box.
            double toLane = edge.to().row < edge.from().row ? -rowGap() / 2 : boxHeight() + rowGap() / 2;
            double lane = Math.rint(y(edge.from().row) + toLane) + (arrow ? 0 : 0.5);
            pen.bezierCurveTo(fromX + half, fromY, fromX + half, lane, fromX + gutter(), lane);
            pen.lineTo(tip - gutter(), lane);
            fromX = tip - gutter();
            fromY = lane;
        }
        pen.bezierCurveTo(fromX + half, fromY, toX - half, toY, toX, toY);
        pen.stroke();
        if (arrow) {
            pen.fillPolygon(new double[] {tip, tip - 7, tip - 7}, new double[] {toY, toY - 4.5, toY + 4.5}, 3);
        }
    }

    private double gutter() {
        return Math.rint(Math.max(22, getWidth() / 30));
    }

    private double rowGap() {
        return getHeight() < 260 ? 9 : 14;
    }

    private double boxWidth() {
        return Math.floor((getWidth() - 2 * MARGIN + gutter()) / headings.size() - gutter());
    }

    private double boxHeight() {
        return 2 * Math.floor(((getHeight() - TOP - MARGIN + rowGap()) / GraphLayout.ROWS - rowGap()) / 2);
    }

    private double x(int column) {
        return MARGIN + column * (boxWidth() + gutter());
    }

    private double y(int row) {
        return TOP + row * (boxHeight() + rowGap());
    }
}

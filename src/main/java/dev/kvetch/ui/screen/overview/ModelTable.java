package dev.kvetch.ui.screen.overview;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.widget.Explainer;
import dev.kvetch.ui.widget.Gauge;
import dev.kvetch.ui.widget.Sparkline;
import dev.kvetch.ui.widget.Ui;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.geometry.Pos;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.OverrunStyle;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/** A card for each model. */
final class ModelTable extends VBox {
    static final double ROW_HEIGHT = 62;

    private final OverviewViewModel model;
    private final List<Card> cards = new ArrayList<>();

    ModelTable(OverviewViewModel model) {
        super(Ui.GAP / 2);
        this.model = model;
        setId("models");
    }

    static double heightOf(int rows) {
        return rows * (ROW_HEIGHT + Ui.GAP / 2) - Ui.GAP / 2;
    }

    void show(List<ModelRow> rows, Theme theme) {
        if (cards.size() != rows.size()) {
            cards.clear();
            rows.forEach(row -> cards.add(new Card(row)));
            getChildren().setAll(cards);
        }
        for (int i = 0; i < rows.size(); i++) {
            cards.get(i).show(rows.get(i), theme);
        }
    }

    private final class Card extends HBox {
        private final Region glyph = Ui.glyph(Health.UNKNOWN, 12);
        private final Hyperlink name;
        private final Label state = Ui.label("", "small", "toned");
        private final Label size = Ui.label("", "small", "muted");
        private final List<Tile> tiles = new ArrayList<>();
        private final Tile headroom = new Tile();
        private ModelRow row;

        Card(ModelRow first) {
            super(10);
            row = first;
            setAlignment(Pos.CENTER_LEFT);
            setMinHeight(ROW_HEIGHT);
            Ui.growing(Ui.styled(this, "card", "banner", "model-row"));
            name = Ui.styled(Ui.link("", () -> model.show(row.focus().scope())), "strong");
            name.setTextOverrun(OverrunStyle.CENTER_ELLIPSIS);
            state.setTextOverrun(OverrunStyle.CENTER_ELLIPSIS);
            VBox words = new VBox(1, name, state, size);
            words.setAlignment(Pos.CENTER_LEFT);
            words.setMinWidth(0);
            words.prefWidthProperty().bind(widthProperty().multiply(0.22));
            for (int i = 0; i < first.cells().size(); i++) {
                int place = i;
                Tile tile = new Tile();
                tiles.add(Ui.clickable(
                        tile, () -> Explainer.show(tile, row.cells().get(place).kpi(), row.focus())));
            }
            Ui.clickable(headroom, () -> model.showHeadroom(row.focus().scope()));
            Ui.present(headroom.trend, false);
            headroom.setMinWidth(102);
            headroom.setPrefWidth(102);
            GridPane figures = Ui.growing(Ui.columns(tiles.size(), tiles));

            getChildren().addAll(glyph, words, figures, headroom);
        }

        void show(ModelRow now, Theme theme) {
            row = now;
            Stream.of(this, glyph, state).forEach(node -> Ui.tone(node, now.health()));
            name.setText(now.name());
            state.setText(now.state());
            size.setText(now.size());
            for (int i = 0; i < tiles.size(); i++) {
                ModelRow.Cell cell = now.cells().get(i);
                tiles.get(i).show(cell.face());
                tiles.get(i)
                        .trend
                        .show(
                                Gauges.recent(cell.kpi(), now.focus()),
                                cell.face().health(),
                                theme);
            }
            headroom.show(now.headroom());
        }
    }

    private static final class Tile extends VBox {
        final Sparkline trend = Ui.growing(new Sparkline());
        private final Label title = Ui.label("", "small", "muted");
        private final Label value = Ui.keepWidth(Ui.label("", "value", "toned"));
        private final Label caption = Ui.label("", "small", "muted");
        private final Region glyph = Ui.glyph(Health.FINE, 9);

        Tile() {
            setAlignment(Pos.CENTER_LEFT);
            getStyleClass().add("model-figure");
            trend.setPrefWidth(0);
            trend.setMaxSize(150, 18);
            value.setPrefWidth(USE_COMPUTED_SIZE);
            StackPane figure = new StackPane(value);
            figure.setAlignment(Pos.CENTER_LEFT);
            // So that the line does not jump with each digit.
            figure.minWidthProperty().bind(Bindings.max(64, value.widthProperty()));
            getChildren().addAll(title, Ui.row(6, figure, trend), caption);
        }

        void show(Gauge.Face face) {
            title.setText(face.title());
            Ui.tone(value, face.health()).setText(face.value());
            value.setGraphic(face.health().abnormal() ? Ui.tone(glyph, face.health()) : null);
            caption.setText(face.caption());
            setAccessibleText(face.title() + " " + face.value() + ", " + face.caption());
        }
    }
}

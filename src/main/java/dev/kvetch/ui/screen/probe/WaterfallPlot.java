package dev.kvetch.ui.screen.probe;

import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.Waterfall;
import dev.kvetch.present.document.ProbeText;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.theme.Token;
import dev.kvetch.ui.widget.Plot;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.control.Label;
import javafx.scene.text.TextAlignment;

/** Where the time to the first token went. */
final class WaterfallPlot extends Plot {
    private static final double NAMES = 104;
    private static final double FIGURES = 54;

    private final Label engine = Ui.label("", "muted", "small");
    private List<Waterfall.Stage> stages = List.of();

    WaterfallPlot() {
        super("To the first token");
        legend.getChildren().add(engine);
    }

    /** @param remark the engine's own side of it; may be empty */
    void show(ProbeResult result, String remark, Theme colours) {
        stages = result.stages();
        engine.setText(remark);
        repaint(colours);
    }

    @Override
    protected String paint(GraphicsContext pen, Theme colours) {
        double total = stages.stream()
                .mapToDouble(Waterfall.Stage::seconds)
                .filter(Double::isFinite)
                .sum();
        if (total == 0
                || stages.stream()
                        .filter(stage -> Double.isFinite(stage.seconds()))
                        .allMatch(stage -> stage.id().equals("first_token"))) {
            return "DNS, connecting, TLS and the wait";
        }
        double row = Math.min(24, (canvas.getHeight() - 2) / stages.size());
        double width = canvas.getWidth() - NAMES - FIGURES;
        for (int i = 0; i < stages.size(); i++) {
            Waterfall.Stage stage = stages.get(i);
            double y = (i + 0.5) * row;
            pen.setFill(colours.get(Token.MUTED));
            pen.setTextAlign(TextAlignment.LEFT);
            pen.fillText(stage.label(), 8, y);
            pen.setFill(colours.get(Double.isNaN(stage.seconds()) ? Token.MUTED : Token.TEXT));
            pen.setTextAlign(TextAlignment.RIGHT);
            pen.fillText(ProbeText.time(stage.seconds()), canvas.getWidth() - 2, y);
            if (!Double.isNaN(stage.seconds())) {
                pen.setFill(colours.get(i < 4 ? Token.SERIES_1 : Token.SERIES_2));
                pen.fillRect(
                        Math.floor(NAMES + stage.start() / total * width),
                        Math.rint(y - row * 0.3),
                        Math.max(2, stage.seconds() / total * width),
                        Math.rint(row * 0.6));
            }
        }
        return "";
    }
}

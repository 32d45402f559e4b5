package dev.kvetch.ui.screen.overview;

import dev.kvetch.model.incident.Response;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.ui.widget.Ui;
import java.util.Optional;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/** The verdict in a sentence, with what can be done about it. */
final class VerdictBanner extends HBox {
    private final Region glyph = Ui.glyph(Health.UNKNOWN, 17);
    private final Label headline = Ui.named("verdict", Ui.label("", "title"));
    private final Label detail = Ui.paragraph("", "muted");
    private final VBox words = Ui.growing(new VBox(2, headline, detail));
    private final Button more;
    private final Button headroom;
    private final Button probe;
    private final Button acknowledge;
    private final Button page;

    VerdictBanner(OverviewViewModel model) {
        super(8);
        Ui.named("banner", Ui.styled(this, "card", "banner"));
        setAlignment(Pos.CENTER_LEFT);
        setMinHeight(74);
        setPrefHeight(74);
        more = Ui.button("", model::showIncidents);
        headroom = Ui.named("headroom", Ui.button("", model::showHeadroom));
        probe = Ui.button("Probe it", model::probe);
        acknowledge = Ui.named("acknowledge", Ui.button("", model::acknowledgeOrHandBack));
        acknowledge.setPrefWidth(112);
        page = Ui.named("open-incident", Ui.button("Open incident", model::showIncident, "accent"));
        detail.setMinHeight(0);
        detail.setMaxHeight(36);
        words.setAlignment(Pos.CENTER_LEFT);
        words.setMinWidth(0);
        words.setPrefWidth(0);
        words.widthProperty().addListener((unused, before, now) -> fitHeadline());
        HBox.setMargin(glyph, new Insets(0, 6, 0, 0));
        // Those that come and go stand on the left, where they push no other button aside.
        getChildren().addAll(glyph, words, more, headroom, probe, acknowledge, page);
    }

    void show(OverviewViewModel.Content content) {
        Verdict verdict = content.verdict();
        Ui.tone(this, verdict.health());
        Ui.tone(glyph, verdict.health());
        headline.setText(verdict.headline());
        fitHeadline();
        detail.setText(verdict.detail());
        more.setText(verdict.others() + " more");
        Ui.present(more, verdict.others() > 0);
        headroom.setText(content.headroom().orElse(""));
        Ui.present(headroom, content.headroom().isPresent());
        probe.setText(verdict.incident().isPresent() ? "Confirm by probe" : "Probe it");
        Ui.present(probe, content.offersProbe());
        acknowledge.setText(
                content.response().equals(Optional.of(Response.Kind.HANDED_BACK)) ? "Hand back" : "Acknowledge");
        Ui.present(acknowledge, content.response().isPresent());
        Ui.present(page, verdict.incident().isPresent());
    }

    /** It is the one sentence that must be read in full, so it shrinks before it is cut. */
    private void fitHeadline() {
        double size = words.getWidth() / (0.53 * Math.max(1, headline.getText().length()));
        headline.setStyle(size >= 17 || size == 0 ? "" : "-fx-font-size: " + Math.max(12, Math.floor(size)) + "px;");
    }
}

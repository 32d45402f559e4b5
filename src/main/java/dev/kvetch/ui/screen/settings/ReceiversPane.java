package dev.kvetch.ui.screen.settings;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.status.ReceiverStatus;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.wording.Times;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;

/** How delivery to each receiver stands, with a test page for each. */
final class ReceiversPane extends VBox {
    private record Row(String name, Health health, String takes, String state) {}

    private final SettingsViewModel model;
    private final Supplier<Times> times;
    private final VBox rows = Ui.named("receivers", new VBox(8));
    private final Label tested = Ui.named("receiver-tested", Ui.paragraph("", "toned", "small"));
    private Optional<List<Row>> shown = Optional.empty();

    ReceiversPane(SettingsViewModel model, Supplier<Times> times) {
        super(8);
        this.model = model;
        this.times = times;
        Ui.present(tested, false);
        getChildren().addAll(rows, tested);
    }

    void refresh() {
        model.askReceivers(all -> {
            List<Row> now = all.stream().map(this::describe).toList();
            if (!shown.equals(Optional.of(now))) {
                shown = Optional.of(now);
                rows.getChildren()
                        .setAll(
                                now.isEmpty()
                                        ? List.of(Ui.paragraph(
                                                "Nobody is paged. Name Alertmanager, Slack, Teams, PagerDuty or a webhook under notify in the site file.",
                                                "muted",
                                                "small"))
                                        : now.stream().map(this::row).toList());
            }
        });
    }

    private Row describe(ReceiverStatus status) {
        String takes = (status.name().equals(status.kind()) ? "" : status.kind() + ", ") + status.takes();
        String waiting = status.waiting() == 0 ? "" : " " + Text.count(status.waiting(), "page") + " waiting.";
        if (status.failure().isPresent()) {
            return new Row(
                    status.name(),
                    Health.CRITICAL,
                    takes,
                    "Failing: " + Text.withoutFullStop(status.failure().get()) + "." + waiting);
        }
        if (status.lastDelivered().isEmpty()) {
            return new Row(status.name(), Health.UNKNOWN, takes, "No page since the start." + waiting);
        }
        return new Row(
                status.name(),
                Health.FINE,
                takes,
                "Took its last page at "
                        + times.get().moment(status.lastDelivered().getAsLong()) + "." + waiting);
    }

    private Node row(Row row) {
        Button test = Ui.keepWidth(
                Ui.named("test-" + Ui.id(row.name()), Ui.button("Send a test page", () -> test(row.name()), "slim")));
        Ui.present(test, model.mayTest());
        return Ui.row(
                10,
                Ui.glyph(row.health(), 9),
                Ui.growing(new VBox(
                        1,
                        Ui.row(8, Ui.label(row.name(), "strong"), Ui.label(row.takes(), "muted", "small")),
                        Ui.paragraph(row.state(), "muted", "small"))),
                test);
    }

    private void test(String name) {
        Ui.present(tested, true);
        Ui.tone(tested, Health.UNKNOWN).setText("Sending a test page to " + name + "…");
        model.test(
                name,
                done -> Ui.tone(tested, done.failure().isEmpty() ? Health.FINE : Health.CRITICAL)
                        .setText(done.describe()));
    }
}

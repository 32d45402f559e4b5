package dev.kvetch.ui.shell;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.Standing;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.ui.state.Connection;
import dev.kvetch.ui.state.ConsoleState;
import dev.kvetch.ui.state.Page;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.scene.control.Label;
import javafx.scene.control.OverrunStyle;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/** Keeps the most urgent open incident in sight on every screen, also once it is acknowledged or silenced. */
final class OpenIncidentCard extends VBox {
    private final ConsoleState console;
    private final Region glyph = Ui.glyph(Health.FINE, 9);
    private final Label cause = Ui.paragraph("", "small", "strong");
    private final Label place = Ui.label("", "small");
    private final Label state = Ui.paragraph("", "small", "muted");
    private Optional<Incident> shown = Optional.empty();

    OpenIncidentCard(ConsoleState console) {
        super(2);
        this.console = console;
        Ui.named("open-incident-card", Ui.styled(this, "card", "banner", "side"));
        Ui.clickable(this, () -> shown.ifPresent(console.navigation()::showPageOf));
        place.setTextOverrun(OverrunStyle.LEADING_ELLIPSIS);
        setMinHeight(0);
        getChildren().addAll(Ui.row(6, glyph, cause), place, state);
    }

    void refresh() {
        Optional<Snapshot> now = (console.connection().is(Connection.Mode.REPLAY)
                                || (console.connection().training()
                                        && console.selection().paused.get())
                        ? console.selection().shown()
                        : console.connection().newest())
                .filter(any -> console.navigation().offers(Page.INCIDENTS));
        List<Incident> open = now.stream()
                .flatMap(snapshot -> snapshot.openIncidents().stream())
                .filter(incident -> Standing.of(incident) != Standing.NOTED)
                .toList();
        shown = open.stream().findFirst();
        setVisible(shown.isPresent());
        shown.ifPresent(incident -> {
            Standing standing = Standing.of(incident);
            Stream.of(this, glyph).forEach(node -> Ui.tone(node, standing.health()));
            cause.setText(standing.isTrouble() ? incident.cause().label() : standing.word());
            String several = incident.cause() == Cause.UNREACHABLE ? " targets" : " replicas";
            place.setText(
                    incident.sources().size() == 1
                            ? incident.source()
                            : incident.sources().size() + several);
            state.setText(Stream.concat(
                            IncidentWording.handling(
                                            incident,
                                            console.connection().alerts(),
                                            console.display().times())
                                    .stream()
                                    .limit(1),
                            Stream.of("and " + (open.size() - 1) + " more").filter(more -> open.size() > 1))
                    .collect(Collectors.joining("\n")));
            Ui.present(state, !state.getText().isEmpty());
            setAccessibleText(IncidentWording.title(incident));
        });
    }
}

package dev.kvetch.ui.screen.incidents;

import dev.kvetch.config.file.Quantities;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.AlertState;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.document.IncidentPlainText;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.feed.Command;
import dev.kvetch.ui.state.Page;
import dev.kvetch.ui.state.ProbeWish;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.state.Session;
import dev.kvetch.ui.widget.Exports;
import dev.kvetch.ui.widget.LinkChart;
import dev.kvetch.ui.widget.Notes;
import dev.kvetch.ui.widget.Ui;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.MenuButton;
import javafx.scene.control.OverrunStyle;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

public final class IncidentsScreen implements Screen {
    private static final List<Duration> SILENCES =
            List.of(Duration.ofMinutes(15), Duration.ofHours(1), Duration.ofHours(8), Duration.ofHours(24));

    private final Session session;
    private final ListView<Integer> list = Ui.named("incidents", Ui.styled(new ListView<>(), "incident-list"));
    private final Region glyph = Ui.glyph(Health.FINE, 15);
    private final Label headline = Ui.paragraph("", "title");
    private final Label state = Ui.named("incident-state", Ui.paragraph("", "muted"));
    private final Label story = Ui.paragraph("");
    private final Notes notes = new Notes(this::selectLink);
    private final Button acknowledge =
            Ui.named("incident-acknowledge", Ui.button("Acknowledge", () -> send(Command.Acknowledge::new), "accent"));
    private final MenuButton silence = Ui.named("incident-silence", new MenuButton("Silence"));
    private final Button unsilence = Ui.button("End silence", () -> send(incident -> new Command.Silence(incident, 0)));
    private final MenuButton accept = new MenuButton("Accept as normal");
    private final Button open;
    private final Button confirm;
    private final MenuButton export = Ui.named("incident-export", new MenuButton("Export"));
    private final HBox content;
    private final Node empty = Ui.emptyState(
            "No incident so far",
            "When users are hurt, the cause and its evidence are listed here, and are kept for 30 days.");
    private final StackPane root;
    private Map<Integer, Incident> incidents = Map.of();

    public IncidentsScreen(Session session) {
        this.session = session;

        accept.getItems()
                .add(Ui.item(
                        "The change was meant: forget the baseline and learn it afresh",
                        () -> act(session::acceptAsNormal)));

        confirm = Ui.named(
                "incident-probe",
                Ui.button(
                        "Confirm by probe",
                        () -> selected().map(ProbeWish::confirming).ifPresent(session.probes::ask)));
        open = Ui.named(
                "incident-show",
                Ui.button("Show on the charts", () -> selected().ifPresent(this::showOnCharts)));
        export.getItems()
                .setAll(Exports.menu(
                        session, export, "incident", () -> around(selected().orElseThrow(), 300_000)));
        SILENCES.forEach(length -> silence.getItems()
                .add(Ui.item(
                        "For " + Quantities.format(length),
                        () -> act(incident ->
                                session.send(new Command.Silence(incident, session.now() + length.toMillis()))))));
        list.setAccessibleText("Incidents");
        list.setCellFactory(unused -> new IncidentCell());
        list.getSelectionModel()
                .selectedItemProperty()
                .addListener((unused, before, now) -> selected().ifPresent(this::describe));
        VBox left = Ui.styled(new VBox(Ui.growing(list)), "card");
        left.setStyle("-fx-padding: 6;");
        left.setMinWidth(360);
        left.setPrefWidth(360);
        VBox detail = Ui.growing(Ui.styled(
                new VBox(
                        12,
                        Ui.row(10, glyph, headline),
                        state,
                        new FlowPane(
                                8,
                                8,
                                acknowledge,
                                confirm,
                                silence,
                                unsilence,
                                open,
                                export,
                                Ui.copyButton(() -> selected()
                                        .map(incident -> IncidentPlainText.of(incident, true, session.times()))
                                        .orElse("")),
                                accept),
                        story,
                        Ui.growing(Ui.scrolling(notes))),
                "card",
                "roomy"));
        detail.setPrefWidth(0);
        content = new HBox(Ui.GAP, left, detail);
        root = new StackPane(content, empty);
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        // A recording lists those that are still to come too, so that each can be jumped to.
        List<Incident> all = Stream.concat(
                        snapshot.incidents().stream(),
                        session.tape.get().stream()
                                .flatMap(tape -> tape.incidents().stream()
                                        .map(later -> later.open()
                                                ? later.cutOff(
                                                        later.id(), tape.span().to())
                                                : later))
                                .filter(later ->
                                        snapshot.incidents().stream().noneMatch(known -> known.id() == later.id())))
                .toList();
        incidents = all.stream().collect(Collectors.toMap(Incident::id, Function.identity()));
        List<Integer> order = all.stream()
                .sorted(Comparator.comparing(Incident::open)
                        .thenComparingLong(Incident::opened)
                        .reversed())
                .map(Incident::id)
                .toList();
        if (!list.getItems().equals(order)) {
            Integer chosen = list.getSelectionModel().getSelectedItem();
            list.getItems().setAll(order);
            list.getSelectionModel().select(Math.max(0, chosen == null ? 0 : order.indexOf(chosen)));
        }
        list.lookupAll(".list-cell").forEach(cell -> ((IncidentCell) cell).refresh());
        content.setVisible(!order.isEmpty());
        empty.setVisible(order.isEmpty());
        selected().ifPresent(this::describe);
    }

    private void send(Function<Incident, Command> command) {
        selected().map(command).ifPresent(session::send);
    }

    private AlertState alerts() {
        return session.alerts();
    }

    private Optional<Incident> selected() {
        return Optional.ofNullable(list.getSelectionModel().getSelectedItem()).map(id -> incidents.get(id));
    }

    private void act(Consumer<Incident> action) {
        selected().ifPresent(action);
        session.repaint();
    }

    private void describe(Incident incident) {
        Ui.tone(glyph, health(incident));
        headline.setText(IncidentWording.headline(incident));
        state.setText(Text.capitalised(incident.severity().id()) + " · opened "
                + session.times().date(incident.opened()) + " · " + status(incident));
        story.setText(IncidentWording.story(incident.explanation()));
        boolean now = !session.inThePast();
        boolean diagnosed = incident.cause() != Cause.UNREACHABLE && !incident.isRollout();
        Ui.present(acknowledge, now && incident.open());
        acknowledge.setDisable(alerts().isAcknowledged(incident));
        // A broken SLO cannot be accepted away: the incident would only open again, knowing less.
        Ui.present(accept, now && incident.open() && incident.severity() != Severity.CRITICAL && diagnosed);
        Ui.present(confirm, now && incident.open() && diagnosed);
        Ui.present(silence, now && alerts().silencedUntil(incident).isEmpty());
        Ui.present(unsilence, now && alerts().silencedUntil(incident).isPresent());

        Notes.Section verdicts = new Notes.Section(
                "Verdicts",
                incident.verdicts().stream()
                        .map(verdict -> new Notes.Line(
                                session.times().clock(verdict.at()),
                                verdict.cause().label() + ", "
                                        + verdict.severity().id(),
                                true,
                                Optional.empty()))
                        .toList());
        notes.show(Stream.concat(Notes.of(incident, session.times()).stream(), Stream.of(verdicts))
                .toList());
    }

    /** With the health before it, and the recovery after. */
    private Span around(Incident incident, long lead) {
        long last = session.tape.get().map(tape -> tape.span().to()).orElseGet(session::now);
        return new Span(
                incident.opened() - lead, Math.min(last, incident.closed().orElse(last) + 30_000));
    }

    private void showOnCharts(Incident incident) {
        if (session.tape.get().isPresent()) {
            session.lookback.end.set(OptionalLong.of(incident.as(
                            0, OptionalLong.of(around(incident, 0).to() - 1))
                    .height()));
        } else if (!incident.open()) {
            session.lookback.show(around(incident, 60_000), incident.height());
        }
        session.scope.set(
                incident.sources().size() == 1 && incident.cause() != Cause.UNREACHABLE
                        ? Scope.replica(incident.source())
                        : Scope.FLEET);
        session.page.set(Page.OVERVIEW);
    }

    private void selectLink(Node anchor, Kpi kpi) {
        selected()
                .ifPresent(incident -> LinkChart.show(
                        anchor, kpi, Scope.replica(incident.sources().get(0)), Optional.of(incident), session));
    }

    private String status(Incident incident) {
        long end = incident.closed().orElse(session.shown().map(Snapshot::time).orElse(incident.opened()));
        OptionalLong silenced = alerts().silencedUntil(incident);
        return (incident.open() ? "open for " : incident.wasCutOff() ? "last seen open after " : "closed after ")
                + Unit.SECONDS.format((double) Math.max(1, (end - incident.opened()) / 1000))
                + (alerts().isAcknowledged(incident) ? " · acknowledged" : "")
                + (silenced.isPresent() ? " · silenced until " + session.times().minute(silenced.getAsLong()) : "");
    }

    private static Health health(Incident incident) {
        return incident.open() ? Health.of(incident.currentSeverity()) : Health.UNKNOWN;
    }

    private final class IncidentCell extends ListCell<Integer> {
        private final Region mark = Ui.glyph(Health.FINE, 10);
        private final Label title = Ui.label("", "strong");
        private final Label time = Ui.whole(Ui.label("", "muted", "small"));
        private final Label line = Ui.label("", "muted", "small");
        private final HBox box = Ui.row(10, mark, Ui.growing(new VBox(2, Ui.row(8, title, Ui.spacer(), time), line)));

        @Override
        protected void updateItem(@Nullable Integer id, boolean none) {
            super.updateItem(id, none);
            setPrefWidth(0);
            box.setFillHeight(false);
            // Replicas differ at the end of their names.
            title.setTextOverrun(OverrunStyle.CENTER_ELLIPSIS);
            refresh();
        }

        void refresh() {
            Incident incident = isEmpty() || getItem() == null ? null : incidents.get(getItem());
            setGraphic(incident == null ? null : box);
            if (incident != null) {
                Ui.tone(mark, health(incident));
                title.setText((incident.isRollout() ? "Note" : incident.cause().label()) + " · "
                        + (incident.sources().size() == 1
                                ? incident.source()
                                : incident.sources().size() + " targets"));
                time.setText(session.times().moment(incident.opened()));
                line.setText(Text.capitalised((incident.open() ? incident.currentSeverity() : incident.severity()).id())
                        + " · " + status(incident));
            }
        }
    }
}

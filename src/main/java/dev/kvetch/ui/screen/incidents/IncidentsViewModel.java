package dev.kvetch.ui.screen.incidents;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Response;
import dev.kvetch.model.incident.Silence;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.Standing;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.document.IncidentPlainText;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.present.wording.Times;
import dev.kvetch.runtime.feed.Command;
import dev.kvetch.ui.state.Connection;
import dev.kvetch.ui.state.Exports;
import dev.kvetch.ui.state.IncidentPast;
import dev.kvetch.ui.state.Navigation;
import dev.kvetch.ui.state.ProbeRequest;
import dev.kvetch.ui.state.Selection;
import dev.kvetch.ui.widget.Notes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import org.jspecify.annotations.Nullable;

/** The log of incidents, the one that is selected, and what can be done about it. */
public final class IncidentsViewModel {
    static final List<Duration> SILENCES =
            List.of(Duration.ofMinutes(15), Duration.ofHours(1), Duration.ofHours(8), Duration.ofHours(24));

    private static final long EXPORT_LEAD_MILLIS = 300_000;

    enum Action {
        ACKNOWLEDGE,
        HAND_BACK,
        NOTE,
        ACCEPT_AS_NORMAL,
        PROBE,
        SILENCE,
        END_SILENCE
    }

    enum Filter {
        ALL("All"),
        OPEN("Open"),
        CRITICAL("Critical"),
        RESOLVED("Resolved");

        final String title;

        Filter(String title) {
            this.title = title;
        }
    }

    record Row(Health health, String title, String place, String time, String state) {}

    record Detail(
            Incident incident,
            Health health,
            String headline,
            String state,
            List<Notes.Section> notes,
            Set<Action> actions) {}

    private final Connection connection;
    private final Selection selection;
    private final Navigation navigation;
    private final Exports exports;
    private final IncidentPast past;
    private Map<Integer, Incident> incidents = Map.of();
    private @Nullable Snapshot shown;
    private Optional<Integer> selectedId = Optional.empty();

    public IncidentsViewModel(
            Connection connection, Selection selection, Navigation navigation, Exports exports, IncidentPast past) {
        this.connection = connection;
        this.selection = selection;
        this.navigation = navigation;
        this.exports = exports;
        this.past = past;
    }

    /** @return the ids in the order of the list: those that are trouble now, the other open ones, and then the newest */
    List<Integer> update(Snapshot snapshot) {
        Map<Integer, Incident> all = new LinkedHashMap<>();
        snapshot.incidents().forEach(incident -> all.put(incident.id(), incident));
        // A recording lists those that are still to come too, so that each can be jumped to.
        connection
                .recording()
                .get()
                .ifPresent(recording -> recording
                        .incidents()
                        .forEach(later -> all.putIfAbsent(
                                later.id(),
                                later.open()
                                        ? later.cutOff(
                                                later.id(), recording.span().to())
                                        : later)));
        incidents = all;
        shown = snapshot;
        navigation.incidentInView.set(selectedId);
        return all.values().stream()
                .sorted(Comparator.comparing(
                                (Incident incident) -> Standing.of(incident).isTrouble())
                        .thenComparing(Incident::open)
                        .thenComparingLong(Incident::opened)
                        .reversed())
                .map(Incident::id)
                .toList();
    }

    void select(@Nullable Integer id) {
        selectedId = Optional.ofNullable(id);
        navigation.incidentInView.set(selectedId);
    }

    Optional<Row> row(int id) {
        return Optional.ofNullable(incidents.get(id)).map(incident -> {
            String kind = incident.isRollout() ? "Note" : incident.cause().label();
            String where = incident.sources().size() == 1
                    ? incident.source()
                    : incident.sources().size() + " targets";
            int effects = incident.details().effects().size();
            return new Row(
                    Standing.of(incident).health(),
                    kind,
                    where + (effects == 0 ? "" : ", " + Text.count(effects, "effect")),
                    selection.times().moment(incident.opened()),
                    Stream.concat(handling(incident).stream(), Stream.of(standing(incident), lasted(incident)))
                            .collect(Collectors.joining(" · ")));
        });
    }

    boolean passes(int id, Filter filter) {
        Incident incident = Objects.requireNonNull(incidents.get(id));
        return switch (filter) {
            case ALL -> true;
            case OPEN -> incident.open();
            case CRITICAL -> incident.severity() == Severity.CRITICAL;
            case RESOLVED -> !incident.open();
        };
    }

    /** What a search looks through. */
    String words(int id) {
        Incident incident = Objects.requireNonNull(incidents.get(id));
        Snapshot snapshot = Objects.requireNonNull(shown);
        return Stream.of(
                        Stream.of(IncidentWording.headline(incident), incident.key(), standing(incident)),
                        incident.affected().stream(),
                        snapshot.replicas().stream()
                                .filter(replica -> incident.sources().contains(replica.name()))
                                .map(ReplicaStatus::model),
                        incident.details().responses().stream().map(Response::describe),
                        incident.details().changes().stream().map(Event::signed))
                .flatMap(Function.identity())
                .collect(Collectors.joining(" "));
    }

    /** For while the log is empty. */
    Watch watch(Snapshot snapshot) {
        if (connection.blind.get()) {
            Watch told = Watch.of(snapshot, "", "");
            return new Watch("Incidents are hidden", "This is a drill.", Health.UNKNOWN, told.limits());
        }
        Times times = selection.times();
        return connection
                .recording()
                .get()
                .map(recording -> Watch.of(
                        snapshot, "No incident in this recording", "It covers " + times.span(recording.span()) + "."))
                .orElseGet(() -> Watch.of(
                        snapshot,
                        "No incident so far",
                        "This console has watched since "
                                + times.date(selection.since().orElse(snapshot.time())) + "."));
    }

    Optional<Integer> takeRequest() {
        return navigation.takeIncidentRequest();
    }

    Optional<Detail> detail() {
        return selected().map(incident -> {
            List<Notes.Section> notes =
                    new ArrayList<>(Notes.of(incident, Objects.requireNonNull(shown), selection.times()));
            notes.removeIf(section -> Notes.DATED.contains(section.heading()));
            notes.add(
                    0,
                    new Notes.Section(
                            "What happened", List.of(Notes.Line.of(IncidentWording.story(incident.explanation())))));
            // After what to do, and the harm done.
            notes.add(3, IncidentTimeline.of(incident, incident.mergedInto(incidents.values()), selection.times()));
            String when = (Standing.of(incident).isTrouble() ? " · since " : " · began ")
                    + selection.times().date(incident.opened());
            return new Detail(
                    incident,
                    Standing.of(incident).health(),
                    IncidentWording.headline(incident),
                    Stream.of(
                                    List.of(standing(incident) + when, lasted(incident)),
                                    handling(incident),
                                    List.of("id " + incident.key()))
                            .flatMap(List::stream)
                            .collect(Collectors.joining(" · ")),
                    List.copyOf(notes),
                    selection.inThePast() ? Set.of() : actions(incident));
        });
    }

    /** The chosen incident's root, from before its first change until it had recovered. Empty until history has answered. */
    Optional<Snapshot> past() {
        return selected().flatMap(incident -> past.of(incident).map(stored -> withReason(stored, incident)));
    }

    /** History knows only that nothing was recorded. The incident knows why. */
    private static Snapshot withReason(Snapshot stored, Incident incident) {
        Focus focus = stored.focus().orElseThrow();
        boolean allLost = incident.cause() == Cause.UNREACHABLE
                && focus.members().stream()
                        .allMatch(member -> incident.sources().contains(member.name())
                                || incident.sources().contains(member.target()));
        if (!allLost
                || !(focus.now().get(Kpi.RUNNING) instanceof Reading.Missing missing)
                || missing.reason() != Reading.Reason.STALE) {
            return stored;
        }
        Readings lost = Readings.missing(
                focus.now().time(),
                new Reading.Missing(Reading.Reason.UNREACHABLE, IncidentWording.symptom(incident.explanation())));
        return stored.withFocus(
                new Focus(focus.scope(), focus.span(), lost, focus.trend(), focus.members(), focus.gpuAge()));
    }

    void acknowledgeOrHandBack() {
        selected()
                .ifPresent(incident -> respond(
                        incident.acknowledgement().isEmpty() ? Response.Kind.ACKNOWLEDGED : Response.Kind.HANDED_BACK,
                        ""));
    }

    String asText() {
        return selected()
                .map(incident -> IncidentPlainText.of(incident, true, selection.times()))
                .orElse("");
    }

    void respond(Response.Kind kind, String text) {
        selected()
                .ifPresent(incident -> connection.send(
                        new Command.Respond(incident.key(), kind, connection.user.get(), Text.line(text, 500))));
    }

    void silence(Duration length) {
        long now = connection.now();
        selected()
                .ifPresent(incident -> connection.send(new Command.AddSilence(
                        Silence.of(incident, connection.user.get(), "", new Span(now, now + length.toMillis())))));
    }

    void endSilence() {
        selected()
                .ifPresent(incident -> ownSilences(incident)
                        .forEach(silence ->
                                connection.send(new Command.EndSilence(silence.id(), connection.user.get()))));
    }

    /** For a change that was intended, such as a longer system prompt. */
    void acceptAsNormal() {
        selected()
                .ifPresent(incident -> incident.affected()
                        .forEach(source -> connection.mark(source, Event.Kind.ACCEPTED, "Accepted as normal")));
    }

    void probe() {
        selected().map(ProbeRequest::confirming).ifPresent(navigation::showProbe);
    }

    BooleanProperty hideNames() {
        return exports.hideNames;
    }

    void export(String ending) {
        selected()
                .ifPresent(
                        incident -> exports.span("incident", navigation.around(incident, EXPORT_LEAD_MILLIS), ending));
    }

    void showOnCharts() {
        selected().ifPresent(navigation::showIncident);
    }

    private Optional<Incident> selected() {
        return selectedId.map(incidents::get);
    }

    /** Not those for planned work, which cover other incidents too. */
    private List<Silence> ownSilences(Incident incident) {
        return connection.alerts().silencing(incident).stream()
                .filter(silence -> silence.incident().isPresent())
                .toList();
    }

    private Set<Action> actions(Incident incident) {
        Set<Action> actions = EnumSet.noneOf(Action.class);
        boolean probeHelps =
                Standing.of(incident).isTrouble() && incident.cause() != Cause.UNREACHABLE && !incident.isRollout();
        if (probeHelps && connection.whyNoLoad().isEmpty()) {
            actions.add(Action.PROBE);
        }
        // One that only history has, from an earlier run, can no longer be changed.
        if (!connection.mayAct()
                || connection.newest().stream()
                        .flatMap(now -> now.incidents().stream())
                        .noneMatch(incident::repeats)) {
            return actions;
        }
        actions.add(Action.NOTE);
        if (connection.alerts().silencing(incident).isEmpty()) {
            actions.add(Action.SILENCE);
        } else if (!ownSilences(incident).isEmpty()) {
            actions.add(Action.END_SILENCE);
        }
        if (incident.open()) {
            actions.add(incident.acknowledgement().isEmpty() ? Action.ACKNOWLEDGE : Action.HAND_BACK);
        }
        // A broken SLO cannot be accepted away: the incident would only open again, knowing less.
        if (probeHelps && incident.severity() != Severity.CRITICAL) {
            actions.add(Action.ACCEPT_AS_NORMAL);
        }
        return actions;
    }

    private String lasted(Incident incident) {
        long end =
                incident.closed().orElse(selection.shown().map(Snapshot::time).orElse(incident.opened()));
        String ended = incident.isUnconfirmed() ? "last seen open after " : "closed after ";
        return (incident.open() ? "open for " : ended)
                + Unit.SECONDS.format((double) Math.max(1, (end - incident.opened()) / 1000));
    }

    private List<String> handling(Incident incident) {
        return IncidentWording.handling(incident, Objects.requireNonNull(shown).alerts(), selection.times());
    }

    /** With the worst that it has been, when that is over. */
    private String standing(Incident incident) {
        Optional<Incident> heir = incident.mergedInto(incidents.values());
        if (heir.isPresent()) {
            return IncidentWording.merged(heir.get());
        }
        Standing standing = Standing.of(incident);
        String worst = Health.of(incident.severity()).word();
        if (incident.wasCutOff() && standing == Standing.RESOLVED) {
            return worst;
        }
        return standing == Standing.NOTED || standing.word().equals(worst)
                ? standing.word()
                : standing.word() + ", was " + incident.severity().id();
    }
}

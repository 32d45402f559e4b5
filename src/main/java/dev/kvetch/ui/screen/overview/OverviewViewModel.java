package dev.kvetch.ui.screen.overview;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Response;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.Standing;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.runtime.feed.Command;
import dev.kvetch.ui.map.ReplicaStanding;
import dev.kvetch.ui.state.Connection;
import dev.kvetch.ui.state.Navigation;
import dev.kvetch.ui.state.Page;
import dev.kvetch.ui.state.ProbeRequest;
import dev.kvetch.ui.state.ScopeTrends;
import dev.kvetch.ui.state.Selection;
import dev.kvetch.ui.state.SplitBy;
import dev.kvetch.ui.widget.Census;
import dev.kvetch.ui.widget.Notes;
import dev.kvetch.ui.widget.SplitChart;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What the Overview says about each snapshot, and what its buttons do. */
public final class OverviewViewModel {
    private static final Notes.Section STORED_WORDS = new Notes.Section(
            "In the past",
            List.of(
                    Notes.Line.muted(
                            "This is the last verdict stored before this moment. The graph and the gauges show the moment's exact figures.")));

    /** Those that the gauges, the charts and the models' rows draw. */
    private static final List<Kpi> DRAWN = Stream.of(
                    Gauges.KPIS, ModelRow.KPIS, SplitCharts.KPIS, List.of(Kpi.QUEUE_AGE, Kpi.GPU_UTIL))
            .flatMap(List::stream)
            .toList();

    /**
     * What the graph, the gauges and the charts all show: in an incident its root, so that they agree with the headline.
     *
     * @param snapshot with its focus on the subject
     * @param narrowed whether it is only a part of the scope that was chosen
     * @param rank the one that the graph shows, when that is the root
     */
    record Subject(Snapshot snapshot, String name, String about, boolean narrowed, Optional<ReplicaStatus> rank) {}

    /**
     * @param subject none while several models are in view and nothing points to one
     * @param models none while only one is in view
     * @param headroom that of the tightest pool in view, while there is no incident
     * @param response the acknowledgement or handing back that is offered
     */
    record Content(
            Verdict verdict,
            Optional<Subject> subject,
            List<ModelRow> models,
            List<Notes.Section> notes,
            Optional<String> headroom,
            boolean offersProbe,
            Optional<Response.Kind> response) {}

    private final Connection connection;
    private final Selection selection;
    private final Navigation navigation;
    private final ScopeTrends trends;
    private Optional<Incident> incident = Optional.empty();
    private Scope subject = Scope.FLEET;

    public OverviewViewModel(Connection connection, Selection selection, Navigation navigation) {
        this.connection = connection;
        this.selection = selection;
        this.navigation = navigation;
        trends = selection.trends(DRAWN);
    }

    Content update(Snapshot snapshot) {
        Focus focus = snapshot.focus().orElseThrow();
        boolean past = selection.inThePast();
        Verdict verdict = verdict(snapshot, focus);
        incident = verdict.incident();
        navigation.incidentInView.set(incident.map(Incident::id));
        subject = incident.flatMap(open -> rootScope(snapshot, focus, open)).orElse(focus.scope());
        boolean probeHelps = incident.map(open -> open.cause() != Cause.UNREACHABLE && !open.isRollout())
                .orElseGet(() -> lacksLatency(focus));
        HeadroomNotes headroom = HeadroomNotes.of(snapshot, focus.scope());
        List<Notes.Section> notes = new ArrayList<>(verdict.notes());
        if (incident.isEmpty() && !focus.mixesModels()) {
            // After the notices about the targets, which say how far it can be trusted.
            notes.add(Math.min(1, notes.size()), headroom.section());
        } else if (incident.isEmpty()) {
            notes.add(headroom.section());
        } else if (past) {
            notes.add(STORED_WORDS);
        }
        List<ModelRow> rows = focus.mixesModels() ? models(snapshot) : List.of();
        return new Content(
                verdict,
                focus.mixesModels() && subject.equals(focus.scope())
                        ? Optional.empty()
                        : Optional.of(subject(snapshot, focus)),
                rows,
                List.copyOf(notes),
                headroom.tightest().filter(any -> incident.isEmpty() && !focus.mixesModels()),
                !past && probeHelps && connection.whyNoLoad().isEmpty(),
                response());
    }

    /** Those in trouble first, and the others by name. */
    List<ModelRow> models(Snapshot snapshot) {
        return Focus.modelsOf(snapshot.focus().orElseThrow().members()).stream()
                .map(name -> trends.of(snapshot, Scope.model(name)))
                .map(own -> ModelRow.of(snapshot, own, verdict(snapshot.withFocus(own), own)))
                .sorted(Comparator.comparing((ModelRow row) -> row.health().abnormal() ? row.health() : Health.FINE)
                        .reversed())
                .toList();
    }

    SplitChart.Split split(Snapshot snapshot, SplitBy by, Kpi kpi, int lines) {
        return by.of(snapshot, kpi, trends, lines);
    }

    Map<String, ReplicaStanding> states(Snapshot snapshot) {
        return ReplicaStanding.of(snapshot, connection.blind.get());
    }

    Verdict verdict(Snapshot snapshot, Focus focus) {
        return connection.blind.get()
                ? Verdict.hidden(snapshot, focus)
                : Verdict.of(snapshot, focus, connection.site().get(), selection.inThePast(), selection.times());
    }

    /** A root that does not answer has no numbers. A peer that feels it, or else its model, shows what its loss does. */
    private static Optional<Scope> rootScope(Snapshot snapshot, Focus focus, Incident open) {
        return snapshot.replica(open.chainSource())
                .filter(root -> Standing.of(open) != Standing.NOTED
                        && !focus.members().equals(List.of(root))
                        && !focus.scope().equals(Scope.replica(open.sources().get(0))))
                .flatMap(root -> root.problem().isEmpty() && !root.isStale()
                        ? Optional.of(Scope.replica(root.name()))
                        : Optional.of(Scope.model(root.model()))
                                .filter(model ->
                                        focus.mixesModels() && !root.model().isEmpty()));
    }

    private Subject subject(Snapshot snapshot, Focus chosen) {
        Snapshot own = snapshot.withFocus(trends.of(snapshot, subject));
        List<ReplicaStatus> members = own.focus().orElseThrow().members();
        boolean narrowed = !subject.equals(chosen.scope());
        Optional<String> model = Focus.modelsOf(members).stream().findFirst();
        List<String> about = new ArrayList<>();
        if (members.size() == 1) {
            model.ifPresent(about::add);
        } else if (!members.isEmpty()) {
            Census census = Census.of(members);
            about.add(census.words()
                    + (census.replicas().size() + census.routers().size() > 1 ? " together" : ""));
        }
        about.add(own.sloInView().name() + " SLO");
        if (narrowed
                && subject.kind() == Scope.Kind.REPLICA
                && incident.orElseThrow().hasChainOfPeer()) {
            about.add("feels the outage");
        } else if (narrowed && subject.kind() == Scope.Kind.REPLICA) {
            int roots = incident.orElseThrow().sources().size();
            about.add(roots == 1 ? "the incident's root" : "one of the " + roots + " at the incident's root");
        }
        return new Subject(
                own,
                members.size() == 1 ? members.get(0).name() : model.orElse(subject.label()),
                String.join(" · ", about),
                narrowed,
                incident.filter(open -> Standing.of(open).isTrouble())
                        .flatMap(snapshot::rootOf)
                        .filter(root -> root.problem().isEmpty()
                                && root.placement().rankOf().isPresent()));
    }

    private Optional<Response.Kind> response() {
        return incident.filter(
                        open -> !selection.inThePast() && connection.mayAct() && Standing.of(open) != Standing.NOTED)
                .map(open -> open.acknowledgement().isEmpty() ? Response.Kind.ACKNOWLEDGED : Response.Kind.HANDED_BACK);
    }

    void acknowledgeOrHandBack() {
        response()
                .ifPresent(kind -> connection.send(
                        new Command.Respond(incident.orElseThrow().key(), kind, connection.user.get(), "")));
    }

    void showIncidents() {
        navigation.page.set(Page.INCIDENTS);
    }

    void showIncident() {
        incident.ifPresent(navigation::showPageOf);
    }

    void showHeadroom() {
        showHeadroom(selection.scope.get());
    }

    void showHeadroom(Scope scope) {
        navigation.showHeadroom(scope);
    }

    void show(Scope scope) {
        navigation.showOverview(scope);
    }

    void showSubject() {
        show(subject);
    }

    void showChart(Kpi kpi) {
        navigation.showChart(subject, kpi);
    }

    void probe() {
        incident.map(ProbeRequest::confirming)
                .or(() -> selection
                        .shown()
                        .flatMap(Snapshot::focus)
                        .flatMap(focus -> focus.members().stream().findFirst())
                        .map(first -> new ProbeRequest(first.name(), Optional.empty())))
                .ifPresent(navigation::showProbe);
    }

    /** For the chart behind a link of the chain. */
    void fetchEvidence(Consumer<Snapshot> onSnapshot) {
        selection.around(incident, subject, onSnapshot);
    }

    private static boolean lacksLatency(Focus focus) {
        return focus.now().get(Kpi.TTFT) instanceof Reading.Missing missing
                && !focus.members().isEmpty()
                && (missing.reason() == Reading.Reason.NOT_EXPOSED || missing.reason() == Reading.Reason.NO_REQUESTS);
    }
}

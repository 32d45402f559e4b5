package dev.kvetch.ui.screen.overview;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.Standing;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.document.IncidentPlainText;
import dev.kvetch.runtime.feed.Command;
import dev.kvetch.ui.state.Connection;
import dev.kvetch.ui.state.Navigation;
import dev.kvetch.ui.state.Page;
import dev.kvetch.ui.state.ProbeRequest;
import dev.kvetch.ui.state.Selection;
import dev.kvetch.ui.widget.Notes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** What the Overview says about each snapshot, and what its buttons do. */
public final class OverviewViewModel {
    private static final Notes.Section STORED_WORDS = new Notes.Section(
            "In the past",
            List.of(
                    Notes.Line.muted(
                            "This is the last verdict stored before this moment. The graph and the gauges show the moment's exact figures.")));

    /**
     * @param replica the incident's root, when the scope is another
     * @param headroom that of the tightest pool in view, while there is no incident
     * @param graphed the replica or rank whose numbers the graph shows, when they are not the scope's
     */
    record Content(
            Verdict verdict,
            Optional<ReplicaStatus> replica,
            Optional<ReplicaStatus> graphed,
            List<Notes.Section> notes,
            Optional<String> headroom,
            boolean offersProbe,
            boolean offersAcknowledgement) {}

    private final Connection connection;
    private final Selection selection;
    private final Navigation navigation;
    private Optional<Incident> incident = Optional.empty();
    private Optional<ReplicaStatus> replica = Optional.empty();

    public OverviewViewModel(Connection connection, Selection selection, Navigation navigation) {
        this.connection = connection;
        this.selection = selection;
        this.navigation = navigation;
    }

    Content update(Snapshot snapshot) {
        Focus focus = snapshot.focus().orElseThrow();
        boolean past = selection.inThePast();
        Verdict verdict = connection.blind.get()
                ? Verdict.hidden(snapshot, focus)
                : Verdict.of(snapshot, focus, connection.site().get(), past, selection.times());
        incident = verdict.incident();
        replica = incident.flatMap(open -> snapshot.replica(open.sources().get(0)))
                .filter(one -> !focus.members().equals(List.of(one)));
        boolean probeHelps = incident.map(open -> open.cause() != Cause.UNREACHABLE && !open.isRollout())
                .orElseGet(() -> lacksLatency(focus));
        HeadroomNotes headroom = HeadroomNotes.of(snapshot, focus.scope());
        List<Notes.Section> notes = new ArrayList<>(verdict.notes());
        if (incident.isEmpty()) {
            // After the notices about the targets, which say how far it can be trusted.
            notes.add(Math.min(1, notes.size()), headroom.section());
        } else if (past) {
            notes.add(STORED_WORDS);
        }
        return new Content(
                verdict,
                replica,
                graphed(snapshot, verdict),
                List.copyOf(notes),
                headroom.tightest().filter(any -> incident.isEmpty()),
                !past && probeHelps && connection.whyNoLoad().isEmpty(),
                !past
                        && connection.mayAct()
                        && incident.filter(connection.alerts()::needsAttention).isPresent());
    }

    /** A root that does not answer has no numbers, and the scope's show what its loss does. */
    private static Optional<ReplicaStatus> graphed(Snapshot snapshot, Verdict verdict) {
        return verdict.incident()
                .filter(open -> Standing.of(open).isTrouble())
                .flatMap(snapshot::rootOf)
                .filter(root -> root.problem().isEmpty()
                        && !snapshot.focus().orElseThrow().members().equals(List.of(root)));
    }

    Kpi onGauge(Kpi kpi) {
        return selection
                .shown()
                .flatMap(snapshot -> snapshot.focus().map(focus -> Gauges.shown(kpi, focus, snapshot.sloInView())))
                .orElse(kpi);
    }

    Optional<Focus> focus() {
        return selection.shown().flatMap(Snapshot::focus);
    }

    String incidentAsText() {
        return incident.map(open -> IncidentPlainText.of(open, true, selection.times()))
                .orElse("");
    }

    void acknowledge() {
        incident.map(open -> Command.Respond.acknowledge(open, connection.user.get()))
                .ifPresent(connection::send);
    }

    void showIncidents() {
        navigation.page.set(Page.INCIDENTS);
    }

    void showHeadroom() {
        navigation.showHeadroom(selection.scope.get());
    }

    void showReplica() {
        replica.map(ReplicaStatus::name).ifPresent(navigation::showReplica);
    }

    void probe() {
        incident.map(ProbeRequest::confirming)
                .or(() -> focus().flatMap(focus -> focus.members().stream().findFirst())
                        .map(first -> new ProbeRequest(first.name(), Optional.empty())))
                .ifPresent(navigation::showProbe);
    }

    /** For the chart behind a link of the chain. */
    void fetchEvidence(Consumer<Snapshot> onSnapshot) {
        selection.around(
                incident, replica.map(one -> Scope.replica(one.name())).orElse(selection.scope.get()), onSnapshot);
    }

    private static boolean lacksLatency(Focus focus) {
        return focus.now().get(Kpi.TTFT) instanceof Reading.Missing missing
                && !focus.members().isEmpty()
                && (missing.reason() == Reading.Reason.NOT_EXPOSED || missing.reason() == Reading.Reason.NO_REQUESTS);
    }
}

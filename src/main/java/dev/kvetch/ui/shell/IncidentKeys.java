package dev.kvetch.ui.shell;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.Standing;
import dev.kvetch.runtime.feed.Command;
import dev.kvetch.ui.state.ConsoleState;
import dev.kvetch.ui.state.Page;
import java.util.List;
import java.util.Optional;

/** What the keys for incidents do, on any screen. */
record IncidentKeys(ConsoleState console) {
    /** The most urgent one, or on an incident's page the one after it. */
    Optional<Incident> next() {
        List<Incident> open = open();
        int place = inView().filter(any -> console.navigation().page.get() == Page.INCIDENTS)
                .map(open::indexOf)
                .orElse(-1);
        return open.isEmpty() ? Optional.empty() : Optional.of(open.get((place + 1) % open.size()));
    }

    /** The one that the screen shows. On the other screens it is the one in the sidebar. */
    Optional<Incident> toAcknowledge() {
        Page page = console.navigation().page.get();
        return (page == Page.OVERVIEW || page == Page.INCIDENTS
                        ? inView()
                        : open().stream().findFirst())
                .filter(incident -> incident.acknowledgement().isEmpty()
                        && Standing.of(incident) != Standing.NOTED
                        && console.connection().mayAct()
                        && !console.selection().inThePast());
    }

    void showNext() {
        next().ifPresent(console.navigation()::showPageOf);
    }

    void acknowledge() {
        toAcknowledge()
                .map(incident -> Command.Respond.acknowledge(
                        incident, console.connection().user.get()))
                .ifPresent(console.connection()::send);
    }

    private Optional<Incident> inView() {
        return open().stream()
                .filter(incident -> console.navigation().incidentInView.get().equals(Optional.of(incident.id())))
                .findFirst();
    }

    private List<Incident> open() {
        return console.selection()
                .shown()
                .filter(any -> console.navigation().offers(Page.INCIDENTS))
                .map(Snapshot::openIncidents)
                .orElse(List.of());
    }
}

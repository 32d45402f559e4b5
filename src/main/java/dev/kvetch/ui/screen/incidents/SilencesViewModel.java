package dev.kvetch.ui.screen.incidents;

import dev.kvetch.config.file.Quantities;
import dev.kvetch.model.incident.Silence;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.wording.SilenceWording;
import dev.kvetch.runtime.feed.Command;
import dev.kvetch.ui.state.Connection;
import dev.kvetch.ui.state.Selection;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** The silences in force and to come, and the setting of one for planned work. */
public record SilencesViewModel(Connection connection, Selection selection) {
    record Row(String id, String scope, String terms) {}

    /** They are the present's, whatever time is shown. */
    List<Row> rows() {
        long now = connection.now();
        return connection.alerts().all().stream()
                .map(silence -> new Row(
                        silence.id(),
                        SilenceWording.scope(silence),
                        Text.capitalised(SilenceWording.terms(silence, now + 5000, selection.times()))))
                .toList();
    }

    /** Training pages nobody, and a recording is over. */
    boolean applies() {
        return connection.receivers().isPresent();
    }

    boolean mayAct() {
        return connection.mayAct();
    }

    /**
     * @param from as typed; blank for now
     * @throws ConfigException when a time is none
     */
    void plan(Scope scope, String from, String length, String reason) {
        long now = connection.now();
        long start = from.isBlank()
                ? now
                : Quantities.comingMoment(from, now, selection.times().zone());
        Duration lasting = Quantities.duration(length, Duration.ofSeconds(1), Silence.LONGEST);
        connection.send(new Command.AddSilence(Silence.planned(
                named(scope, Scope.Kind.REPLICA),
                named(scope, Scope.Kind.MODEL),
                connection.user.get(),
                Text.line(reason, 500),
                new Span(start, start + lasting.toMillis()))));
    }

    void end(Row row) {
        connection.send(new Command.EndSilence(row.id(), connection.user.get()));
    }

    private static Set<String> named(Scope scope, Scope.Kind kind) {
        return scope.kind() == kind ? Set.of(scope.name()) : Set.of();
    }
}

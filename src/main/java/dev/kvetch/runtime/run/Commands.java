package dev.kvetch.runtime.run;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.model.incident.AlertState;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Response;
import dev.kvetch.model.incident.Silence;
import dev.kvetch.model.text.Text;
import dev.kvetch.runtime.alert.Alerts;
import dev.kvetch.runtime.alert.Responses;
import dev.kvetch.runtime.feed.Command;
import dev.kvetch.runtime.feed.Incidents;
import dev.kvetch.runtime.pipeline.Pipeline;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;

/** Checks the operators' commands and carries them out, on the runner's thread. */
record Commands(Pipeline pipeline, LongSupplier clock) {
    /** @throws ConfigException when it names something that there is not, or passes a limit */
    void carryOut(Command command) {
        if (command instanceof Command.Mark mark) {
            pipeline.accept(new Input.Marked(mark.event()));
        } else if (command instanceof Command.AddProbe probe) {
            pipeline.accept(new Input.Probed(probe.run()));
        } else if (command instanceof Command.Probing probing) {
            pipeline.accept(new Input.Probing(clock.getAsLong(), probing.replica(), probing.atOnce()));
        } else if (command instanceof Command.Respond respond) {
            respond(respond);
        } else if (command instanceof Command.AddSilence add) {
            silence(add.silence());
        } else if (command instanceof Command.EndSilence end) {
            endSilence(end);
        } else if (command instanceof Command.ExpectLoad load) {
            pipeline.alerts().expectLoad(load.replicas());
        }
    }

    private void respond(Command.Respond command) {
        Incident incident = Incidents.named(command.incident(), pipeline.incidents());
        if (command.kind() != Response.Kind.NOTE && !incident.open()) {
            throw new ConfigException("the incident " + incident.key() + " is resolved already");
        }
        if (command.kind() == Response.Kind.HANDED_BACK
                && incident.acknowledgement().isEmpty()) {
            throw new ConfigException("nobody has acknowledged the incident " + incident.key());
        }
        if (command.kind() == Response.Kind.NOTE
                && incident.details().responses().size() >= Responses.MOST_FOR_ONE) {
            throw new ConfigException("an incident takes no more than " + Responses.MOST_FOR_ONE + " notes");
        }
        boolean repeats = command.kind() == Response.Kind.ACKNOWLEDGED
                && incident.acknowledgement().map(Response::by).equals(Optional.of(command.by()));
        if (!repeats) {
            note(incident, command.kind(), command.by(), command.text());
        }
    }

    private void silence(Silence silence) {
        if (state().all().size() >= Alerts.MOST_SILENCES) {
            throw new ConfigException("there are " + Alerts.MOST_SILENCES + " silences already; end one first");
        }
        pipeline.alerts().add(silence);
        String why = silence.reason().isEmpty() ? "" : ": " + silence.reason();
        silencedBy(silence)
                .forEach(incident -> note(
                        incident,
                        Response.Kind.SILENCED,
                        silence.by(),
                        "for " + Quantities.format(silence.span().length()) + why));
    }

    private void endSilence(Command.EndSilence command) {
        Silence silence = state().all().stream()
                .filter(one -> one.id().equalsIgnoreCase(command.id()))
                .findFirst()
                .orElseThrow(() -> new ConfigException("there is no silence \"" + Text.line(command.id(), 40) + "\""));
        silencedBy(silence).forEach(incident -> note(incident, Response.Kind.SILENCE_ENDED, command.by(), ""));
        pipeline.alerts().end(silence);
    }

    private List<Incident> silencedBy(Silence silence) {
        AlertState state = state();
        return pipeline.incidents().stream()
                .filter(incident -> incident.open() && state.silencing(incident).contains(silence))
                .toList();
    }

    private void note(Incident incident, Response.Kind kind, String by, String text) {
        // An acknowledgement covers the verdicts before it, and a scrape's time can be a little ahead of the clock.
        long now = Math.max(
                Math.max(clock.getAsLong(), incident.details().spreadAt()),
                incident.verdicts().get(incident.verdicts().size() - 1).at());
        pipeline.accept(
                new Input.Responded(incident.key(), incident.sources().get(0), new Response(now, by, kind, text)));
    }

    private AlertState state() {
        return pipeline.alerts().state(clock.getAsLong());
    }
}

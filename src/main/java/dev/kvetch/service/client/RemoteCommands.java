package dev.kvetch.service.client;

import dev.kvetch.model.incident.Silence;
import dev.kvetch.model.observation.Event;
import dev.kvetch.runtime.feed.Command;
import dev.kvetch.service.api.ActionsV1;
import dev.kvetch.storage.format.IdMapper;
import dev.kvetch.storage.format.IdTable;
import java.io.IOException;
import java.util.OptionalLong;
import java.util.Set;

/** Turns a feed's commands into calls of a service. */
final class RemoteCommands {
    private RemoteCommands() {}

    static void send(Command command, ServiceClient client) throws IOException {
        if (command instanceof Command.Mark mark) {
            Event event = mark.event();
            client.post(
                    "notes",
                    new ActionsV1.Note(
                            client.user(),
                            event.text(),
                            event.source(),
                            new IdMapper().id(IdTable.EVENT, event.kind()),
                            OptionalLong.of(event.time())));
        } else if (command instanceof Command.Respond respond) {
            String verb = switch (respond.kind()) {
                case ACKNOWLEDGED -> "acknowledge";
                case HANDED_BACK -> "hand-back";
                default -> "notes";
            };
            client.post(
                    "incidents/" + ServiceClient.segment(respond.incident()) + "/" + verb,
                    new ActionsV1.Signed(respond.by(), respond.text()));
        } else if (command instanceof Command.AddSilence add) {
            client.post("silences", asked(add.silence()));
        } else if (command instanceof Command.EndSilence end) {
            client.post("silences/" + ServiceClient.segment(end.id()) + "/end", new ActionsV1.Signed(end.by(), ""));
        } else if (command instanceof Command.Configure) {
            throw new IOException("the service's site is changed in its site file");
        }
        // The service sends a console's probes and sweeps, and so knows of their findings and their load already.
    }

    private static ActionsV1.NewSilence asked(Silence silence) {
        boolean planned = silence.incident().isEmpty();
        return new ActionsV1.NewSilence(
                silence.by(),
                silence.reason(),
                silence.span().length().toMillis() / 1000.0,
                OptionalLong.of(silence.span().from()),
                silence.incident(),
                planned ? silence.sources() : Set.of(),
                silence.models(),
                planned && silence.sources().isEmpty() && silence.models().isEmpty());
    }
}

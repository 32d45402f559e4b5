package dev.kvetch.cli;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.service.api.ActionsV1;
import dev.kvetch.service.client.ServiceClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "note",
        description = "Tell a service of a change, such as a deployment, or add a note to an incident.",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        versionProvider = Version.class)
final class NoteCommand extends ServiceCall {
    @Parameters(
            paramLabel = "TEXT",
            arity = "1..*",
            description = "What has changed. It is marked on the charts, and listed in an incident that follows.")
    List<String> words = new ArrayList<>();

    @Option(
            names = "--replica",
            paramLabel = "NAME",
            description = "The replica that it is about (default: the whole site).")
    String replica = "";

    @Option(
            names = "--incident",
            paramLabel = "ID",
            description = "Add it to this incident's notes, and not as a change.")
    @Nullable
    String incident;

    NoteCommand(Shell shell) {
        super(shell);
    }

    @Override
    int run(ServiceClient client) throws IOException {
        String text = String.join(" ", words);
        if (incident == null) {
            client.post("notes", new ActionsV1.Note(client.user(), text, replica, "", OptionalLong.empty()));
        } else if (replica.isEmpty()) {
            client.post(
                    "incidents/" + ServiceClient.segment(incident) + "/notes",
                    new ActionsV1.Signed(client.user(), text));
        } else {
            throw new ConfigException("give --replica or --incident, not both");
        }
        shell.say("Noted.");
        return 0;
    }
}

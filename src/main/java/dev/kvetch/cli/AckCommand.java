package dev.kvetch.cli;

import dev.kvetch.service.api.ActionsV1;
import dev.kvetch.service.client.ServiceClient;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "ack",
        description = "Acknowledge an incident of a service, so that it pages no more.",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        versionProvider = Version.class)
final class AckCommand extends ServiceCall {
    @Parameters(paramLabel = "ID", description = "The incident's id, which each page ends with.")
    String id;

    @Option(names = "--undo", description = "Hand the incident back, which pages again.")
    boolean undo;

    AckCommand(Shell shell) {
        super(shell);
    }

    @Override
    int run(ServiceClient client) throws IOException {
        client.post(
                "incidents/" + ServiceClient.segment(id) + (undo ? "/hand-back" : "/acknowledge"),
                new ActionsV1.Signed(client.user(), ""));
        shell.say(
                undo
                        ? "Handed " + id.strip() + " back."
                        : "Acknowledged " + id.strip() + " as " + client.user()
                                + ". It pages again only if it grows worse.");
        return 0;
    }
}
